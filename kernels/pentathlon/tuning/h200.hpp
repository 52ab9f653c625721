#pragma once

#include <pentathlon/tuning/sm_90.hpp>

namespace pentathlon::tuning {

/// What `pentathlon tune` found on an H200. That card runs the kernels that were compiled with
/// `sm_90`, so only entries that a plan reads at run time may differ.
constexpr GpuTable make_h200() {
  GpuTable table = sm_90;
  table.domain.fewest_for_chunks = 16384;
  table.resolve.tile_bytes = 32768;
  return table;
}

inline constexpr GpuTable h200 = make_h200();

}  // namespace pentathlon::tuning
