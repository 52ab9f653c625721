#pragma once

#include <pentathlon/sort/gpu_tuning.hpp>
#include <pentathlon/sort/host_tiles.hpp>
#include <pentathlon/support/variants.hpp>

namespace pentathlon::sort_variants {

/// Sorts tiles in registers and team scratch, and then merges many runs in each pass over memory.
struct Tiled : support::Variant {
  static constexpr std::string_view name = "tiled";

  template <class Call>
  static void run(const Call& call) {
    using namespace detail::sort;
    if (call.size < 2) return;
    if constexpr (support::is_cuda<typename Call::Exec>) {
      GpuTuning<typename Call::Sequence>::sort(call);
    } else {
      sort_on_host(call);
    }
  }
};

}  // namespace pentathlon::sort_variants
