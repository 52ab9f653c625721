#pragma once

// A team's stable sort in shared memory, in about constant time for each key.
//
// 1. A counting sort by cells leaves few keys in each, in any order.
// 2. While a cell is crowded, some of its keys serve as pivots that cut it into new cells.
// 3. Each key finds its place by comparing itself with the others in its cell.
//
// A key's origin is its place in the input. It breaks ties, so pivots part equal keys too.

#include <pentathlon/backend/atomics.hpp>
#include <pentathlon/sort/tuning.hpp>
#include <pentathlon/sort/variants/sample/cells.hpp>
#include <pentathlon/support/warp.hpp>

namespace pentathlon::detail::sort {

/// A thread loads its keys in batches of this many, and skips the batches that lie past the end.
inline constexpr int cell_batch = 4;
/// Two cells' counters share a word.
inline constexpr int cell_words_per_thread = 8;

template <class Shape, class Code>
struct CellScratch {
  /// First the number of keys in each cell, and then the slot at which it begins.
  alignas(16) std::uint32_t words[cell_words_per_thread * Shape::threads + 4];
  union {
    support::TeamScan<Index, Shape::threads> scan;
    Code codes[Shape::capacity];
  };
  /// The origin of each slot's key in the upper half, and its cell in the lower.
  std::uint32_t tags[Shape::capacity];
  std::uint32_t is_crowded;
};

template <class Shape, class Order, class Team>
class CellSort {
  using Code = typename Order::Code;
  static constexpr int threads = Shape::threads;
  static constexpr int items = Shape::items;
  static constexpr int cell_count = 2 * cell_words_per_thread * threads;
  static constexpr int max_in_cell = tuning::gpu_sort.sample.max_in_cell;
  static constexpr int pivots = 5;
  static_assert(items % cell_batch == 0 && Shape::capacity <= cell_count &&
                max_in_cell / 2 > pivots);

 public:
  /// `load(origin)` gives each of the `count` codes, some of them twice.
  template <class Load>
  PENTATHLON_INLINE CellSort(const Team& team, CellScratch<Shape, Code>& scratch,
                             const Order& order, int count, const Load& load)
      : team_(team), scratch_(scratch), order_(order), count_(count) {
    each_slot(
        [&](Own& own, int i, int origin) { own.codes[i] = load(support::min(origin, count - 1)); });
  }

  /// Finds the least and the greatest code.
  PENTATHLON_INLINE void find_bounds(Code& low, Code& high) {
    constexpr int fan_in = 8;
    Code* const lows = scratch_.codes;
    Code* const highs = lows + threads;
    const auto widen = [&](int thread, Code lesser, Code greater) {
      if (order_.less(lesser, lows[thread])) lows[thread] = lesser;
      if (order_.less(highs[thread], greater)) highs[thread] = greater;
    };
    each_thread([&](int thread) { lows[thread] = highs[thread] = own_[thread].codes[0]; });
    each_slot(
        [&](Own& own, int i, int origin) { widen(origin % threads, own.codes[i], own.codes[i]); });
    for (int left = threads; left > 1; left = support::ceil_div(left, fan_in)) {
      backend::team_barrier(team_);
      each_thread([&](int thread) {
        const int spacing = support::ceil_div(left, fan_in);
        for (int other = thread + spacing; thread < spacing && other < left; other += spacing) {
          widen(thread, lows[other], highs[other]);
        }
      });
    }
    backend::team_barrier(team_);
    low = lows[0];
    high = highs[0];
  }

  /// Calls `emit(place, code, origin)` for each key. Neighbouring threads get nearby places. It is
  /// fastest if the keys spread evenly from `low` to `high`.
  template <class Emit>
  PENTATHLON_INLINE void run(Code low, Code high, const Emit& emit) {
    const Cells<Order, cell_count> cells(low, high);
    each_slot([&](Own& own, int i, int /*origin*/) { own.cells[i] = cells.of(own.codes[i]); });
    while (sort_by_cells()) cut_crowded_cells();
    each_thread([&](int thread) {
      for (int slot = thread; slot < count_; slot += threads) {
        const Code code = scratch_.codes[slot];
        const std::uint32_t tag = scratch_.tags[slot];
        const int end = start_of((tag & 0xffffU) + 1);
        int place = start_of(tag & 0xffffU);
        PENTATHLON_GPU_NO_UNROLL
        for (int other = place; other < end; ++other) place += precedes(other, code, tag) ? 1 : 0;
        emit(place, code, static_cast<int>(tag >> 16U));
      }
    });
  }

 private:
  struct Own {
    Code codes[items];
    /// In the upper half, how many keys came to the cell before this one.
    std::uint32_t cells[items];
  };

  template <class Step>
  PENTATHLON_INLINE void each_thread(const Step& step) const {
    backend::for_each_thread<threads>(team_, step);
  }

  template <class Step>
  PENTATHLON_INLINE void each_slot(const Step& step) {
    each_thread([&](int thread) {
      PENTATHLON_UNROLL
      for (int first = 0; first < items; first += cell_batch) {
        if (first * threads >= count_) break;
        PENTATHLON_UNROLL
        for (int i = first; i < first + cell_batch; ++i)
          step(own_[thread], i, thread + i * threads);
      }
    });
  }

  template <class Step>
  PENTATHLON_INLINE void each_key(const Step& step) {
    each_slot([&](Own& own, int i, int origin) {
      if (origin < count_) step(own.codes[i], own.cells[i], static_cast<std::uint32_t>(origin));
    });
  }

  PENTATHLON_INLINE int start_of(std::uint32_t cell) const {
    return static_cast<int>(scratch_.words[cell / 2] >> cell % 2 * 16 & 0xffffU);
  }

  /// Whether the key in a slot comes before another of its cell.
  PENTATHLON_INLINE bool precedes(int slot, Code code, std::uint32_t tag) const {
    const Code rival = scratch_.codes[slot];
    return scratch_.tags[slot] < tag ? !order_.less(code, rival) : order_.less(rival, code);
  }

  /// Returns whether a cell is crowded.
  PENTATHLON_INLINE bool sort_by_cells() {
    each_thread([&](int thread) {
      if (thread == 0) scratch_.is_crowded = 0;
      PENTATHLON_UNROLL
      for (int k = 0; k < cell_words_per_thread; ++k) scratch_.words[thread + k * threads] = 0;
    });
    backend::team_barrier(team_);
    each_key([&](Code /*code*/, std::uint32_t& cell, std::uint32_t /*origin*/) {
      const std::uint32_t half = cell % 2 * 16;
      const std::uint32_t before =
          backend::shared_add(scratch_.words + cell / 2, 1U << half) >> half & 0xffffU;
      if (before == max_in_cell) backend::shared_or(&scratch_.is_crowded, 1);
      cell |= before << 16U;
    });
    backend::team_barrier(team_);
    scan();
    each_key([&](Code code, std::uint32_t& cell, std::uint32_t origin) {
      const int slot = start_of(cell & 0xffffU) + static_cast<int>(cell >> 16U);
      cell &= 0xffffU;
      scratch_.codes[slot] = code;
      scratch_.tags[slot] = origin << 16U | cell;
    });
    each_thread([](int /*thread*/) { backend::finish_copies(); });
    backend::team_barrier(team_);
    return scratch_.is_crowded != 0;
  }

  /// A new cell is numbered by a slot of the old one, so the cells stay in order. The pivots that
  /// precede a key always part a cell, and its share of the way between them usually empties it.
  PENTATHLON_INLINE void cut_crowded_cells() {
    each_key([&](Code code, std::uint32_t& cell, std::uint32_t origin) {
      const int start = start_of(cell);
      const int size = start_of(cell + 1) - start;
      const std::uint32_t tag = origin << 16U | cell;
      cell = start;
      if (size <= max_in_cell / 2) return;
      Spread<Code> codes;
      Spread<std::uint32_t> origins;
      PENTATHLON_GPU_NO_UNROLL
      for (int k = 1; k <= pivots; ++k) {
        const int slot = start + k * size / (pivots + 1);
        cell += precedes(slot, code, tag) ? 1 : 0;
        codes.add(Order::ordinal(scratch_.codes[slot]));
        origins.add(scratch_.tags[slot] >> 16U);
      }
      const Code own = Order::ordinal(code);
      const float share = codes.low < codes.high ? codes.share_of(own, ~Code{0})
                          : own == codes.low     ? origins.share_of(origin, count_)
                          : own < codes.low      ? 0
                                                 : 1;
      cell += static_cast<int>(share * static_cast<float>(size - pivots - 1));
    });
    backend::team_barrier(team_);
  }

  PENTATHLON_INLINE void scan() {
    constexpr int packs = cell_words_per_thread / 4;
    const auto pack_of = [&](int thread, int k) {
      return scratch_.words + 4 * (thread * packs + k);
    };
    backend::PerThread<backend::Pack<std::uint32_t, 4>[packs], threads> held;
    support::scan_team<threads>(
        team_, scratch_.scan,
        [&](int thread) {
          Index both = 0;
          PENTATHLON_UNROLL
          for (int k = 0; k < packs; ++k) {
            held[thread][k] = backend::load_pack<4>(pack_of(thread, k));
            PENTATHLON_UNROLL
            for (int w = 0; w < 4; ++w) both += held[thread][k][w];
          }
          return (both & 0xffffU) + (both >> 16U);
        },
        [&](int thread, Index term, Index sum) {
          Index start = sum - term;
          PENTATHLON_UNROLL
          for (int k = 0; k < packs; ++k) {
            PENTATHLON_UNROLL
            for (int w = 0; w < 4; ++w) {
              const std::uint32_t two = held[thread][k][w];
              held[thread][k][w] = start * 0x10001U + (two << 16U);
              start += (two & 0xffffU) + (two >> 16U);
            }
            backend::store_pack(pack_of(thread, k), held[thread][k]);
          }
          if (thread == 0) scratch_.words[cell_count / 2] = count_;
        });
    backend::team_barrier(team_);
  }

  const Team& team_;
  CellScratch<Shape, Code>& scratch_;
  const Order& order_;
  int count_;
  backend::PerThread<Own, threads> own_;
};

}  // namespace pentathlon::detail::sort
