#pragma once

// The measured numbers of the stencil kernels. tuning/select.hpp explains how a build picks them.

#include <cstdint>
#include <pentathlon/tuning/select.hpp>

namespace pentathlon::tuning {

/// A tile of `width` columns, halo included, with `depth` strips of `height` outputs in each.
/// `carveout` is the percentage of an SM's most shared memory to set aside; the rest is
/// L1 cache.
struct Columns {
  int width;
  int height;
  int carveout;
  int depth = 1;
};

/// A tile of `width` x `height` outputs in each plane, with a `strip` of rows for each thread.
struct Ring {
  int width;
  int height;
  int strip;
  int registers;
  int carveout;
};

/// For several inputs under a window of three axes: a team, the rows and planes of outputs that
/// each thread makes, and the most registers that it gets.
struct Block {
  int threads;
  int height;
  int depth;
  int registers;
};

/// The team of a kernel for a ready-made function. A host emulates the threads.
struct FilterTeam {
  int threads;
  /// The outputs that a thread holds at once, for types of up to 4 bytes and for wider ones. On a
  /// GPU they are odd, so that strips along a row begin in different banks of shared memory, and
  /// for weights 1 less than a multiple of 4.
  int strip = 1;
  int wide_strip = 1;
  int registers = 64;
  int carveout = 85;
};

/// For the kernels of the ready-made functions, whose tiles are shaped at run time. Costs count in
/// copies of one element into a tile.
struct Filter {
  FilterTeam weights;
  FilterTeam vectors;
  FilterTeam fold;
  /// For elements of up to 2 bytes.
  FilterTeam narrow_fold;
  FilterTeam network;
  FilterTeam ranks;
  int tile_bytes;
  /// What these cost besides their elements: a run of neighbours in memory, a line that a GPU's
  /// thread copies, and a tile.
  int row_cost = 24;
  int line_cost = 30;
  int tile_cost = 8000;
  /// On a GPU, long rows of outputs are a multiple of this, unless strips run along them.
  int row_unit = 8;
  /// Tiles stay small enough for each SM or CPU core to get this many.
  int tiles_per_compute_unit = 3;
  /// Axes share one pass unless its tiles would then read each element more often than this.
  double max_reads_when_fused = 2.5;
  /// Past this many reads of each element, a Fold along one axis takes no tiles.
  double max_reads_for_tiles = 12;
  /// `blocked` computes the outputs that a stride skips too, which pays up to this many for each.
  int max_steps_for_blocks = 8;
  /// Up to this many elements in all windows, a host stays on the calling thread.
  double serial_reads = 1 << 17;
};

constexpr Filter gpu_filter() {
  Filter table{};
  table.weights = {128, 23, 11, 96, 100};
  table.vectors = {128, 23, 11, 96, 100};
  table.fold = {256, 15, 7};
  table.narrow_fold = {128, 15, 7, 64, 100};
  table.network = {128, 1, 1, 96, 100};
  table.ranks = {256};
  table.tile_bytes = 39 * 1024 - 16;
  return table;
}

constexpr Filter host_filter() {
  Filter table{};
  table.weights = table.vectors = table.fold = table.narrow_fold = {64, 64, 32};
  table.network = table.ranks = {1};
  table.tile_bytes = 128 * 1024;
  table.row_cost = 96;
  table.line_cost = 0;
  table.tile_cost = 500;
  table.max_reads_for_tiles = 4;
  return table;
}

/// A GPU's tile for fused steps: a team of `across` x `down` threads, each of which holds a patch
/// of `columns` x `rows` cells in its registers. `teams` of them should fit an SM.
struct Patches {
  int across = 0;
  int down = 0;
  int columns = 0;
  int rows = 0;
  int teams = 0;
  /// The most registers that a window of the changing fields may take.
  int max_window_words = 1 << 20;
  /// The most bytes that a cell of all fields may have.
  int max_cell_bytes = 1 << 20;

  constexpr int threads() const { return across * down; }
  constexpr int cells() const { return columns * rows; }
  constexpr int width() const { return across * columns; }
  constexpr int height() const { return down * rows; }
};

/// What the parts of `iterate` cost one SM or CPU core, in nanoseconds.
struct StepCosts {
  double launch;
  /// To move a byte from memory or to it; the least for that, for each compute unit that shares the
  /// memory; and the same for fields of up to `cache_bytes` in all.
  double byte;
  double shared_byte;
  double cached_byte;
  double cache_bytes;
  /// For each byte of an element: a tap of the window, passing a result on to the next step, and
  /// putting it into a tile or taking it out.
  double tap;
  double exchange;
  double staging;
  /// A tile loads and stores a narrower cell no faster than one of this many bytes.
  int min_staged_bytes = 1;
  /// What a step of a tile costs besides its cells, for each plane and for each row.
  double plane;
  double row;
  /// What a single step costs besides its taps: for a cell under a window of two axes and of three,
  /// and for the edges of a row.
  double single_cell[2];
  double single_row;
  /// How much of the lesser of a single step's moves and arithmetic the greater does not hide.
  double exposed;
  /// The factor on a fused step in a volume whose edges have ghosts.
  double ghosts = 1;
  /// Fused steps must promise to be this many times as fast as single ones.
  double min_gain = 1.15;
};

constexpr StepCosts gpu_step_costs() {
  StepCosts costs{};
  costs.launch = 3000;
  costs.byte = 0.043;
  costs.cached_byte = 0.025;
  costs.cache_bytes = 24e6;
  costs.tap = 0.0011;
  costs.exchange = 0.002;
  costs.min_staged_bytes = 3;
  costs.plane = 60;
  costs.ghosts = 1.5;
  costs.single_cell[0] = costs.single_cell[1] = 0.13;
  return costs;
}

constexpr StepCosts host_step_costs() {
  StepCosts costs{};
  costs.launch = 2000;
  costs.byte = 0.05;
  costs.shared_byte = 0.008;
  costs.cached_byte = 0.02;
  costs.cache_bytes = 16e6;
  costs.tap = 0.011;
  costs.exchange = 0.012;
  costs.staging = 0.035;
  costs.plane = 30;
  costs.row = 8;
  costs.single_cell[0] = 0.05;
  costs.single_cell[1] = 0.5;
  costs.single_row = 18;
  costs.exposed = 0.4;
  return costs;
}

struct GpuSteps {
  static constexpr int max_shapes = 6;
  /// A call takes the first shape that fits, from the list for its axes. An empty one ends a list.
  Patches lines[max_shapes] = {{256, 1, 16, 1, 2},
                               {256, 1, 8, 1, 2},
                               {256, 1, 4, 1, 2},
                               {256, 1, 2, 1, 2},
                               {128, 1, 2, 1, 2}};
  Patches flat[max_shapes] = {{32, 16, 4, 8, 2, 9, 1}, {32, 8, 4, 8, 3, 9}, {32, 8, 4, 8, 2},
                              {16, 16, 4, 4, 2},       {16, 16, 4, 2, 2},   {16, 16, 2, 2, 2}};
  Patches deep[max_shapes] = {{16, 8, 4, 4, 3, 27},
                              {16, 32, 4, 2, 1},
                              {16, 16, 4, 2, 1},
                              {16, 16, 2, 2, 1},
                              {16, 8, 2, 2, 1}};
  /// The most registers for the changing fields of a patch, and the most taps in all its windows.
  int patch_words = 64;
  int patch_taps = 1300;
  /// A shape for three axes should have room for this many steps.
  int deep_steps = 3;
  StepCosts costs = gpu_step_costs();
  /// What `resident` pays in place of a launch.
  double grid_barrier = 1500;
};

struct HostSteps {
  int tile_bytes = 512 * 1024;
  /// The planner tries tiles of this width, and of twice, four times and so on.
  int min_width = 64;
  StepCosts costs = host_step_costs();
};

struct GpuStencil {
  int naive_tile = 256;
  int naive_height = 4;
  /// With a step, `naive` wins up to this many outputs: it has a thread for each.
  std::int64_t max_outputs_for_naive = 1 << 17;
  /// A pass of `separable` costs as much as this many taps of each run-time window.
  int taps_per_pass = 2;
  Filter filter = gpu_filter();
  /// Of a strip of `registers`.
  int direct_height = 4;
  Block block{256, 4, 3, 128};

  /// Wide, low tiles suit memory best, and high ones load their halo least often.
  Columns usual{256, 16, 57};
  /// For elements of over 4 bytes.
  Columns wide_elements{128, 16, 57};
  /// For windows of up to `max_low_rows`, with one output or several.
  int max_low_rows = 3;
  Columns low{256, 8, 57};
  Columns low_with_outputs{256, 8, 85};
  /// For a function that loads its weights, once for each strip.
  int max_high_rows = 9;
  Columns high{128, 24, 43};
  /// For windows of two axes behind a channel axis, whose halos take many columns.
  Columns channels{256, 16, 57};
  Columns channels_of_bytes{256, 24, 57};
  Columns channels_wide_elements{256, 8, 57};
  /// For windows of three axes or more.
  Columns deep{128, 8, 71, 4};
  Columns deep_wide_elements{128, 4, 71, 2};
  int deep_registers = 96;
  /// For windows of over 64 elements, up to `max_column_taps`.
  Columns large_window{128, 16, 57};
  int max_column_taps = 128;
  /// For strips whose outputs lie far apart, and share nothing.
  Columns spread{256, 16, 57};
  Columns spread_wide_elements{256, 8, 57};
  /// The most elements that a thread stages through its registers.
  int max_column_length = 72;
  /// What makes one layout of columns dearer than another: spread strips, and each run of
  /// neighbours in memory, for the sectors that it shares. Box tiles beat the dearest.
  double spread_cost = 1.9;
  double run_cost_bytes = 32;
  double max_column_cost = 12;
  /// A column of several planes is long, which only this many outputs repay.
  int min_outputs_for_deep_columns = 1024;

  Ring ring{32, 16, 8, 128, 85};
  /// For a short axis 0, and what an output costs there, with its larger halo.
  Ring narrow_ring{8, 32, 4, 96, 85};
  double narrow_ring_cost = 1.4;
  int max_taps_without_ring = 64;
  int rings_per_sm = 8;
  /// Rings may launch this many threads' work for each output, at the array's edges.
  double max_ring_overhead = 4.5;

  Tile box{128, 8};
  /// Copies to shared memory bypass L1.
  int box_carveout = 100;
  int box_bytes = 24 * 1024;
  int boxes_per_compute_unit = 4;
  /// What each row of a box costs besides its elements, for the sectors that it shares.
  int row_cost = 8;
  /// Run-time windows up to this wide get unrolled code.
  int unrolled_widths = 7;

  /// The registers of a thread whose window has up to `strip_words`, twice that, or more.
  int strip_words = 27;
  int strip_registers[3] = {64, 96, 168};

  GpuSteps steps;
};

/// What `pentathlon tune` found on an H100 and an H200.
constexpr void adapt(GpuStencil& table, Gpu gpu) {
  if (gpu == Gpu::sm_90 || gpu == Gpu::h200) {
    table.block.depth = 4;
  }
}

struct HostStencil {
  int naive_tile = 1024;
  int naive_height = 4;
  /// A pass of `separable` costs as much as this many taps of each run-time window.
  int taps_per_pass = 2;
  Filter filter = host_filter();
  /// A Fold that takes no tiles takes lines side by side: many where they are neighbours in memory,
  /// and otherwise a few.
  int near_lines = 1024;
  int far_lines = 8;
  /// Fewer outputs do not repay the set-up of a tile.
  std::int64_t min_size_for_tiles = 128;
  /// A tap with a bounds check costs as much as staging this many bytes, if the window is fixed and
  /// has up to 64. Other windows are staged where over `large_edge_share` of them need checks.
  int bytes_per_checked_tap = 8;
  double large_edge_share = 0.5;
  /// A contiguous axis up to this long is merged with the next one. Edges are then checked, which
  /// pays while its length times their share of the windows is at most `channel_edge_share`.
  int max_channels = 32;
  double channel_edge_share = 0.75;
  /// Of a block of outputs. It is made in runs of `run_bytes`, each of which prefetches.
  int height = 4;
  int width = 2048;
  int run_bytes = 128;
  int boxes_per_compute_unit = 4;
  /// What each row of a box costs besides its elements, for the cache lines that it shares.
  int row_cost = 256;
  int min_box_outputs = 512;
  /// A flat tile has outputs for so many bytes of a row, and room for a halo. Run-time windows up
  /// to `unrolled_widths` get code for their width.
  int flat_row_bytes = 1024;
  int flat_halo = 16;
  int min_flat_tile_width = 16;
  int unrolled_widths = 7;
  double serial_vector_reads = 32768;
  double serial_scalar_reads = 4096;

  HostSteps steps;
};

static constexpr const GpuStencil& gpu_stencil = gpu_table<GpuStencil>(compiled_for);
inline constexpr HostStencil host_stencil = host_table<HostStencil>();

}  // namespace pentathlon::tuning
