#pragma once

// The plain host form of a stencil. Arrays are in column-major order, with six axes.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "harness/parallel.hpp"

namespace stencil_suite {

inline constexpr int axes = 6;
using Extents = std::array<std::int64_t, axes>;

/// `leading`, and then ones.
Extents extents_of(const std::vector<std::int64_t>& leading);
std::int64_t count_of(const Extents& extents);
/// The indices of element `position`.
Extents indices_of(std::int64_t position, const Extents& extents);

enum class Shape { full, same, valid };

struct Geometry {
  Extents input = extents_of({});
  Extents window = extents_of({});
  Shape shape = Shape::same;
  Extents stride = extents_of({});

  Extents output() const;
  /// The padding before the array.
  std::int64_t before(int axis) const;
};

/// For each output, starts from `initial`, calls `add(total, element, tap)` for each element of the
/// window in column-major order, and then calls `finish(position, total)`.
template <class T, class Total, class Add, class Finish>
void fold_windows(const Geometry& geometry, const std::vector<T>& input, T padding, Total initial,
                  const Add& add, const Finish& finish) {
  const Extents output = geometry.output();
  if (count_of(output) == 0) return;
  const std::int64_t length = output[0];
  const std::int64_t window_rows = count_of(geometry.window) / geometry.window[0];
  const std::int64_t before = geometry.before(0);
  harness::parallel_ranges(count_of(output) / length, [&](std::int64_t begin, std::int64_t end) {
    std::vector<Total> totals;
    std::vector<T> padded((length - 1) * geometry.stride[0] + geometry.window[0]);
    for (std::int64_t row = begin; row < end; ++row) {
      totals.assign(length, initial);
      const Extents at = indices_of(row * length, output);
      for (std::int64_t window_row = 0; window_row < window_rows; ++window_row) {
        const Extents tap = indices_of(window_row * geometry.window[0], geometry.window);
        std::int64_t input_row = 0;
        bool inside = true;
        for (int axis = axes - 1; axis > 0 && inside; --axis) {
          const auto index = at[axis] * geometry.stride[axis] + tap[axis] - geometry.before(axis);
          inside = index >= 0 && index < geometry.input[axis];
          input_row = input_row * geometry.input[axis] + index;
        }
        std::fill(padded.begin(), padded.end(), padding);
        const auto copied = std::min<std::int64_t>(geometry.input[0], padded.size() - before);
        if (inside) {
          std::copy_n(input.begin() + input_row * geometry.input[0], copied,
                      padded.begin() + before);
        }
        const std::int64_t stride = geometry.stride[0];
        for (std::int64_t i = 0; i < geometry.window[0]; ++i) {
          const std::int64_t number = window_row * geometry.window[0] + i;
          for (std::int64_t x = 0; x < length; ++x) add(totals[x], padded[x * stride + i], number);
        }
      }
      for (std::int64_t x = 0; x < length; ++x) finish(row * length + x, totals[x]);
    }
  });
}

enum class Reduction { sum, min, max };

template <class T>
struct Answer {
  std::vector<T> values;
  /// How far each value may be off. It is empty if they are exact.
  std::vector<T> bounds = {};
};

/// For float and double. No weights stand for ones. In whatever order n products are added, with or
/// without fusing, two results differ by at most n * epsilon * the sum of the products' magnitudes.
template <class T>
Answer<T> weighted_sums(const Geometry& geometry, const std::vector<T>& input, T padding,
                        const std::vector<T>& weights);

/// For uint8_t, int64_t, uint64_t, float and double. Integer sums wrap, and NaN is passed on.
template <class T>
Answer<T> reductions(const Geometry& geometry, const std::vector<T>& input, T padding,
                     Reduction reduction);

}  // namespace stencil_suite
