#pragma once

// The plain host form of a stencil. Arrays are in column-major order, with six axes.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <limits>
#include <optional>
#include <type_traits>
#include <vector>

#include "harness/checking/accepted.hpp"
#include "harness/runtime/parallel.hpp"

namespace stencil_suite {

inline constexpr int axes = 6;
using Extents = std::array<std::int64_t, axes>;

/// `leading`, and then ones.
Extents extents_of(const std::vector<std::int64_t>& leading);
std::int64_t count_of(const Extents& extents);
/// The indices of element `position`.
Extents indices_of(std::int64_t position, const Extents& extents);

enum class Shape { full, same, valid };
enum class Boundary { constant, nearest, wrap, reflect, mirror };

struct Geometry {
  Extents input = extents_of({});
  Extents window = extents_of({});
  Shape shape = Shape::same;
  Extents stride = extents_of({});
  std::array<Boundary, axes> boundary = {};
  /// With a number here, the call is one of `iterate`.
  std::optional<std::int64_t> steps = {};

  Extents output() const;
  /// The padding before the array.
  std::int64_t before(int axis) const;
  /// The index of the element that stands at `index`, or -1 for padding.
  std::int64_t source(int axis, std::int64_t index) const {
    return index >= 0 && index < input[axis] ? index : source_of_outside(axis, index);
  }
  std::int64_t source_of_outside(int axis, std::int64_t index) const;
  /// The windows along one axis, over an array that those along the earlier axes have made.
  Geometry along(int axis) const;
};

/// A row of a window along axis 0: its place, and the numbers of those of its taps that are read.
struct WindowRow {
  Extents first;
  std::vector<std::int64_t> taps;
};

/// `unread` is empty, or has a flag for each tap.
std::vector<WindowRow> rows_of(const Extents& window, const std::vector<bool>& unread);

/// For each output, starts from `initial`, calls `add(total, element, tap)` for each element of the
/// window that is read, in column-major order, and then calls `finish(position, total)`.
template <class T, class Total, class Add, class Finish>
void fold_windows(const Geometry& geometry, const std::vector<T>& input, T padding, Total initial,
                  const Add& add, const Finish& finish, const std::vector<bool>& unread = {}) {
  const Extents output = geometry.output();
  if (count_of(output) == 0) return;
  const std::vector<WindowRow> window_rows = rows_of(geometry.window, unread);
  Extents before;
  for (int axis = 0; axis < axes; ++axis) before[axis] = geometry.before(axis);
  // Long rows are cut into pieces, which stay in the cache and keep all threads busy.
  const std::int64_t longest =
      std::is_trivially_copyable_v<Total>
          ? 1 << 14
          : std::max<std::int64_t>((1 << 16) / count_of(geometry.window), 1);
  const std::int64_t pieces = (output[0] + longest - 1) / longest;
  const std::int64_t stride = geometry.stride[0];
  harness::parallel_ranges(
      count_of(output) / output[0] * pieces, [&](std::int64_t begin, std::int64_t end) {
        std::vector<Total> totals;
        std::vector<T> padded;
        for (std::int64_t piece = begin; piece < end; ++piece) {
          const std::int64_t position = piece / pieces * output[0] + piece % pieces * longest;
          const Extents at = indices_of(position, output);
          const std::int64_t length = std::min(longest, output[0] - at[0]);
          const std::int64_t first = at[0] * stride - before[0];
          padded.resize((length - 1) * stride + geometry.window[0]);
          totals.assign(length, initial);
          for (const WindowRow& row : window_rows) {
            std::int64_t input_row = 0;
            bool inside = true;
            for (int axis = axes - 1; axis > 0 && inside; --axis) {
              const std::int64_t index = geometry.source(
                  axis, at[axis] * geometry.stride[axis] + row.first[axis] - before[axis]);
              inside = index >= 0;
              input_row = input_row * geometry.input[axis] + index;
            }
            const std::int64_t last = first + static_cast<std::int64_t>(padded.size());
            for (std::int64_t x = first, run = 0; x < last; x += run) {
              const std::int64_t index = inside ? geometry.source(0, x) : -1;
              run = index >= 0 && index == x ? std::min(last, geometry.input[0]) - x : 1;
              const T* from = index >= 0 ? &input[input_row * geometry.input[0] + index] : &padding;
              std::copy_n(from, run, &padded[x - first]);
            }
            for (const std::int64_t tap : row.taps) {
              const T* const elements = padded.data() + tap % geometry.window[0];
              for (std::int64_t x = 0; x < length; ++x) add(totals[x], elements[x * stride], tap);
            }
          }
          for (std::int64_t x = 0; x < length; ++x) finish(position + x, totals[x]);
        }
      });
}

enum class Reduction { sum, min, max, median };

template <class T>
using Answer = harness::Accepted<T>;

/// The weights of bytes count in these parts of 1, so that their sums are exact in float.
inline constexpr int byte_weight_parts = 512;

/// The whole part of each weighted sum, which must be below 256.
Answer<std::uint8_t> weighted_bytes(const Geometry& geometry,
                                    const std::vector<std::uint8_t>& input, std::uint8_t padding,
                                    const std::vector<std::uint8_t>& weights);

/// For int64_t, float and double. No weights stand for ones. Integer sums are exact, modulo 2^64.
///
/// For the others it accepts what any order of additions can give, in T or in a wider type, with or
/// without fusing. For m products that is a number within m * epsilon * the sum of their magnitudes
/// of the exact sum, an infinity if the products of its sign alone overflow, and NaN if both do.
template <class T>
Answer<T> weighted_sums(const Geometry& geometry, const std::vector<T>& input, T padding,
                        const std::vector<T>& weights, const std::vector<bool>& unread = {});

/// The same for float and double, and for weights that are an outer product. The vectors of the
/// first three axes follow each other.
template <class T>
Answer<T> separable_sums(const Geometry& geometry, const std::vector<T>& input, T padding,
                         const std::vector<T>& vectors);

/// For uint8_t, uint16_t, int64_t, uint64_t, float and double. Sums are as above, and NaN is passed
/// on. Where a window has both zeros, either may be its extreme or its median.
template <class T>
Answer<T> reductions(const Geometry& geometry, const std::vector<T>& input, T padding,
                     Reduction reduction);

}  // namespace stencil_suite
