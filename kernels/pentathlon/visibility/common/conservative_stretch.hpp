#pragma once

// A stretch of a conservative line on the packed map, with no branch but at a corner of eight
// voxels. It touches the voxels that conservative_walk.hpp does, and no load waits for another.
//
// From the centre of one step to that of the next, each axis crosses one face at most. So the line
// goes from a corner of a 2 x 2 x 2 cube to another, by way of two more that the order of the
// crossings decides. Where two crossings coincide, both of their orders count.

#include <cstdint>
#include <pentathlon/visibility/common/packed_map.hpp>

namespace pentathlon::detail::visibility {

/// Whether ints can hold the times of the line's crossings, and a stretch's distances in bits.
PENTATHLON_INLINE bool has_short_stretches(const PackedMap& map, const Voxel& a, const Voxel& b) {
  constexpr std::uint32_t most_words = (1U << 25) / (2 * stretch);
  return steps_between(a, b) < 1 << 15 &&
         (a.z == b.z ? map.row_words : map.layer_words) < most_words;
}

/// One axis of such a line, just after the centre of a step.
struct FaceCrossings {
  int steps;
  /// Of the next crossing, whose time is `odd / (2 * steps)`.
  int odd;
  /// Has the sign of that time less that of the next centre.
  int wait;
  int coordinate;
  /// How many bits on the voxel behind the face lies.
  int advance;

  PENTATHLON_INLINE FaceCrossings(int from, int to, int first, int total, std::uint32_t bits)
      : steps(magnitude(to - from)), advance(static_cast<int>(to < from ? 0 - bits : bits)) {
    const auto passed = static_cast<int>(static_cast<unsigned>(2 * first * steps + total) /
                                         static_cast<unsigned>(2 * support::max(total, 1)));
    odd = 2 * passed + 1;
    wait = odd * total - 2 * (first + 1) * steps;
    coordinate = to < from ? from - passed : from + passed;
  }

  PENTATHLON_INLINE int lag_behind(const FaceCrossings& other) const {
    return odd * other.steps - other.odd * steps;
  }

  /// Goes on to the next centre, and tells whether a face was crossed.
  PENTATHLON_INLINE bool step(int total) {
    const bool crosses = wait <= 0;
    wait += 2 * ((crosses ? total : 0) - steps);
    return crosses;
  }
};

/// Whether the line is clear from the centre of step `first` to that of the next stretch.
PENTATHLON_INLINE bool is_short_stretch_clear(const PackedMap& map, const Voxel& a, const Voxel& b,
                                              int first) {
  const int total = steps_between(a, b);
  FaceCrossings x(a.x, b.x, first, total, 1);
  FaceCrossings y(a.y, b.y, first, total, 32 * map.row_words);
  FaceCrossings z(a.z, b.z, first, total, 32 * map.layer_words);
  int xy = x.lag_behind(y);
  int xz = x.lag_behind(z);
  int yz = y.lag_behind(z);
  const std::uint32_t* const row =
      backend::opaque(map.bits + (z.coordinate * map.layer_words + y.coordinate * map.row_words +
                                  x.coordinate / 32));
  const auto bit_at = [row](int bit) { return row[bit >> 5] >> (bit & 31); };
  int at = x.coordinate % 32;
  std::uint32_t clear = bit_at(at);
  PENTATHLON_UNROLL
  for (int k = 0; k < stretch; ++k) {
    const bool goes_on = k < total - first;
    const bool on_x = x.step(total) && goes_on;
    const bool on_y = y.step(total) && goes_on;
    const bool on_z = z.step(total) && goes_on;
    const int dx = on_x ? x.advance : 0;
    const int dy = on_y ? y.advance : 0;
    const int dz = on_z ? z.advance : 0;
    const int end = at + dx + dy + dz;
    // With ties in the order x, y, z, and then in the opposite one.
    const int earliest = xy <= 0 && xz <= 0 ? dx : yz <= 0 ? dy : dz;
    const int latest = xz <= 0 && yz <= 0 ? dz : xy <= 0 ? dy : dx;
    const int also_earliest = xz >= 0 && yz >= 0 ? dz : xy >= 0 ? dy : dx;
    const int also_latest = xy >= 0 && xz >= 0 ? dx : yz >= 0 ? dy : dz;
    clear &= bit_at(at + earliest) & bit_at(end - latest) & bit_at(end) &
             bit_at(also_earliest != earliest ? at + also_earliest : end - also_latest);
    if ((xy | xz | yz) == 0) clear &= bit_at(end - dx) & bit_at(at + dy) & bit_at(end - dy);
    at = end;
    xy += 2 * ((on_x ? y.steps : 0) - (on_y ? x.steps : 0));
    xz += 2 * ((on_x ? z.steps : 0) - (on_z ? x.steps : 0));
    yz += 2 * ((on_y ? z.steps : 0) - (on_z ? y.steps : 0));
  }
  return (clear & 1U) != 0;
}

}  // namespace pentathlon::detail::visibility
