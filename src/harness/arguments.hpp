#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace harness {

/// Flags of the forms `--name value`, `--name=value` and `--switch`. Errors are InvalidInput, and
/// name the flag. Names include their dashes.
class Arguments {
 public:
  Arguments(const std::vector<std::string>& words, const std::vector<std::string>& flags,
            const std::vector<std::string>& switches);

  bool has(const std::string& name) const { return values_.count(name) > 0; }

  /// These throw if the flag is missing or its value has another form.
  const std::string& text(const std::string& name) const;
  double number(const std::string& name) const;
  std::int64_t integer(const std::string& name) const;
  /// Lists with commas.
  std::vector<std::string> list(const std::string& name) const;
  std::vector<double> numbers(const std::string& name) const;
  std::vector<std::int64_t> integers(const std::string& name) const;

  /// A copy in which the flag has another value.
  Arguments with(const std::string& name, const std::string& value) const {
    Arguments changed = *this;
    changed.values_[name] = value;
    return changed;
  }

 private:
  std::map<std::string, std::string> values_;
};

/// Moves the words that begin with `prefix` out of `words`, and returns them.
std::vector<std::string> take_prefixed(std::vector<std::string>& words, const std::string& prefix);

}  // namespace harness
