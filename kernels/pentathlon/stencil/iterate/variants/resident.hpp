#pragma once

// `resident`: the kernel of `fused`, launched once. Its teams stay on the GPU, and wait for each
// other between passes. That pays for a grid that is so small that a launch costs as much as a
// pass.

#include <pentathlon/stencil/iterate/variants/fused.hpp>

namespace pentathlon::iterate_variants {

struct Resident : Fused {
  static constexpr std::string_view name = "resident";
  static constexpr std::string_view summary =
      "Fused steps in one launch, whose teams wait for each other between passes";

  template <class Call>
  static constexpr const char* unavailable() {
    return backend::is_native_cuda<typename Call::Exec>
               ? nullptr
               : "only the native CUDA code can let one team wait for another";
  }

  template <class Call>
  static void run(const Call& call) {
    using Shape = detail::steps::PatchesFor<typename Call::Exec, typename Call::Problem>;
    detail::steps::launch_resident_passes<Shape>(call, detail::steps::plan_of(call, true));
  }
};

}  // namespace pentathlon::iterate_variants
