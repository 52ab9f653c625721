#pragma once

// The splitters that cut one range of the array into buckets.
//
// A splitter is a key together with its position. So no two are equal, and buckets are of about one
// size even if all keys are.

#include <pentathlon/backend/atomics.hpp>
#include <pentathlon/backend/large_teams.hpp>
#include <pentathlon/sort/variants/radix/gpu/counts.hpp>
#include <pentathlon/sort/variants/sample/cells.hpp>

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
  std::uint64_t seed;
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

}  // namespace pentathlon::detail::sort
