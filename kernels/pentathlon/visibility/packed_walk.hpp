#pragma once

// The fast test of a line. It is cut into legs, and those into stretches. The summary clears most
// stretches with one load, and the lanes of a warp share the rest evenly, whoever's line they are.

#include <cstdint>
#include <pentathlon/visibility/leg.hpp>
#include <pentathlon/visibility/packed_map.hpp>
#include <pentathlon/visibility/warps.hpp>

namespace pentathlon::detail::visibility {

static_assert(Leg::most_steps + 1 == 32 * stretch, "a word has a bit for each stretch of a leg");

/// False if the summary clears the stretch that begins at step `first`.
PENTATHLON_INLINE bool is_suspect(const PackedMap& map, const Leg& leg, int first) {
  const int last = support::min(first + stretch - 1, leg.steps);
  return map.may_block(
      {leg.x.lowest(first, last), leg.y.lowest(first, last), leg.z.lowest(first, last)},
      leg.z.highest(first, last));
}

/// Whether every voxel that the formula could give at `step` is clear.
PENTATHLON_INLINE bool are_candidates_clear(const PackedMap& map, const Leg& leg, int step) {
  const Voxel up = leg.up(step);
  const Voxel down = leg.down(step);
  // At most two axes are near a half, and these four have every choice for any two axes.
  return (map.bit_of(up) & map.bit_of({up.x, down.y, down.z}) & map.bit_of({down.x, up.y, down.z}) &
          map.bit_of({down.x, down.y, up.z}) & 1U) != 0;
}

/// Tests the stretch from step `first` of the leg that is `skipped` steps from `a` towards `b`.
PENTATHLON_INLINE bool is_stretch_clear(const PackedMap& map, const Voxel& a, const Voxel& b,
                                        int skipped, const Leg& leg, int first) {
  std::uint32_t clear = 1;
  std::uint32_t halves = 0;
  PENTATHLON_UNROLL
  for (int k = 0; k < stretch; ++k) {
    const int step = support::min(first + k, leg.steps);
    const std::uint32_t half = leg.is_near_half(step) ? 1 : 0;
    halves |= half << k;
    clear &= map.bit_of(leg.up(step)) | half;
  }
  if (clear == 0) return false;

  // The formula is costly, and needed only where one of its candidates is blocked.
  std::uint32_t doubts = 0;
  for (; halves != 0; halves &= halves - 1) {
    const int k = support::lowest_one(halves);
    if (!are_candidates_clear(map, leg, first + k)) doubts |= 1U << k;
  }
  for (; doubts != 0; doubts &= doubts - 1) {
    if (!map.is_clear(FormulaLine(a, b).at(skipped + first + support::lowest_one(doubts)))) {
      return false;
    }
  }
  return true;
}

/// Bit k tells whether stretch k of the leg is suspect.
PENTATHLON_INLINE std::uint32_t find_suspects(const PackedMap& map, const Leg& leg) {
  constexpr int loads_in_flight = 2;
  const int last = leg.steps / stretch;
  std::uint32_t suspects = 0;
  for (int group = 0; group <= last; group += loads_in_flight) {
    PENTATHLON_UNROLL
    for (int k = 0; k < loads_in_flight; ++k) {
      const int number = support::min(group + k, last);
      suspects |= (is_suspect(map, leg, number * stretch) ? 1U : 0U) << number;
    }
  }
  return suspects;
}

PENTATHLON_INLINE Voxel voxel_of_lane(const Voxel& own, int lane) {
  return {support::warp_shuffle(own.x, lane), support::warp_shuffle(own.y, lane),
          support::warp_shuffle(own.z, lane)};
}

/// Deals the `suspects` of all lanes out, one to a lane at a time. True if this lane's are clear.
template <int Lanes>
PENTATHLON_INLINE bool are_suspects_clear(const PackedMap& map, Warp<Lanes> warp, const Voxel& a,
                                          const Voxel& b, int skipped, std::uint32_t suspects) {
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
    const Voxel from = voxel_of_lane(a, owner);
    const Voxel to = voxel_of_lane(b, owner);
    std::uint32_t rest = support::warp_shuffle(suspects, owner);
    for (int skip = mine - support::warp_shuffle(begin, owner); skip > 0; --skip) rest &= rest - 1;

    const std::uint32_t blocked = support::warp_ballot(!is_stretch_clear(
        map, from, to, skipped, Leg(from, to, skipped), support::lowest_one(rest) * stretch));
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
  bool clear = active;
  for (int skipped = 0;; skipped += Leg::most_steps + 1) {
    const bool open = clear && skipped <= steps_between(a, b);
    if (!warp.any(open)) return clear;
    if constexpr (Lanes == 1) {
      const Leg leg(a, b, skipped);
      for (int first = 0; clear && first <= leg.steps; first += stretch) {
        clear = !is_suspect(map, leg, first) || is_stretch_clear(map, a, b, skipped, leg, first);
      }
    } else {
      const std::uint32_t suspects = open ? find_suspects(map, Leg(a, b, skipped)) : 0;
      if (warp.any(suspects != 0)) clear &= are_suspects_clear(map, warp, a, b, skipped, suspects);
    }
  }
}

}  // namespace pentathlon::detail::visibility
