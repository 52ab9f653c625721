#pragma once

// A team sorts a tile of words with Batcher's bitonic merges. They compare more than a merge that
// searches for its path, but nothing waits for a comparison to know what to load.

#include <pentathlon/backend/team.hpp>
#include <pentathlon/sort/common/network.hpp>
#include <pentathlon/sort/common/tile.hpp>
#include <pentathlon/sort/common/words.hpp>

namespace pentathlon::detail::sort {

constexpr int bits_of(int power_of_two) {
  return power_of_two == 1 ? 0 : 1 + bits_of(power_of_two / 2);
}

/// `Threads` and `Items` are powers of two. `Teams` tiles should fit on a multiprocessor.
template <int Threads, int Items, int Teams = 1>
struct BitonicShape : TileShape<Threads, Items, Teams> {
  static_assert(Threads * Items <= slot_limit);
};

/// In layout b, a thread's registers hold the slots that differ only in the `item_bits` bits from b
/// up, so it can make the comparisons across those bits alone. Layouts change through scratch.
template <class Shape, class Sequence, class Team>
class BitonicTile {
  using Packing = WordsOf<Sequence>;
  using Word = typename Packing::Word;
  using Item = typename Sequence::Item;
  static constexpr int items = Shape::items;
  static constexpr int item_bits = bits_of(items);
  static constexpr int top_layout = bits_of(Shape::threads);
  static_assert(item_bits > 0 && top_layout >= item_bits);

 public:
  struct Scratch {
    Word words[Shape::capacity + Shape::threads];
    Item unsorted[Packing::need_items ? Shape::capacity : 1];
  };

  PENTATHLON_INLINE BitonicTile(const Team& team, Scratch& scratch, int count)
      : team_(team), scratch_(scratch), count_(count) {}

  /// Sorts the tile's items of `from`, which begin at `begin`, into the scratch.
  PENTATHLON_INLINE void sort(const Sequence& from, Index begin) {
    int levels = item_bits;
    while ((1 << levels) < count_) ++levels;
    load(from, begin, 1 << (levels - item_bits));
    PENTATHLON_NO_UNROLL
    for (int level = item_bits + 1; level <= levels; ++level) {
      merge(level, [&](int thread) { return complement(thread, level); });
    }
    write<0>();
    backend::team_barrier(team_);
  }

  /// An item that stays behind those in earlier slots: its code is the greatest integer, or a NaN.
  PENTATHLON_INLINE static Item padding() {
    Item greatest{};
    greatest.code = ~greatest.code;
    return greatest;
  }

  /// Fills a slot for `sort_rows`.
  PENTATHLON_INLINE void put(unsigned slot, const Item& item) {
    scratch_.words[padded(slot)] = Packing::pack(item, slot);
    if (Packing::need_items) scratch_.unsorted[slot] = item;
  }

  /// Sorts each row of 2^levels slots by itself.
  PENTATHLON_INLINE void sort_rows(int levels) {
    const auto falling = [&](int thread, int level) {
      return level < levels ? complement(thread, level) : Word{0};
    };
    backend::team_barrier(team_);
    read<0>();
    each_thread([&](int thread) {
      auto& words = words_[thread];
      const Word flip = falling(thread, item_bits);
      PENTATHLON_UNROLL
      for (int i = 0; i < items; ++i) words[i] ^= flip;
      merge_in_registers<0>(words, levels);
    });
    PENTATHLON_NO_UNROLL
    for (int level = item_bits + 1; level <= levels; ++level) {
      merge(level, [&](int thread) { return falling(thread, level); });
    }
    write<0>();
    backend::team_barrier(team_);
  }

  PENTATHLON_INLINE Item sorted(unsigned slot) const {
    return Packing::unpack(scratch_.words[padded(slot)], scratch_.unsorted);
  }

 private:
  template <class Step>
  PENTATHLON_INLINE void each_thread(const Step& step) const {
    backend::for_each_thread<Shape::threads>(team_, step);
  }

  /// A gap after each thread's words spreads a warp's accesses over the banks.
  PENTATHLON_INLINE static unsigned padded(unsigned slot) { return slot + slot / items; }

  /// Every other run of a level is to fall. Its words are complemented, so that all runs can rise.
  PENTATHLON_INLINE static Word complement(int thread, int level) {
    return Word{0} - ((thread >> (level - item_bits)) & 1);
  }

  /// Leaves sorted runs in the first `busy` threads, and padding in the others.
  PENTATHLON_INLINE void load(const Sequence& from, Index begin, int busy) {
    each_thread([&](int thread) {
      // All loads are under way before the first is used.
      Item loaded[items];
      PENTATHLON_UNROLL
      for (int i = 0; i < items; ++i) {
        loaded[i] = from.load(begin + support::min(thread + i * busy, count_ - 1));
      }
      auto& words = words_[thread];
      PENTATHLON_UNROLL
      for (int i = 0; i < items; ++i) {
        const int slot = thread + i * busy;
        // If an item has the padding's word, it is what the padding unpacks to.
        words[i] = slot < count_ ? Packing::pack(loaded[i], slot) : ~Word{0};
        words[i] ^= complement(thread, item_bits);
        if (Packing::need_items && thread < busy) scratch_.unsorted[slot] = loaded[i];
      }
      apply_network<ShortNetwork<items>>(
          [&](int low, int high) { order_words(words[low], words[high]); });
    });
  }

  /// Makes runs of 2^levels words from those of 2^Level, as far as one thread can.
  template <int Level>
  PENTATHLON_INLINE static void merge_in_registers(Word (&words)[items], int levels) {
    apply_network<MergeNetwork<items, 1 << Level>>(
        [&](int low, int high) { order_words(words[low], words[high]); });
    if constexpr (Level + 1 < item_bits) {
      if (Level + 1 < levels) merge_in_registers<Level + 1>(words, levels);
    }
  }

  /// Makes runs of 2^level words, of which `flip(thread)` complements those that are to fall. It
  /// begins and ends in layout 0.
  template <class Flip>
  PENTATHLON_INLINE void merge(int level, const Flip& flip) {
    each_thread([&](int thread) {
      const Word change = complement(thread, level - 1) ^ flip(thread);
      PENTATHLON_UNROLL
      for (int i = 0; i < items; ++i) words_[thread][i] ^= change;
    });
    write<0>();
    const int first_layout = support::min((level - 1) / item_bits * item_bits, int{top_layout});
    backend::group_barrier(team_, 1 << first_layout);
    compare_down_from<(top_layout + item_bits - 1) / item_bits * item_bits>(level);
  }

  /// Compares across the bits below `level`, in rounds of `item_bits` bits of which the first
  /// begins at `LowBit`. With layouts known at compile time, addresses cost no instructions.
  template <int LowBit>
  PENTATHLON_INLINE void compare_down_from(int level) {
    constexpr int layout = LowBit < top_layout ? LowBit : top_layout;
    if (LowBit == 0 || LowBit < level) {
      read<layout>();
      PENTATHLON_UNROLL
      for (int bit = item_bits - 1; bit >= LowBit - layout; --bit) {
        if (LowBit == 0 || layout + bit == LowBit || layout + bit < level) compare_across(1 << bit);
      }
      if constexpr (LowBit > 0) {
        write<layout>();
        backend::group_barrier(team_, 1 << layout);
      }
    }
    if constexpr (LowBit > 0) compare_down_from<LowBit - item_bits>(level);
  }

  PENTATHLON_INLINE void compare_across(int distance) {
    each_thread([&](int thread) {
      PENTATHLON_UNROLL
      for (int i = 0; i < items; ++i) {
        if ((i & distance) == 0) order_words(words_[thread][i], words_[thread][i + distance]);
      }
    });
  }

  /// Calls `move(register, place in scratch)` for every word.
  template <int Layout, class Move>
  PENTATHLON_INLINE void each_word(const Move& move) {
    each_thread([&](int thread) {
      const int low = thread & ((1 << Layout) - 1);
      Word* first = scratch_.words + padded((thread - low) * items + low);
      const unsigned step = padded(1U << Layout);
      PENTATHLON_UNROLL
      for (int i = 0; i < items; ++i) move(words_[thread][i], first[i * step]);
    });
  }

  /// A thread writes the places that it last read, so no barrier need come first.
  template <int Layout>
  PENTATHLON_INLINE void write() {
    each_word<Layout>([](const Word& own, Word& place) { place = own; });
  }

  template <int Layout>
  PENTATHLON_INLINE void read() {
    each_word<Layout>([](Word& own, const Word& place) { own = place; });
  }

  const Team& team_;
  Scratch& scratch_;
  int count_;
  backend::PerThread<Word[items], Shape::threads> words_;
};

}  // namespace pentathlon::detail::sort
