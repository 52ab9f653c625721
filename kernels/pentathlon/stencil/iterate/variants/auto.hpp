#pragma once

// `auto`: fused steps where ../plan.hpp expects them to be clearly faster than single ones and a
// trial agrees. They take one launch if the GPU holds all tiles at once.

#include <pentathlon/stencil/iterate/detail/trial.hpp>
#include <pentathlon/stencil/iterate/variants/fused.hpp>
#include <pentathlon/stencil/iterate/variants/naive.hpp>
#include <pentathlon/stencil/iterate/variants/resident.hpp>
#include <pentathlon/support/dispatch.hpp>

namespace pentathlon::iterate_variants {

struct Auto : support::AutoVariant {
  template <class Call>
  static std::string_view run(const Call& call) {
    using namespace detail::steps;
    if constexpr (may_fuse<Call>()) {
      const Plan plan = plan_of(call, false);
      const Job job = job_of(call);
      if (plan.cost * job.costs.min_gain < job.cost_of_single_steps() &&
          has_won_trial(call, job, plan)) {
        if constexpr (Resident::unavailable<Call>() == nullptr) {
          constexpr int teams =
              PatchesFor<typename Call::Exec, typename Call::Problem>::value.teams;
          if (plan.passes > 2 && plan.tiles() <= teams * job.compute_units) {
            Resident::run(call);
            return Resident::name;
          }
        }
        launch_passes(call, plan);
        return Fused::name;
      }
    }
    return support::run_variant<Naive>(call);
  }

 private:
  /// A large window is bound by its arithmetic, which fusing only adds to. Leaving it out here
  /// saves the time to compile it.
  template <class Call>
  static constexpr bool may_fuse() {
    return Fused::unsupported<Call>() == nullptr &&
           detail::stencil::kind_of<typename Call::Problem>.taps <= 125;
  }
};

}  // namespace pentathlon::iterate_variants
