#pragma once

// Kernel launches. In CUDA's terms, a Kokkos team is a thread block, its league is the grid, and
// its scratch memory is shared memory.

#include <cstddef>
#include <cstdint>
#include <limits>
#include <pentathlon/backend/primitives.hpp>
#include <pentathlon/backend/traits.hpp>
#include <string>

namespace pentathlon::backend {

/// A kernel's arguments are limited to 4 KB, which must hold the functor and its policy.
template <class Body>
inline constexpr bool fits_kernel_arguments = sizeof(Body) <= 3584;

/// Returns `policy` with the hint to pass the `Body` as a kernel argument, if it fits. Without the
/// hint, Kokkos passes a functor of 512 bytes or more through constant memory, which adds a copy
/// and a wait on the host.
template <class Body, class Policy>
auto policy_for(const Policy& policy) {
  if constexpr (fits_kernel_arguments<Body>) {
    return Kokkos::Experimental::require(policy,
                                         Kokkos::Experimental::WorkItemProperty::HintLightWeight);
  } else {
    return policy;
  }
}

/// Older versions of Kokkos map the tiles of an MDRangePolicy to the axes of CUDA's grid, which
/// allows this many on an axis.
inline constexpr std::int64_t max_mdrange_tiles = 65535;

/// Makes the GPU of `exec` the calling thread's current one, as a launch that bypasses Kokkos
/// needs.
template <class Exec>
void select_device([[maybe_unused]] const Exec& exec) {
#ifdef KOKKOS_ENABLE_CUDA
  // A failure shows in the launch that follows.
  if constexpr (is_native_cuda<Exec>) cudaSetDevice(exec.cuda_device());
#endif
}

/// Calls `work`, which bypasses Kokkos, so that Kokkos Tools see a kernel on `exec`.
template <class Exec, class Work>
void show_as_kernel(const std::string& label, const Exec& exec, const Work& work) {
  std::uint64_t kernel = 0;
  const bool observed = Kokkos::Tools::profileLibraryLoaded();
  if (observed) {
    Kokkos::Tools::beginParallelFor(label, Kokkos::Tools::Experimental::device_id(exec), &kernel);
  }
  work();
  if (observed) Kokkos::Tools::endParallelFor(kernel);
}

/// On CUDA, Kokkos launches one thread for each index of a range, but still calls the functor in a
/// grid-stride loop, or in version 5 in two. Exiting the thread after the body lets the compiler
/// remove those loops, whose arithmetic and registers slow a short body.
template <class Body>
struct OneIndexPerThread {
  Body body;
  std::uint32_t indices;

  KOKKOS_FORCEINLINE_FUNCTION void operator()([[maybe_unused]] std::int64_t i) const {
#if defined(PENTATHLON_GPU_PASS) && defined(PENTATHLON_NATIVE_CUDA)
    if (gridDim.x * blockDim.y < indices) __trap();
    body(i);
    end_thread();
#endif
  }
};

/// Queues `body(i)` for each 64-bit i below `count`.
template <class Exec, class Body>
void launch_range(const std::string& label, const Exec& exec, std::int64_t count,
                  const Body& body) {
  using Policy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>;
  // Kokkos 3 numbers the threads of a GPU launch in 32 bits.
  const std::int64_t max_per_launch = is_gpu<Exec> ? std::int64_t{1} << 31 : count;
  for (std::int64_t begin = 0; begin < count; begin += max_per_launch) {
    const std::int64_t end = count - begin > max_per_launch ? begin + max_per_launch : count;
    const auto policy = policy_for<Body>(Policy(exec, begin, end));
    if constexpr (is_native_cuda<Exec>) {
      const auto indices = static_cast<std::uint32_t>(end - begin);
      Kokkos::parallel_for(label, policy, OneIndexPerThread<Body>{body, indices});
    } else {
      Kokkos::parallel_for(label, policy, body);
    }
  }
}

template <class Exec>
using Team = typename Kokkos::TeamPolicy<Exec>::member_type;

/// The size of a team that has `Threads` threads on a GPU. Host teams have one.
template <class Exec, int Threads>
inline constexpr int team_size = is_gpu<Exec> ? Threads : 1;

/// The greatest number of teams of `threads` threads in one launch. HIP counts a launch's threads
/// in 32 bits.
template <class Exec>
constexpr std::int64_t max_teams(int threads) {
  return is_gpu<Exec> && !is_native_cuda<Exec> ? ((std::int64_t{1} << 32) - 1) / threads
                                               : std::numeric_limits<int>::max();
}

/// Queues `body(team)` for `teams` teams of `team_size<Exec, Threads>` threads. On a GPU, `Threads`
/// and `MinTeams` are the launch bounds: the compiler limits the registers so that `MinTeams` teams
/// fit an SM, and Kokkos refuses the launch if that many do not fit.
template <int Threads, int MinTeams = 1, class Exec, class Body>
void launch_teams(const std::string& label, const Exec& exec, std::int64_t teams,
                  std::size_t scratch_bytes, const Body& body) {
  if (teams <= 0) return;
  using Policy = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<Threads, MinTeams>>;
  Policy policy(exec, static_cast<int>(teams), team_size<Exec, Threads>);
  if (scratch_bytes > 0) {
    policy.set_scratch_size(0, Kokkos::PerTeam(static_cast<int>(scratch_bytes)));
  }
  Kokkos::parallel_for(label, policy_for<Body>(policy), body);
}

/// Returns the team's shared memory, aligned to 16 bytes. Call it only once in a kernel.
template <class T, class Member>
KOKKOS_FORCEINLINE_FUNCTION T* team_scratch(const Member& team) {
  auto* bytes = static_cast<char*>(team.team_shmem().get_shmem(0));
  bytes += -reinterpret_cast<std::uintptr_t>(bytes) & 15U;
  return reinterpret_cast<T*>(as_shared(bytes));
}

}  // namespace pentathlon::backend
