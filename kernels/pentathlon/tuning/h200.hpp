#pragma once

#include <limits>
#include <pentathlon/tuning/sm_90.hpp>

namespace pentathlon::tuning {

/// What `pentathlon tune` found on an H200. That card runs the kernels that were compiled with
/// `sm_90`, so only entries that a plan reads at run time may differ.
constexpr GpuTable make_h200() {
  GpuTable table = sm_90;
  table.domain.fewest_for_chunks = 16384;
  table.resolve.tile_bytes = 32768;
  // It found `radix_many_pairs.min_teams = 2`, a template argument. That is `radix_pairs`' tile.
  table.sort.least_many_pairs = std::numeric_limits<int>::max();
  return table;
}

inline constexpr GpuTable h200 = make_h200();

}  // namespace pentathlon::tuning
