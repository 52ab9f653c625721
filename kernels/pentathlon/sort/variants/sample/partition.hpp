#pragma once

// A stable partition of each range by its splitters. A range is cut into parts of whole tiles. One
// kernel counts each part's items in each bucket, and another moves them, tile by tile.

#include <pentathlon/sort/variants/radix/gpu/scatter.hpp>
#include <pentathlon/sort/variants/sample/splitters.hpp>

namespace pentathlon::detail::sort {

/// Up to this many parts, the kernel that moves the items adds up the counts itself.
inline constexpr int max_unscanned_parts = 24;

struct Part {
  Index range;
  int number;
  Index range_begin;
  Index begin;
  Index end;
  /// How many parts of the range have items.
  int used;

  template <class Sequence>
  PENTATHLON_INLINE Part(const Level<Sequence>& level, int team, Index tile)
      : range(team / level.parts),
        number(team % level.parts),
        range_begin(level.ranges.begin(range)) {
    const Index length = level.ranges.begin(range + 1) - range_begin;
    const Index each =
        support::max<Index>(support::ceil_div(support::ceil_div(length, tile), level.parts), 1) *
        tile;
    used = static_cast<int>(support::ceil_div(length, each));
    begin = range_begin + (number < used ? number * each : length);
    end = support::min(begin + each, range_begin + length);
  }
};

/// Copies an object that is aligned to 16 bytes into shared memory. A barrier must follow.
template <int Threads, class Team, class T>
PENTATHLON_INLINE void stage(const Team& team, const T& from, T& to) {
  backend::for_each_thread<Threads>(team, [&](int thread) {
    for (int byte = 16 * thread; byte < int{sizeof(T)}; byte += 16 * Threads) {
      backend::start_copy<16>(reinterpret_cast<char*>(&to) + byte,
                              reinterpret_cast<const char*>(&from) + byte);
    }
    backend::finish_copies();
  });
}

/// `Tile` is the capacity of the kernel that moves the items.
template <class Shape, int Tile, class Sequence>
struct CountBuckets {
  using Code = typename Sequence::Code;
  static constexpr int threads = Shape::threads;

  struct Scratch {
    Splitters<typename Sequence::Order> splitters;
    Index counts[digit_values];
    std::uint32_t is_unsorted;
  };

  Level<Sequence> level;

  template <class Team>
  PENTATHLON_INLINE void operator()(const Team& team, backend::Grid grid, char* memory) const {
    Scratch& scratch = *reinterpret_cast<Scratch*>(memory);
    const Part part(level, grid.rank, Tile);
    backend::for_each_thread<threads>(team, [&](int thread) {
      for (int k = thread; k < digit_values; k += threads) scratch.counts[k] = 0;
      if (thread == 0) scratch.is_unsorted = 0;
    });
    if (part.begin < part.end) stage<threads>(team, level.splitters[part.range], scratch.splitters);
    backend::team_barrier(team);
    backend::for_each_thread<threads>(team, [&](int thread) {
      bool may_be_sorted = level.is_first();
      PENTATHLON_GPU_NO_UNROLL
      for (Index first = part.begin + thread; first < part.end; first += Shape::capacity) {
        Code codes[Shape::items];
        std::uint32_t buckets[Shape::items];
        PENTATHLON_UNROLL
        for (int i = 0; i < Shape::items; ++i) {
          codes[i] = level.from.code(support::min(first + i * threads, part.end - 1));
        }
        if (may_be_sorted && has_descent(codes, first, part.end)) {
          may_be_sorted = false;
          backend::shared_or(&scratch.is_unsorted, 1);
        }
        scratch.splitters.classify(level.from.order, codes, first, threads, buckets);
        PENTATHLON_UNROLL
        for (int i = 0; i < Shape::items; ++i) {
          if (first + i * threads < part.end) backend::shared_add(scratch.counts + buckets[i], 1);
        }
      }
    });
    backend::team_barrier(team);
    backend::for_each_thread<threads>(team, [&](int thread) {
      Index* const row = level.row(part.range, part.number);
      for (int k = thread; k < level.width(); k += threads) row[k] = scratch.counts[k];
      if (thread == 0 && scratch.is_unsorted != 0) Kokkos::atomic_fetch_or(level.is_unsorted, 1U);
    });
  }

 private:
  /// Whether one of a thread's keys is less than the one before it in the array.
  PENTATHLON_INLINE bool has_descent(const Code (&codes)[Shape::items], Index first,
                                     Index end) const {
    bool found = false;
    PENTATHLON_UNROLL
    for (int i = 0; i < Shape::items; ++i) {
      const Index at = support::min(first + i * threads, end - 1);
      found |= level.from.order.less(codes[i], level.from.code(support::max<Index>(at, 1) - 1));
    }
    return found;
  }
};

template <class Sequence>
struct ScanParts {
  Level<Sequence> level;

  template <class Team>
  PENTATHLON_INLINE void operator()(const Team& team) const {
    const int teams_each = level.width() / ColumnScan::columns;
    const ColumnScan scan{level.row(team.league_rank() / teams_each, 0),
                          static_cast<Index>(level.parts), level.width()};
    scan.run(team, team.league_rank() % teams_each * ColumnScan::columns,
             backend::team_scratch<Index>(team));
  }
};

template <class Shape, class Sequence>
struct MoveToBuckets {
  using Order = typename Sequence::Order;
  static constexpr int threads = Shape::threads;
  static constexpr int scanners = digit_values / 2;

  /// What ScatterTile asks for.
  struct Buckets {
    static constexpr bool follow_from_codes = false;
    Splitters<Order> splitters;
    /// Where the part's next item in each bucket goes.
    alignas(8) Index next[digit_values];

    template <int Items>
    PENTATHLON_INLINE void classify(const Order& order, const typename Order::Code (&codes)[Items],
                                    Index first, std::uint32_t (&buckets)[Items]) const {
      splitters.classify(order, codes, first, backend::warp_size, buckets);
    }

    PENTATHLON_INLINE TwoPlaces places(int thread) const {
      return {{next[2 * thread], next[2 * thread + 1]}, {}};
    }

    PENTATHLON_INLINE void advance(int thread, Index first, Index second) {
      next[2 * thread] += first;
      next[2 * thread + 1] += second;
    }
  };

  template <class Team>
  using Tile = ScatterTile<Shape, Sequence, Team, Buckets, Shape::capacity * 8>;

  struct Scratch {
    Buckets buckets;
    support::TeamScan<Index, scanners> scan;
    typename Tile<backend::HostTeam>::Scratch tile;
  };

  Level<Sequence> level;

  template <class Team>
  PENTATHLON_INLINE void operator()(const Team& team, backend::Grid grid, char* memory) const {
    Scratch& scratch = *reinterpret_cast<Scratch*>(memory);
    // Backwards, since the parts that were counted last are still in the L2 cache.
    const Part part(level, grid.teams - 1 - grid.rank, Shape::capacity);
    if (level.is_first() && *level.is_unsorted == 0) {
      return backend::for_each_thread<threads>(team, [&](int thread) {
        if (part.number > 0) return;
        for (int k = thread; k < level.ways; k += threads)
          level.buckets.begins[k] = level.ranges.size;
      });
    }
    if (part.begin == part.end && part.number > 0) return;
    find_places(team, part, scratch);
    if (part.begin == part.end) return;
    stage<threads>(team, level.splitters[part.range], scratch.buckets.splitters);
    PENTATHLON_GPU_NO_UNROLL
    for (Index first = part.begin; first < part.end; first += Shape::capacity) {
      backend::team_barrier(team);
      Tile<Team>(team, scratch.tile, scratch.buckets, first, count_from<Shape>(first, part.end))
          .run(level.from, level.to);
    }
  }

 private:
  /// The first part also tells where the buckets begin.
  template <class Team>
  PENTATHLON_INLINE void find_places(const Team& team, const Part& part, Scratch& scratch) const {
    backend::PerThread<TwoPlaces, threads> sums;
    support::scan_team<threads>(
        team, scratch.scan,
        [&](int thread) {
          TwoPlaces& own = sums[thread] = {};
          const auto two_of = [&](int row) {
            return backend::load_pack<2>(level.row(part.range, row) + 2 * thread);
          };
          if (2 * thread >= level.ways) return Index{0};
          if (level.parts > max_unscanned_parts) {
            const auto before = two_of(part.number);
            const auto total = two_of(level.parts);
            own = {{before[0], before[1]}, {total[0], total[1]}};
          } else {
            for (int row = 0; row < part.used; ++row) {
              const auto two = two_of(row);
              PENTATHLON_UNROLL
              for (int k = 0; k < 2; ++k) {
                own.before[k] += row < part.number ? two[k] : 0;
                own.total[k] += two[k];
              }
            }
          }
          return own.total[0] + own.total[1];
        },
        [&](int thread, Index term, Index sum) {
          PENTATHLON_UNROLL
          for (int k = 0; k < 2; ++k) {
            const Index begin = part.range_begin + sum - term + k * sums[thread].total[0];
            scratch.buckets.next[2 * thread + k] = begin + sums[thread].before[k];
            if (part.number > 0 || 2 * thread + k >= level.ways) continue;
            level.buckets.begins[part.range * level.ways + 2 * thread + k] = begin;
          }
        });
  }
};

}  // namespace pentathlon::detail::sort
