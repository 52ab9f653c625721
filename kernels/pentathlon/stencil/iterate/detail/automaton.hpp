#pragma once

// Steps of a two-state cellular automaton on a GPU's tile, by lookup.
//
// On cells of 0 and 1, any function of a 3x3 window is a table of 512 results. If those are 0 and 1
// too, a team can hold its cells as bits and look each result up, whatever the function costs.
//
// A word holds one column of a thread's patch, with three bits from one row to the next. Three
// neighbouring columns thus interleave into a word in which each window is nine adjacent bits.

#include <cstdint>
#include <pentathlon/backend/atomics.hpp>
#include <pentathlon/backend/team.hpp>
#include <pentathlon/stencil/iterate/detail/fields.hpp>
#include <type_traits>

namespace pentathlon::detail::steps {

/// `Shape::value` is a tuning::Patches. An object lies in shared memory, and is not constructed.
template <class Problem, class Shape>
class Automaton {
  using Cell = typename Problem::Element;
  using Word = std::uint32_t;
  static constexpr int across = Shape::value.across;
  static constexpr int columns = Shape::value.columns;
  static constexpr int rows = Shape::value.rows;
  static constexpr int threads = Shape::value.threads();
  static constexpr int slab = slab_of(Shape::value, kind_of<Problem>);
  static constexpr int windows = 512;
  /// Two windows, one a row after the other, have twelve cells.
  static constexpr int pairs = 4096;
  /// Threads at the tile's edge read this far past its words, for cells that nothing needs.
  static constexpr int margin = across + 1;

 public:
  /// Whether the types allow it. The values decide the rest.
  static constexpr bool may_serve = std::is_integral_v<Cell> && sizeof(Cell) == 1 &&
                                    stencil::IndexCount<Problem>::value == 0 &&
                                    radius_of<Problem, 0> == 1 && radius_of<Problem, 1> == 1 &&
                                    radius_of<Problem, 2> == 0 && rows <= 8 && rows % 2 == 0;

  /// Takes `depth` steps on a `plane` without ghosts. `padded(thread)` has a bit for each cell of a
  /// patch that stays 0. Returns false, and leaves the plane as it is, if a cell or a result is
  /// neither 0 nor 1.
  template <class Team, class Padded>
  PENTATHLON_INLINE bool take_steps(const Problem& problem, const Team& team, Cell* plane,
                                    int depth, const Padded& padded) {
    backend::PerThread<Patch, threads> patches;
    const auto each_thread = [&](const auto& visit) {
      backend::for_each_thread<threads>(team, [&](int thread) { visit(thread, patches[thread]); });
      backend::team_barrier(team);
    };
    each_thread([&](int thread, Patch& /*patch*/) { clear(thread); });
    each_thread([&](int thread, Patch& patch) { pack(plane + thread, patch); });
    if (has_other_cells_ != 0) return false;
    each_thread([&](int thread, Patch& /*patch*/) { evaluate(problem, thread); });
    if (has_other_results_ != 0) return false;
    each_thread([&](int thread, Patch& patch) {
      tabulate(thread);
      mask(padded(thread), patch);
      share(thread, patch, 0);
    });
    PENTATHLON_GPU_NO_UNROLL
    for (int done = 0; done < depth; ++done) {
      each_thread([&](int thread, Patch& patch) {
        advance(thread, patch, done % 2);
        share(thread, patch, 1 - done % 2);
      });
    }
    backend::for_each_thread<threads>(team,
                                      [&](int thread) { unpack(patches[thread], plane + thread); });
    return true;
  }

 private:
  struct Patch {
    Word column[columns];
    Word is_inside[columns];
  };

  static PENTATHLON_INLINE std::uint8_t* bytes(Word* words) {
    return reinterpret_cast<std::uint8_t*>(words);
  }

  /// Where a pair lies in the table, in bytes. Without these gaps, the frequent pairs that have
  /// few 1s would crowd one bank of shared memory.
  static PENTATHLON_INLINE constexpr Word place_of(Word pair) { return pair + pair / 128 * 20; }

  PENTATHLON_INLINE void clear(int thread) {
    if (thread == 0) has_other_cells_ = has_other_results_ = 0;
    if (thread >= 2 * margin) return;
    for (auto& copy : shared_) {
      for (Word* words : copy) words[thread < margin ? thread : threads + thread] = 0;
    }
  }

  PENTATHLON_INLINE void pack(const Cell* cells, Patch& patch) {
    Word seen = 0;
    PENTATHLON_UNROLL
    for (int x = 0; x < columns; ++x) {
      patch.column[x] = 0;
      PENTATHLON_UNROLL
      for (int y = 0; y < rows; ++y) {
        const Word cell = static_cast<std::uint8_t>(cells[(y * columns + x) * slab]);
        seen |= cell;
        patch.column[x] += cell << 3 * y;
      }
    }
    if (seen > 1) backend::shared_or(&has_other_cells_, 1U);
  }

  static PENTATHLON_INLINE void mask(Word padded, Patch& patch) {
    for (Word& cells : patch.is_inside) cells = ~0U;
    if (padded == 0) return;
    PENTATHLON_UNROLL
    for (int cell = 0; cell < rows * columns; ++cell) {
      patch.is_inside[cell % columns] -= (padded >> cell & 1U) << 3 * (cell / columns);
    }
  }

  static PENTATHLON_INLINE void unpack(const Patch& patch, Cell* cells) {
    PENTATHLON_UNROLL
    for (int cell = 0; cell < rows * columns; ++cell) {
      cells[cell * slab] =
          static_cast<Cell>(patch.column[cell % columns] >> 3 * (cell / columns) & 1U);
    }
  }

  PENTATHLON_INLINE void evaluate(const Problem& problem, int thread) {
    PENTATHLON_GPU_NO_UNROLL
    for (int window = thread; window < windows; window += threads) {
      auto made = problem.evaluate({}, [&](const typename Problem::Offset& tap) {
        const int x = tap[0] + 1 - before_of<Problem, 0>;
        const int y = tap[1] + 1 - before_of<Problem, 1>;
        return problem.preprocess(static_cast<Cell>(window >> (3 * y + x) & 1));
      });
      bytes(results_)[window] = static_cast<std::uint8_t>(result<0>(made));
      if (bytes(results_)[window] > 1) backend::shared_or(&has_other_results_, 1U);
    }
  }

  /// The four pairs in a word of the table have the same second window.
  PENTATHLON_INLINE void tabulate(int thread) {
    for (int word = thread; word < pairs / 4; word += threads) {
      table_[place_of(4 * word) / 4] =
          results_[word % (windows / 4)] + 0x08080808U * bytes(results_)[word / 2];
    }
  }

  PENTATHLON_INLINE void share(int thread, const Patch& patch, int copy) {
    PENTATHLON_UNROLL
    for (int x = 0; x < columns; ++x) shared_[copy][x][margin + thread] = patch.column[x];
  }

  PENTATHLON_INLINE void advance(int thread, Patch& patch, int copy) {
    // Each column, and one on either side, with the row before the patch and the row after it.
    Word long_columns[columns + 2];
    PENTATHLON_UNROLL
    for (int x = -1; x <= columns; ++x) {
      const int beside = (x + columns) / columns - 1;
      const Word* word = &shared_[copy][(x + columns) % columns][margin + thread + beside];
      const Word own = beside == 0 ? patch.column[(x + columns) % columns] : *word;
      long_columns[x + 1] =
          (word[-across] >> 3 * (rows - 1)) + (own << 3) + (word[across] << 3 * (rows + 1));
    }
    PENTATHLON_UNROLL
    for (int x = 0; x < columns; ++x) {
      const Word around = long_columns[x] + 2 * long_columns[x + 1] + 4 * long_columns[x + 2];
      patch.column[x] = 0;
      PENTATHLON_UNROLL
      for (int y = 0; y < rows; y += 2) {
        patch.column[x] += Word{bytes(table_)[place_of((around >> 3 * y) % pairs)]} << 3 * y;
      }
      patch.column[x] &= patch.is_inside[x];
    }
  }

  /// A byte for each window, with its result.
  Word results_[windows / 4];
  /// A byte for each pair of windows, with their results as two rows of a column.
  Word table_[place_of(pairs) / 4];
  /// All threads' columns. Steps take turns between the two copies.
  Word shared_[2][columns][threads + 2 * margin];
  Word has_other_cells_;
  Word has_other_results_;
};

}  // namespace pentathlon::detail::steps
