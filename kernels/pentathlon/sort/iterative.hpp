#pragma once

#include <pentathlon/sort/call.hpp>
#include <pentathlon/sort/tile_pass.hpp>
#include <pentathlon/sort/two_way.hpp>
#include <pentathlon/support/variants.hpp>

namespace pentathlon::detail::sort {

template <class Shape, class Exec, class Sequence>
void merge_tiles(const Exec& exec, const Sequence& from, const Sequence& to, const Pass& pass) {
  using Scratch = MergeScratch<Shape, Sequence>;
  support::launch_teams<Shape::threads>(
      "pentathlon::sort::merge_tiles", exec, support::ceil_div(pass.size, Shape::capacity),
      support::aligned_scratch_bytes(sizeof(Scratch)),
      KOKKOS_LAMBDA(const support::Team<Exec>& team) {
        merge_tile(team, *support::team_scratch<Scratch>(team), from, to, pass, team.league_rank());
      });
}

}  // namespace pentathlon::detail::sort

namespace pentathlon::sort_variants {

/// Bottom-up: the host launches the sort of the tiles, and then one kernel for each level of the
/// merge tree. Merge path splits each merge among teams and their threads.
struct Iterative : support::Variant {
  static constexpr std::string_view name = "iterative";

  template <class Call>
  static void run(const Call& call) {
    using namespace detail::sort;
    if (call.size < 2) return;
    using Shape = TwoWayTile<typename Call::Sequence::Item>;
    int passes = count_passes(call.size, Shape::capacity, 2);
    const auto buffers = call.buffers(passes);
    sort_tiles<Shape>(call.exec, call.data, buffers.before(passes), call.size);
    for (Index length = Shape::capacity; passes > 0; --passes, length *= 2) {
      merge_tiles<Shape>(call.exec, buffers.before(passes), buffers.before(passes - 1),
                         Pass{call.size, length, 2});
    }
  }
};

}  // namespace pentathlon::sort_variants
