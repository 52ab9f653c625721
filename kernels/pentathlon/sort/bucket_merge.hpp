#pragma once

// A team loads one bucket's piece of each run, and merges the pieces in its scratch. Memory is thus
// read and written once for several levels of the merge tree.

#include <pentathlon/sort/buckets.hpp>
#include <pentathlon/sort/tile.hpp>

namespace pentathlon::detail::sort {

template <class Limits, class Sequence>
struct MergeBucket {
  using Shape = typename Limits::Shape;
  static constexpr int ways = Limits::ways;

  struct Scratch {
    typename Sequence::Item slots[Shape::slots];
    /// Where each piece begins and ends in the input.
    Index bounds[2][ways];
    /// Where each piece begins in the tile.
    int first_slot[ways + 1];
    /// Where the bucket begins in the output.
    Index out;
  };

  Sequence from;
  Sequence to;
  Buckets<Limits> buckets;
  typename Sequence::Code* next_samples;

  template <class Team>
  PENTATHLON_INLINE void operator()(const Team& team) const {
    Scratch& scratch = *support::team_scratch<Scratch>(team);
    find_pieces(team, scratch);
    const Tile<Shape, Sequence, Team> tile(team, from.order, scratch.slots,
                                           scratch.first_slot[ways]);
    load_pieces(team, scratch, tile);
    merge_pieces(team, scratch, tile);
    tile.store(to, scratch.out);
    tile.template store_samples<Limits::spacing>(next_samples, scratch.out);
  }

 private:
  /// The last multiple of `Unit` below `ways` that `reached` holds for. It holds for 0.
  template <int Unit, class Reached>
  PENTATHLON_INLINE static int last_piece(const Reached& reached) {
    int piece = 0;
    PENTATHLON_UNROLL
    for (int step = ways / 2; step >= Unit; step /= 2) piece += reached(piece + step) ? step : 0;
    return piece;
  }

  template <class Team>
  PENTATHLON_INLINE void find_pieces(const Team& team, Scratch& scratch) const {
    const Index group = team.league_rank() / buckets.per_group;
    const Index bucket = team.league_rank() - group * buckets.per_group;
    support::for_each_thread<Shape::threads>(team, [&](int thread) {
      const int side = thread / ways;
      const int way = thread % ways;
      if (side < 2) scratch.bounds[side][way] = buckets.begin(group, bucket + side, way);
    });
    support::group_barrier(team, 2 * ways);
    support::for_each_thread<Shape::threads>(team, [&](int thread) {
      if (thread > ways) return;
      Index slot = 0;
      Index out = buckets.pass.bound(group, 0);
      PENTATHLON_UNROLL
      for (int way = 0; way < ways; ++way) {
        slot += way < thread ? scratch.bounds[1][way] - scratch.bounds[0][way] : 0;
        out += scratch.bounds[0][way] - buckets.pass.bound(group, way);
      }
      scratch.first_slot[thread] = static_cast<int>(slot);
      if (thread == 0) scratch.out = out;
    });
    team.team_barrier();
  }

  template <class Team, class AnyTile>
  PENTATHLON_INLINE void load_pieces(const Team& team, const Scratch& scratch,
                                     const AnyTile& tile) const {
    struct Cursor {
      int end_slot;
      Index shift;
    };
    support::PerThread<Cursor, Shape::threads> cursors;
    support::for_each_thread<Shape::threads>(team, [&](int thread) { cursors[thread] = {0, 0}; });
    tile.load(from, [&](int thread, int slot) {
      Cursor& cursor = cursors[thread];
      if (slot >= cursor.end_slot) {
        const int piece = last_piece<1>([&](int next) { return scratch.first_slot[next] <= slot; });
        cursor = {scratch.first_slot[piece + 1],
                  scratch.bounds[0][piece] - scratch.first_slot[piece]};
      }
      return slot + cursor.shift;
    });
  }

  template <class Team, class AnyTile>
  PENTATHLON_INLINE void merge_pieces(const Team& team, const Scratch& scratch,
                                      const AnyTile& tile) const {
    // Each pair of pieces gets one thread more than its whole shares, and keeps its threads as the
    // runs grow.
    const auto first_thread = [&](int piece) {
      return static_cast<int>(static_cast<Index>(scratch.first_slot[piece]) / Shape::items) +
             piece / 2;
    };
    support::PerThread<int, Shape::threads> own_piece;
    support::for_each_thread<Shape::threads>(team, [&](int thread) {
      own_piece[thread] = last_piece<2>([&](int next) { return first_thread(next) <= thread; });
    });
    for (int half = 1; half < buckets.pass.ways; half *= 2) {
      tile.merge(Shape::threads, [&](int thread) {
        const int piece = own_piece[thread] & -(2 * half);
        const int* bounds = scratch.first_slot + piece;
        return Share{{bounds[0], bounds[half], bounds[2 * half]},
                     bounds[0] + (thread - first_thread(piece)) * Shape::items};
      });
    }
  }
};

/// Queues the merge of each bucket, which also leaves the samples for a next pass unless
/// `next_samples` is null.
template <class Limits, class Exec, class Sequence>
void merge_buckets(const Exec& exec, const Sequence& from, const Sequence& to,
                   const Buckets<Limits>& buckets, typename Sequence::Code* next_samples) {
  using Kernel = MergeBucket<Limits, Sequence>;
  support::launch_teams<Limits::Shape::threads, Limits::Shape::teams>(
      "pentathlon::sort::merge_buckets", exec, buckets.count(),
      support::aligned_scratch_bytes(sizeof(typename Kernel::Scratch)),
      Kernel{from, to, buckets, next_samples});
}

}  // namespace pentathlon::detail::sort
