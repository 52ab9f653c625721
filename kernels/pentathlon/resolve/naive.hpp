#pragma once

#include <pentathlon/resolve/call.hpp>
#include <pentathlon/support/launch.hpp>
#include <pentathlon/support/variants.hpp>

namespace pentathlon::resolve_variants {

/// One work item for each group and column, which loops over the group with an `if`.
struct Naive : support::Variant {
  static constexpr std::string_view name = "naive";

  template <class Exec, class Flag, class Gain>
  static void run(const detail::resolve::Call<Exec, Flag, Gain>& call) {
    const auto groups = call.groups;
    support::launch_range(
        "pentathlon::resolve::naive", call.exec, groups.contests(),
        KOKKOS_LAMBDA(std::int64_t number) {
          const auto contest = groups.contest(number);
          int winner = -1;
          Gain best = 0;
          for (int row = 0; row < contest.rows; ++row) {
            if (contest.assigned(row) &&
                (winner < 0 || detail::resolve::outranks(contest.gain(row), best))) {
              winner = row;
              best = contest.gain(row);
            }
          }
          for (int row = 0; row < contest.rows; ++row) contest.write(row, row == winner);
        });
  }
};

}  // namespace pentathlon::resolve_variants
