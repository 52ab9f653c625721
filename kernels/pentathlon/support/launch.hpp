#pragma once

#include <cstddef>
#include <cstdint>
#include <pentathlon/support/backend.hpp>
#include <string>

namespace pentathlon::support {

/// Passes the functor as a kernel argument. Without this hint, one of 512 bytes or more goes
/// through constant memory, which adds a copy and a host wait.
template <class Policy>
auto light_weight(const Policy& policy) {
  return Kokkos::Experimental::require(policy,
                                       Kokkos::Experimental::WorkItemProperty::HintLightWeight);
}

/// Queues `body(i)` for each 64-bit i below `count`.
template <class Exec, class Body>
void launch_range(const std::string& label, const Exec& exec, std::int64_t count,
                  const Body& body) {
  using Policy = Kokkos::RangePolicy<Exec, Kokkos::IndexType<std::int64_t>>;
  // Kokkos 3 numbers the threads of a CUDA launch in 32 bits.
  const std::int64_t most = is_cuda<Exec> ? std::int64_t{1} << 31 : count;
  for (std::int64_t begin = 0; begin < count; begin += most) {
    const std::int64_t end = count - begin > most ? begin + most : count;
    Kokkos::parallel_for(label, light_weight(Policy(exec, begin, end)), body);
  }
}

template <class Exec>
using Team = typename Kokkos::TeamPolicy<Exec>::member_type;

/// The size of a team that has `Threads` threads on a GPU. Host teams have one.
template <class Exec, int Threads>
inline constexpr int team_size = is_cuda<Exec> ? Threads : 1;

/// Queues `body(team)` for `teams` teams of `team_size<Exec, Threads>` threads. On a GPU the
/// compiler keeps to the registers that let `MinTeams` teams share a multiprocessor.
template <int Threads, int MinTeams = 1, class Exec, class Body>
void launch_teams(const std::string& label, const Exec& exec, std::int64_t teams,
                  std::size_t scratch_bytes, const Body& body) {
  if (teams <= 0) return;
  // Kokkos refuses a launch if that many teams do not fit, and the counts are an H100's.
  // NOLINTNEXTLINE(bugprone-branch-clone): they are the same only where MinTeams is 1.
  constexpr int min_teams = has_roomy_multiprocessors() ? MinTeams : 1;
  using Policy = Kokkos::TeamPolicy<Exec, Kokkos::LaunchBounds<Threads, min_teams>>;
  Policy policy(exec, static_cast<int>(teams), team_size<Exec, Threads>);
  if (scratch_bytes > 0) {
    policy.set_scratch_size(0, Kokkos::PerTeam(static_cast<int>(scratch_bytes)));
  }
  Kokkos::parallel_for(label, light_weight(policy), body);
}

/// Bytes to ask for so that `team_scratch` can hand out `bytes`.
constexpr std::size_t aligned_scratch_bytes(std::size_t bytes) { return bytes + 16; }

/// The team's level-0 scratch, aligned to 16 bytes. Call it once a kernel.
template <class T, class Member>
KOKKOS_FORCEINLINE_FUNCTION T* team_scratch(const Member& team) {
  auto* bytes = static_cast<char*>(team.team_shmem().get_shmem(0));
  bytes += -reinterpret_cast<std::uintptr_t>(bytes) & 15U;
#ifdef __CUDA_ARCH__
  __builtin_assume(__isShared(bytes));  // Shared-memory instructions instead of generic ones.
#endif
  return reinterpret_cast<T*>(bytes);
}

}  // namespace pentathlon::support
