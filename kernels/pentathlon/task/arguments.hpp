#pragma once

// What the harness hands to a user's kernel, without Kokkos. task.hpp turns it into Views.

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <type_traits>
#include <vector>

namespace pentathlon::detail {

/// As C++ spells it.
template <class T>
std::string type_name() {
  static_assert(std::is_arithmetic_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8,
                "the elements of a task are integers, float or double; for bool take std::uint8_t");
  if (std::is_floating_point_v<T>) return sizeof(T) == sizeof(float) ? "float" : "double";
  return (std::is_signed_v<T> ? "std::int" : "std::uint") + std::to_string(8 * sizeof(T)) + "_t";
}

/// As in "SortTask<std::uint32_t>". A case and a kernel meet by this name.
template <class... Types>
std::string task_name(const std::string& stem, const std::string& last = "") {
  std::string list;
  ((list += ", " + type_name<Types>()), ...);
  if (!last.empty()) list += ", " + last;
  return stem + '<' + list.substr(2) + '>';
}

using Triple = std::array<std::int64_t, 3>;

struct TaskArray {
  std::string name;
  /// The `type_name` of its elements.
  std::string type;
  bool is_output = false;
  /// Strides are in elements. An axis that it lacks has the extent 1.
  Triple extents = {};
  Triple strides = {};
  void* data = nullptr;
};

struct TaskArguments {
  /// A Kokkos::DefaultExecutionSpace.
  const void* exec = nullptr;
  std::vector<TaskArray> arrays;
  std::vector<std::int64_t> integers;
  std::vector<double> reals;
  std::function<void*(std::size_t bytes)> scratch;
};

using Solve = std::function<void(const TaskArguments&)>;

/// A variant that is not the library's.
struct UserKernel {
  std::string name;
  /// By `task_name`.
  std::map<std::string, Solve> solves;
  /// If it has this, it is shown each task before the clock starts.
  std::function<void(const std::string& name, const TaskArguments&)> prepare = {};
  /// Only a peer has this. It completes the outputs for a check, and returns a note for the row.
  std::function<std::string()> finish = {};

  bool is_peer() const { return static_cast<bool>(finish); }
};

/// The file that `--with` names. The command compiles a definition along with it.
UserKernel user_kernel();

}  // namespace pentathlon::detail
