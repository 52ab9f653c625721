#pragma once

#include <cstdint>
#include <pentathlon/stencil/naive.hpp>
#include <pentathlon/stencil/registers.hpp>
#include <pentathlon/stencil/tiled.hpp>

namespace pentathlon::stencil_variants {

/// `tiled` wherever staging pays and a window fits in scratch, and otherwise one of the others.
struct Auto : support::Variant {
  static constexpr std::string_view name = "auto";

  template <class Call>
  static std::string_view run(const Call& call) {
    using Exec = typename Call::Exec;
    const auto& problem = call.problem;
    const std::int64_t outputs = problem.extents.product();
    if (outputs == 0) return Registers::name;
    if constexpr (support::is_cuda<Exec>) {
      // With a step, a strip's outputs are made in turn, which a GPU with idle threads waits for.
      if (problem.step[1] > 1 && outputs <= (1 << 17)) return support::run_variant<Naive>(call);
    } else {
      // Too few to repay the set-up of a tile.
      if (outputs < 128) return support::run_variant<Registers>(call);
    }
    if (staging_pays<Exec>(problem) && Tiled::try_to_run(call.exec, problem)) return Tiled::name;
    return support::run_variant<Registers>(call);
  }

 private:
  template <class Exec, class Problem>
  static bool staging_pays(const Problem& problem) {
    // A tile would hold elements that no window reads.
    if (problem.step[0] > problem.window[0] || problem.step[1] > problem.window[1]) return false;
    if constexpr (support::is_cuda<Exec>) {
      return true;
    } else {
      // A host's cache already holds what windows share. Staging only saves the bounds checks at
      // the edges, but a checked output costs as much as dozens in a vectorised loop.
      // Its own cost grows with the size of an element. A run-time window is not vectorised, so
      // there a check costs little.
      double inner = 1;
      for (int axis = 0; axis < Problem::rank; ++axis) {
        const double reach = (problem.window[axis] - 1.0) / problem.step[axis];
        inner *= support::max(1 - reach / static_cast<double>(problem.extents[axis]), 0.0);
      }
      return 1 - inner >
             (Problem::Extents::is_fixed ? 0.0025 * sizeof(typename Problem::Value) : 0.5);
    }
  }
};

}  // namespace pentathlon::stencil_variants
