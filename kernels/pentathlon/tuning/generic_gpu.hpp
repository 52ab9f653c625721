#pragma once

// The numbers of the GPU kernels, with the values for a GPU that nobody has measured. Those suit an
// H100, but make no demand for occupancy, which a smaller multiprocessor could not meet.

#include <cstddef>
#include <cstdint>

namespace pentathlon::tuning {

/// A team's `threads` and the `items` of each. The compiler keeps to the registers that let
/// `min_teams` teams share a multiprocessor.
struct Tile {
  int threads;
  int items;
  int min_teams = 1;
};

/// Each of `warps` warps searches `runs` sorted runs at once, with `probes` loads from each in a
/// step. More probes mean more work, but fewer waits for memory.
struct Search {
  int warps;
  int runs;
  int probes;
};

struct GpuSort {
  /// Items that fit a word are sorted by bitonic networks, and others by merges. A small tile has a
  /// short latency and spreads over more multiprocessors; a large one leaves fewer runs to merge.
  Tile tiny_bitonic{128, 4};
  Tile small_bitonic{128, 8};
  Tile medium_bitonic{128, 16};
  Tile large_bitonic{128, 32};
  Tile tiny_merging{256, 3};
  Tile small_merging{256, 5};
  Tile medium_merging{256, 9};
  Tile large_merging{256, 17};
  Tile small_bucket{448, 7};
  Tile large_bucket{384, 15};
  /// A merging tile or a bucket takes fewer items where it would pass this much shared memory.
  std::size_t tile_bytes = std::size_t{36} * 1024;
  /// The tile of `iterative` and `dynamic`, on a host too.
  Tile two_way{256, 11};

  /// The first of each pair waits less, and the second works less.
  Search quick_ranks{16, 1, 3};
  Search lean_ranks{8, 4, 1};
  Search quick_cuts{16, 2, 3};
  Search lean_cuts{8, 4, 1};

  /// Up to this many tiles are merged by rank, and more in buckets.
  int most_ranked_tiles = 20;
  int most_for_small_buckets = 3 << 17;
  /// A sample stands for 2^bits keys. Items of over 8 bytes take the small buckets' bits.
  int small_sample_bits = 5;
  int large_sample_bits = 6;
  /// The most runs that a pass of large buckets joins.
  int large_ways = 16;

  /// The tiles of segments: of words of 32 bits, of 64 bits, and of other items.
  Tile segment_words{128, 32};
  Tile segment_long_words{128, 16};
  Tile segment_merging{256, 9};
  /// The threads that merge a tile of a long segment. Their items follow from the tile.
  Tile segment_pass{256, 0};
  /// The teams that check the offsets, with the offsets that a thread loads at once.
  Tile census{1024, 4};
  /// Segments are listed by length where treating all as the longest would do this much more work.
  double most_padding = 1.25;

  /// The tiles of `radix`: for keys of up to 4 bytes alone, with such values, and for wider items.
  /// A longer tile writes longer runs, and fewer tiles at once leave the L2 cache room to join
  /// them.
  Tile radix_keys{512, 16};
  Tile radix_pairs{512, 16};
  Tile radix_wide{512, 18};
  /// This replaces `radix_pairs` from `least_many_pairs` on. On an H100 two teams on a
  /// multiprocessor are faster below that size, and one team above it.
  Tile radix_many_pairs{512, 16};
  int least_many_pairs = 1 << 24;
  /// A team counts the digits of several tiles once there are this many for each multiprocessor.
  int radix_counting_teams = 4;
  /// From this many keys of 8 bytes, `radix` sorts by a prefix alone if a key's run of equal
  /// prefixes is no longer than this on average.
  int least_for_prefixes = 4096;
  int longest_prefix_run = 16;
  Tile prefix_ranking{256, 4};
  /// `auto` takes `radix` from this many keys of up to 4 bytes alone, of those with values, and of
  /// 8 bytes with values.
  int least_radix_keys = 1 << 21;
  int least_radix_pairs = 5 << 18;
  int least_radix_wide = 1 << 21;
};

/// A tile of `width` columns, halo included, with `depth` strips of `height` outputs in each.
/// `carveout` is the percentage of a multiprocessor's most shared memory to set aside; the rest is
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

struct GpuStencil {
  int naive_tile = 256;
  int naive_height = 4;
  /// With a step, `naive` wins up to this many outputs: it has a thread for each.
  std::int64_t most_for_naive = 1 << 17;
  /// A pass of `separable` costs as much as this many taps of each window.
  int taps_per_pass = 40;
  /// Of a strip of `registers`.
  int direct_height = 4;
  Block block{256, 4, 3, 128};

  /// Wide, low tiles suit memory best, and high ones load their halo least often.
  Columns usual{256, 16, 57};
  /// For elements of over 4 bytes.
  Columns wide_elements{128, 16, 57};
  /// For windows of up to `most_low_rows`, with one output or several.
  int most_low_rows = 3;
  Columns low{256, 8, 57};
  Columns low_with_outputs{256, 8, 85};
  /// For a function that loads its weights, once for each strip.
  int most_high_rows = 9;
  Columns high{128, 24, 43};
  /// For windows of two axes behind a channel axis, whose halos take many columns.
  Columns channels{256, 16, 57};
  Columns channels_of_bytes{256, 24, 57};
  Columns channels_wide_elements{256, 8, 57};
  /// For windows of three axes or more.
  Columns deep{128, 8, 71, 4};
  Columns deep_wide_elements{128, 4, 71, 2};
  int deep_registers = 96;
  /// For windows of over 64 elements, up to `most_column_taps`.
  Columns large_window{128, 16, 57};
  int most_column_taps = 128;
  /// For strips whose outputs lie far apart, and share nothing.
  Columns spread{256, 16, 57};
  Columns spread_wide_elements{256, 8, 57};
  /// The most elements that a thread stages through its registers.
  int longest_column = 72;
  /// What makes one layout of columns dearer than another: spread strips, and each run of
  /// neighbours in memory, for the sectors that it shares. Box tiles beat the dearest.
  double spread_cost = 1.9;
  double run_cost_bytes = 32;
  double most_column_cost = 12;
  /// A column of several planes is long, which only this many outputs repay.
  int fewest_for_deep_columns = 1024;

  Ring ring{32, 16, 8, 128, 85};
  /// For a short axis 0, and what an output costs there, with its larger halo.
  Ring narrow_ring{8, 32, 4, 96, 85};
  double narrow_ring_cost = 1.4;
  int most_taps_without_ring = 64;
  int rings_per_processor = 8;
  /// Rings may launch this many threads' work for each output, at the array's edges.
  double most_ring_overhead = 4.5;

  Tile box{128, 8};
  /// Copies to shared memory bypass L1.
  int box_carveout = 100;
  int box_bytes = 24 * 1024;
  int boxes_per_processor = 4;
  /// What each row of a box costs besides its elements, for the sectors that it shares.
  int row_cost = 8;
  /// Run-time windows up to this wide get unrolled code.
  int unrolled_widths = 7;

  /// The registers of a thread whose window has up to `strip_words`, twice that, or more.
  int strip_words = 27;
  int strip_registers[3] = {64, 96, 168};
};

struct GpuResolve {
  /// Longer groups are shared among the threads of a team.
  int longest_for_one_thread = 4;
  /// The rows that a thread of `branchless` has in flight, and in a group of two long batches or
  /// more.
  int batch = 4;
  int long_batch = 16;
  Tile team{256, 8};
  /// A tile takes whole rows up to `widest_row` columns, since teams that share a cache line both
  /// fetch it. Wider rows are cut into strips.
  int widest_row = 128;
  int widest_strip = 64;
  int teams_per_processor = 8;
  /// The candidates that a thread merges between two barriers.
  int fan_in = 4;
  /// Below this many rows a thread, a second launch costs more than the idle processors do.
  int rows_worth_a_part = 32;

  /// A team of `tiled`, and the shared memory that it should take.
  int tile_threads = 128;
  int tile_bytes = 24 * 1024;
  /// `tiled` takes this many entries or more, unless `branchless` coalesces as well: for groups of
  /// two whose flag and gain have `paired_entry_bytes`, and for short ones whose rows have
  /// `coalesced_bytes` of flags.
  std::int64_t fewest_for_tiles = 1 << 18;
  int paired_entry_bytes = 8;
  int coalesced_bytes = 32;
  /// The limit of one thread where rows of so many bytes have flags of one byte, and fit no tile.
  int longest_for_byte_flags = 48;
};

struct GpuDomain {
  int naive_width = 64;
  int naive_height = 4;
  /// `flat` does less work below this many elements, and on lines shorter than these.
  std::int64_t fewest_for_chunks = 1 << 16;
  int shortest_copied_line = 4;
  int shortest_updated_line = 8;
  int shortest_visited_line = 256;
  /// Lines of this many chunks begin at a whole cache line, and at a whole sector.
  int chunks_for_cache_lines = 64;
  int chunks_for_sectors = 16;
  /// A team that copies to another layout. Both numbers are powers of two, and 8-byte elements have
  /// half the items.
  Tile transposition{256, 16};
  int transposition_carveout = 57;
};

struct GpuFetch {
  /// The items are each thread's samples of a window.
  Tile window{1024, 9};
  /// A warp sums up to this many rows of a trial's bins, with one bin of each row in each lane.
  int rows = 16;
  /// The repeats whose loads are in flight together.
  int batch = 4;
  /// Each team passes all samples through shared memory, however few of them its bins need. So
  /// `fused` takes outputs wider than `bins_per_trial` for each trial, within these bounds.
  int bins_per_trial = 8;
  int narrowest_for_fused = 512;
  int widest_for_tiled = 8192;
  /// A team for one row of bins has a repeat in flight for each thread.
  int row_threads = 256;
  int row_carveout = 71;
  int most_trials_for_rows = 96;
  int fewest_repeats_for_rows = 64;
  int inspection_threads = 1024;
};

struct GpuVisibility {
  int warps_per_team = 4;
  /// As Tile::min_teams: for `cell_list`'s search, a search that writes the dense matrix itself,
  /// other kernels that walk lines, and the rest.
  int min_cell_teams = 1;
  int min_fused_teams = 1;
  int min_walking_teams = 1;
  int min_light_teams = 1;
  /// The warps that can walk lines at once on a processor.
  int walking_warps = 24;
  /// A GPU packs this many voxels in the time that one thread takes to walk a line without that.
  double voxels_per_line = 1 << 26;
  /// `cell_list` takes more nodes than these, if under `most_share_for_cells` of the pairs are in
  /// range. A GPU looks at all pairs in less time than it takes to write a dense matrix.
  int most_graph_nodes_for_pairs = 15'000;
  int most_dense_nodes_for_pairs = 1 << 30;
  double most_share_for_cells = 0.02;
  /// A cell's nodes are searched in groups, which shrink until each walking warp has this many.
  int groups_per_warp = 4;
  /// `cell_list` walks each line once, and mirrors the edges, from this many nodes in all and in a
  /// cell, and from this radius in voxels.
  int fewest_nodes_for_mirror = 30'000;
  int fewest_members_for_mirror = 24;
  double least_radius_for_mirror = 4;
  /// The warps that merge a cell's candidates, for each 32 of its nodes.
  int merge_parts = 4;
  /// The layers whose loads a thread has in flight as it summarises the map.
  int summary_depth = 4;
  /// The loads that a lane has in flight: of the map, of its summary, and of a cell's candidates.
  /// The last two hold on a host too.
  int map_loads = 8;
  int summary_loads = 2;
  int candidate_loads = 4;
  /// The layers that a thread erodes by a tall footprint, and the footprint's rows that it has in
  /// flight for each. Both hold on a host too.
  int erosion_layers = 4;
  int erosion_rows = 4;
  /// The rows of the dense matrix that a thread writes.
  int writer_rows = 4;
  /// From this many nodes on, each warp writes the tile of the matrix that it has searched.
  int fewest_nodes_for_fusion = 6144;
  /// A line's further suspect stretches wait for the verdict on its first few, if so many of a
  /// warp's lines have more.
  int suspects_at_once = 2;
  int fewest_lanes_to_wait = 12;
};

struct GpuTable {
  GpuDomain domain;
  GpuFetch fetch;
  GpuResolve resolve;
  GpuSort sort;
  GpuStencil stencil;
  GpuVisibility visibility;
};

inline constexpr GpuTable generic_gpu;

}  // namespace pentathlon::tuning
