#pragma once

// A problem of your own. Define `pentathlon::define_problem`, and link Pentathlon::harness, which
// has the `main`. `pentathlon new --problem` writes an example; docs/own-problem.md has the rules.

#include <pentathlon/task.hpp>
#include <pentathlon/task/problem_definition.hpp>
#include <string_view>

namespace pentathlon {

/// An Instance in the memory of the default execution space.
class ProblemTask : public Task {
 public:
  explicit ProblemTask(const detail::TaskArguments& given) : Task(given), size(given.integers[0]) {}

  const std::int64_t size;

  /// These throw InvalidInput unless the instance has an array of that name, role and type.
  template <class T>
  Kokkos::View<const T*> input(std::string_view name) const {
    return find<T>(name, false);
  }

  /// Also for an array of `Instance::update`.
  template <class T>
  Kokkos::View<T*> output(std::string_view name) const {
    return find<T>(name, true);
  }

 private:
  template <class T>
  Kokkos::View<T*> find(std::string_view name, bool is_output) const {
    static const std::string type = detail::type_name<T>();
    for (const detail::TaskArray& array : arguments().arrays) {
      if (array.name != name || array.is_output != is_output) continue;
      support::require(array.type == type, name, " holds ", array.type, ", not ", type);
      return Kokkos::View<T*>(static_cast<T*>(array.data), array.extents[0]);
    }
    throw InvalidInput(
        support::join("the case has no ", is_output ? "output" : "input", " named ", name));
  }
};

}  // namespace pentathlon
