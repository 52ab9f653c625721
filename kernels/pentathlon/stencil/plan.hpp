#pragma once

#include <cstdint>
#include <optional>
#include <pentathlon/backend/device.hpp>
#include <pentathlon/stencil/common/tiling.hpp>
#include <pentathlon/tuning/tables.hpp>

namespace pentathlon::detail::stencil {

/// What the types of a call say. Axes are in memory order.
struct FunctionKind {
  /// Of a preprocessed element.
  int value_bytes = 4;
  /// The input's elements that a GPU thread copies at once.
  int chunk = 4;
  int caller_rank = 2;
  int outputs = 1;
  /// The elements of a fixed window, and its first extents. A run-time window has 0 and ones.
  std::int64_t taps = 0;
  int fixed[3] = {1, 1, 1};
  /// A function that cannot hold a weight for each element may load them, once for each strip.
  bool may_load_weights = false;

  /// Whether the compiler can unroll the window, and so see which elements two windows share.
  constexpr bool can_share() const { return taps > 0 && taps <= 64; }
};

template <int Rank>
struct InputShape {
  const Sliding<Rank>& sliding;
  const std::int64_t (&extents)[Rank];
  const std::int64_t (&strides)[Rank];
  FunctionKind kind;
};

enum class Kernel { naive, registers, column_tiles, box_tiles };

template <int Rank>
struct Plan {
  Kernel kernel;
  /// For `box_tiles`.
  std::optional<Tiling<Rank>> tiling = std::nullopt;
};

/// The registers that a GPU thread needs to keep a window and some results in them.
constexpr int strip_registers(const FunctionKind& kind, const tuning::GpuStencil& table) {
  const std::int64_t words =
      kind.can_share() ? support::ceil_div(kind.value_bytes, 4) * kind.taps : 0;
  return table.strip_registers[words <= table.strip_words       ? 0
                               : words <= 2 * table.strip_words ? 1
                                                                : 2];
}

/// A column tile, which has `height` x `depth` outputs in each of `useful_width` columns, and
/// stages `rows` x `planes` elements in each of `width`.
struct ColumnShape : tuning::Columns {
  int depth = 1;
  int registers = 0;
  int useful_width = 0;
  int rows = 0;
  int planes = 0;
  std::size_t shared_bytes = 0;
  /// Whether the kernel suits the call's types.
  bool exists = false;

  PENTATHLON_INLINE constexpr int outputs(int axis) const {
    return axis == 0 ? useful_width : axis == 1 ? height : axis == 2 ? depth : 1;
  }
};

constexpr ColumnShape column_shape(const FunctionKind& kind, const tuning::GpuStencil& table) {
  const int bytes = kind.value_bytes;
  const bool deep = kind.fixed[2] > 1;
  const bool low = kind.fixed[1] <= table.most_low_rows && bytes >= 4;
  const bool high = kind.may_load_weights && bytes == 4 && kind.fixed[1] <= table.most_high_rows;
  ColumnShape shape{deep        ? table.deep
                    : low       ? (kind.outputs > 1 ? table.low_with_outputs : table.low)
                    : high      ? table.high
                    : bytes > 4 ? table.wide_elements
                                : table.usual};
  if (deep && bytes <= 4) shape.depth = table.deep_planes / (kind.fixed[2] > 3 ? 2 : 1);
  shape.registers = support::max(strip_registers(kind, table), deep ? table.deep_registers : 0);
  if (!kind.can_share()) return shape;
  shape.useful_width = shape.width + 1 - kind.fixed[0];
  shape.rows = shape.height + kind.fixed[1] - 1;
  shape.planes = shape.depth + kind.fixed[2] - 1;
  shape.shared_bytes = backend::aligned_scratch_bytes(static_cast<std::size_t>(bytes) *
                                                      shape.width * shape.rows * shape.planes);
  // A column must fit in registers, and its rows in a mask of 32 bits.
  const bool fits = shape.rows * shape.planes <= table.longest_column && shape.rows <= 32 &&
                    shape.shared_bytes <= backend::gpu_shared_bytes;
  const bool has_three_axes = kind.taps == kind.fixed[0] * kind.fixed[1] * kind.fixed[2];
  shape.exists =
      fits && has_three_axes && kind.caller_rank > 1 && 4 * shape.useful_width >= 3 * shape.width;
  return shape;
}

/// Whether column tiles suit the call's values. Most of their threads must have work.
template <int Rank>
bool columns_serve(const InputShape<Rank>& shape, const tuning::GpuStencil& table) {
  constexpr std::int64_t longest = std::int64_t{1} << 30;
  const ColumnShape columns = column_shape(shape.kind, table);
  if (!columns.exists) return false;
  Point<int, Rank> tile;
  double launched = columns.width / static_cast<double>(columns.useful_width);
  for (int axis = 0; axis < Rank; ++axis) {
    if (shape.sliding.step[axis] != 1 || shape.extents[axis] > longest) return false;
    tile[axis] = columns.outputs(axis);
    launched *= support::ceil_div(shape.sliding.extents[axis], tile[axis]) * tile[axis];
  }
  return launched <= table.most_column_overhead * shape.sliding.extents.product() &&
         TileGrid<Rank>::can_count(shape.sliding, tile);
}

/// The elements that a box tile may have.
constexpr int box_capacity(const FunctionKind& kind, std::size_t shared_bytes) {
  return static_cast<int>(shared_bytes - backend::aligned_scratch_bytes(64)) / kind.value_bytes;
}

/// Whether a host leaves all windows to one thread.
template <int Rank>
bool is_serial(const Sliding<Rank>& sliding, bool vectorised, const tuning::HostStencil& table) {
  const double reads =
      sliding.extents.template product<double>() * sliding.window.template product<double>();
  // Vectors load the elements that a step passes over, too.
  return vectorised ? reads * sliding.step[0] <= table.serial_vector_reads
                    : reads <= table.serial_scalar_reads;
}

/// Box tiles, or `registers` if a window does not fit in one.
template <int Rank>
Plan<Rank> plan_boxes(const InputShape<Rank>& shape, const TileLimits& limits) {
  const auto tiling = plan_tiles<Rank>(shape.sliding, shape.strides, limits);
  return {tiling ? Kernel::box_tiles : Kernel::registers, tiling};
}

/// What `tiled` runs, or `registers` if it cannot. The output is not empty. Small arrays get small
/// boxes, so that every processor has work.
template <int Rank>
Plan<Rank> plan_tiled(const InputShape<Rank>& shape, const backend::Device& device,
                      const tuning::GpuStencil& table) {
  if (columns_serve(shape, table)) return {Kernel::column_tiles};
  const FunctionKind& kind = shape.kind;
  const int parts = table.boxes_per_processor * device.processors;
  return plan_boxes(shape,
                    {kind.chunk, table.box.items, table.box_bytes / kind.value_bytes,
                     box_capacity(kind, device.shared_bytes), table.box.threads * table.box.items,
                     shape.sliding.extents.product() / parts, table.row_cost});
}

template <int Rank>
Plan<Rank> plan_tiled(const InputShape<Rank>& shape, const backend::Device& device,
                      const tuning::HostStencil& table) {
  const int capacity = box_capacity(shape.kind, device.shared_bytes);
  const int parts = is_serial(shape.sliding, shape.kind.can_share(), table)
                        ? 1
                        : table.boxes_per_processor * device.processors;
  return plan_boxes(shape, {1, table.height, capacity, capacity, table.least_box_outputs,
                            shape.sliding.extents.product() / parts, table.row_cost});
}

/// Whether a tile would hold elements that no window reads.
template <int Rank>
bool has_gaps(const Sliding<Rank>& sliding) {
  return sliding.step[0] > sliding.window[0] || sliding.step[1] > sliding.window[1];
}

/// What `auto` runs. The output is not empty.
template <int Rank>
Plan<Rank> plan(const InputShape<Rank>& shape, const backend::Device& device,
                const tuning::GpuStencil& table) {
  const Sliding<Rank>& sliding = shape.sliding;
  // With a step, a strip's outputs are made in turn, which a GPU with idle threads waits for.
  if (sliding.step[1] > 1 && sliding.extents.product() <= table.most_for_naive)
    return {Kernel::naive};
  if (has_gaps(sliding)) return {Kernel::registers};
  return plan_tiled(shape, device, table);
}

template <int Rank>
Plan<Rank> plan(const InputShape<Rank>& shape, const backend::Device& device,
                const tuning::HostStencil& table) {
  const Sliding<Rank>& sliding = shape.sliding;
  if (sliding.extents.product() < table.fewest_for_tiles || has_gaps(sliding))
    return {Kernel::registers};
  // A host's cache already holds what windows share. Staging only saves the bounds checks at the
  // edges, but a checked output costs as much as dozens in a vectorised loop.
  double inner = 1;
  for (int axis = 0; axis < Rank; ++axis) {
    const double reach = (sliding.window[axis] - 1.0) / sliding.step[axis];
    inner *= support::max(1 - reach / static_cast<double>(sliding.extents[axis]), 0.0);
  }
  const double least = shape.kind.taps > 0 ? table.edge_share_per_byte * shape.kind.value_bytes
                                           : table.runtime_edge_share;
  if (1 - inner <= least) return {Kernel::registers};
  return plan_tiled(shape, device, table);
}

}  // namespace pentathlon::detail::stencil
