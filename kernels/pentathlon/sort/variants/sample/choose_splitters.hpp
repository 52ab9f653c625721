#pragma once

// A team takes one range's splitters from its sorted sample, and builds the table that finds them.

#include <pentathlon/sort/variants/sample/cell_sort.hpp>
#include <pentathlon/sort/variants/sample/sampling.hpp>

namespace pentathlon::detail::sort {

template <class Shape, class Sequence>
struct ChooseSplitters {
  using Order = typename Sequence::Order;
  using Code = typename Sequence::Code;
  using Chosen = Splitters<Order>;
  static constexpr int threads = Shape::threads;

  struct Scratch {
    CellScratch<Shape, Code> samples;
    SampleEnds<Code> ends;
    std::uint16_t cells[digit_values];
    std::uint32_t fullest_cell;
  };

  Level<Sequence> level;
  /// For the first level. In the others a team sorts its sample itself.
  const SampleEnds<Code>* first_ends;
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
    const RangeSample sample(level, begin, length, Shape::capacity);
    const int used = sample.buckets;
    if (!level.is_first()) sort_sample(team, sample, scratch);
    each_thread([&](int thread) {
      if (thread == 0) scratch.fullest_cell = 0;
      if (thread == 0 && level.is_first()) *level.is_unsorted = *long_count = 0;
    });

    Chosen& chosen = level.splitters[range];
    const SampleEnds<Code>& ends = level.is_first() ? *first_ends : scratch.ends;
    const auto end_of = [&](int bucket) { return ends.of_buckets[bucket]; };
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
                                     : begin == 0 ? ends.least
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

 private:
  template <class Team>
  PENTATHLON_INLINE void sort_sample(const Team& team, const RangeSample& sample,
                                     Scratch& scratch) const {
    CellSort<Shape, Order, Team> sort(
        team, scratch.samples, level.from.order, sample.count,
        [&](int number) { return level.from.code(sample.position_of(number)); });
    Code low;
    Code high;
    sort.find_bounds(low, high);
    sort.run(low, high, [&](int place, Code code, int number) {
      if (place == 0) scratch.ends.least = code;
      sample.note(scratch.ends.of_buckets, place, code, number);
    });
  }
};

}  // namespace pentathlon::detail::sort
