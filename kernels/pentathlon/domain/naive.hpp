#pragma once

#include <algorithm>
#include <pentathlon/domain/actions.hpp>
#include <pentathlon/support/launch.hpp>
#include <pentathlon/support/variants.hpp>

namespace pentathlon::extract_variants {

/// An MDRangePolicy, with one element a work item.
struct Naive : support::Variant {
  static constexpr std::string_view name = "naive";

  template <class Exec, class Action>
  static void run(const detail::domain::Call<Exec, Action>& call) {
    using detail::domain::Index;
    using Order = Kokkos::Rank<3, Kokkos::Iterate::Left, Kokkos::Iterate::Left>;
    using Policy = Kokkos::MDRangePolicy<Exec, Order, Kokkos::IndexType<Index>>;
    constexpr Index tile_width = support::is_cuda<Exec> ? 64 : 4096;
    constexpr Index tile_height = 4;
    // Old Kokkos versions pass the second and third extents to CUDA's grid, whatever its limit.
    constexpr Index most_tiles = 65535;

    if (call.size() == 0) return;
    const Action& action = call.action;
    for (Index k = 0; k < action.extent(2); k += most_tiles) {
      for (Index j = 0; j < action.extent(1); j += most_tiles * tile_height) {
        const Policy policy(
            call.exec, {Index{0}, j, k},
            {action.extent(0), std::min(j + most_tiles * tile_height, action.extent(1)),
             std::min(k + most_tiles, action.extent(2))},
            {tile_width, tile_height, Index{1}});
        Kokkos::parallel_for(call.label(name), support::light_weight(policy), action);
      }
    }
  }
};

}  // namespace pentathlon::extract_variants
