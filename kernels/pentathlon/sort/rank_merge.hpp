#pragma once

// A merge of many runs in one launch: each item searches the other runs for its rank, and goes
// straight there. That is more work than merging, but wins while a GPU has threads to spare.

#include <pentathlon/sort/run_search.hpp>

namespace pentathlon::detail::sort {

template <class Sequence>
struct MoveToRank {
  Sequence from;
  Sequence to;
  Pass pass;

  template <class Search>
  PENTATHLON_INLINE void operator()(Index position, int lane, const Search& search,
                                    Index rank) const {
    if (lane == 0) to.store(pass.bound(search.group, 0) + rank, from.load(position));
  }
};

/// Queues `pass`. Each lane searches `LaneWays` runs.
template <int LaneWays, class Exec, class Sequence>
void merge_by_rank(const Exec& exec, const Sequence& from, const Sequence& to, const Pass& pass) {
  search_runs<LaneWays>("pentathlon::sort::merge_by_rank", exec, from, pass,
                        MoveToRank<Sequence>{from, to, pass});
}

}  // namespace pentathlon::detail::sort
