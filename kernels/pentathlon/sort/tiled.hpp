#pragma once

#include <pentathlon/sort/host_tiles.hpp>
#include <pentathlon/sort/merge_tree.hpp>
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
      using Item = typename Call::Sequence::Item;
      using Large = TileShape<256, items_within<Item>(36 * 1024, 256, 17), 4>;
      if (call.size < (1 << 17)) return sort_by_rank<SmallTile<Item>, 4>(call, 16);
      sort_by_buckets<Large, BucketShape<Large, 16, 64, 4>>(call);
    } else {
      sort_on_host(call);
    }
  }
};

}  // namespace pentathlon::sort_variants
