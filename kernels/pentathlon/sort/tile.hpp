#pragma once

// What a team does with a tile of items in its scratch. This header includes nothing of Kokkos, so
// that `dynamic` can use it.

#include <pentathlon/sort/merge_path.hpp>
#include <pentathlon/sort/network.hpp>

namespace pentathlon::detail::sort {

/// A tile of `Threads` x `Items` items, of which `Teams` should fit on a multiprocessor.
/// `Items` is odd, so that threads that each write their own items use different banks.
template <int Threads, int Items, int Teams = 1>
struct TileShape {
  static constexpr int threads = Threads;
  static constexpr int items = Items;
  static constexpr int teams = Teams;
  static constexpr int capacity = Threads * Items;
  /// A merge reads ahead without checking, and ignores what it finds there.
  static constexpr int slots = capacity + Items + 1;
};

/// The most bytes that a key and its value may have together: 256 of them fit any team's scratch.
inline constexpr std::size_t max_item_bytes = 96;

/// The largest odd number of items a thread, up to `most`, that keeps a tile within `bytes`.
template <class Item>
constexpr int items_within(std::size_t bytes, int threads, int most) {
  const auto fit = static_cast<int>(bytes / (threads * sizeof(Item)));
  return (support::max(1, support::min(fit, most)) - 1) | 1;
}

/// Few items a thread make short code and short chains of dependent steps, for the least latency.
template <class Item>
using SmallTile = TileShape<256, items_within<Item>(256 * max_item_bytes, 256, 5)>;

/// The tile of the two-way merges.
template <class Item>
using TwoWayTile = TileShape<256, items_within<Item>(256 * max_item_bytes, 256, 11)>;

/// Where a thread's share of a merge in scratch begins. It has none if `out` is past the pair.
struct Share {
  RunPair<int> pair;
  int out;
};

template <class Shape, class Sequence, class Team>
class Tile {
 public:
  using Item = typename Sequence::Item;
  using Order = typename Sequence::Order;

  /// `slots` has room for Shape::slots items, of which `count` are in use.
  PENTATHLON_INLINE Tile(const Team& team, const Order& order, Item* slots, int count)
      : team_(team), order_(order), slots_(slots), count_(count) {}

  /// Fills the tile. `locate(thread, slot)` is a slot's position in `from`; each thread asks for
  /// ascending slots from `first_slot(thread)` on. A warp loads the slots that it will sort.
  template <class Locate>
  PENTATHLON_INLINE void load(const Sequence& from, const Locate& locate) const {
    each_thread([&](int thread) {
      const int first = first_slot(thread);
      Item items[Shape::items] = {};
      PENTATHLON_UNROLL
      for (int i = 0; i < Shape::items; ++i) {
        if (first + i * warp < count_) items[i] = from.load(locate(thread, first + i * warp));
      }
      PENTATHLON_UNROLL
      for (int i = 0; i < Shape::items; ++i) slots_[first + i * warp] = items[i];
    });
  }

  PENTATHLON_INLINE static int first_slot(int thread) {
    return thread / warp * warp * Shape::items + thread % warp;
  }

  /// Sorts what `load` brought.
  PENTATHLON_INLINE void sort() const {
    support::group_barrier(team_, warp);
    each_thread([&](int thread) {
      Item* own = slots_ + thread * Shape::items;
      const int count = count_ - thread * Shape::items;
      if (count <= 0) return;
      Item items[Shape::items];
      sort_in_registers<Sequence>(
          order_, count, [&](int i) { return own[i]; }, items);
      PENTATHLON_UNROLL
      for (int i = 0; i < Shape::items; ++i) own[i] = items[i];
    });
    for (int half = 1; half * Shape::items < count_; half *= 2) {
      merge(2 * half, [&](int thread) {
        const int begin = (thread & -(2 * half)) * Shape::items;
        const int middle = support::min(begin + half * Shape::items, count_);
        const int end = support::min(middle + half * Shape::items, count_);
        return Share{{begin, middle, end}, thread * Shape::items};
      });
    }
  }

  /// Merges pairs of runs in place. Each thread makes the outputs from `share_of(thread)` on, and
  /// needs only what its aligned group of `group` threads wrote.
  template <class ShareOf>
  PENTATHLON_INLINE void merge(int group, const ShareOf& share_of) const {
    struct Merged {
      Item items[Shape::items];
      int out;
      int count;
    };
    support::PerThread<Merged, Shape::threads> merged;
    support::group_barrier(team_, group);
    each_thread([&](int thread) {
      const Share share = share_of(thread);
      merged[thread].out = share.out;
      merged[thread].count = share.pair.end - share.out;
      if (merged[thread].count > 0) merge_share(share, merged[thread].items);
    });
    support::group_barrier(team_, group);
    each_thread([&](int thread) {
      const Merged& own = merged[thread];
      PENTATHLON_UNROLL
      for (int i = 0; i < Shape::items; ++i) {
        if (i < own.count) slots_[own.out + i] = own.items[i];
      }
    });
  }

  /// Writes the tile to `to` from `begin` on.
  PENTATHLON_INLINE void store(const Sequence& to, Index begin) const {
    team_.team_barrier();
    each_thread([&](int thread) {
      PENTATHLON_UNROLL
      for (int i = 0; i < Shape::items; ++i) {
        const int slot = thread + i * Shape::threads;
        const Item item = slots_[slot];
        if (slot < count_) to.store(begin + slot, item);
      }
    });
  }

  /// After `store`: writes the last code of each whole block of `Spacing` positions that ends in
  /// the tile to that block's place in `samples`, unless that is null.
  template <int Spacing>
  PENTATHLON_INLINE void store_samples(typename Sequence::Code* samples, Index begin) const {
    static_assert(Shape::items <= Spacing, "a thread stores one sample at most");
    if (samples == nullptr) return;
    each_thread([&](int thread) {
      const Index block = begin / Spacing + thread;
      const auto slot = static_cast<int>((block + 1) * Spacing - 1 - begin);
      if (slot < count_) samples[block] = slots_[slot].code;
    });
  }

 private:
  static constexpr int warp = 32;

  template <class Step>
  PENTATHLON_INLINE void each_thread(const Step& step) const {
    support::for_each_thread<Shape::threads>(team_, step);
  }

  PENTATHLON_INLINE void merge_share(const Share& share, Item (&items)[Shape::items]) const {
    const int first = merge_path(
        order_, [&](int slot) { return slots_[slot].code; }, share.pair, share.out);
    // Offsets in bytes save a multiplication in each step of the chain.
    constexpr int bytes = sizeof(Item);
    const auto at = [&](int offset) {
      return *reinterpret_cast<const Item*>(reinterpret_cast<const char*>(slots_) + offset);
    };
    int a = first * bytes;
    int b = share.pair.second(share.out, first) * bytes;
    const int a_end = share.pair.middle * bytes;
    const int b_end = share.pair.end * bytes;
    Item x = at(a);
    Item y = at(b);
    PENTATHLON_UNROLL
    for (int i = 0; i < Shape::items; ++i) {
      bool take_b;
      if constexpr (Order::built_in) {
        take_b = (b < b_end) & ((a >= a_end) | order_.less(y.code, x.code));
      } else {  // A user's comparator sees only real keys.
        take_b = b < b_end && (a >= a_end || order_.less(y.code, x.code));
      }
      items[i] = take_b ? y : x;
#ifdef ONE_LOAD
      const int next = (take_b ? b : a) + bytes;
      const Item z = at(next);
      a = take_b ? a : next;
      b = take_b ? next : b;
      x = take_b ? x : z;
      y = take_b ? z : y;
#else
      if (take_b) y = at(b += bytes);
      if (!take_b) x = at(a += bytes);
#endif
    }
  }

  const Team& team_;
  const Order& order_;
  Item* slots_;
  int count_;
};

/// The team sorts tile `index` of the `size` items of `from` into `to`, which may be `from`.
template <class Shape, class Sequence, class Team>
PENTATHLON_INLINE Tile<Shape, Sequence, Team> sort_tile(const Team& team,
                                                        typename Sequence::Item* slots,
                                                        const Sequence& from, const Sequence& to,
                                                        Index size, Index index) {
  const Index begin = index * Shape::capacity;
  const auto count = static_cast<int>(support::min<Index>(Shape::capacity, size - begin));
  const Tile<Shape, Sequence, Team> tile(team, from.order, slots, count);
  tile.load(from, [&](int /*thread*/, int slot) { return begin + slot; });
  tile.sort();
  tile.store(to, begin);
  return tile;
}

/// The scratch of `merge_tile`.
template <class Shape, class Item>
struct MergeScratch {
  Item slots[Shape::slots];
  Index cuts[2];
};

/// The team makes tile `index` of the output of a two-way pass. It finds its own inputs, which
/// saves a launch.
template <class Shape, class Sequence, class Team>
PENTATHLON_INLINE void merge_tile(const Team& team,
                                  MergeScratch<Shape, typename Sequence::Item>& scratch,
                                  const Sequence& from, const Sequence& to, const Pass& pass,
                                  Index index) {
  const Index begin = index * Shape::capacity;
  const auto count = static_cast<int>(support::min<Index>(Shape::capacity, pass.size - begin));
  const RunPair<Index> pair = pair_at(pass, begin);
  support::for_each_thread<Shape::threads>(team, [&](int thread) {
    const int side = thread / support::warp_lanes();
    const int lane = thread % support::warp_lanes();
    if (side >= 2) return;
    const Index cut = warp_merge_path(from, pair, begin + side * count, lane);
    if (lane == 0) scratch.cuts[side] = cut;
  });
  team.team_barrier();

  const Index a = scratch.cuts[0];
  const Index b = pair.second(begin, a);
  const auto middle = static_cast<int>(scratch.cuts[1] - a);
  const Tile<Shape, Sequence, Team> tile(team, from.order, scratch.slots, count);
  tile.load(from,
            [&](int /*thread*/, int slot) { return slot < middle ? a + slot : b + slot - middle; });
  tile.merge(Shape::threads, [&](int thread) {
    return Share{{0, middle, count}, thread * Shape::items};
  });
  tile.store(to, begin);
}

}  // namespace pentathlon::detail::sort
