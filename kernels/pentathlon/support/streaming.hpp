#pragma once

// A launch for teams that stream much memory through a little scratch.

#include <cstddef>
#include <pentathlon/support/launch.hpp>
#include <string>

namespace pentathlon::support {

/// Queues `body(team)` as `launch_teams` does, with two differences on a GPU.
///
/// A thread gets at most `Registers` registers, which is 64 or more. Asking for a number of teams
/// on each multiprocessor would make Kokkos refuse the launch wherever their scratch does not fit.
///
/// About `ScratchPercent` of the most scratch that a multiprocessor can have is set aside, and the
/// rest is L1 cache. Kokkos 3.4 would set aside all of it, and so little cache slows a kernel's
/// loads. With other versions the split is left to Kokkos.
template <int Threads, int Registers, int ScratchPercent, class Exec, class Body>
void launch_streaming_teams(const std::string& label, const Exec& exec, int teams,
                            std::size_t scratch_bytes, const Body& body) {
  // The compiler leaves room for the largest team that the bounds allow, in 2^16 registers.
  using Bounds = Kokkos::LaunchBounds<(1 << 16) / Registers / 128 * 128, 1>;
  Kokkos::TeamPolicy<Exec, Bounds> plain(exec, teams, team_size<Exec, Threads>);
  plain.set_scratch_size(0, Kokkos::PerTeam(static_cast<int>(scratch_bytes)));
  auto policy = light_weight(plain);
#if defined(KOKKOS_ENABLE_CUDA) && KOKKOS_VERSION < 30500
  if constexpr (is_cuda<Exec>) {
    using Driver = Kokkos::Impl::ParallelFor<Body, decltype(policy)>;
    [[maybe_unused]] static const cudaError_t once = [] {
      const auto kernel = Kokkos::Impl::CudaParallelLaunch<Driver, Bounds>::get_kernel_func();
      // Kokkos states its preference only once, so the launch cannot then undo the next lines.
      Kokkos::Impl::configure_shmem_preference<Driver, Bounds>(kernel, true);
      cudaFuncSetCacheConfig(kernel, cudaFuncCachePreferNone);
      return cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout,
                                  ScratchPercent);
    }();
  }
#endif
  Kokkos::parallel_for(label, policy, body);
}

}  // namespace pentathlon::support
