#pragma once

#include <pentathlon/tuning/generic_gpu.hpp>

namespace pentathlon::tuning {

/// What `pentathlon tune --base generic_gpu` found on an H100, whose multiprocessors hold 2,048
/// threads and 228 KB of shared memory.
constexpr GpuTable make_sm_90() {
  GpuTable table;
  table.sort.large_bucket.min_teams = 3;
  table.sort.large_merging.min_teams = 3;
  table.sort.radix_keys.min_teams = 2;
  table.sort.radix_pairs.min_teams = 2;
  table.sort.segment_pass.min_teams = 4;
  table.stencil.block.depth = 4;
  table.visibility.min_cell_teams = 6;
  table.visibility.min_walking_teams = 6;
  // No case has segments of such items, so these two are outside the search, and set by hand.
  table.sort.segment_long_words.min_teams = 4;
  table.sort.segment_merging.min_teams = 4;
  return table;
}

inline constexpr GpuTable sm_90 = make_sm_90();

}  // namespace pentathlon::tuning
