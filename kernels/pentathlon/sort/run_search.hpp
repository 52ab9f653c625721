#pragma once

// Finds where one key falls in every run of its group. The binary searches advance together, so
// that their waits for memory overlap, and neighbouring lanes of a warp share the runs.

#include <pentathlon/sort/sequence.hpp>
#include <pentathlon/support/launch.hpp>
#include <pentathlon/support/lockstep.hpp>

namespace pentathlon::detail::sort {

/// One lane's searches: those in the `Ways` runs from `first_way` on.
template <int Ways>
struct RunSearch {
  /// Each search's result lies from `at` to `end`, both included, and is `at` after `narrow`.
  Index at[Ways];
  Index end[Ways];
  Index group;
  int first_way;
  int own_way;

  /// Prepares to search whole runs for the key at `position`, whose own run needs no search.
  PENTATHLON_INLINE RunSearch(const Pass& pass, Index position, int lane) : first_way(lane * Ways) {
    const Index run = position / pass.length;
    group = run / pass.ways;
    own_way = static_cast<int>(run - group * pass.ways);
    PENTATHLON_UNROLL
    for (int i = 0; i < Ways; ++i) {
      const bool own = first_way + i == own_way;
      at[i] = own ? position : pass.bound(group, first_way + i);
      end[i] = own ? position : pass.bound(group, first_way + i + 1);
    }
  }

  /// Moves each `at` past the keys that a stable merge puts before `code`. `first_step` is a power
  /// of two, and more than half of each range.
  template <class Order, class CodeAt>
  PENTATHLON_INLINE void narrow(const Order& order, const CodeAt& code_at,
                                const typename Order::Code& code, Index first_step) {
    for (Index step = first_step; step > 0; step /= 2) {
      typename Order::Code probes[Ways];
      PENTATHLON_UNROLL
      for (int i = 0; i < Ways; ++i) {
        probes[i] = at[i] + step <= end[i] ? code_at(at[i] + step - 1) : code;
      }
      PENTATHLON_UNROLL
      for (int i = 0; i < Ways; ++i) {
        const bool below = order.less(probes[i], code);
        const bool above = order.less(code, probes[i]);
        const bool precedes = below | (!above & (first_way + i < own_way));
        at[i] += (precedes & (at[i] + step <= end[i])) ? step : 0;
      }
    }
  }

  /// The key's position within its merged group. All `lanes` lanes of the key call it together.
  PENTATHLON_INLINE Index rank(const Pass& pass, int lanes, int thread) const {
    Index sum = 0;
    PENTATHLON_UNROLL
    for (int i = 0; i < Ways; ++i) sum += at[i] - pass.bound(group, first_way + i);
    for (int distance = 1; distance < lanes; distance *= 2) {
      sum += support::warp_shuffle(sum, thread ^ distance);
    }
    return sum;
  }
};

/// Queues `found(position, lane, search, rank)` for each position of `pass` and each of the lanes
/// that share its searches. `source.code(position)` is a code. A host has one lane, so there
/// `Ways` must cover the pass's ways.
template <int Ways, class Exec, class Source, class Found>
void search_runs(const std::string& label, const Exec& exec, const Source& source, const Pass& pass,
                 const Found& found) {
  constexpr int threads = 128;
  int lane_bits = 0;
  while ((Ways << lane_bits) < pass.ways) ++lane_bits;
  Index first_step = 1;
  while (first_step <= pass.length / 2) first_step *= 2;

  support::launch_teams<threads>(
      label, exec, support::ceil_div(pass.size, threads >> lane_bits), 0,
      KOKKOS_LAMBDA(const support::Team<Exec>& team) {
        support::for_each_thread<threads>(team, [&](int thread) {
          const int lanes = 1 << lane_bits;
          const int lane = thread & (lanes - 1);
          const Index wanted = team.league_rank() * (threads >> lane_bits) + (thread >> lane_bits);
          // Threads past the end still take part in their warp's shuffles.
          const Index position = support::min(wanted, pass.size - 1);
          const auto code = source.code(position);
          RunSearch<Ways> search(pass, position, lane);
          search.narrow(
              source.order, [&](Index i) { return source.code(i); }, code, first_step);
          const Index rank = search.rank(pass, lanes, thread);
          if (wanted == position) found(position, lane, search, rank);
        });
      });
}

}  // namespace pentathlon::detail::sort
