#pragma once

#include <cstdint>
#include <pentathlon/visibility/common/geometry.hpp>

namespace pentathlon::detail::visibility {

/// A digital differential analyser in fixed point, for a span of up to `most_steps` steps of a
/// line. It gives the formula's voxels, except at steps where a coordinate is so close to a half
/// that the formula's own rounding decides.
///
/// A slope is off by less than 3 units, and so a coordinate by less than `margin`. Adding the
/// margin rounds up whatever may be a half, and leaves there a fraction below twice the margin.
struct Dda {
  static constexpr int most_steps = 255;
  static constexpr int places = 22;
  static constexpr int one = 1 << places;
  static constexpr int margin = 1 << 10;

  struct Axis {
    int start;
    /// What the start has beyond a whole number, plus a half and the margin.
    int excess;
    int slope;

    PENTATHLON_INLINE int at(int step) const { return excess + step * slope; }
    PENTATHLON_INLINE int up(int step) const { return start + (at(step) >> places); }
    PENTATHLON_INLINE int down(int step) const {
      return start + ((at(step) - 2 * margin) >> places);
    }
    PENTATHLON_INLINE bool is_near_half(int step) const {
      return (at(step) & (one - 2 * margin)) == 0;
    }
    /// Bounds on the coordinate from step `first` to step `last`.
    PENTATHLON_INLINE int lowest(int first, int last) const {
      return down(slope < 0 ? last : first);
    }
    PENTATHLON_INLINE int highest(int first, int last) const {
      return up(slope < 0 ? first : last);
    }

    PENTATHLON_INLINE void advance(double distance) {
      const double whole = ::floor(distance);
      start += static_cast<int>(whole);
      excess += static_cast<int>((distance - whole) * one);
    }
  };

  Axis x, y, z;
  int steps;

  /// The span that begins `skipped` steps along the line from `a` to `b`. With an `overlap` of 1 it
  /// ends on the first step of the next.
  PENTATHLON_INLINE Dda(const Voxel& a, const Voxel& b, int skipped, int overlap = 0) {
    const int total = steps_between(a, b);
    const float unit = static_cast<float>(one) / static_cast<float>(support::max(total, 1));
    const auto axis = [unit](int from, int to) {
      return Axis{from, one / 2 + margin, static_cast<int>(static_cast<float>(to - from) * unit)};
    };
    x = axis(a.x, b.x);
    y = axis(a.y, b.y);
    z = axis(a.z, b.z);
    steps = support::min(total - skipped, most_steps + overlap);
    if (skipped > 0) {
      const double share = static_cast<double>(skipped) / total;
      x.advance(share * (b.x - a.x));
      y.advance(share * (b.y - a.y));
      z.advance(share * (b.z - a.z));
    }
  }

  /// The voxel with every doubtful coordinate rounded up, or down.
  PENTATHLON_INLINE Voxel up(int step) const { return {x.up(step), y.up(step), z.up(step)}; }
  PENTATHLON_INLINE Voxel down(int step) const {
    return {x.down(step), y.down(step), z.down(step)};
  }
  PENTATHLON_INLINE bool is_near_half(int step) const {
    return x.is_near_half(step) || y.is_near_half(step) || z.is_near_half(step);
  }
};

}  // namespace pentathlon::detail::visibility
