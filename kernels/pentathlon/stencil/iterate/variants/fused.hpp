#pragma once

// `fused`: several steps in each pass over memory. A tile loads its outputs and a halo that is wide
// enough for all those steps, takes them in shared memory or in a core's cache, and stores only the
// last. ../plan.hpp picks the depth.

#include <pentathlon/stencil/iterate/detail/passes.hpp>
#include <pentathlon/stencil/variants/ranks.hpp>
#include <pentathlon/stencil/variants/separable.hpp>
#include <pentathlon/support/variant.hpp>

namespace pentathlon::iterate_variants {

struct Fused : support::Variant {
  static constexpr std::string_view name = "fused";
  static constexpr std::string_view summary =
      "Several steps in each pass over memory, on tiles that overlap";

  template <class Call>
  static constexpr const char* unsupported() {
    using Problem = typename Call::Problem;
    if (stencil_variants::Ranks::unsupported<typename Call::Single>() == nullptr ||
        detail::stencil::filter::is_separable<typename Problem::Function>) {
      return "single steps share work among this function's windows, and fused ones would not";
    }
    return detail::steps::refusal_to_fuse<typename Call::Exec, Problem>();
  }

  template <class Call>
  static std::string skip_reason(const Call& call) {
    return reason_against(detail::steps::plan_of(call, false));
  }

  template <class Call>
  static void run(const Call& call) {
    launch_passes(call, detail::steps::plan_of(call, false));
  }
};

}  // namespace pentathlon::iterate_variants
