#pragma once

// The numbers of the host kernels, measured on x86-64 processors with AVX2. Work below a `serial_`
// limit takes one thread a few microseconds, and stays on the calling thread.

#include <cstddef>
#include <cstdint>

namespace pentathlon::tuning {

struct HostSort {
  /// A tile and its spare copy fit a core's second-level cache.
  std::size_t tile_bytes = std::size_t{128} * 1024;
  /// Fewer items than this do not repay a thread's start.
  int least_share = 512;
  /// The first runs of integers are sorted in the lanes of a vector, in half of the L1 cache.
  int lanes = 8;
  int lane_bytes = 16 * 1024;
  /// The items of a first run otherwise. A stable network is too long beyond 4.
  int stable_leaf = 4;
  int unstable_leaf = 8;
  /// A merge looks for this many items in a row from one run.
  int stretch = 16;
  /// The keys are split into this many parts for each thread, which sorts the segments that begin
  /// in them. All threads share a segment that is longer than a part.
  int segment_parts = 8;
  /// A segment with up to this many bytes of keys is sorted by counting what precedes each.
  int counted_bytes = 256;
  /// Each thread of `radix` has this many bytes of keys at least, and 2 KB of counters.
  std::size_t least_radix_share = std::size_t{32} * 1024;
  /// `auto` takes `radix` from this many keys of up to 4 bytes, alone and with values. Wider keys
  /// gain nothing. Keys that need only two passes divide these numbers by `narrow_divisor`.
  int least_radix_keys = 3 << 13;
  int least_radix_pairs = 3 << 12;
  int narrow_divisor = 16;
  /// `radix` must also have as many threads as `tiled` would. For those keys each counts this
  /// often.
  int narrow_speedup = 3;
  /// `auto` looks at the keys in so many even steps. They count as presorted if at most
  /// `most_turns` go against the others, and as few if they show at most `few_values`.
  std::size_t sample_steps = 64;
  std::size_t most_turns = 4;
  std::size_t few_values = 32;
};

struct HostStencil {
  int naive_tile = 1024;
  int naive_height = 4;
  /// A pass of `separable` costs as much as this many taps of each window. It takes lines side by
  /// side: many where they are neighbours in memory, and otherwise a few.
  int taps_per_pass = 6;
  int near_lines = 1024;
  int far_lines = 8;
  /// Fewer outputs do not repay the set-up of a tile.
  std::int64_t fewest_for_tiles = 128;
  /// A tap with a bounds check costs as much as staging this many bytes, if the window is fixed and
  /// has up to 64. Other windows are staged where over `large_edge_share` of them need checks.
  int bytes_per_checked_tap = 8;
  double large_edge_share = 0.5;
  /// A contiguous axis up to this long is merged with the next one. Edges are then checked, which
  /// pays while its length times their share of the windows is at most `channel_edge_share`.
  int most_channels = 32;
  double channel_edge_share = 0.75;
  /// Of a block of outputs. It is made in runs of `run_bytes`, each of which prefetches.
  int height = 4;
  int width = 2048;
  int run_bytes = 128;
  int boxes_per_processor = 4;
  /// What each row of a box costs besides its elements, for the cache lines that it shares.
  int row_cost = 256;
  int least_box_outputs = 512;
  /// A flat tile has outputs for so many bytes of a row, and room for a halo. Run-time windows up
  /// to `unrolled_widths` get code for their width.
  int flat_row_bytes = 1024;
  int flat_halo = 16;
  int narrowest_flat_tile = 16;
  int unrolled_widths = 7;
  double serial_vector_reads = 32768;
  double serial_scalar_reads = 4096;
};

struct HostResolve {
  int lanes = 8;
  /// Fewer columns are not worth a vector.
  int narrowest_vector = 4;
  /// A group this long stays in the cache from one vector of columns to the next.
  int cached_rows = 512;
  /// A strip's candidates stay in the L1 cache.
  int widest_strip = 1024;
  /// Enough work to hide the divisions that place a block.
  int block_entries = 1024;
  int prefetch_entries = 512;
  std::int64_t serial_entries = 4096;
  int teams_per_processor = 8;
  /// Below this many rows a thread, a second launch costs more than the idle threads do.
  int rows_worth_a_part = 4096;
};

struct HostDomain {
  int naive_width = 4096;
  int naive_height = 4;
  /// A work item has enough elements to hide the divisions that place it.
  std::int64_t shortest_stretch = 256;
  std::int64_t longest_stretch = 1 << 16;
  /// A copy to another layout reads this many cache lines by turns, which may share a cache set.
  std::int64_t transposed_stretch = 16;
  int items_per_thread = 8;
  /// Each line may miss the cache, however short.
  std::int64_t serial_lines = 1 << 8;
  std::int64_t serial_elements = 1 << 14;
  /// Lines of more bytes than these are copied by vectors, and by memcpy.
  std::size_t worth_vectors = 64;
  std::size_t worth_a_call = 4096;
  /// Lines shorter than this prefetch `short_lines_ahead` lines on, and longer ones the next.
  std::size_t short_line_bytes = 1024;
  int short_lines_ahead = 4;
  /// A copy of this many bytes bypasses the cache, and prefetches `stream_ahead` bytes on.
  std::size_t beyond_the_cache = std::size_t{32} << 20U;
  int stream_ahead = 2048;
};

struct HostFetch {
  /// A strip's sums stay in the L1 cache.
  int widest_strip = 1024;
  /// The repeats that are added for one load and store of each sum.
  int batch = 8;
};

/// Members without a comment are as in GpuVisibility.
struct HostVisibility {
  int walking_warps = 24;
  double voxels_per_line = 1 << 13;
  int most_graph_nodes_for_pairs = 3'000;
  int most_dense_nodes_for_pairs = 5'000;
  double most_share_for_cells = 0.02;
  int groups_per_warp = 0;
  int fewest_nodes_for_mirror = 256;
  int fewest_members_for_mirror = 16;
  double least_radius_for_mirror = 0;
  int merge_parts = 1;
  int summary_depth = 1;
  /// Of the dense matrix, and of the segments' flags.
  int serial_rows = 64;
  int serial_flags = 4096;
};

struct HostTable {
  HostDomain domain;
  HostFetch fetch;
  HostResolve resolve;
  HostSort sort;
  HostStencil stencil;
  HostVisibility visibility;
};

inline constexpr HostTable generic_host;

}  // namespace pentathlon::tuning
