#pragma once

#include <pentathlon/resolve/call.hpp>
#include <pentathlon/support/launch.hpp>
#include <pentathlon/support/variants.hpp>

namespace pentathlon::detail::resolve {

template <class Flag, class Gain>
struct NaiveKernel {
  Groups<Flag, Gain> groups;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const auto contest = groups.contest(number);
    int winner = -1;
    Gain best = 0;
    // Unrolled, the loop takes more registers, which slows short groups.
    PENTATHLON_NO_UNROLL
    for (int row = 0; row < contest.rows; ++row) {
      if (contest.assigned(row) && (winner < 0 || outranks(contest.gain(row), best))) {
        winner = row;
        best = contest.gain(row);
      }
    }
    for (int row = 0; row < contest.rows; ++row) contest.write(row, row == winner);
  }
};

}  // namespace pentathlon::detail::resolve

namespace pentathlon::resolve_variants {

/// One work item for each group and column, which loops over the group with an `if`.
struct Naive : support::Variant {
  static constexpr std::string_view name = "naive";

  template <class Exec, class Flag, class Gain>
  static void run(const detail::resolve::Call<Exec, Flag, Gain>& call) {
    support::launch_range("pentathlon::resolve::naive", call.exec, call.groups.contests(),
                          detail::resolve::NaiveKernel<Flag, Gain>{call.groups});
  }
};

}  // namespace pentathlon::resolve_variants
