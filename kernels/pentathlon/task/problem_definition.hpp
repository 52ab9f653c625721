#pragma once

// The part of problem.hpp that needs no Kokkos.

#include <cmath>
#include <cstdint>
#include <functional>
#include <pentathlon/task/arguments.hpp>
#include <random>
#include <string>
#include <vector>

namespace pentathlon {

/// An element of an output may be off by `absolute` + `relative` * |its right value|.
struct Tolerance {
  double relative = 0;
  double absolute = 0;
};

class Instance;

namespace detail {

using Bytes = std::vector<unsigned char>;

template <class T>
Bytes bytes_of(const std::vector<T>& values) {
  const auto* first = reinterpret_cast<const unsigned char*>(values.data());
  return {first, first + values.size() * sizeof(T)};
}

struct InstanceArray {
  std::string name;
  std::string type;
  /// 'f', 'i' or 'u'.
  char kind;
  std::size_t element_bytes;
  bool is_input = false;
  bool is_output = false;
  Bytes before = {};
  Bytes right = {};
  /// Empty for an exact comparison.
  Bytes bounds = {};
};

inline const std::vector<InstanceArray>& arrays_of(const Instance& instance);

}  // namespace detail

/// One input of a problem with its right answer, which a case fills in from host memory. The
/// arrays' sizes decide the floor.
class Instance {
 public:
  Instance(std::int64_t wanted_size, std::uint64_t seed) : size(wanted_size), random(seed) {}

  const std::int64_t size;
  /// Draw the inputs from this. It has another seed for each call of a variant.
  std::mt19937_64 random;

  template <class T>
  void input(const std::string& name, const std::vector<T>& values) {
    detail::InstanceArray& array = add<T>(name);
    array.is_input = true;
    array.before = detail::bytes_of(values);
  }

  /// Without a tolerance, it is compared with `right` bit for bit.
  template <class T>
  void output(const std::string& name, const std::vector<T>& right, Tolerance tolerance = {}) {
    detail::InstanceArray& array = add<T>(name);
    array.is_output = true;
    array.right = detail::bytes_of(right);
    if (tolerance.relative == 0 && tolerance.absolute == 0) return;
    std::vector<T> bounds;
    bounds.reserve(right.size());
    for (const T each : right) {
      const double value = std::fabs(static_cast<double>(each));
      bounds.push_back(
          static_cast<T>(std::isinf(value) ? 0 : tolerance.absolute + tolerance.relative * value));
    }
    array.bounds = detail::bytes_of(bounds);
  }

  /// An output that holds `before` as the call begins.
  template <class T>
  void update(const std::string& name, const std::vector<T>& before, const std::vector<T>& right,
              Tolerance tolerance = {}) {
    output(name, right, tolerance);
    arrays_.back().is_input = true;
    arrays_.back().before = detail::bytes_of(before);
  }

 private:
  friend const std::vector<detail::InstanceArray>& detail::arrays_of(const Instance& instance);

  template <class T>
  detail::InstanceArray& add(const std::string& name) {
    const char kind = std::is_floating_point_v<T> ? 'f' : std::is_signed_v<T> ? 'i' : 'u';
    arrays_.push_back({name, detail::type_name<T>(), kind, sizeof(T)});
    return arrays_.back();
  }

  std::vector<detail::InstanceArray> arrays_;
};

inline const std::vector<detail::InstanceArray>& detail::arrays_of(const Instance& instance) {
  return instance.arrays_;
}

class ProblemTask;

/// Names have letters, digits, '_', '-' and '.'.
struct Problem {
  struct Case {
    std::string name;
    std::function<void(Instance&)> make;
    std::vector<std::int64_t> sizes;
    /// One line for `list --cases` and the report, here and below.
    std::string summary = {};
  };

  struct Variant {
    std::string name;
    std::function<void(const ProblemTask&)> solve;
    std::string summary = {};
  };

  /// Its program must be named `bench_<name>`.
  std::string name;
  /// The quick sweep runs the first.
  std::vector<Case> cases;
  /// Speed-ups are against the one named "naive".
  std::vector<Variant> variants;
  std::string summary = {};
};

/// Yours to define. Kokkos is not yet initialised when it is called.
Problem define_problem();

}  // namespace pentathlon
