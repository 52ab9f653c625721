#pragma once

// Times fused steps against single ones. A plan cannot see what the function costs, and one that is
// bound by its own arithmetic loses by the work that tiles repeat in their halos.
//
// A first pass and a first step write only the temporary fields, so they may run any number of
// times.

#include <Kokkos_Core.hpp>
#include <cmath>
#include <limits>
#include <map>
#include <pentathlon/stencil/iterate/detail/passes.hpp>
#include <pentathlon/stencil/iterate/variants/naive.hpp>
#include <utility>

namespace pentathlon::detail::steps {

/// The nanoseconds that `work` takes, in the best of a few tries or the first that is under
/// `enough`. Work that is `expected` to be short is repeated, so that the wait counts for little.
template <class Exec, class Work>
double time_of(const Exec& exec, double expected, double enough, const Work& work) {
  constexpr int max_tries = 3;
  constexpr double min_nanoseconds = 5e4;
  const int repeats = 1 + static_cast<int>(min_nanoseconds / expected);
  double best = std::numeric_limits<double>::infinity();
  exec.fence();
  for (int tried = 0; tried < max_tries && best >= enough; ++tried) {
    const Kokkos::Timer timer;
    for (int done = 0; done < repeats; ++done) work();
    exec.fence();
    best = support::min(best, 1e9 * timer.seconds() / repeats);
  }
  return best;
}

template <class Call>
bool wins_trial(const Call& call, const Job& job, const Plan& plan) {
  constexpr std::int64_t max_waves = backend::is_gpu<typename Call::Exec> ? 24 : 2;
  const std::int64_t waves = support::ceil_div(plan.tiles(), job.compute_units);
  const std::int64_t tiles = support::min(plan.tiles(), max_waves * job.compute_units);
  // The sample is worth this many steps of the whole array.
  const double steps =
      plan.depth * static_cast<double>(support::min(waves, max_waves)) / static_cast<double>(waves);
  const double planned_fused = plan.cost / static_cast<double>(plan.steps);
  const double planned_single = job.cost_of_single_steps() / static_cast<double>(plan.steps);
  const double fused = time_of(call.exec, planned_fused * steps, planned_single * steps,
                               [&] { launch_passes(call, plan, 1, tiles); }) /
                       steps;
  return fused < planned_single ||
         fused < time_of(
                     call.exec, planned_single, fused,
                     [&] { iterate_variants::Naive::step(call, call.forth); });
}

/// Only a thread's first call with this function, this depth and about this size holds a trial.
template <class Call>
bool has_won_trial(const Call& call, const Job& job, const Plan& plan) {
  static thread_local std::map<std::pair<int, int>, bool> verdicts;
  const std::pair kind(plan.depth, std::ilogb(job.cells()));
  if (verdicts.count(kind) == 0) verdicts.emplace(kind, wins_trial(call, job, plan));
  return verdicts.at(kind);
}

}  // namespace pentathlon::detail::steps
