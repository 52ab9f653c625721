#pragma once

// A stretch of a conservative line on the packed map, in which no load waits for another. It
// touches the voxels that conservative_walk.hpp does.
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

/// One axis of such a line.
struct LineAxis {
  int steps;
  /// How many bits on the voxel behind its next face lies.
  int advance;
  /// The faces that it has crossed up to the centre of step `first`, that centre included.
  int passed;

  PENTATHLON_INLINE LineAxis(int from, int to, int first, int total, std::uint32_t bits)
      : steps(magnitude(to - from)),
        advance(static_cast<int>(to < from ? 0 - bits : bits)),
        passed(static_cast<int>(static_cast<unsigned>(2 * first * steps + total) /
                                static_cast<unsigned>(2 * support::max(total, 1)))) {}

  PENTATHLON_INLINE int coordinate(int from, int to) const {
    return to < from ? from - passed : from + passed;
  }

  /// Has the sign of this axis's next crossing time less that of `other`.
  PENTATHLON_INLINE int lag_behind(const LineAxis& other) const {
    return (2 * passed + 1) * other.steps - (2 * other.passed + 1) * steps;
  }
};

/// Whether the line is clear from the centre of step `first` to that of the next stretch.
PENTATHLON_INLINE bool is_short_stretch_clear(const PackedMap& map, const Voxel& a, const Voxel& b,
                                              int first) {
  const int total = steps_between(a, b);
  const LineAxis x(a.x, b.x, first, total, 1);
  const LineAxis y(a.y, b.y, first, total, 32 * map.row_words);
  const LineAxis z(a.z, b.z, first, total, 32 * map.layer_words);
  const Voxel start{x.coordinate(a.x, b.x), y.coordinate(a.y, b.y), z.coordinate(a.z, b.z)};
  const std::uint32_t* const words = backend::opaque(
      map.bits + (start.z * map.layer_words + start.y * map.row_words + start.x / 32));
  const auto bit_at = [words](int bit) { return words[bit >> 5] >> (bit & 31); };

  // The leading axis t crosses a face in the middle of each step.
  const LineAxis t = x.steps == total ? LineAxis(x) : y.steps == total ? LineAxis(y) : LineAxis(z);
  const LineAxis u = x.steps == total ? LineAxis(y) : LineAxis(x);
  const LineAxis v = x.steps == total || y.steps == total ? LineAxis(z) : LineAxis(y);
  int ut = u.lag_behind(t);
  int vt = v.lag_behind(t);
  int uv = u.lag_behind(v);
  int at = start.x % 32;
  std::uint32_t clear = bit_at(at);
  // The steps in which all three crossings coincide are evenly spaced.
  int corners = 0;
  int last_corner = 0;
  int corner_before = 0;
  PENTATHLON_UNROLL
  for (int k = 0; k < stretch; ++k) {
    const bool goes_on = k < total - first;
    const bool on_u = goes_on && ut <= u.steps;
    const bool on_v = goes_on && vt <= v.steps;
    const int dt = goes_on ? t.advance : 0;
    const int du = on_u ? u.advance : 0;
    const int dv = on_v ? v.advance : 0;
    const int end = at + dt + du + dv;
    // With ties in the order t, u, v, and then in the opposite one.
    const int earliest = (ut | vt) >= 0 ? dt : uv <= 0 ? du : dv;
    const int latest = vt >= 0 && uv <= 0 ? dv : ut >= 0 ? du : dt;
    const int also_earliest = vt <= 0 && uv >= 0 ? dv : ut <= 0 ? du : dt;
    const int also_latest = ut <= 0 && vt <= 0 ? dt : uv >= 0 ? du : dv;
    clear &= bit_at(at + earliest) & bit_at(end - latest) & bit_at(end) &
             bit_at(also_earliest != earliest ? at + also_earliest : end - also_latest);
    if (goes_on && (ut | vt) == 0) {
      ++corners;
      corner_before = last_corner;
      last_corner = at;
    }
    at = end;
    ut += 2 * ((on_u ? total : 0) - u.steps);
    vt += 2 * ((on_v ? total : 0) - v.steps);
    if (on_u) uv += 2 * v.steps;
    if (on_v) uv -= 2 * u.steps;
  }
  PENTATHLON_NO_UNROLL
  for (int k = 0; k < corners; ++k) {
    const int from = last_corner - k * (last_corner - corner_before);
    clear &= bit_at(from + u.advance) & bit_at(from + u.advance + v.advance) &
             bit_at(from + t.advance + v.advance);
  }
  return (clear & 1U) != 0;
}

}  // namespace pentathlon::detail::visibility
