#pragma once

// The measured numbers of the sort kernels. tuning/select.hpp explains how a build picks them.

#include <cstddef>
#include <limits>
#include <pentathlon/tuning/select.hpp>

namespace pentathlon::tuning {

/// The shape of a search for a key's rank in many sorted runs. Each of `warps` warps searches
/// `runs` runs at once, with `probes` loads from each in a step. More probes mean more work, but
/// fewer steps that wait for memory.
struct Search {
  int warps;
  int runs;
  int probes;
};

/// For the variant `sample`.
struct SampleSort {
  /// It leaves fewer keys to `tiled`.
  int min_keys = 1 << 15;
  /// Buckets are planned to fill this share of a team's tile, since the splitters are not exact.
  /// At 0.55 one overflows in about a sixth of the sorts of 10^7 keys, and costs a fifth more time.
  double bucket_fill = 0.5;
  int samples_per_bucket = 32;
  /// A range may be this many times as long as planned, and still get buckets of the planned size.
  double slack = 1.4;
  /// A level has up to about this many teams for each SM.
  int parts_per_sm = 16;
  /// A cell with more keys is cut into smaller ones.
  int max_in_cell = 24;
  /// The teams that sort a sample, count and move a tile's items, and sort a bucket or a long one.
  Tile sample{1024, 12};
  Tile count{512, 4, 4};
  Tile move{512, 10, 2};
  Tile bucket{512, 12, 2};
  Tile long_bucket{512, 11};
  /// These replace three of them for keys of 4 bytes, with values of up to 4.
  Tile narrow_count{512, 8, 4};
  Tile narrow_move{512, 16, 2};
  Tile narrow_bucket{512, 16, 2};
};

struct GpuSort {
  /// The tiles of the first pass of `tiled`. Items that fit a word are sorted by a bitonic network,
  /// and others by merges. A small tile has a short latency and spreads the work over more SMs,
  /// while a large one leaves fewer runs to merge.
  Tile tiny_bitonic{128, 4};
  Tile small_bitonic{128, 8};
  Tile medium_bitonic{128, 16};
  Tile large_bitonic{128, 32};
  Tile tiny_merging{256, 3};
  Tile small_merging{256, 5};
  Tile medium_merging{256, 9};
  Tile large_merging{256, 17};
  /// The teams that merge one bucket each.
  Tile small_bucket{448, 7};
  Tile large_bucket{384, 15};
  /// A merging tile or a bucket gets fewer items per thread if it would exceed this much shared
  /// memory.
  std::size_t tile_bytes = std::size_t{36} * 1024;
  /// The tile of `iterative` and `dynamic`, on a host too.
  Tile two_way{256, 11};

  /// The searches that merge by rank, and that cut runs into buckets. The `quick_` shapes have the
  /// lower latency, for small inputs, and the `lean_` shapes do less work.
  Search quick_ranks{16, 1, 3};
  Search lean_ranks{8, 4, 1};
  Search quick_cuts{16, 2, 3};
  Search lean_cuts{8, 4, 1};

  /// Up to this many tiles are merged by rank, and more in buckets.
  int max_ranked_tiles = 20;
  int max_items_for_small_buckets = 3 << 17;
  /// Every 2^bits-th key is a sample. Items of over 8 bytes always use `small_sample_bits`.
  int small_sample_bits = 5;
  int large_sample_bits = 6;
  /// The most runs that a pass of large buckets joins.
  int max_ways = 16;

  /// The tiles that sort segments, for items that pack into 32-bit words, for those that pack into
  /// 64-bit words, and for all others.
  Tile segment_words{128, 32};
  Tile segment_long_words{128, 16};
  Tile segment_merging{256, 9};
  /// The team that merges one tile of a long segment. Its items per thread follow from the tile
  /// above.
  Tile segment_pass{256, 0};
  /// The team that validates the offsets. Its items are the offsets that a thread loads at once.
  Tile length_histogram{1024, 4};
  /// Segments are listed by size class if padding them all to the longest would multiply the work
  /// by more than this.
  double max_padding = 1.25;

  /// The tiles of `radix`: for keys of up to 4 bytes alone, for those with values of up to 4 bytes,
  /// and for wider items. A longer tile writes longer contiguous ranges. With fewer tiles in
  /// flight, the L2 cache has room to combine partial writes.
  Tile radix_keys{512, 16};
  Tile radix_pairs{512, 16};
  Tile radix_wide{512, 18};
  /// This replaces `radix_pairs` from `min_many_pairs` items on. On an H100, two teams per SM are
  /// faster below that size, and one team above it.
  Tile radix_many_pairs{512, 16};
  int min_many_pairs = 1 << 24;
  /// Once there are more tiles than this for each SM, one team counts the digits of several tiles.
  int radix_counting_teams = 4;
  /// From `min_keys_for_prefixes` keys of 8 bytes on, `radix` considers sorting by the leading bits
  /// alone. It does so if a key shares those with at most `max_prefix_run` keys on average.
  int min_keys_for_prefixes = 4096;
  int max_prefix_run = 16;
  Tile prefix_ranking{256, 4};
  /// The sizes from which `auto` takes `radix`: for keys of up to 4 bytes alone, for those with
  /// values, and for keys of 8 bytes with values.
  int min_radix_keys = 1 << 21;
  int min_radix_pairs = 5 << 18;
  int min_radix_wide = 1 << 21;

  SampleSort sample = {};
  /// The sizes from which `auto` takes `sample`, where it serves: for keys of 8 bytes alone, for
  /// those with values, and for floats with values.
  int min_sample_keys = 3 << 19;
  int min_sample_pairs = 3 << 17;
  int min_sample_float_pairs = 1 << 24;
};

/// What `pentathlon tune` found on an H100 and an H200.
constexpr void adapt(GpuSort& table, Gpu gpu) {
  if (gpu == Gpu::sm_90 || gpu == Gpu::h200) {
    table.large_bucket.min_teams = 3;
    table.large_merging.min_teams = 3;
    table.radix_keys.min_teams = 2;
    table.radix_pairs.min_teams = 2;
    table.segment_pass.min_teams = 4;
    // No case has segments of such items, so these two are outside the search, and set by hand.
    table.segment_long_words.min_teams = 4;
    table.segment_merging.min_teams = 4;
  }
  if (gpu == Gpu::h200) {
    // The search found `radix_many_pairs.min_teams = 2`, which is a template argument. Keeping the
    // tile of `radix_pairs` at every size runs the same kernel.
    table.min_many_pairs = std::numeric_limits<int>::max();
  }
}

struct HostSort {
  /// A tile and its spare copy fit a core's second-level cache.
  std::size_t tile_bytes = std::size_t{128} * 1024;
  /// It does not pay to start a thread for fewer items than this.
  int min_items_per_thread = 512;
  /// Integers without values get their first runs from SIMD code, with one run in each of `lanes`
  /// lanes. Together those runs take `lane_bytes`, which is half of the L1 cache.
  int lanes = 8;
  int lane_bytes = 16 * 1024;
  /// The length of a first run for all other items. Beyond 4, a stable network has too many steps.
  int stable_leaf = 4;
  int unstable_leaf = 8;
  /// A merge checks whether this many consecutive outputs come from one run, and then copies them.
  int min_gallop = 16;
  /// The keys are split into this many parts for each thread, which sorts the segments that begin
  /// in them. All threads share a segment that is longer than a part.
  int segment_parts = 8;
  /// A segment with up to this many bytes of keys is sorted by counting the keys that precede each
  /// key.
  int counted_bytes = 256;
  /// Each thread of `radix` gets at least this many bytes of keys, since it has 2 KB of counters to
  /// scan.
  std::size_t min_radix_bytes_per_thread = std::size_t{32} * 1024;
  /// `auto` takes `radix` from this many keys of up to 4 bytes, alone and with values. Wider keys
  /// gain nothing. Keys that need only two passes divide these numbers by `narrow_divisor`.
  int min_radix_keys = 3 << 13;
  int min_radix_pairs = 3 << 12;
  int narrow_divisor = 16;
  /// `auto` takes `radix` only if it would use as many threads as `tiled`. For keys that need only
  /// two passes, a thread of `radix` counts as this many.
  int narrow_speedup = 3;
  /// `auto` samples the keys at `sample_steps` equal intervals. They count as presorted if at most
  /// `max_turns` steps go against the direction of the others, and as having few values if the
  /// sample has at most `max_few_values` distinct ones.
  std::size_t sample_steps = 64;
  std::size_t max_turns = 4;
  std::size_t max_few_values = 32;
};

static constexpr const GpuSort& gpu_sort = gpu_table<GpuSort>(compiled_for);
inline constexpr HostSort host_sort = host_table<HostSort>();

}  // namespace pentathlon::tuning
