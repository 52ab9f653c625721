#pragma once

// Which variant `auto` runs, and the tiles and passes of `tiled` for a whole array.

#include <algorithm>
#include <cstddef>
#include <pentathlon/backend/device.hpp>
#include <pentathlon/sort/detail/items/words.hpp>
#include <pentathlon/sort/detail/tile/network.hpp>
#include <pentathlon/sort/tuning.hpp>
#include <type_traits>

namespace pentathlon::detail::sort {

/// What a plan knows of the keys and values.
struct ItemKind {
  /// The size of an item in shared memory, with padding, and its size in the caller's arrays.
  std::size_t bytes;
  std::size_t array_bytes;
  bool has_values;
  /// Whether an item can be one word of a bitonic network.
  bool fits_word;
  bool shows_stability;
  /// The bytes of a key if `radix` serves the items, and otherwise 0.
  std::size_t radix_bytes = 0;
  bool has_float_keys = false;

  /// Whether the items are keys alone, of one 32-bit word.
  constexpr bool has_short_words() const { return fits_word && bytes <= 4 && !has_values; }
};

/// `radix` needs the keys' bits, and values small enough for a tile of them to fit shared memory.
template <class Sequence>
inline constexpr bool suits_radix = Sequence::Order::built_in &&
                                    sizeof(typename Sequence::Value) <= 8 &&
                                    sizeof(typename Sequence::Key) <= 8;

template <class Sequence>
inline constexpr ItemKind kind_of{sizeof(typename Sequence::Item),
                                  Sequence::bytes,
                                  Sequence::has_values,
                                  WordsOf<Sequence>::exist,
                                  Sequence::shows_stability,
                                  suits_radix<Sequence> ? sizeof(typename Sequence::Key) : 0,
                                  std::is_floating_point_v<typename Sequence::Key>};

struct InputShape {
  Index size;
  ItemKind kind;
};

inline bool prefers_radix(const InputShape& shape, const tuning::GpuSort& table) {
  const bool is_wide = shape.kind.radix_bytes > 4;
  // For 8-byte keys without values, merging is faster than eight radix passes.
  if (shape.kind.radix_bytes == 0 || (is_wide && !shape.kind.has_values)) return false;
  const int narrow = shape.kind.has_values ? table.min_radix_pairs : table.min_radix_keys;
  return shape.size >= static_cast<Index>(is_wide ? table.min_radix_wide : narrow);
}

/// Integers of 4 bytes often differ in few bits, and then `radix` takes half the time.
constexpr bool may_prefer_sample(const ItemKind& kind) {
  return kind.radix_bytes == 8 || (kind.radix_bytes == 4 && kind.has_float_keys && kind.has_values);
}

inline bool prefers_sample(const InputShape& shape, const tuning::GpuSort& table) {
  const int wide = shape.kind.has_values ? table.min_sample_pairs : table.min_sample_keys;
  const int min_size = shape.kind.radix_bytes == 8 ? wide : table.min_sample_float_pairs;
  return may_prefer_sample(shape.kind) && shape.size >= static_cast<Index>(min_size);
}

/// What a small sample of the keys shows, on a host.
struct KeySample {
  /// The bits in which the keys differ take at most two radix passes.
  bool is_narrow = false;
  /// The keys are nearly ascending or nearly descending. In that case, and with few distinct
  /// values, merges are fast because they copy long ranges.
  bool is_presorted = false;
  bool has_few_values = false;
};

/// The number of host threads to use, such that each gets at least `min_per_thread` keys.
inline Index threads_for(Index size, std::size_t min_per_thread, const backend::Device& device) {
  return std::clamp<Index>(size / static_cast<Index>(min_per_thread), 1, device.compute_units);
}

inline bool prefers_radix(const InputShape& shape, const KeySample& sample,
                          const backend::Device& device, const tuning::HostSort& table) {
  if (shape.kind.radix_bytes == 0 || shape.kind.radix_bytes > 4) return false;
  if (sample.is_presorted || (sample.has_few_values && !sample.is_narrow)) return false;
  const int min_size = shape.kind.has_values ? table.min_radix_pairs : table.min_radix_keys;
  const Index threads =
      threads_for(shape.size, table.min_radix_bytes_per_thread / shape.kind.radix_bytes, device);
  return shape.size >=
             static_cast<Index>(min_size / (sample.is_narrow ? table.narrow_divisor : 1)) &&
         threads * (sample.is_narrow ? table.narrow_speedup : 1) >=
             threads_for(shape.size, table.min_items_per_thread, device);
}

struct GpuTile : tuning::Tile {
  bool is_bitonic;

  constexpr Index capacity() const { return threads * items; }
};

enum class TileSize { tiny, small, medium, large };

/// The shapes that are compiled for one kind of item.
struct GpuShapes {
  /// By TileSize.
  GpuTile tiles[4];
  GpuTile small_bucket;
  GpuTile large_bucket;
  tuning::Search quick_cuts;

  constexpr GpuTile tile(TileSize size) const { return tiles[static_cast<int>(size)]; }
};

constexpr GpuShapes gpu_shapes(const ItemKind& kind, const tuning::GpuSort& table) {
  const auto merging = [&](tuning::Tile tile) {
    // With more threads, a tile of the widest items would not fit in shared memory.
    if (kind.bytes > 64) tile.threads = support::min(tile.threads, 256);
    tile.items = items_within(table.tile_bytes, kind.bytes, tile.threads, tile.items);
    return GpuTile{tile, false};
  };
  const auto either = [&](bool is_bitonic, const tuning::Tile& bitonic, const tuning::Tile& other) {
    return is_bitonic ? GpuTile{bitonic, true} : merging(other);
  };
  tuning::Search quick_cuts = table.quick_cuts;
  if (kind.bytes > 4) quick_cuts.probes = 1;
  return {{either(kind.fits_word, table.tiny_bitonic, table.tiny_merging),
           either(kind.fits_word, table.small_bitonic, table.small_merging),
           either(kind.fits_word, table.medium_bitonic, table.medium_merging),
           either(kind.has_short_words(), table.large_bitonic, table.large_merging)},
          merging(table.small_bucket),
          merging(table.large_bucket),
          quick_cuts};
}

/// How `sort_by_buckets` splits its work.
struct BucketPlan {
  /// The most runs that a pass joins.
  int ways;
  /// Every 2^sample_bits-th key is a sample.
  int sample_bits;
  /// The number of buckets is rounded up to a multiple of this, so that the last wave of teams
  /// fills the GPU.
  Index wave;
};

enum class Merge { none, by_rank, in_small_buckets, in_large_buckets };

struct GpuPlan {
  TileSize tile;
  Merge merge;
  BucketPlan buckets = {};
};

inline GpuPlan plan(const InputShape& shape, const backend::Device& device,
                    const tuning::GpuSort& table) {
  const GpuShapes shapes = gpu_shapes(shape.kind, table);
  const auto fits = [&](int tiles, TileSize tile) {
    return shape.size <= tiles * shapes.tile(tile).capacity();
  };
  if (fits(1, TileSize::tiny)) return {TileSize::tiny, Merge::none};
  if (fits(1, TileSize::small)) return {TileSize::small, Merge::none};
  if (fits(1, TileSize::medium) && shape.kind.has_short_words())
    return {TileSize::medium, Merge::none};
  if (fits(table.quick_ranks.warps * table.quick_ranks.runs, TileSize::tiny))
    return {TileSize::tiny, Merge::by_rank};
  if (fits(table.max_ranked_tiles, TileSize::small)) return {TileSize::small, Merge::by_rank};
  if (fits(table.max_ranked_tiles, TileSize::medium)) return {TileSize::medium, Merge::by_rank};

  const auto buckets = [&](const GpuTile& bucket, int max_ways, int sample_bits) {
    // A bucket reserves room for one partial block of each run. Limit that to half of its capacity.
    const int ways = support::half_way(static_cast<int>(bucket.capacity() >> sample_bits) / 2 + 1);
    return BucketPlan{support::min(max_ways, ways), sample_bits,
                      static_cast<Index>(device.compute_units)};
  };
  // For the narrowest items, the samples and cuts of small buckets would take over 5% of the
  // input's memory.
  if (shape.kind.array_bytes < 4 ||
      shape.size > static_cast<Index>(table.max_items_for_small_buckets)) {
    const int bits = shape.kind.bytes <= 8 ? table.large_sample_bits : table.small_sample_bits;
    return {TileSize::large, Merge::in_large_buckets,
            buckets(shapes.large_bucket, table.max_ways, bits)};
  }
  const BucketPlan small = buckets(
      shapes.small_bucket, table.quick_cuts.warps * table.quick_cuts.runs, table.small_sample_bits);
  const auto passes = [&](TileSize tile) {
    return count_passes(shape.size, shapes.tile(tile).capacity(), small.ways);
  };
  const bool large_saves_a_pass = passes(TileSize::large) != passes(TileSize::medium);
  return {large_saves_a_pass ? TileSize::large : TileSize::medium, Merge::in_small_buckets, small};
}

/// The number of items that a host thread sorts with one sorting network.
constexpr int host_leaf(const ItemKind& kind, const tuning::HostSort& table) {
  return kind.shows_stability ? table.stable_leaf : table.unstable_leaf;
}

/// The length of the longest run that one SIMD lane sorts.
constexpr Index max_lane_length(const ItemKind& kind, const tuning::HostSort& table) {
  return table.lane_bytes / (table.lanes * support::max<Index>(kind.bytes, 4));
}

struct HostPlan {
  Index threads;
  /// The length of the range that one thread sorts within its cache. It is short enough for every
  /// thread to get a tile.
  Index tile;
  /// The length of a tile's first runs.
  Index first_run;
};

inline HostPlan plan(const InputShape& shape, const backend::Device& device,
                     const tuning::HostSort& table) {
  const Index threads = threads_for(shape.size, table.min_items_per_thread, device);
  const Index longest = support::min<Index>(table.tile_bytes / shape.kind.bytes,
                                            threads == 1 ? 2 * shape.size : shape.size / threads);
  const Index leaf = host_leaf(shape.kind, table);
  Index tile = leaf;
  while (2 * tile <= longest) tile *= 2;
  if (shape.kind.shows_stability) return {threads, tile, leaf};
  const Index lane = support::min<Index>(tile / table.lanes, max_lane_length(shape.kind, table));
  return {threads, tile, support::max(lane, leaf)};
}

}  // namespace pentathlon::detail::sort
