#pragma once

// The first pass of `iterative` and `tiled`.

#include <pentathlon/sort/tile.hpp>
#include <pentathlon/support/launch.hpp>

namespace pentathlon::detail::sort {

/// Queues the sort of each tile of `from` into `to`, and any samples as Tile::store_samples does.
template <class Shape, int Spacing = 64, class Exec, class Sequence>
void sort_tiles(const Exec& exec, const Sequence& from, const Sequence& to, Index size,
                typename Sequence::Code* samples = nullptr) {
  using Item = typename Sequence::Item;
  support::launch_teams<Shape::threads, Shape::teams>(
      "pentathlon::sort::sort_tiles", exec, support::ceil_div(size, Shape::capacity),
      support::aligned_scratch_bytes(Shape::slots * sizeof(Item)),
      KOKKOS_LAMBDA(const support::Team<Exec>& team) {
        const Index index = team.league_rank();
        sort_tile<Shape>(team, support::team_scratch<Item>(team), from, to, size, index)
            .template store_samples<Spacing>(samples, index * Shape::capacity);
      });
}

}  // namespace pentathlon::detail::sort
