#pragma once

// Merge path: where a stable merge of two runs stands after some of its outputs. With it, a merge
// splits into pieces that are independent of each other.

#include <pentathlon/sort/sequence.hpp>
#include <pentathlon/support/lockstep.hpp>

namespace pentathlon::detail::sort {

/// Two neighbouring sorted runs. Their merge fills the same positions; ties go to the first.
template <class Position>
struct RunPair {
  Position begin;
  Position middle;
  Position end;

  /// The least and the most that the first run's position can be when the output's is `out`.
  PENTATHLON_INLINE Position least(Position out) const {
    return out - support::min<Position>(out - begin, end - middle);
  }
  PENTATHLON_INLINE Position most(Position out) const { return support::min(out, middle); }

  /// The second run's position when the output's is `out` and the first run's is `first`.
  PENTATHLON_INLINE Position second(Position out, Position first) const {
    return middle + (out - first);
  }
};

/// The two runs that a two-way pass merges into `position`.
PENTATHLON_INLINE RunPair<Index> pair_at(const Pass& pass, Index position) {
  const Index group = pass.group_of(position);
  return {pass.bound(group, 0), pass.bound(group, 1), pass.bound(group, 2)};
}

/// The first run's position when the output's is `out`, by one thread's binary search.
template <class Order, class Source, class Position>
PENTATHLON_INLINE Position merge_path(const Order& order, const Source& source,
                                      const RunPair<Position>& pair, Position out) {
  Position low = pair.least(out);
  Position high = pair.most(out);
  while (low < high) {
    const Position probe = (low + high) >> 1;
    if (order.less(source.code(pair.second(out, probe + 1)), source.code(probe))) {
      high = probe;
    } else {
      low = probe + 1;
    }
  }
  return low;
}

/// The same by a whole warp, whose lanes each probe one place: a fifth as many waits for memory.
template <class Sequence>
PENTATHLON_INLINE Index warp_merge_path(const Sequence& from, const RunPair<Index>& pair, Index out,
                                        int lane) {
  Index low = pair.least(out);
  Index high = pair.most(out);
  while (low < high) {
    const Index spacing = (high - low) / (support::warp_lanes() + 1) + 1;
    const Index probe = low + (lane + 1) * spacing - 1;
    const bool passed =
        probe < high && !from.order.less(from.code(pair.second(out, probe + 1)), from.code(probe));
    low += support::count_ones(support::warp_ballot(passed)) * spacing;
    high = support::min(high, low + spacing - 1);
  }
  return low;
}

}  // namespace pentathlon::detail::sort
