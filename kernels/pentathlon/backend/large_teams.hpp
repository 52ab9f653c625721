#pragma once

// Launches for teams that want all the shared memory of an SM, and that may wait for each other.
// Kokkos offers neither, so the native CUDA code launches its own kernel.

#include <cstddef>
#include <cstdint>
#include <pentathlon/backend/tiles.hpp>
#include <stdexcept>
#include <string>

namespace pentathlon::backend {

/// The shared memory that a large team can count on, on the GPUs that the code is compiled for.
template <class Exec>
constexpr int large_team_bytes() {
  constexpr int architecture = cuda_architecture();
  if (!is_native_cuda<Exec>) return gpu_shared_bytes - aligned_scratch_bytes(0);
  if (architecture >= 90 && architecture < 120) return 227 * 1024;
  return (architecture == 80 ? 163 : architecture > 80 ? 99 : 64) * 1024;
}

/// What it may have on the device of `exec`.
template <class Exec>
int large_team_bytes([[maybe_unused]] const Exec& exec) {
  if constexpr (is_native_cuda<Exec>) {
    return static_cast<int>(exec.cuda_device_prop().sharedMemPerBlockOptin);
  } else {
    return large_team_bytes<Exec>();
  }
}

/// Starts to bring global memory into L2. A large team leaves L1 little room for loads in flight,
/// so it gains if they return soon.
PENTATHLON_INLINE void prefetch_to_l2([[maybe_unused]] const char* address) {
#if defined(PENTATHLON_GPU_PASS) && defined(PENTATHLON_NATIVE_CUDA)
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
#endif
}

/// The teams of a launch, as one of them sees them.
struct Grid {
  int rank;
  int teams;
  /// How often teams have come to the barrier. It is null unless all are resident at once.
  unsigned* arrivals = nullptr;
  unsigned awaited = 0;

  /// Waits for all teams of a resident launch, whose writes then show.
  template <class Team>
  PENTATHLON_INLINE void barrier([[maybe_unused]] const Team& team) {
#if defined(PENTATHLON_GPU_PASS) && defined(PENTATHLON_NATIVE_CUDA)
    awaited += teams;
    team_barrier(team);
    if (team.team_rank() == 0) {
      __threadfence();
      atomicAdd(arrivals, 1);
      while (*static_cast<volatile unsigned*>(arrivals) < awaited) continue;
      __threadfence();
    }
    team_barrier(team);
#endif
  }
};

#if defined(KOKKOS_ENABLE_CUDA) && defined(PENTATHLON_NATIVE_CUDA)
struct NativeTeam {
  int rank;

  PENTATHLON_INLINE int team_rank() const { return rank; }
  PENTATHLON_INLINE static void team_barrier() {}
};

template <int Threads, int MinTeams, class Body>
__global__ __launch_bounds__(Threads, MinTeams) void large_teams(const Body body,
                                                                 unsigned* arrivals) {
  extern __shared__ __align__(16) char large_team_memory[];
  body(NativeTeam{static_cast<int>(threadIdx.x)},
       Grid{static_cast<int>(blockIdx.x), static_cast<int>(gridDim.x), arrivals},
       large_team_memory);
}

template <int Threads, int MinTeams, class Body>
void launch_natively(const std::string& label, const Kokkos::Cuda& exec, int teams, int bytes,
                     unsigned* arrivals, const Body& body) {
  const auto check = [&](cudaError_t error) {
    if (error != cudaSuccess) throw std::runtime_error(label + ": " + cudaGetErrorString(error));
  };
  const auto* kernel = reinterpret_cast<const void*>(&large_teams<Threads, MinTeams, Body>);
  const cudaStream_t stream = exec.cuda_stream();
  select_device(exec);
  static thread_local int prepared_device = -1;
  if (prepared_device != exec.cuda_device()) {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               large_team_bytes(exec)));
    prepared_device = exec.cuda_device();
  }
  void* arguments[] = {const_cast<Body*>(&body), &arrivals};
  show_as_kernel(label, exec, [&] {
    if (arrivals == nullptr) {
      return check(cudaLaunchKernel(kernel, teams, Threads, arguments, bytes, stream));
    }
    int per_sm = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, kernel, Threads, bytes));
    const int resident = support::min(teams, per_sm * device_of(exec).compute_units);
    check(cudaMemsetAsync(arrivals, 0, sizeof *arrivals, stream));
    check(cudaLaunchCooperativeKernel(kernel, resident, Threads, arguments, bytes, stream));
  });
}
#else
template <int Threads, int MinTeams, class Exec, class Body>
void launch_natively(const std::string& label, const Exec& exec, int teams, int bytes,
                     unsigned* arrivals, const Body& body);
#endif

template <class Body>
struct TeamOfGrid {
  Body body;
  int teams;

  template <class Team>
  PENTATHLON_INLINE void operator()(const Team& team, int rank, char* memory) const {
    body(team, Grid{rank, teams}, memory);
  }
};

/// Queues `body(team, grid, memory)` for `teams` teams with `bytes` of shared memory each, which is
/// at most `large_team_bytes`, or on a host `HostBytes`. `MinTeams` should fit an SM.
template <int Threads, int MinTeams, int HostBytes, class Exec, class Body>
void launch_large_teams(const std::string& label, const Exec& exec, int teams, int bytes,
                        const Body& body) {
  if constexpr (is_native_cuda<Exec>) {
    launch_natively<Threads, MinTeams>(label, exec, teams, bytes, nullptr, body);
  } else {
    constexpr int registers = support::min((1 << 16) / (Threads * MinTeams), 256);
    launch_tiles<Threads, registers, 100, HostBytes>(label, exec, teams, bytes, false,
                                                     TeamOfGrid<Body>{body, teams});
  }
}

/// The same for an `exec` that `is_native_cuda`, but with no more teams than run at once, so that
/// they may call the grid's barrier. `arrivals` is a word of the GPU's memory for it.
template <int Threads, int MinTeams, class Exec, class Body>
void launch_resident_teams(const std::string& label, const Exec& exec, int max_teams, int bytes,
                           unsigned* arrivals, const Body& body) {
  launch_natively<Threads, MinTeams>(label, exec, max_teams, bytes, arrivals, body);
}

}  // namespace pentathlon::backend
