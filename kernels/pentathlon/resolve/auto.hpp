#pragma once

#include <pentathlon/resolve/branchless.hpp>
#include <pentathlon/resolve/team.hpp>

namespace pentathlon::resolve_variants {

/// `branchless` for short groups, and `team` where sharing a group among threads pays.
struct Auto : support::Variant {
  static constexpr std::string_view name = "auto";

  template <class Exec, class Flag, class Gain>
  static std::string_view run(const detail::resolve::Call<Exec, Flag, Gain>& call) {
    return sharing_pays(call) ? support::run_variant<Team>(call)
                              : support::run_variant<Branchless>(call);
  }

 private:
  template <class Exec, class Flag, class Gain>
  static bool sharing_pays(const detail::resolve::Call<Exec, Flag, Gain>& call) {
    if constexpr (support::is_cuda<Exec>) {
      constexpr int longest_for_one_thread = 4;
      return call.groups.size > longest_for_one_thread;
    } else {
      // A host team walks down one column, which wastes most of each cache line of a wide row.
      return (!call.groups.row_major || call.groups.columns() == 1) && Team::plan(call).parts > 1;
    }
  }
};

}  // namespace pentathlon::resolve_variants
