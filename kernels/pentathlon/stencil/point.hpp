#pragma once

// Points and boxes of any rank. Axis 0 is the fastest.

#include <cstdint>
#include <pentathlon/support/arithmetic.hpp>
#include <pentathlon/support/divisor.hpp>
#include <pentathlon/support/macros.hpp>
#include <type_traits>
#include <utility>

namespace pentathlon::detail::stencil {

template <class T, int Rank>
struct Point {
  T at[Rank] = {};

  PENTATHLON_INLINE constexpr T& operator[](int axis) { return at[axis]; }
  PENTATHLON_INLINE constexpr const T& operator[](int axis) const { return at[axis]; }

  template <class Result = T>
  PENTATHLON_INLINE constexpr Result product() const {
    Result all = 1;
    for (int axis = 0; axis < Rank; ++axis) all *= static_cast<Result>(at[axis]);
    return all;
  }
};

// What a user's loop calls for each element has no loop of its own: g++ judges whether to unroll
// the user's loop, and so whether it can vectorise, before it has unrolled any within.

template <class Stride, class Index, int Rank, int... Axes>
PENTATHLON_INLINE Stride sum_of_steps(const Stride (&strides)[Rank],
                                      const Point<Index, Rank>& point,
                                      std::integer_sequence<int, Axes...> /*axes*/) {
  return (... + (point[Axes + 1] * strides[Axes + 1]));
}

/// How far the row through `point` lies from the origin of an array with the given `strides`.
template <class Stride, class Index, int Rank>
PENTATHLON_INLINE Stride row_offset_of(const Stride (&strides)[Rank],
                                       const Point<Index, Rank>& point) {
  return sum_of_steps(strides, point, std::make_integer_sequence<int, Rank - 1>());
}

/// How far `point` lies from that origin. `Unit` promises that axis 0 has stride 1, which turns
/// offsets along it into constants.
template <bool Unit = false, class Stride, class Index, int Rank>
PENTATHLON_INLINE Stride offset_of(const Stride (&strides)[Rank], const Point<Index, Rank>& point) {
  return (Unit ? point[0] : point[0] * strides[0]) + row_offset_of(strides, point);
}

/// Whether 0 <= index < extent, in one comparison.
template <class Index>
PENTATHLON_INLINE bool within(Index index, Index extent) {
  return static_cast<std::make_unsigned_t<Index>>(index) <
         static_cast<std::make_unsigned_t<Index>>(extent);
}

/// A box that is not empty, which finds a point from its position without dividing.
template <int Rank>
class Box {
 public:
  Box() = default;
  explicit Box(const Point<std::int64_t, Rank>& extents) : size_(extents.product()) {
    for (int axis = 0; axis < Rank - 1; ++axis) extents_[axis] = support::Divisor(extents[axis]);
  }

  PENTATHLON_INLINE std::int64_t size() const { return size_; }

  PENTATHLON_INLINE Point<std::int64_t, Rank> point(std::int64_t position) const {
    Point<std::int64_t, Rank> found;
    PENTATHLON_UNROLL
    for (int axis = 0; axis < Rank - 1; ++axis) {
      const auto parts = extents_[axis].divide(position);
      found[axis] = parts.remainder;
      position = parts.quotient;
    }
    found[Rank - 1] = position;
    return found;
  }

 private:
  support::Divisor extents_[Rank - 1];
  std::int64_t size_ = 0;
};

/// A Box of under 2^31 points, which takes a few instructions an axis.
template <int Rank>
class SmallBox {
 public:
  SmallBox() = default;
  explicit SmallBox(const Point<int, Rank>& extents) : size_(extents.product()) {
    for (int axis = 0; axis < Rank - 1; ++axis) {
      const auto extent = static_cast<std::uint64_t>(extents[axis]);
      while ((std::uint64_t{1} << shifts_[axis]) < extent) ++shifts_[axis];
      // The reciprocal, rounded up to 31 + shift binary places, is exact for 31-bit positions.
      const std::uint64_t one = std::uint64_t{1} << (31 + shifts_[axis]);
      reciprocals_[axis] = static_cast<std::uint32_t>(support::ceil_div(one, extent));
      extents_[axis] = extents[axis];
    }
  }

  PENTATHLON_INLINE int size() const { return size_; }

  PENTATHLON_INLINE Point<int, Rank> point(int position) const {
    Point<int, Rank> found;
    PENTATHLON_UNROLL
    for (int axis = 0; axis < Rank - 1; ++axis) {
      const std::uint32_t twice = 2 * static_cast<std::uint32_t>(position);
#ifdef __CUDA_ARCH__
      const std::uint32_t high = __umulhi(twice, reciprocals_[axis]);
#else
      const auto high =
          static_cast<std::uint32_t>(std::uint64_t{twice} * reciprocals_[axis] >> 32U);
#endif
      const auto rest = static_cast<int>(high >> shifts_[axis]);
      found[axis] = position - rest * extents_[axis];
      position = rest;
    }
    found[Rank - 1] = position;
    return found;
  }

 private:
  int extents_[Rank - 1] = {};
  std::uint32_t reciprocals_[Rank - 1] = {};
  int shifts_[Rank - 1] = {};
  int size_ = 0;
};

}  // namespace pentathlon::detail::stencil
