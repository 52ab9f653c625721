#pragma once

// Compiled forms of the library's call. Together they have every element type, rank, layout and
// kind of window, without the whole product of these.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "suites/stencil/reference.hpp"

namespace stencil_suite {

using Numbers = std::vector<std::int64_t>;

enum class ViewLayout { left, right, stride };

/// An array in device memory.
struct RawArray {
  void* data;
  Numbers extents;
  Numbers strides;
};

struct RawCall {
  RawArray input;
  RawArray output;
  Numbers window;
  Shape shape = Shape::same;
  Numbers stride = {};
  std::int64_t padding = 0;
  std::string variant = "auto";
  std::array<Boundary, axes> boundary = {};
};

/// A linear form gives the float sum of `(tap % weight_period - 2) * element`. Any other
/// gives a uint64_t: `hash * mix_factor + x` for each element x of the window in column-major
/// order, and then for each index.
struct Form {
  std::string name;
  int input_rank;
  int window_rank;
  /// Empty for a run-time window.
  Numbers fixed_window;
  /// Of the input and the output.
  ViewLayout layout;
  int indices;
  /// Whether Preprocess turns an element x into 3x + 1.
  bool preprocessed;
  bool linear;
  bool has_boundaries;
  /// Whole numbers that the element type holds.
  std::int64_t least;
  std::int64_t most;
  std::size_t element_bytes;
  void (*encode)(std::int64_t value, void* element);
  std::string_view (*run)(const RawCall& call);
};

inline constexpr std::uint64_t mix_factor = 0x9e3779b97f4a7c15U;
inline constexpr int weight_period = 7;

std::vector<Form> hashing_forms();
std::vector<Form> linear_forms();

}  // namespace stencil_suite
