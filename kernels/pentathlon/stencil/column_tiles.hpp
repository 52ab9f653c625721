#pragma once

// Tiles whose shape is known at compile time, for a small fixed window and steps of 1 on a GPU.
//
// Each thread loads one column of the tile, all of it at once, so that a multiprocessor has enough
// bytes in flight however the rows are aligned. It then makes one column of outputs from its own
// and its neighbours' columns, where every scratch address is a constant. Index arithmetic is what
// keeps a stencil from the speed of a copy, and little of it is left here.

#include <cstdint>
#include <pentathlon/stencil/strips.hpp>
#include <pentathlon/stencil/tile_grid.hpp>
#include <pentathlon/support/streaming.hpp>
#include <type_traits>

namespace pentathlon::detail::stencil {

/// A tile has `width` columns, halo included, and `height` x `depth` outputs in each. Wide, low
/// tiles suit memory best, and high ones load their halo least often. These were tuned on an H100.
template <class Problem>
struct ColumnTuning {
  using Function = typename Problem::Function;
  static constexpr std::size_t bytes = sizeof(typename Problem::Value);
  static constexpr bool deep = fixed_extent<Problem>(2) > 1;
  static constexpr bool low = fixed_extent<Problem>(1) <= 3 && bytes >= 4;
  /// A function that cannot hold a weight for each element may load them, once for each strip.
  static constexpr bool may_load_weights =
      !std::is_empty_v<Function> &&
      (!std::is_trivially_copyable_v<Function> ||
       sizeof(Function) < bytes * fixed_taps<typename Problem::Extents>());
  static constexpr bool high =
      may_load_weights && !deep && !low && (bytes == 4) && (fixed_extent<Problem>(1) <= 9);
  static constexpr int width = deep || high || (bytes > 4 && !low) ? 128 : 256;
  static constexpr int height = deep || low ? 8 : high ? 24 : 16;
  static constexpr int depth = !deep || bytes > 4 ? 1 : fixed_extent<Problem>(2) > 3 ? 2 : 4;
  static constexpr int registers = support::max(strip_registers<Problem>(), deep ? 96 : 64);
  static constexpr int scratch_percent = deep                               ? 71
                                         : high                             ? 43
                                         : low && Problem::output_count > 1 ? 85
                                                                            : 57;
};

template <class Exec, class Problem, class Tuning = ColumnTuning<Problem>>
struct ColumnTiles {
  using Value = typename Problem::Value;
  using Offset = typename Problem::Offset;
  static constexpr int rank = Problem::rank;
  static constexpr int width = Tuning::width;
  static constexpr int height = Tuning::height;
  static constexpr int depth = Tuning::depth;
  static constexpr int useful_width = width + 1 - fixed_extent<Problem>(0);
  static constexpr int rows = height + fixed_extent<Problem>(1) - 1;
  static constexpr int planes = depth + fixed_extent<Problem>(2) - 1;
  static constexpr std::size_t scratch_bytes =
      support::aligned_scratch_bytes(sizeof(Value) * width * rows * planes);

  static constexpr bool has_three_axes =
      fixed_taps<typename Problem::Extents>() ==
      fixed_extent<Problem>(0) * fixed_extent<Problem>(1) * fixed_extent<Problem>(2);
  /// A column must fit in registers, and its rows in a mask of 32 bits.
  static constexpr bool fits = (rows * planes <= 72) && (rows <= 32) &&
                               (scratch_bytes <= support::Backend<Exec>::scratch_bytes);
  /// Whether the kernel suits the problem's types.
  static constexpr bool exists = support::is_cuda<Exec> && can_share<Problem> && has_three_axes &&
                                 fits && (Problem::caller_rank > 1) &&
                                 (4 * useful_width >= 3 * width);

  Problem problem;
  TileGrid<rank> tiles;

  /// Whether it suits the problem's values. Most of its threads must have work.
  static bool serves(const Problem& problem) {
    constexpr std::int64_t longest = std::int64_t{1} << 30;
    double launched = width / static_cast<double>(useful_width);
    for (int axis = 0; axis < rank; ++axis) {
      if (problem.step[axis] != 1 || problem.input.extent[axis] > longest) return false;
      launched *= support::ceil_div(problem.extents[axis], tile_extent(axis)) * tile_extent(axis);
    }
    return launched <= 2.2 * problem.extents.product() &&
           TileGrid<rank>::can_count(problem, tile());
  }

  static void launch(const Exec& exec, const Problem& problem) {
    const TileGrid<rank> tiles(problem, tile());
    support::launch_streaming_teams<width, Tuning::registers, Tuning::scratch_percent>(
        "pentathlon::stencil::tiled_columns", exec, tiles.size(), scratch_bytes,
        ColumnTiles{problem, tiles});
  }

  KOKKOS_FUNCTION void operator()(const support::Team<Exec>& team) const {
    const int thread = team.team_rank();
    Value* const column = support::team_scratch<Value>(team) + thread;
    Offset first = tiles.index_of(team.league_rank());
    PENTATHLON_UNROLL
    for (int axis = 0; axis < rank; ++axis) first[axis] *= tile_extent(axis);
    first[0] += thread;

    stage(first, column);
    team.team_barrier();
    if (thread < useful_width && first[0] < extent(0)) compute(first, column);
    team.team_barrier();  // A team may go on to another tile.
  }

 private:
  static PENTATHLON_INLINE constexpr int tile_extent(int axis) {
    return axis == 0 ? useful_width : axis == 1 ? height : axis == 2 ? depth : 1;
  }

  static Offset tile() {
    Offset extents;
    for (int axis = 0; axis < rank; ++axis) extents[axis] = tile_extent(axis);
    return extents;
  }

  PENTATHLON_INLINE int extent(int axis) const { return static_cast<int>(problem.extents[axis]); }

  PENTATHLON_INLINE void stage(const Offset& first, Value* column) const {
    const auto& input = problem.input;
    Offset corner;
    PENTATHLON_UNROLL
    for (int axis = 0; axis < rank; ++axis) corner[axis] = first[axis] - problem.before[axis];
    // One bit for each row that lies in the array.
    const int skip = support::max(-corner[1], 0);
    const int end = support::min(static_cast<int>(input.extent[1]) - corner[1], +rows);
    const std::uint32_t present = end > skip ? ~0U >> (32 - (end - skip)) << skip : 0;

    typename Problem::Element loaded[planes][rows];
    PENTATHLON_UNROLL
    for (int plane = 0; plane < planes; ++plane) {
      Offset at = corner;
      if constexpr (planes > 1) at[2] += plane;
      std::uint32_t wanted = present;
      PENTATHLON_UNROLL
      for (int axis = 0; axis < rank; ++axis) {
        if (axis != 1 && !within(at[axis], static_cast<int>(input.extent[axis]))) wanted = 0;
      }
      const auto* from = support::opaque(input.data + offset_of(input.stride, at));
      PENTATHLON_UNROLL
      for (int row = 0; row < rows; ++row) {
        loaded[plane][row] = problem.padding;
        if ((wanted & 1U << row) != 0) loaded[plane][row] = *from;
        from = support::opaque(from + input.stride[1]);
      }
    }
    PENTATHLON_UNROLL
    for (int row = 0; row < planes * rows; ++row) {
      column[row * width] = problem.preprocess(loaded[row / rows][row % rows]);
    }
  }

  PENTATHLON_INLINE void compute(const Offset& first, const Value* column) const {
    const Identity unchanged;
    Source<Value, int, rank, Identity> source{column, {}, unchanged};
    typename Problem::Position output;
    PENTATHLON_UNROLL
    for (int axis = 0; axis < rank; ++axis) {
      source.strides[axis] = axis == 0 ? 1 : axis == 1 ? width : width * rows;
      output[axis] = first[axis];
    }
    const int left = extent(1) - first[1];
    int deep = 1;
    if constexpr (depth > 1) deep = support::min(extent(2) - first[2], +depth);
    PENTATHLON_NO_UNROLL
    for (int plane = 0; plane < deep; ++plane, source.corner += width * rows) {
      if (left >= height) {
        make_strip<height, true, false>(problem, output, source);
      } else {
        make_each<true>(problem, output, left, source, problem.window);
      }
      if constexpr (depth > 1) ++output[2];
    }
  }
};

}  // namespace pentathlon::detail::stencil
