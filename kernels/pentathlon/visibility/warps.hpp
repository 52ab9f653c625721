#pragma once

// Kernels whose unit of work is a warp. On a host backend a warp is one thread.

#include <cstdint>
#include <pentathlon/support/arithmetic.hpp>
#include <pentathlon/support/brief.hpp>
#include <pentathlon/support/launch.hpp>
#include <pentathlon/support/warp.hpp>
#include <string>
#include <type_traits>

namespace pentathlon::detail::visibility {

template <int Lanes>
struct Warp {
  static constexpr int lanes = Lanes;
  int lane;

  PENTATHLON_INLINE bool any(bool vote) const { return support::warp_ballot(vote) != 0; }

  /// How many of the lanes below this one have their bit set in `votes`.
  PENTATHLON_INLINE int rank_in(std::uint32_t votes) const {
    return support::count_ones(votes & ((1U << lane) - 1));
  }

  /// The sum of `value` over the lanes up to this one.
  PENTATHLON_INLINE int running_sum(int value) const {
    PENTATHLON_UNROLL
    for (int reach = 1; reach < Lanes; reach *= 2) {
      const int below = support::warp_shuffle(value, lane - reach);
      if (lane >= reach) value += below;
    }
    return value;
  }

  /// Changes to a word that no other warp uses.
  template <class T>
  PENTATHLON_INLINE void add(T& sum, T term) const {
    if constexpr (Lanes == 1) {
      sum += term;
    } else {
      Kokkos::atomic_fetch_add(&sum, term);
    }
  }

  PENTATHLON_INLINE void clear_bit(std::uint32_t& word, int bit) const {
    if constexpr (Lanes == 1) {
      word &= ~(1U << bit);
    } else {
      Kokkos::atomic_fetch_and(&word, ~(1U << bit));
    }
  }
};

template <class Exec>
using WarpOf = Warp<support::Backend<Exec>::warp_size>;

inline constexpr int warps_per_team = 4;
inline constexpr int threads_per_team = 32 * warps_per_team;
/// Teams that share a multiprocessor. Walking lines takes 80 registers a thread, and the rest 64.
inline constexpr int walking_teams = 6;
inline constexpr int light_teams = 8;

/// How many warps can walk lines at once.
template <class Exec>
std::int64_t walking_warps(const Exec& exec) {
  return std::int64_t{support::Backend<Exec>::processors(exec)} * walking_teams * warps_per_team;
}

struct NoScratch {};

template <class Exec, class Scratch, class Body>
struct WarpKernel {
  static constexpr int lanes = WarpOf<Exec>::lanes;
  Body body;
  std::int64_t count;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const support::Team<Exec>& team) const {
    const int warp = team.team_rank() / lanes;
    const std::int64_t item = std::int64_t{team.league_rank()} * warps_per_team + warp;
    if (item >= count) return;
    if constexpr (std::is_empty_v<Scratch>) {
      body(WarpOf<Exec>{team.team_rank() % lanes}, item);
    } else {
      body(WarpOf<Exec>{team.team_rank() % lanes}, item,
           support::team_scratch<Scratch>(team)[warp]);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item) const {
    if constexpr (std::is_empty_v<Scratch>) {
      body(WarpOf<Exec>{0}, item);
    } else {
      Scratch scratch;
      body(WarpOf<Exec>{0}, item, scratch);
    }
  }
};

/// Queues `body(warp, item)`, or `body(warp, item, scratch)`, on all lanes of one warp for each
/// item below `count`.
template <int Teams = light_teams, class Scratch = NoScratch, class Exec, class Body>
void launch_warps(const std::string& label, const Exec& exec, std::int64_t count,
                  const Body& body) {
  const WarpKernel<Exec, Scratch, Body> kernel{body, count};
  if constexpr (support::is_cuda<Exec>) {
    constexpr std::size_t bytes =
        std::is_empty_v<Scratch> ? 0
                                 : support::aligned_scratch_bytes(warps_per_team * sizeof(Scratch));
    support::launch_teams<threads_per_team, Teams>(
        label, exec, support::ceil_div(count, warps_per_team), bytes, kernel);
  } else {
    support::run_or_launch(label, exec, count, count == 1, kernel);
  }
}

/// Queues the zeroing of `count` elements, of which each warp takes a run.
template <class Exec, class T>
void launch_clear(const Exec& exec, T* data, std::int64_t count) {
  constexpr int run = 1024;
  launch_warps(
      "pentathlon::visibility::clear", exec, support::ceil_div(count, run),
      KOKKOS_LAMBDA(WarpOf<Exec> warp, std::int64_t item) {
        T* const first = data + item * run;
        const auto length = static_cast<int>(support::min(count - item * run, std::int64_t{run}));
        for (int k = warp.lane; k < length; k += warp.lanes) first[k] = 0;
      });
}

}  // namespace pentathlon::detail::visibility
