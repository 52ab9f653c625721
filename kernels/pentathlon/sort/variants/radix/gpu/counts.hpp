#pragma once

// The digit histograms of one pass, and their scan. A team counts a group of adjacent tiles. So a
// tile's counts are relative to its group and need only 16 bits, and the scan has few rows.

#include <pentathlon/backend/atomics.hpp>
#include <pentathlon/backend/launch.hpp>
#include <pentathlon/sort/detail/tile/tile_store.hpp>
#include <pentathlon/sort/variants/radix/digits.hpp>

namespace pentathlon::detail::sort {

/// Each array of counts is a matrix with a row for each tile or group, and a column for each of the
/// `values` that a digit can have.
struct DigitCounts {
  Index size;
  Index tiles;
  /// A group has 2^group_bits tiles.
  int group_bits;
  Index groups;
  int values;
  /// How often each digit occurs before a tile, within its group.
  std::uint16_t* before_tile;
  /// How often each digit occurs in a group. The scan replaces that by how often it occurs in all
  /// earlier groups, and writes the totals to one more row.
  Index* of_group;
  /// For each group, the bits in which any of its keys differs from the array's first key. One more
  /// entry has the union over all groups.
  std::uint64_t* differing;
  Digit* digits;
};

template <class Shape, class Sequence>
struct CountDigits {
  using Order = typename Sequence::Order;
  using Code = typename Sequence::Code;

  struct Scratch {
    /// The extra counter takes the slots past the end of the keys, which saves a branch.
    Index counts[digit_values + 1];
    std::uint32_t differing[2];
  };

  Buffers<Sequence> buffers;
  DigitCounts counts;
  int pass;

  template <class Team>
  PENTATHLON_INLINE void operator()(const Team& team) const {
    const Digit digit = pass == 0 ? lowest_digit(lowest_bits<Code>) : counts.digits[pass];
    if (digit.passes == 0) return;
    Scratch& scratch = *backend::team_scratch<Scratch>(team);
    const Sequence from = buffers.before(digit.passes);
    const auto each_value = [&](const auto& step) {
      backend::for_each_thread<Shape::threads>(team, [&](int thread) {
        PENTATHLON_NO_UNROLL
        for (int value = thread; value < counts.values; value += Shape::threads) step(value);
      });
    };
    each_value([&](int value) {
      scratch.counts[value] = 0;
      if (value < 2) scratch.differing[value] = 0;
    });

    const auto group = static_cast<Index>(team.league_rank());
    const Index end = support::min((group + 1) << counts.group_bits, counts.tiles);
    for (Index tile = group << counts.group_bits; tile < end; ++tile) {
      each_value([&](int value) {
        counts.before_tile[std::size_t{tile} * counts.values + value] =
            static_cast<std::uint16_t>(scratch.counts[value]);
      });
      count_tile(team, scratch, from, digit, tile * Shape::capacity);
    }
    each_value([&](int value) {
      counts.of_group[std::size_t{group} * counts.values + value] = scratch.counts[value];
      if (pass > 0 || value > 0) return;
      counts.differing[group] = std::uint64_t{scratch.differing[1]} << 32U | scratch.differing[0];
    });
  }

 private:
  template <class Team>
  PENTATHLON_INLINE void count_tile(const Team& team, Scratch& scratch, const Sequence& from,
                                    const Digit& digit, Index begin) const {
    const int count = count_from<Shape>(begin, counts.size);
    backend::PerThread<Code[Shape::items], Shape::threads> codes;
    backend::for_each_thread<Shape::threads>(team, [&](int thread) {
      PENTATHLON_UNROLL
      for (int i = 0; i < Shape::items; ++i) {
        codes[thread][i] = from.code(begin + support::min(thread + i * Shape::threads, count - 1));
      }
    });
    backend::team_barrier(team);
    backend::for_each_thread<Shape::threads>(team, [&](int thread) {
      PENTATHLON_UNROLL
      for (int i = 0; i < Shape::items; ++i) {
        const bool is_key = i * Shape::threads < count - thread;
        const std::uint32_t value = digit.of<Order>(codes[thread][i]);
        backend::shared_add(scratch.counts + (is_key ? value : digit_values), 1);
      }
      if (pass > 0) return;
      const Code first = Order::ordinal(from.code(0));
      std::uint64_t differing = 0;
      PENTATHLON_UNROLL
      for (int i = 0; i < Shape::items; ++i) differing |= Order::ordinal(codes[thread][i]) ^ first;
      backend::shared_or(scratch.differing, static_cast<std::uint32_t>(differing));
      if (sizeof(Code) > 4) {
        backend::shared_or(scratch.differing + 1, static_cast<std::uint32_t>(differing >> 32U));
      }
    });
    backend::team_barrier(team);
  }
};

/// The exclusive scan of each column of a matrix of counts, whose totals go to one more row. A team
/// scans `columns` of them, and each row of its threads takes one range of the matrix's rows.
struct ColumnScan {
  static constexpr int threads = 512;
  static constexpr int columns = 8;

  Index* matrix;
  Index height;
  int width;

  /// `shared` has room for a count from each thread.
  template <class Team>
  PENTATHLON_INLINE void run(const Team& team, int first_column, Index* shared) const {
    backend::for_each_thread<threads>(team, [&](int thread) {
      Index sum = 0;
      for_each_count(first_column, thread, [&](Index& /*cell*/, Index count) { sum += count; });
      shared[thread] = sum;
    });
    backend::team_barrier(team);
    backend::for_each_thread<threads>(team, [&](int thread) {
      Index sum = 0;
      for (int other = thread % columns; other < thread; other += columns) sum += shared[other];
      for_each_count(first_column, thread, [&](Index& cell, Index count) {
        cell = sum;
        sum += count;
      });
      if (thread / columns == rows - 1) cell(height, first_column + thread % columns) = sum;
    });
  }

 private:
  static constexpr int rows = threads / columns;
  static constexpr int batch = 8;

  PENTATHLON_INLINE Index& cell(Index row, int column) const {
    return matrix[std::size_t{row} * width + column];
  }

  template <class Visit>
  PENTATHLON_INLINE void for_each_count(int first_column, int thread, const Visit& visit) const {
    const int column = first_column + thread % columns;
    const Index each = support::ceil_div(height, rows);
    const Index begin = thread / columns * each;
    const Index end = support::min(begin + each, height);
    for (Index first = begin; first < end; first += batch) {
      Index loaded[batch];
      PENTATHLON_UNROLL
      for (int i = 0; i < batch; ++i) loaded[i] = cell(support::min(first + i, end - 1), column);
      PENTATHLON_UNROLL
      for (int i = 0; i < batch; ++i) {
        if (first + i < end) visit(cell(first + i, column), loaded[i]);
      }
    }
  }
};

/// Scans the groups' counts. In pass 0, an extra team chooses the digits of all passes.
struct ScanCounts {
  static constexpr int threads = ColumnScan::threads;
  static constexpr int columns = ColumnScan::columns;

  DigitCounts counts;
  int pass;
  int lowest_bits;
  int max_passes;

  template <class Team>
  PENTATHLON_INLINE void operator()(const Team& team) const {
    Index* const shared = backend::team_scratch<Index>(team);
    const int first_column = team.league_rank() * columns;
    if (first_column == counts.values) return choose(team, shared);
    if (pass > 0 && counts.digits[pass].passes == 0) return;
    ColumnScan{counts.of_group, counts.groups, counts.values}.run(team, first_column, shared);
  }

 private:
  template <class Team>
  PENTATHLON_INLINE void choose(const Team& team, Index* halves) const {
    backend::for_each_thread<threads>(team, [&](int thread) {
      if (thread < 2) halves[thread] = 0;
    });
    backend::team_barrier(team);
    backend::for_each_thread<threads>(team, [&](int thread) {
      std::uint64_t bits = 0;
      for (Index group = thread; group < counts.groups; group += threads)
        bits |= counts.differing[group];
      backend::shared_or(halves, static_cast<std::uint32_t>(bits));
      backend::shared_or(halves + 1, static_cast<std::uint32_t>(bits >> 32U));
    });
    backend::team_barrier(team);
    backend::for_each_thread<threads>(team, [&](int thread) {
      if (thread > 0) return;
      counts.differing[counts.groups] = std::uint64_t{halves[1]} << 32U | halves[0];
      choose_digits(counts.differing[counts.groups], lowest_bits, counts.digits, max_passes);
    });
  }
};

}  // namespace pentathlon::detail::sort
