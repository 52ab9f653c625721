#pragma once

// Outputs whose windows need no bounds check, made from the input itself or from a staged tile.
// A strip is a few outputs that are neighbours along axis 1.

#include <cstdint>
#include <pentathlon/stencil/problem.hpp>

// Keeps a loop whose body holds the user's function from being unrolled on a GPU.
#ifdef __CUDA_ARCH__
#define PENTATHLON_ROLLED _Pragma("unroll 1")
#else
#define PENTATHLON_ROLLED
#endif

namespace pentathlon::detail::stencil {

/// The extent of a fixed window on an axis in memory order. That of a run-time window counts as 1.
template <class Problem>
constexpr int fixed_extent([[maybe_unused]] int axis) {
  int extent = 1;
  if constexpr (Problem::Extents::is_fixed) {
    extent = Problem::Extents::extent(Problem::swap_order(axis));
  }
  return extent;
}

/// The elements of a fixed window. Those of a run-time window are not known, which gives 0.
template <class Extents>
constexpr std::int64_t fixed_taps() {
  std::int64_t taps = Extents::is_fixed ? 1 : 0;
  if constexpr (Extents::is_fixed) {
    for (int axis = 0; axis < Extents::rank; ++axis) taps *= Extents::extent(axis);
  }
  return taps;
}

/// Whether the compiler can unroll the window, and so see which elements two windows share.
template <class Problem>
inline constexpr bool can_share =
    fixed_taps<typename Problem::Extents>() > 0 && fixed_taps<typename Problem::Extents>() <= 64;

/// Memory that holds whole windows. `map` turns what it holds into what the function sees.
template <class T, class Stride, int Rank, class Map>
struct Source {
  /// Of the first window.
  const T* corner;
  Point<Stride, Rank> strides;
  const Map& map;

  /// With the row found apart, the compiler sees that taps in a row differ by constants.
  template <bool Unit>
  PENTATHLON_INLINE auto read(Point<int, Rank> tap) const {
    const Stride along = Unit ? tap[0] : tap[0] * strides[0];
    tap[0] = 0;
    return map((corner + offset_of<true>(strides.at, tap))[along]);
  }
};

/// Makes the strip of `Height` outputs from `first` on, where the step along axis 1 is 1. No store
/// comes between the reads, so the compiler loads each shared element once and keeps it in a
/// register. The two flags promise a stride of 1 on axis 0.
template <int Height, bool UnitSource, bool UnitOutputs, class Problem, class Source>
PENTATHLON_INLINE void make_strip(const Problem& problem, const typename Problem::Position& first,
                                  const Source& source) {
  typename Problem::Results values[Height];
  PENTATHLON_UNROLL
  for (int row = 0; row < Height; ++row) {
    typename Problem::Position output = first;
    output[1] += row;
    values[row] = problem.evaluate(output, [&](typename Problem::Offset tap) {
      tap[1] += row;
      return source.template read<UnitSource>(tap);
    });
  }
  auto cursor = problem.template cursor_at<UnitOutputs>(first);
  PENTATHLON_UNROLL
  for (int row = 0; row < Height; ++row) problem.store(cursor, values[row]);
}

/// Makes a strip of `rows` outputs one by one, for any step. `Width` is as for Problem::call.
template <bool UnitSource, int Width = 0, class Problem, class Source>
PENTATHLON_INLINE void make_each(const Problem& problem, typename Problem::Position output,
                                 int rows, Source source) {
  const auto read = [&](const typename Problem::Offset& tap) {
    return source.template read<UnitSource>(tap);
  };
  auto cursor = problem.cursor_at(output);
  PENTATHLON_ROLLED
  for (int row = 0; row < rows; ++row, ++output[1]) {
    problem.store(cursor, problem.template evaluate<Width>(output, read));
    source.corner += source.strides[1] * problem.step[1];
  }
}

/// As make_each, for a run-time window in a tile. A short loop over a row of the window costs a GPU
/// several times its work, so each width up to `Width` gets code in which that loop is unrolled.
template <int Width = 7, class Problem, class Source>
PENTATHLON_INLINE void make_each_by_width(const Problem& problem,
                                          const typename Problem::Position& first, int rows,
                                          const Source& source) {
  if (Width == 0 || problem.window[0] == Width) {
    make_each<true, Width>(problem, first, rows, source);
  } else if constexpr (Width > 0) {
    make_each_by_width<Width - 1>(problem, first, rows, source);
  }
}

/// The height of a strip on a host, which has 16 vector registers.
inline constexpr int host_height = 4;

/// Makes `columns` strips side by side, in a loop that a host compiler can vectorise.
template <int Height, class Problem, class Source>
PENTATHLON_INLINE void make_dense_strips(const Problem& problem,
                                         const typename Problem::Position& first,
                                         std::int64_t columns, const Source& source) {
  PENTATHLON_SIMD
  for (std::int64_t column = 0; column < columns; ++column) {
    typename Problem::Position output = first;
    output[0] += column;
    make_strip<Height, true, true>(problem, output,
                                   Source{source.corner + column, source.strides, source.map});
  }
}

/// Makes `columns` x `rows` outputs on a host, where `rows` is at most `host_height`.
///
/// A loop is vectorised only once the user's function is inlined into it, hence `flatten`. The
/// problem is a copy, so that the compiler knows that no store changes the function's parameters.
template <class Problem, class Source>
__attribute__((flatten, noinline)) void make_block(const Problem& shared,
                                                   typename Problem::Position first,
                                                   std::int64_t columns, int rows,
                                                   const Source& given) {
  const Problem problem = shared;  // NOLINT(performance-unnecessary-copy-initialization)
  const Source source = given;
  const bool dense = source.strides[0] == 1 && problem.step[0] == 1 && problem.has_dense_outputs();
  if constexpr (can_share<Problem>) {
    if (dense && rows == host_height && problem.step[1] == 1) {
      make_dense_strips<host_height>(problem, first, columns, source);
      return;
    }
  }
  for (int row = 0; row < rows; ++row, ++first[1]) {
    const auto* const corner = source.corner + row * source.strides[1] * problem.step[1];
    if (dense) {
      make_dense_strips<1>(problem, first, columns, Source{corner, source.strides, source.map});
      continue;
    }
    typename Problem::Position output = first;
    for (std::int64_t column = 0; column < columns; ++column, ++output[0]) {
      const auto* const window = corner + column * source.strides[0] * problem.step[0];
      make_strip<1, false, false>(problem, output, Source{window, source.strides, source.map});
    }
  }
}

}  // namespace pentathlon::detail::stencil
