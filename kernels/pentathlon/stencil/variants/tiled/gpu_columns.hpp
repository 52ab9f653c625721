#pragma once

// Tiles whose shape is known at compile time, for a small fixed window and steps of 1 on a GPU.
//
// Each thread loads one column of the tile, all of it at once, so that a multiprocessor has enough
// bytes in flight however the rows are aligned. It then makes one column of outputs from its own
// and its neighbours' columns, where every shared-memory address is a constant. Index arithmetic is
// what keeps a stencil from the speed of a copy, and little of it is left here.

#include <cstdint>
#include <pentathlon/backend/occupancy.hpp>
#include <pentathlon/stencil/common/strips.hpp>
#include <pentathlon/stencil/common/tile_grid.hpp>
#include <type_traits>

namespace pentathlon::detail::stencil {

template <class Problem>
inline constexpr ColumnShape columns_of = column_shape(kind_of<Problem>, tuning::gpu.stencil);

template <class Exec, class Problem>
struct ColumnTiles {
  using Value = typename Problem::Value;
  using Offset = typename Problem::Offset;
  static constexpr int rank = Problem::rank;
  static constexpr int width = columns_of<Problem>.width;
  static constexpr int height = columns_of<Problem>.height;
  static constexpr int depth = columns_of<Problem>.depth;
  static constexpr int useful_width = columns_of<Problem>.useful_width;
  static constexpr int rows = columns_of<Problem>.rows;
  static constexpr int planes = columns_of<Problem>.planes;

  Problem problem;
  TileGrid<rank> tiles;

  static void launch(const Exec& exec, const Problem& problem) {
    constexpr ColumnShape shape = columns_of<Problem>;
    const TileGrid<rank> tiles(problem, tile());
    backend::launch_streaming_teams<width, shape.registers, shape.carveout>(
        "pentathlon::stencil::tiled_columns", exec, tiles.size(), shape.shared_bytes,
        ColumnTiles{problem, tiles});
  }

  KOKKOS_FUNCTION void operator()(const backend::Team<Exec>& team) const {
    const int thread = team.team_rank();
    Value* const column = backend::team_scratch<Value>(team) + thread;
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
    constexpr ColumnShape shape = columns_of<Problem>;
    return shape.outputs(axis);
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
      const auto* from = backend::opaque(input.data + offset_of(input.stride, at));
      PENTATHLON_UNROLL
      for (int row = 0; row < rows; ++row) {
        loaded[plane][row] = problem.padding;
        if ((wanted & 1U << row) != 0) loaded[plane][row] = *from;
        from = backend::opaque(from + input.stride[1]);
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
