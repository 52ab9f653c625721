#pragma once

// What libpentathlon hands to a traced Python function, without Kokkos.

#include <array>
#include <cstdint>
#include <pentathlon/stencil/options.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace pentathlon::detail::traced {

/// Axes are in the caller's order. All arrays are dense, and in the device's memory.
struct Call {
  /// A Kokkos::DefaultExecutionSpace, and a Workspace for it.
  const void* exec = nullptr;
  void* workspace = nullptr;
  /// For `iterate` the inputs are the fields.
  std::vector<void*> inputs;
  std::vector<void*> outputs;
  std::array<std::int64_t, 3> input_extents = {};
  std::array<std::int64_t, 3> output_extents = {};
  std::array<std::int64_t, 3> stride = {};
  std::array<Boundary, 3> boundary = {};
  Shape shape = Shape::full;
  std::int64_t steps = 1;
  long double padding = 0;
  /// What the function closes over: the bits of each number, and arrays that it indexes.
  std::vector<std::uint64_t> numbers;
  std::vector<const void*> tables;
  /// The function sets this if an index of a table is out of range.
  std::int32_t* fault = nullptr;
  std::string variant;
  /// The variant that did the work.
  std::string_view picked;
};

using Entry = void (*)(Call&);

}  // namespace pentathlon::detail::traced
