#pragma once

#include <pentathlon/resolve/call.hpp>
#include <pentathlon/support/launch.hpp>
#include <pentathlon/support/variants.hpp>

namespace pentathlon::detail::resolve {

template <class Flag, class Gain>
struct BranchyKernel {
  Groups<Flag, Gain> groups;

  KOKKOS_FUNCTION void operator()(std::int64_t number) const {
    const auto contest = groups.contest(number);
    const bool first = contest.assigned(0);
    const bool second = contest.rows > 1 && contest.assigned(1);
    const bool third = contest.rows > 2 && contest.assigned(2);
    if (first && second && third) {
      if (outranks(contest.gain(1), contest.gain(0))) {
        keep_better(contest, 1, 2);
      } else {
        keep_better(contest, 0, 2);
      }
    } else if (first && second) {
      keep_better(contest, 0, 1);
    } else if (first && third) {
      keep_better(contest, 0, 2);
    } else if (second && third) {
      keep_better(contest, 1, 2);
    } else {
      write(contest, first, second, third);
    }
  }

  PENTATHLON_INLINE static void keep_better(const Contest<Flag, Gain>& contest, int low, int high) {
    if (outranks(contest.gain(high), contest.gain(low))) {
      write(contest, false, high == 1, high == 2);
    } else {
      write(contest, low == 0, low == 1, false);
    }
  }

  PENTATHLON_INLINE static void write(const Contest<Flag, Gain>& contest, bool first, bool second,
                                      bool third) {
    contest.write(0, first);
    if (contest.rows > 1) contest.write(1, second);
    if (contest.rows > 2) contest.write(2, third);
  }
};

}  // namespace pentathlon::detail::resolve

namespace pentathlon::resolve_variants {

/// One branch for each pattern of assigned entries. It serves groups of three rows only.
struct Branchy : support::Variant {
  static constexpr std::string_view name = "branchy";

  template <class Call>
  static std::string obstacle(const Call& call) {
    if (call.group_size == 3) return {};
    return support::join("it needs a group size of 3, not ", call.group_size);
  }

  template <class Exec, class Flag, class Gain>
  static void run(const detail::resolve::Call<Exec, Flag, Gain>& call) {
    support::launch_range("pentathlon::resolve::branchy", call.exec, call.groups.contests(),
                          detail::resolve::BranchyKernel<Flag, Gain>{call.groups});
  }
};

}  // namespace pentathlon::resolve_variants
