#pragma once

// The splitters that cut one range of the array into buckets, and the kernel that chooses them.
//
// A splitter is a key together with its position. So no two are equal, and buckets are of about one
// size even if all keys are.

#include <pentathlon/backend/atomics.hpp>
#include <pentathlon/backend/large_teams.hpp>
#include <pentathlon/sort/variants/radix/gpu/counts.hpp>
#include <pentathlon/sort/variants/radix/gpu/prefixes.hpp>
#include <pentathlon/sort/variants/sample/cell_sort.hpp>

namespace pentathlon::detail::sort {

/// Ranges that cover the array, in order. Any may be empty.
template <class Code>
struct Ranges {
  Index count;
  Index size;
  /// Where each begins, and the bounds of its keys. The first range that has keys may hold lesser
  /// ones, and the last greater ones. All three are null for the whole array as one range.
  Index* begins = nullptr;
  Code* lows = nullptr;
  Code* highs = nullptr;

  PENTATHLON_INLINE Index begin(Index range) const {
    return range == count ? size : begins == nullptr ? 0 : begins[range];
  }
};

template <class Order>
struct alignas(16) Splitters {
  using Code = typename Order::Code;
  static constexpr int cell_count = 2048;

  /// They rise. Those that are not in use follow every item.
  Code codes[digit_values];
  Index positions[digit_values];
  /// How many lie in the cells before each.
  std::uint16_t before[cell_count];
  Cells<Order, cell_count> cells;
  /// A power of two. No cell holds as many as twice this.
  int first_step;

  /// Finds the bucket of each of a thread's items, whose positions lie `spacing` apart.
  template <int Items>
  PENTATHLON_INLINE void classify(const Order& order, const Code (&own)[Items], Index first,
                                  int spacing, std::uint32_t (&buckets)[Items]) const {
    const Cells<Order, cell_count> scale = cells;
    PENTATHLON_UNROLL
    for (int i = 0; i < Items; ++i) buckets[i] = before[scale.of(own[i])];
    PENTATHLON_GPU_NO_UNROLL
    for (int step = first_step; step > 0; step /= 2) {
      PENTATHLON_UNROLL
      for (int i = 0; i < Items; ++i) {
        const int probe = support::min<int>(buckets[i] + step - 1, digit_values - 1);
        const Code splitter = codes[probe];
        const bool is_passed =
            !order.less(own[i], splitter) &&
            (order.less(splitter, own[i]) || positions[probe] < first + i * spacing);
        buckets[i] += is_passed ? step : 0;
      }
    }
  }
};

/// One level of partitioning: each of the `ranges` becomes `ways` of the `buckets`.
template <class Sequence>
struct Level {
  using Code = typename Sequence::Code;

  Sequence from;
  Sequence to;
  Ranges<Code> ranges;
  Ranges<Code> buckets;
  int ways;
  /// A range uses only as many of its ways as it needs for buckets of this size.
  Index bucket_size;
  Splitters<typename Sequence::Order>* splitters;
  /// So many teams share a range.
  int parts;
  /// For each range, a row of `width()` counts for each part, and one more.
  Index* counts;
  /// The first level sets it to whether any key is less than the one before. If none is, it makes
  /// all buckets empty, so that nothing moves.
  Index* is_unsorted;

  PENTATHLON_INLINE bool is_first() const { return ranges.begins == nullptr; }

  PENTATHLON_INLINE int width() const {
    return support::ceil_div(ways, ColumnScan::columns) * ColumnScan::columns;
  }

  PENTATHLON_INLINE Index* row(Index range, int part) const {
    return counts + (std::size_t{range} * (parts + 1) + part) * width();
  }
};

/// A team sorts a sample of one range, and takes splitters from it at equal intervals.
template <class Shape, class Sequence>
struct ChooseSplitters {
  using Order = typename Sequence::Order;
  using Code = typename Sequence::Code;
  using Chosen = Splitters<Order>;
  static constexpr int threads = Shape::threads;
  static constexpr int samples_per_bucket = tuning::gpu_sort.sample.samples_per_bucket;

  struct Scratch {
    CellScratch<Shape, Code> samples;
    /// The last sample of each bucket.
    Item<Code, Index> ends[digit_values];
    std::uint16_t cells[digit_values];
    std::uint32_t fullest_cell;
  };

  Level<Sequence> level;
  std::uint64_t seed;
  /// It is set to 0 here, which saves a launch.
  Index* long_count;

  template <class Team>
  PENTATHLON_INLINE void operator()(const Team& team, backend::Grid grid, char* memory) const {
    Scratch& scratch = *reinterpret_cast<Scratch*>(memory);
    const auto each_thread = [&](const auto& step) {
      backend::for_each_thread<threads>(team, step);
      backend::team_barrier(team);
    };
    const Index range = grid.rank;
    const Index begin = level.ranges.begin(range);
    const Index length = level.ranges.begin(range + 1) - begin;
    if (length == 0) return;
    const auto used = static_cast<int>(
        support::min<Index>(support::ceil_div(length, level.bucket_size), level.ways));
    const auto per_bucket = static_cast<int>(support::min<Index>(
        support::min(int{samples_per_bucket}, Shape::capacity / used), length / used));
    const Index spacing = length / (used * per_bucket);
    const Index longer = length % (used * per_bucket);
    // One from each of equal parts, so that a stable sort leaves equal keys by position.
    const auto position_of = [&](Index sample) {
      const Index first = begin + sample * spacing + support::min(sample, longer);
      return first + hash_below(seed + first, spacing + (sample < longer ? 1 : 0));
    };
    CellSort<Shape, Order, Team> sort(
        team, scratch.samples, level.from.order, used * per_bucket,
        [&](int sample) { return level.from.code(position_of(sample)); });
    Code low;
    Code high;
    sort.find_bounds(low, high);
    sort.run(low, high, [&](int place, Code code, int sample) {
      if ((place + 1) % per_bucket == 0)
        scratch.ends[place / per_bucket] = {code, position_of(sample)};
    });
    each_thread([&](int thread) {
      if (thread == 0) scratch.fullest_cell = 0;
      if (thread == 0 && level.is_first()) *level.is_unsorted = *long_count = 0;
    });

    Chosen& chosen = level.splitters[range];
    const auto end_of = [&](int bucket) { return scratch.ends[bucket]; };
    const Cells<Order, Chosen::cell_count> cells(end_of(0).code,
                                                 end_of(support::max(used - 2, 0)).code);
    each_thread([&](int thread) {
      for (int k = thread; k < digit_values; k += threads) {
        const bool is_used = k < used - 1;
        chosen.codes[k] = is_used ? end_of(k).code : static_cast<Code>(~Code{0});
        chosen.positions[k] = is_used ? end_of(k).value : ~Index{0};
        scratch.cells[k] = is_used ? cells.of(end_of(k).code) : Chosen::cell_count;
        if (k >= used) continue;
        const Index bucket = range * level.ways + k;
        const bool is_last = begin + length == level.ranges.size;
        level.buckets.lows[bucket] = k > 0        ? end_of(k - 1).code
                                     : begin == 0 ? low
                                                  : level.ranges.lows[range];
        level.buckets.highs[bucket] =
            is_used || is_last ? end_of(k).code : level.ranges.highs[range];
      }
    });
    each_thread([&](int thread) {
      const auto before = [&](int cell) {
        int found = 0;
        PENTATHLON_UNROLL
        for (int step = digit_values / 2; step > 0; step /= 2) {
          found += scratch.cells[found + step - 1] < cell ? step : 0;
        }
        return found;
      };
      for (int cell = thread; cell < Chosen::cell_count; cell += threads) {
        chosen.before[cell] = static_cast<std::uint16_t>(before(cell));
      }
      for (int k = thread; k < used - 1; k += threads) {
        backend::shared_max(&scratch.fullest_cell, k + 1 - before(scratch.cells[k]));
      }
    });
    backend::for_each_thread<threads>(team, [&](int thread) {
      if (thread > 0) return;
      int step = 1;
      while (2U * step <= scratch.fullest_cell) step *= 2;
      chosen.cells = cells;
      chosen.first_step = step;
    });
  }
};

}  // namespace pentathlon::detail::sort
