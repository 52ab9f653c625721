#pragma once

// A team sorts its tile by one digit in shared memory, so that its writes to memory coalesce.
//
// 1. Each warp ranks its range of the tile, 32 keys at a time. Lanes with the same digit find each
//    other by warp votes, and the last of them advances the warp's counter for that digit.
// 2. A scan over digits and warps turns the counters into slots of the sorted tile.
// 3. The keys, and then the values, are written to those slots, read back in order, and stored to
//    global memory.

#include <pentathlon/sort/detail/tile/tile.hpp>
#include <pentathlon/sort/tuning.hpp>
#include <pentathlon/sort/variants/radix/gpu/counts.hpp>
#include <pentathlon/support/warp.hpp>

namespace pentathlon::detail::sort {

/// For two neighbouring digits: how many items of each come before a tile, and how many there are.
struct TwoPlaces {
  Index before[2];
  Index total[2];
};

/// How often some digits occur in a tile, and in all tiles.
struct DigitSums {
  Index tile;
  Index all;

  PENTATHLON_INLINE void operator+=(const DigitSums& other) {
    tile += other.tile;
    all += other.all;
  }
};

template <class Shape, class Sequence, bool KeepsDigits, std::size_t WindowBytes>
struct ScatterScratch {
  /// The number of elements that shared memory holds at once. A long tile gives longer contiguous
  /// writes, so for wide elements we keep the tile and pass it through shared memory in two halves.
  template <class T>
  static constexpr int window_for = sizeof(T) * Shape::capacity <= WindowBytes
                                        ? Shape::capacity
                                        : Shape::capacity / 2;

  struct Ranking {
    alignas(16) std::uint16_t counters[Shape::threads / backend::warp_size * digit_values];
    alignas(16) std::uint16_t labels[Shape::threads];
    support::TeamScan<DigitSums, digit_values / 2> scan;
  };

  union {
    Ranking ranking;
    typename Sequence::Code codes[window_for<typename Sequence::Code>];
    typename Sequence::Value values[window_for<typename Sequence::Value>];
  };
  /// For each digit, what to add to an item's slot to get its position in the output.
  alignas(8) Index shifts[digit_values];
  /// By slot.
  std::uint16_t digits[KeepsDigits ? Shape::capacity : 4];
};

/// `Digits` has
///
///   follow_from_codes                       whether it has `of`, or else `classify`
///   of(code)                                a key's digit
///   classify(order, codes, first, digits)   those of items from `first` on, a warp apart
///   places(thread)                          the TwoPlaces of digits 2 * thread and the next
///   advance(thread, first, second)          is told how often those two occur in the tile
template <class Shape, class Sequence, class Team, class Digits,
          std::size_t WindowBytes = tuning::gpu_sort.tile_bytes>
class ScatterTile {
  using Code = typename Sequence::Code;
  using Value = typename Sequence::Value;
  using Sums = DigitSums;
  static constexpr int threads = Shape::threads;
  static constexpr int items = Shape::items;
  static constexpr int lanes = backend::warp_size;
  static constexpr int warps = threads / lanes;
  static constexpr bool keeps_digits = !Digits::follow_from_codes;
  /// Each scanning thread takes two digits, whose 16-bit counters share a word.
  static constexpr int scanners = digit_values / 2;
  static_assert(threads >= scanners && items % 2 == 0);

 public:
  using Scratch = ScatterScratch<Shape, Sequence, keeps_digits, WindowBytes>;

  PENTATHLON_INLINE ScatterTile(const Team& team, Scratch& scratch, Digits& digits, Index begin,
                                int count)
      : team_(team), scratch_(scratch), digits_(digits), begin_(begin), count_(count) {}

  PENTATHLON_INLINE void run(const Sequence& from, const Sequence& to) {
    backend::PerThread<Code[items], threads> codes;
    // Padding has the greatest digit and is loaded last, so it sorts to the slots after all real
    // items.
    load(codes, static_cast<Code>(~Code{0}), [&](Index i) { return from.code(i); });
    if constexpr (keeps_digits) {
      backend::for_each_thread<threads>(team_, [&](int thread) {
        digits_.classify(from.order, codes[thread], begin_ + slot_of(thread, 0), halves_[thread]);
      });
    }
    rank(codes);
    scan();
    each_item([&](int thread, int i) {
      std::uint32_t& own = halves_[thread][i];
      const std::uint32_t digit = own & 0xffffU;
      own = counters_of(thread)[digit] + (own >> 16U);
      if constexpr (keeps_digits) scratch_.digits[own] = static_cast<std::uint16_t>(digit);
    });

    [[maybe_unused]] backend::PerThread<Value[items], threads> values;
    const auto load_values = [&] {
      if constexpr (Sequence::has_values)
        load(values, Value{}, [&](Index i) { return from.values[i]; });
    };
    exchange(codes, scratch_.codes, load_values, [&](int thread, int i, int slot, Code code) {
      const std::uint32_t value = digit_of(code, scratch_.digits[keeps_digits ? slot : 0]);
      to.keys[scratch_.shifts[value] + slot] = to.order.decode(code);
      if (Sequence::has_values) halves_[thread][i] = join(halves_[thread][i], value);
    });
    if constexpr (Sequence::has_values) {
      exchange(
          values, scratch_.values, [] {},
          [&](int thread, int i, int slot, const Value& value) {
            to.values[scratch_.shifts[halves_[thread][i] >> 16U] + slot] = value;
          });
    }
  }

 private:
  /// Packs two 16-bit numbers into one register.
  PENTATHLON_INLINE static std::uint32_t join(std::uint32_t low, std::uint32_t high) {
    return backend::opaque(static_cast<int>(low + (high << 16U)));
  }

  PENTATHLON_INLINE static int slot_of(int thread, int i) {
    return (thread & -lanes) * items + (thread & (lanes - 1)) + i * lanes;
  }

  template <class Kept>
  PENTATHLON_INLINE std::uint32_t digit_of([[maybe_unused]] Code code,
                                           [[maybe_unused]] const Kept& kept) const {
    if constexpr (keeps_digits) {
      return kept;
    } else {
      return digits_.of(code);
    }
  }

  template <class Step>
  PENTATHLON_INLINE void each_item(const Step& step) const {
    backend::for_each_thread<threads>(team_, [&](int thread) {
      PENTATHLON_UNROLL
      for (int i = 0; i < items; ++i) step(thread, i);
    });
  }

  /// Scatters the elements of `own` to their slots in shared memory, and then calls `write(thread,
  /// i, slot, element)` for each slot that holds an item. It calls `on_freed()` as soon as the
  /// registers of `own` are free, so that the next loads can start early.
  template <class T, int Window, class OnFreed, class Write>
  PENTATHLON_INLINE void exchange(backend::PerThread<T[items], threads>& own, T (&window)[Window],
                                  const OnFreed& on_freed, const Write& write) {
    constexpr bool is_whole = Window == Shape::capacity;
    PENTATHLON_UNROLL
    for (int first = 0; first < Shape::capacity; first += Window) {
      backend::team_barrier(team_);
      each_item([&](int thread, int i) {
        // `opaque` makes the compiler unpack the slot again for each half of the tile. Keeping the
        // unpacked slots would take a register for each.
        const std::uint32_t slot =
            (backend::opaque(static_cast<int>(halves_[thread][i])) & 0xffffU) - first;
        if (is_whole || slot < Window) window[slot] = own[thread][i];
      });
      if (first + Window == Shape::capacity) on_freed();
      backend::team_barrier(team_);
      const auto write_below = [&](auto is_item) {
        backend::for_each_thread<threads>(team_, [&](int thread) {
          PENTATHLON_UNROLL
          for (int i = 0; i < Window / threads; ++i) {
            const int slot = thread + i * threads;
            if (is_item(first + slot))
              write(thread, first / threads + i, first + slot, window[slot]);
          }
        });
      };
      if (count_ == Shape::capacity) {
        write_below([](int /*slot*/) { return true; });
      } else {
        write_below([&](int slot) { return slot < count_; });
      }
    }
  }

  template <class T, class Load>
  PENTATHLON_INLINE void load(backend::PerThread<T[items], threads>& loaded, const T& padding,
                              const Load& load_one) const {
    if (count_ == Shape::capacity) {
      each_item(
          [&](int thread, int i) { loaded[thread][i] = load_one(begin_ + slot_of(thread, i)); });
    } else {
      each_item([&](int thread, int i) {
        const int slot = slot_of(thread, i);
        loaded[thread][i] = slot < count_ ? load_one(begin_ + slot) : padding;
      });
    }
  }

  PENTATHLON_INLINE std::uint16_t* counters_of(int thread) const {
    return scratch_.ranking.counters + thread / lanes * digit_values;
  }

  /// Stores in `halves_` each key's digit, and its rank among the warp's keys with that digit.
  PENTATHLON_INLINE void rank(backend::PerThread<Code[items], threads>& codes) {
    backend::for_each_thread<threads>(team_, [&](int thread) {
      PENTATHLON_UNROLL
      for (int first = 0; first < digit_values; first += 8 * lanes) {
        backend::store_pack(counters_of(thread) + first + 8 * (thread % lanes),
                            backend::Pack<std::uint16_t, 8>{});
      }
    });
    struct Match {
      std::uint32_t value;
      std::uint32_t rank;
      bool is_last;
    };
    backend::PerThread<Match, threads> matches;
    PENTATHLON_UNROLL
    for (int i = 0; i < items; ++i) {
      backend::warp_barrier();
      support::match_in_warps<threads, digit_bits>(
          team_, scratch_.ranking.labels,
          [&](int thread) {
            return matches[thread].value = digit_of(codes[thread][i], halves_[thread][i]);
          },
          [&](int thread, std::uint32_t peers) {
            Match& own = matches[thread];
            const std::uint32_t lane_bit = 1U << (thread % lanes);
            own.rank = counters_of(thread)[own.value] + backend::count_ones(peers & (lane_bit - 1));
            own.is_last = (peers & ~(2 * lane_bit - 1)) == 0;
          });
      backend::group_barrier(team_, lanes);
      backend::for_each_thread<threads>(team_, [&](int thread) {
        const Match& own = matches[thread];
        if (own.is_last) counters_of(thread)[own.value] = static_cast<std::uint16_t>(own.rank + 1);
        halves_[thread][i] = join(own.value, own.rank);
      });
    }
  }

  /// Replaces each counter by the slot of the first key that it counted, and fills `shifts`.
  PENTATHLON_INLINE void scan() {
    struct TwoDigits : TwoPlaces {
      std::uint32_t in_tile;
    };
    backend::PerThread<TwoDigits, threads> digits;
    backend::for_each_thread<threads>(team_, [&](int thread) {
      digits[thread] = {thread < scanners ? digits_.places(thread) : TwoPlaces{}, 0};
    });
    backend::team_barrier(team_);
    using Two = backend::Pack<std::uint16_t, 2>;
    const auto two_at = [&](int warp, int thread) {
      const Two two = backend::load_pack<2>(counters_of(warp * lanes) + 2 * thread);
      return two[0] | std::uint32_t{two[1]} << 16U;
    };
    support::scan_team<threads>(
        team_, scratch_.ranking.scan,
        [&](int thread) {
          TwoDigits& own = digits[thread];
          PENTATHLON_UNROLL
          for (int warp = 0; warp < warps; ++warp) own.in_tile += two_at(warp, thread);
          return Sums{(own.in_tile & 0xffffU) + (own.in_tile >> 16U), own.total[0] + own.total[1]};
        },
        [&](int thread, const Sums& term, const Sums& sum) {
          const TwoDigits& own = digits[thread];
          const Index slot = sum.tile - term.tile;
          const Index next_slot = slot + (own.in_tile & 0xffffU);
          const Index place = sum.all - term.all;
          backend::store_pack(
              scratch_.shifts + 2 * thread,
              backend::Pack<Index, 2>{{place + own.before[0] - slot,
                                       place + own.total[0] + own.before[1] - next_slot}});
          digits_.advance(thread, own.in_tile & 0xffffU, own.in_tile >> 16U);
          std::uint32_t slots = slot | next_slot << 16U;
          PENTATHLON_UNROLL
          for (int warp = 0; warp < warps; ++warp) {
            const std::uint32_t two = two_at(warp, thread);
            backend::store_pack(
                counters_of(warp * lanes) + 2 * thread,
                Two{{static_cast<std::uint16_t>(slots), static_cast<std::uint16_t>(slots >> 16U)}});
            slots += two;
          }
        });
    backend::team_barrier(team_);
  }

  const Team& team_;
  Scratch& scratch_;
  Digits& digits_;
  Index begin_;
  int count_;
  /// Two 16-bit numbers for each of the thread's keys. At first they are the key's digit and its
  /// rank. Later they are the key's slot, and the digit of the item that this thread will write
  /// out.
  backend::PerThread<std::uint32_t[items], threads> halves_;
};

/// The digits of one tile in one pass.
template <class Order>
struct TileDigits {
  static constexpr bool follow_from_codes = true;
  Digit digit;
  const DigitCounts& counts;
  Index tile;

  PENTATHLON_INLINE std::uint32_t of(typename Order::Code code) const {
    return digit.of<Order>(code);
  }

  PENTATHLON_INLINE TwoPlaces places(int thread) const {
    if (2 * thread >= counts.values) return {};
    const auto row = [&](auto* rows, Index index) {
      return backend::load_pack<2>(rows + std::size_t{index} * counts.values + 2 * thread);
    };
    const auto in_group = row(counts.before_tile, tile);
    const auto groups = row(counts.of_group, tile >> counts.group_bits);
    const auto total = row(counts.of_group, counts.groups);
    return {{groups[0] + in_group[0], groups[1] + in_group[1]}, {total[0], total[1]}};
  }

  PENTATHLON_INLINE static void advance(int /*thread*/, Index /*first*/, Index /*second*/) {}
};

template <class Shape, class Sequence, class Team>
struct Scatter {
  using Tile = ScatterTile<Shape, Sequence, Team, TileDigits<typename Sequence::Order>>;

  Buffers<Sequence> buffers;
  DigitCounts counts;
  int pass;

  PENTATHLON_INLINE void operator()(const Team& team) const {
    backend::begin_team(team);
    const Digit digit = counts.digits[pass];
    if (digit.passes > 0) {
      // Go through the tiles backwards, since those that were counted last are still in the L2
      // cache.
      const Index tile = counts.tiles - 1 - team.league_rank();
      const Index begin = tile * Shape::capacity;
      TileDigits<typename Sequence::Order> digits{digit, counts, tile};
      Tile(team, *backend::team_scratch<typename Tile::Scratch>(team), digits, begin,
           count_from<Shape>(begin, counts.size))
          .run(buffers.before(digit.passes), buffers.before(digit.passes - 1));
    }
    backend::end_team(team);
  }
};

}  // namespace pentathlon::detail::sort
