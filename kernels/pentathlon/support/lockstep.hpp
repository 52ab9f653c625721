#pragma once

// Team code that is written once for a fixed number of threads. A GPU runs the threads side by
// side; the one thread of a host team plays each of them in turn, one step at a time. This header
// includes nothing of Kokkos: a team is anything with team_rank().

#include <pentathlon/support/macros.hpp>
#include <pentathlon/support/warp.hpp>

namespace pentathlon::support {

/// The threads that take part in a primitive of warp.hpp, in the code being compiled.
PENTATHLON_INLINE constexpr int warp_lanes() {
#ifdef __CUDA_ARCH__
  return 32;
#else
  return 1;
#endif
}

/// Runs `step(thread)` for each of the team's `Threads` threads. It implies no barrier.
template <int Threads, class Team, class Step>
PENTATHLON_INLINE void for_each_thread([[maybe_unused]] const Team& team, const Step& step) {
#ifdef __CUDA_ARCH__
  const int thread = team.team_rank();
  __builtin_assume(thread >= 0 && thread < Threads);
  step(thread);
#else
  for (int thread = 0; thread < Threads; ++thread) step(thread);
#endif
}

/// `team.team_barrier()`, less Kokkos's test for several teams in one block, which parallel_for
/// never makes.
template <class Team>
PENTATHLON_INLINE void team_barrier([[maybe_unused]] const Team& team) {
#ifdef __CUDA_ARCH__
  __syncthreads();
#endif
}

/// A barrier within each aligned group of `threads` threads, which is cheaper if a warp holds it.
template <class Team>
PENTATHLON_INLINE void group_barrier(const Team& team, int threads) {
  if (threads <= warp_lanes()) {
    warp_barrier();
  } else {
    team_barrier(team);
  }
}

/// The sum of `value` over the threads up to `thread`. The first 32 threads call it, in one step.
template <class T>
class RunningSum {
 public:
  PENTATHLON_INLINE T add([[maybe_unused]] int thread, T value) {
    constexpr int lanes = warp_lanes();
    sum_ += value;
    PENTATHLON_UNROLL
    for (int distance = 1; distance < lanes; distance *= 2) {
      const T below = warp_shuffle(sum_, thread - distance);
      if (thread >= distance) sum_ += below;
    }
    return sum_;
  }

 private:
  T sum_ = 0;
};

/// A value that each thread keeps from one step to the next: on a GPU, in its registers.
template <class T, int Threads>
class PerThread {
 public:
#ifdef __CUDA_ARCH__
  PENTATHLON_INLINE T& operator[](int /*thread*/) { return own_; }

 private:
  T own_;
#else
  PENTATHLON_INLINE T& operator[](int thread) { return all_[thread]; }

 private:
  T all_[Threads];
#endif
};

}  // namespace pentathlon::support
