#pragma once

// `tiled`: sorts tiles on the chip, and then merges many runs in each pass over memory.
//
//   tiles    [....][....][....][....]     sorted in registers and shared memory
//   cuts       | |   |  | ||    |  |      from samples of the runs
//   buckets  [ a ][  b  ][ c ]            each has a piece of every run, and fits shared memory
//
// On a GPU:
// 1. A team sorts each tile, by a bitonic network where an item fits a word, and else by merges.
// 2. A few tiles are merged by rank: each item searches the other runs, and goes to its place.
// 3. More are merged in buckets: one kernel cuts the runs, and a team merges each bucket's pieces.
//
// On a host a thread sorts each tile within its cache, and all threads share each two-way pass.
//
// Short segments share a tile, and long ones are merged in pairs of runs: see tiled/*_segments.hpp.

#include <pentathlon/sort/variants/tiled/gpu.hpp>
#include <pentathlon/sort/variants/tiled/gpu_segments.hpp>
#include <pentathlon/sort/variants/tiled/host.hpp>
#include <pentathlon/sort/variants/tiled/host_segments.hpp>
#include <pentathlon/support/variant.hpp>

namespace pentathlon::sort_variants {

struct Tiled : support::Variant {
  static constexpr std::string_view name = "tiled";
  static constexpr std::string_view summary =
      "Sorts tiles on the chip, and merges up to 32 runs in each pass";

  template <class Call>
  static void run(const Call& call) {
    using namespace detail::sort;
    constexpr bool is_gpu = backend::is_gpu<typename Call::Exec>;
    if (call.size < 2) return;
    if constexpr (Call::is_segmented && is_gpu) {
      sort_segments_on_gpu(call);
    } else if constexpr (Call::is_segmented) {
      sort_segments_on_host(call);
    } else if constexpr (is_gpu) {
      GpuSort<typename Call::Sequence>::run(call);
    } else {
      sort_on_host(call);
    }
  }
};

}  // namespace pentathlon::sort_variants
