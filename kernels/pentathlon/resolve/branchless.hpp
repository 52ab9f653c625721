#pragma once

#include <pentathlon/resolve/candidate.hpp>
#include <pentathlon/resolve/host_blocks.hpp>
#include <pentathlon/support/brief.hpp>
#include <pentathlon/support/launch.hpp>
#include <pentathlon/support/variants.hpp>

namespace pentathlon::detail::resolve {

/// For groups of at most `Rows` rows, with no loop. A thread takes `Contests` contests, a warp
/// apart.
template <int Rows, int Contests, class Flag, class Gain>
struct ShortGroupKernel {
  static constexpr int warp = 32;

  Groups<Flag, Gain> groups;

  std::int64_t threads() const {
    return support::ceil_div(groups.contests(), warp * Contests) * warp;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    const std::int64_t lane = thread & (warp - 1);
    const std::int64_t first = (thread - lane) * Contests + lane;
    Contest<Flag, Gain> contests[Contests];
    RowBatch<Rows, Flag, Gain> batches[Contests];
    PENTATHLON_UNROLL
    for (int i = 0; i < Contests; ++i) {
      const bool exists = first + i * warp < groups.contests();
      contests[i] = groups.contest(exists ? first + i * warp : 0);
      if (!exists) contests[i].rows = 0;
      batches[i].load(contests[i], 0, contests[i].rows, 1);
    }
    PENTATHLON_UNROLL
    for (int i = 0; i < Contests; ++i) {
      Candidate<Gain> best;
      batches[i].offer_to(best, 0, 1);
      write_batch<Rows>(best.row, contests[i], 0, contests[i].rows, 1);
    }
  }
};

template <int Batch, class Flag, class Gain>
struct LongGroupKernel {
  Groups<Flag, Gain> groups;

  std::int64_t threads() const { return groups.contests(); }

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
      using detail::resolve::ShortGroupKernel;
      const auto launch = [&](const auto& kernel) {
        support::launch_range(label, call.exec, kernel.threads(), kernel);
      };
      if (call.groups.size <= 2) {
        launch(ShortGroupKernel<2, 2, Flag, Gain>{call.groups});
      } else if (call.groups.size <= 4) {
        launch(ShortGroupKernel<4, 1, Flag, Gain>{call.groups});
      } else {
        launch(detail::resolve::LongGroupKernel<4, Flag, Gain>{call.groups});
      }
    } else {
      const detail::resolve::HostBlocks<Flag, Gain> blocks(
          call.groups, support::Backend<Exec>::processors(call.exec));
      support::run_or_launch(label, call.exec, blocks.count(), blocks.is_brief(), blocks);
    }
  }
};

}  // namespace pentathlon::resolve_variants
