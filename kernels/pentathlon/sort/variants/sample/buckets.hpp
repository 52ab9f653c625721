#pragma once

// Sorts each bucket in shared memory. The rare one that is too long for that is listed for a merge
// sort.

#include <pentathlon/sort/detail/merge/two_way.hpp>
#include <pentathlon/sort/variants/sample/cell_sort.hpp>
#include <pentathlon/sort/variants/sample/splitters.hpp>
#include <type_traits>

namespace pentathlon::detail::sort {

template <class Sequence>
struct BucketWork {
  /// The buckets lie in `buffers.before(levels)`.
  Buffers<Sequence> buffers;
  int levels;
  Ranges<typename Sequence::Code> buckets;
  /// The number of long buckets, and then their list.
  Index* long_ones;
};

template <class Shape, class Sequence>
struct SortBuckets {
  using Code = typename Sequence::Code;
  using Value = typename Sequence::Value;

  struct Scratch {
    CellScratch<Shape, Code> keys;
    /// By origin.
    Value values[Sequence::has_values ? Shape::capacity : 1];
  };

  BucketWork<Sequence> work;

  template <class Team>
  PENTATHLON_INLINE void operator()(const Team& team, backend::Grid grid, char* memory) const {
    Scratch& scratch = *reinterpret_cast<Scratch*>(memory);
    const Index bucket = grid.teams - 1 - grid.rank;
    const Index begin = work.buckets.begin(bucket);
    const Index count = work.buckets.begin(bucket + 1) - begin;
    if (count == 0) return;
    Code low = work.buckets.lows[bucket];
    Code high = work.buckets.highs[bucket];
    const Sequence from = work.buffers.before(work.levels).from(begin);
    const Sequence to = work.buffers.data.from(begin);
    const auto each_item = [&](const auto& step) {
      backend::for_each_thread<Shape::threads>(team, [&](int thread) {
        for (Index at = thread; at < count; at += Shape::threads) step(at);
      });
    };
    const bool is_outer = begin == 0 || begin + count == work.buckets.size;
    if (!is_outer && !from.order.less(low, high)) {
      if (work.levels % 2 != 0) each_item([&](Index at) { to.store(at, from.load(at)); });
      return;
    }
    if (count > Shape::capacity) {
      return each_item([&](Index at) {
        if (at == 0)
          work.long_ones[1 + Kokkos::atomic_fetch_add(work.long_ones, Index{1})] = bucket;
      });
    }

    CellSort<Shape, typename Sequence::Order, Team> sort(
        team, scratch.keys, from.order, static_cast<int>(count),
        [&](int origin) { return from.code(origin); });
    if constexpr (Sequence::has_values && std::alignment_of_v<Value> == sizeof(Value)) {
      each_item([&](Index at) { backend::start_copy<1>(scratch.values + at, &from.values[at]); });
    } else if constexpr (Sequence::has_values) {
      each_item([&](Index at) { scratch.values[at] = from.values[at]; });
    }
    if (is_outer) sort.find_bounds(low, high);
    sort.run(low, high, [&](int place, Code code, [[maybe_unused]] int origin) {
      to.keys[place] = to.order.decode(code);
      if constexpr (Sequence::has_values) to.values[place] = scratch.values[origin];
    });
  }
};

/// A team sorts the tiles of a long bucket, and merges them in pairs.
template <class Shape, class Sequence>
struct SortLongBuckets {
  using Scratch = MergeScratch<Shape, Sequence>;

  BucketWork<Sequence> work;

  template <class Team>
  PENTATHLON_INLINE void operator()(const Team& team, backend::Grid grid, char* memory) const {
    Scratch& scratch = *reinterpret_cast<Scratch*>(memory);
    PENTATHLON_GPU_NO_UNROLL
    for (Index entry = grid.rank; entry < work.long_ones[0]; entry += grid.teams) {
      const Index begin = work.buckets.begin(work.long_ones[1 + entry]);
      const Index size = work.buckets.begin(work.long_ones[1 + entry] + 1) - begin;
      const auto buffer = [&](int passes) { return work.buffers.before(passes).from(begin); };
      const auto each_tile = [&](const auto& step) {
        PENTATHLON_GPU_NO_UNROLL
        for (Index first = 0; first < size; first += Shape::capacity) {
          step(first, count_from<Shape>(first, size));
          backend::team_barrier(team);
        }
      };
      int passes = count_passes(size, Shape::capacity, 2);
      each_tile([&](Index first, int count) {
        const Sequence from = buffer(work.levels);
        store_tile<Shape>(team, sort_tile<Shape>(team, scratch.tile, from, first, count),
                          buffer(passes), first, count);
      });
      for (Index length = Shape::capacity; passes > 0; --passes, length *= 2) {
        each_tile([&](Index first, int count) {
          merge_range(team, scratch, buffer(passes), buffer(passes - 1),
                      pair_at(Pass{size, length, 2}, first), first, count);
        });
      }
    }
  }
};

}  // namespace pentathlon::detail::sort
