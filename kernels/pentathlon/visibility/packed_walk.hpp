#pragma once

// The fast test of a line. Its voxels come from integer arithmetic, which agrees with the formula
// except where a coordinate is exactly a half. The summary clears most stretches with one load,
// and the lanes of a warp share the rest evenly, whoever's line they belong to.

#include <cstdint>
#include <pentathlon/visibility/packed_map.hpp>
#include <pentathlon/visibility/warps.hpp>

namespace pentathlon::detail::visibility {

/// A line in fixed point, with 32 binary places.
///
/// A slope is off by 4 units at most, and so a coordinate by 2^15 in `most_steps`. An exact
/// coordinate is a half or at least 2^31 / most_steps = 2^18 units from one. Adding `margin`
/// therefore rounds every half up and moves nothing else, and leaves a fraction below twice the
/// margin at the halves alone.
struct SteppedLine {
  static constexpr int most_steps = 1 << 13;
  static constexpr std::uint32_t margin = 1U << 16U;

  struct Axis {
    int start;
    /// In units of 2^-30, so that a slope of 1 fits.
    int slope;

    /// The coordinate plus a half and the margin.
    PENTATHLON_INLINE std::int64_t at(int step) const {
      return (std::int64_t{start} << 32 | (0x80000000U + margin)) +
             std::int64_t{4 * step} * std::int64_t{slope};
    }
    PENTATHLON_INLINE int rounded_up(int step) const { return static_cast<int>(at(step) >> 32); }
    PENTATHLON_INLINE int rounded_down(int step) const {
      return static_cast<int>((at(step) - std::int64_t{2} * margin) >> 32);
    }
    PENTATHLON_INLINE std::uint32_t fraction(int step) const {
      return static_cast<std::uint32_t>(at(step));
    }
    /// Bounds on the coordinate from step `first` to step `last`.
    PENTATHLON_INLINE int lowest(int first, int last) const {
      return rounded_down(slope < 0 ? last : first);
    }
    PENTATHLON_INLINE int highest(int first, int last) const {
      return rounded_up(slope < 0 ? first : last);
    }
  };

  Axis x, y, z;
  int steps;

  PENTATHLON_INLINE static SteppedLine between(const Voxel& a, const Voxel& b) {
    const int steps = steps_between(a, b);
    const double unit = 0x1p30 / support::max(steps, 1);
    return {{a.x, static_cast<int>((b.x - a.x) * unit)},
            {a.y, static_cast<int>((b.y - a.y) * unit)},
            {a.z, static_cast<int>((b.z - a.z) * unit)},
            steps};
  }

  PENTATHLON_INLINE Voxel rounded_up(int step) const {
    return {x.rounded_up(step), y.rounded_up(step), z.rounded_up(step)};
  }
  PENTATHLON_INLINE Voxel rounded_down(int step) const {
    return {x.rounded_down(step), y.rounded_down(step), z.rounded_down(step)};
  }
  PENTATHLON_INLINE bool has_half(int step) const {
    return support::min(support::min(x.fraction(step), y.fraction(step)), z.fraction(step)) <
           2 * margin;
  }
};

/// False if the summary clears the stretch that begins at step `first`.
PENTATHLON_INLINE bool is_suspect(const PackedMap& map, const SteppedLine& line, int first) {
  const int last = support::min(first + stretch - 1, line.steps);
  return map.may_block(
      {line.x.lowest(first, last), line.y.lowest(first, last), line.z.lowest(first, last)},
      line.z.highest(first, last));
}

/// Tests the voxel at a step where a coordinate is a half. The formula is costly, and needed only
/// if one of the candidates is blocked.
PENTATHLON_INLINE bool is_half_clear(const PackedMap& map, const SteppedLine& line, int step) {
  const Voxel up = line.rounded_up(step);
  const Voxel down = line.rounded_down(step);
  // At most two axes are at a half, and these four have every choice for any two axes.
  const std::uint32_t all = map.bit_of(up) & map.bit_of({up.x, down.y, down.z}) &
                            map.bit_of({down.x, up.y, down.z}) & map.bit_of({down.x, down.y, up.z});
  return (all & 1U) != 0 ||
         map.is_clear(FormulaLine(line.rounded_up(0), line.rounded_up(line.steps)).at(step));
}

/// Tests each voxel of the stretch that begins at step `first`. No load waits for another.
PENTATHLON_INLINE bool is_stretch_clear(const PackedMap& map, const SteppedLine& line, int first) {
  std::uint32_t clear = 1;
  std::uint32_t halves = 0;
  PENTATHLON_UNROLL
  for (int k = 0; k < stretch; ++k) {
    const int step = support::min(first + k, line.steps);
    const std::uint32_t bit = map.bit_of(line.rounded_up(step));
    const bool half = line.has_half(step);
    halves |= half ? 1U << k : 0U;
    clear &= half ? 1U : bit;
  }
  for (; clear != 0 && halves != 0; halves &= halves - 1) {
    clear = is_half_clear(map, line, first + support::lowest_one(halves)) ? 1 : 0;
  }
  return clear != 0;
}

/// Bit k tells whether stretch k from step `first` on is suspect.
PENTATHLON_INLINE std::uint32_t find_suspects(const PackedMap& map, const SteppedLine& line,
                                              int first) {
  constexpr int loads_in_flight = 4;
  const int count = support::min((line.steps - first) / stretch + 1, 32);
  std::uint32_t suspects = 0;
  for (int group = 0; group < count; group += loads_in_flight) {
    PENTATHLON_UNROLL
    for (int k = 0; k < loads_in_flight; ++k) {
      const int number = support::min(group + k, count - 1);
      suspects |= (is_suspect(map, line, first + number * stretch) ? 1U : 0U) << number;
    }
  }
  return suspects;
}

/// Deals the `suspects` of all lanes out, one to a lane at a time. True if this lane's are clear.
template <int Lanes>
PENTATHLON_INLINE bool are_suspects_clear(const PackedMap& map, Warp<Lanes> warp,
                                          const SteppedLine& line, int first,
                                          std::uint32_t suspects) {
  const int end = warp.running_sum(support::count_ones(suspects));
  const int begin = end - support::count_ones(suspects);
  const int total = support::warp_shuffle(end, Lanes - 1);
  bool clear = true;
  for (int dealt = 0; dealt < total; dealt += Lanes) {
    const int mine = support::min(dealt + warp.lane, total - 1);
    int owner = 0;
    PENTATHLON_UNROLL
    for (int half = Lanes / 2; half > 0; half /= 2) {
      if (support::warp_shuffle(end, owner + half - 1) <= mine) owner += half;
    }
    const SteppedLine theirs = support::warp_shuffle(line, owner);
    std::uint32_t rest = support::warp_shuffle(suspects, owner);
    for (int skip = mine - support::warp_shuffle(begin, owner); skip > 0; --skip) rest &= rest - 1;

    const std::uint32_t blocked = support::warp_ballot(
        !is_stretch_clear(map, theirs, first + support::lowest_one(rest) * stretch));
    const int low = support::max(begin - dealt, 0);
    const int high = support::min(end - dealt, Lanes);
    if (low < high && (blocked >> low) << (Lanes - (high - low)) != 0) clear = false;
  }
  return clear;
}

/// Whether this lane is `active` and its line from `a` to `b` is clear. All lanes must call it.
template <int Lanes>
PENTATHLON_INLINE bool sees(const PackedMap& map, Warp<Lanes> warp, bool active, const Voxel& a,
                            const Voxel& b) {
  const SteppedLine line = SteppedLine::between(a, b);
  const bool too_long = line.steps > SteppedLine::most_steps;
  bool clear = active;
  if constexpr (Lanes == 1) {
    for (int first = 0; clear && !too_long && first <= line.steps; first += stretch) {
      clear = !is_suspect(map, line, first) || is_stretch_clear(map, line, first);
    }
  } else {
    for (int first = 0;; first += 32 * stretch) {
      const bool open = clear && !too_long && first <= line.steps;
      if (!warp.any(open)) break;
      const std::uint32_t suspects = open ? find_suspects(map, line, first) : 0;
      if (warp.any(suspects != 0)) clear &= are_suspects_clear(map, warp, line, first, suspects);
    }
  }
  return clear && (!too_long || walk_by_formula(map, a, b));
}

}  // namespace pentathlon::detail::visibility
