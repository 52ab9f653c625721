#pragma once

#include <pentathlon/tuning/generic_gpu.hpp>

namespace pentathlon::tuning {

/// Measured on an H100, whose multiprocessors hold 2,048 threads and 228 KB of shared memory.
constexpr GpuTable make_sm_90() {
  GpuTable table;
  table.resolve.team.min_teams = 4;
  table.sort.large_bitonic.min_teams = 4;
  table.sort.large_merging.min_teams = 3;
  table.sort.large_bucket.min_teams = 3;
  table.sort.segment_words.min_teams = 4;
  table.sort.segment_long_words.min_teams = 4;
  table.sort.segment_merging.min_teams = 4;
  table.sort.segment_pass.min_teams = 4;
  table.sort.radix_keys.min_teams = 2;
  table.sort.radix_pairs.min_teams = 2;
  // Walking lines takes 80 registers a thread, and the rest 64.
  table.visibility.min_cell_teams = 6;
  table.visibility.min_walking_teams = 6;
  table.visibility.min_light_teams = 8;
  return table;
}

inline constexpr GpuTable sm_90 = make_sm_90();

}  // namespace pentathlon::tuning
