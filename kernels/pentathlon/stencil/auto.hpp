#pragma once

#include <pentathlon/stencil/naive.hpp>
#include <pentathlon/stencil/registers.hpp>
#include <pentathlon/stencil/tiled.hpp>

namespace pentathlon::stencil_variants {

/// `tiled` where staging pays, `registers` where it does not, and on a GPU `naive` for arrays so
/// small that only the latency of one output counts.
struct Auto : support::Variant {
  static constexpr std::string_view name = "auto";

  template <class Call>
  static std::string_view run(const Call& call) {
    using Exec = typename Call::Exec;
    const auto& problem = call.problem;
    const std::int64_t outputs = problem.extents.product();
    if (outputs == 0) return Registers::name;
    if constexpr (support::is_cuda<Exec>) {
      if (outputs <= (1 << 16)) return support::run_variant<Naive>(call);
      if (Tiled::try_to_run(call.exec, problem)) return Tiled::name;
    }
    return support::run_variant<Registers>(call);
  }
};

}  // namespace pentathlon::stencil_variants
