#pragma once

// The tiles in which a GPU sorts segments, and whether it lists them by length first.

#include <pentathlon/sort/common/size_classes.hpp>
#include <pentathlon/sort/plan.hpp>

namespace pentathlon::detail::sort {

struct SegmentShapes {
  GpuTile tile;
  /// The team that merges a tile of a long segment.
  tuning::Tile pass;
  SizeClasses classes;
};

/// The narrowest row of a merging tile is the items of one thread.
inline constexpr Index narrowest_bitonic_row = 4;

constexpr SegmentShapes segment_shapes(const ItemKind& kind, const tuning::GpuSort& table) {
  const bool has_short_words = kind.bytes <= 4 && !kind.has_values;
  GpuTile tile{has_short_words ? table.segment_words : table.segment_long_words, true};
  if (!kind.fits_word) {
    tile = {table.segment_merging, false};
    tile.items = items_within(table.tile_bytes, kind.bytes, tile.threads, tile.items);
  }
  tuning::Tile pass = table.segment_pass;
  pass.items = static_cast<int>(support::ceil_div(tile.capacity(), pass.threads)) | 1;
  SizeClasses classes{tile.is_bitonic ? narrowest_bitonic_row : static_cast<Index>(tile.items), 0};
  while (classes.tile() < tile.capacity()) ++classes.tile_class;
  return {tile, pass, classes};
}

struct SegmentPlan {
  /// Without lists, each segment is given the room of the longest.
  bool is_listed;
  Census work;
};

inline SegmentPlan plan_segments(Index count, const Census& census, const SizeClasses& classes,
                                 const tuning::GpuSort& table) {
  const auto slots = [&](int size_class, double entries) {
    return entries * (classes.unit << support::min(size_class, classes.tile_class));
  };
  double listed = 0;
  for (int c = 0; c < class_count; ++c) listed += slots(c, census.entries[c]);
  const double unlisted = slots(classes.of(census.longest),
                                static_cast<double>(count) * classes.entries(census.longest));
  if (unlisted > table.most_padding * listed) return {true, census};
  return {false, even_census(classes, count, census.longest)};
}

}  // namespace pentathlon::detail::sort
