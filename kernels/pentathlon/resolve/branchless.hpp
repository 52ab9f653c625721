#pragma once

#include <pentathlon/resolve/candidate.hpp>
#include <pentathlon/resolve/host_blocks.hpp>
#include <pentathlon/support/launch.hpp>
#include <pentathlon/support/variants.hpp>

namespace pentathlon::detail::resolve {

template <int Batch, class Flag, class Gain>
struct BranchlessKernel {
  Groups<Flag, Gain> groups;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const auto contest = groups.contest(number);
    const int winner = best_of<Batch>(contest, 0, contest.rows, 1).row;
    keep_only<Batch>(winner, contest, 0, contest.rows, 1);
  }
};

}  // namespace pentathlon::detail::resolve

namespace pentathlon::resolve_variants {

/// Selects only: no branch depends on the data. A GPU thread takes one group and column. A host
/// thread takes a block of them, with neighbouring columns in the lanes of its vectors.
struct Branchless : support::Variant {
  static constexpr std::string_view name = "branchless";

  template <class Exec, class Flag, class Gain>
  static void run(const detail::resolve::Call<Exec, Flag, Gain>& call) {
    const std::string label = "pentathlon::resolve::branchless";
    if constexpr (support::is_cuda<Exec>) {
      support::launch_range(label, call.exec, call.groups.contests(),
                            detail::resolve::BranchlessKernel<4, Flag, Gain>{call.groups});
    } else {
      const detail::resolve::HostBlocks<Flag, Gain> blocks(
          call.groups, support::Backend<Exec>::processors(call.exec));
      support::launch_range(label, call.exec, blocks.count(), blocks);
    }
  }
};

}  // namespace pentathlon::resolve_variants
