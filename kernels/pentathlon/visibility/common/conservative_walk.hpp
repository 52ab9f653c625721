#pragma once

// A conservative line, exactly. With d steps on an axis, the segment crosses a voxel's face at the
// times (m + 1/2) / d. The walk takes the crossings of the three axes in their order. Where two or
// three coincide it passes an edge or a corner, and touches all the voxels that meet there.

#include <cstdint>
#include <pentathlon/visibility/common/geometry.hpp>

namespace pentathlon::detail::visibility {

/// One axis of the line, at the centre of step `first` of `total`.
struct Crossings {
  int steps;
  int direction;
  int passed;

  PENTATHLON_INLINE Crossings(int from, int to, int first, int total)
      : steps(magnitude(to - from)),
        direction(to < from ? -1 : 1),
        passed(first == 0 ? 0
                          : static_cast<int>((2 * std::int64_t{first} * steps + total - 1) /
                                             (2 * std::int64_t{total}))) {}

  /// Has the sign of this axis's next crossing time less that of `other`, and fits an int.
  PENTATHLON_INLINE int lag_behind(const Crossings& other) const {
    return static_cast<int>((2 * std::int64_t{passed} + 1) * other.steps -
                            (2 * std::int64_t{other.passed} + 1) * steps);
  }
};

/// Whether the voxels between `from` and its diagonal neighbour `to` are clear.
template <class Map>
PENTATHLON_INLINE bool is_corner_clear(const Map& map, const Voxel& from, const Voxel& to) {
  if (!(map.is_clear({to.x, from.y, from.z}) && map.is_clear({from.x, to.y, from.z}) &&
        map.is_clear({from.x, from.y, to.z}))) {
    return false;
  }
  if (from.x == to.x || from.y == to.y || from.z == to.z) return true;
  return map.is_clear({from.x, to.y, to.z}) && map.is_clear({to.x, from.y, to.z}) &&
         map.is_clear({to.x, to.y, from.z});
}

/// Whether `map.is_clear` holds for each voxel that the line from `a` to `b` touches, from the
/// centre of its step `first` until it enters step `last`, or ends.
template <class Map>
PENTATHLON_INLINE bool walk_conservatively(const Map& map, const Voxel& a, const Voxel& b,
                                           int first, int last) {
  const int total = steps_between(a, b);
  const Crossings x(a.x, b.x, first, total);
  const Crossings y(a.y, b.y, first, total);
  const Crossings z(a.z, b.z, first, total);
  int xy = x.lag_behind(y);
  int xz = x.lag_behind(z);
  int yz = y.lag_behind(z);
  Voxel at{a.x + x.direction * x.passed, a.y + y.direction * y.passed,
           a.z + z.direction * z.passed};
  // No axis crosses a face later than the leading one.
  for (int left = support::min(last, total) - first; left > 0;) {
    if (!map.is_clear(at)) return false;
    const int on_x = xy <= 0 && xz <= 0 ? 1 : 0;
    const int on_y = xy >= 0 && yz <= 0 ? 1 : 0;
    const int on_z = xz >= 0 && yz >= 0 ? 1 : 0;
    const Voxel next{at.x + on_x * x.direction, at.y + on_y * y.direction,
                     at.z + on_z * z.direction};
    if (on_x + on_y + on_z > 1 && !is_corner_clear(map, at, next)) return false;
    at = next;
    xy += 2 * (on_x * y.steps - on_y * x.steps);
    xz += 2 * (on_x * z.steps - on_z * x.steps);
    yz += 2 * (on_y * z.steps - on_z * y.steps);
    left -= x.steps == total ? on_x : y.steps == total ? on_y : on_z;
  }
  return map.is_clear(at);
}

}  // namespace pentathlon::detail::visibility
