#pragma once

#include <algorithm>
#include <limits>
#include <pentathlon/domain/fetch/call.hpp>
#include <pentathlon/domain/fetch/host_strips.hpp>
#include <pentathlon/support/launch.hpp>
#include <pentathlon/support/variants.hpp>
#include <pentathlon/support/warp.hpp>

namespace pentathlon::detail::fetch {

inline constexpr int warp = 32;

/// The sums of one warp: up to `Rows` rows of 32 bins, a lane holding one bin of each row.
template <int Rows, int Batch>
struct WarpSums {
  Fold fold{1, 0, 0};
  int first_bin = 0;
  int rows = 0;
  int next_repeat = 0;
  float sums[Rows] = {};

  /// Adds the repeats that begin before sample `end`. `window[0]` is sample `begin`.
  PENTATHLON_INLINE void add_window(const float* window, int begin, int end, int lane) {
    int count = warp;
    while (count == warp) {
      // Each lane works out the offset of one repeat, for all of them.
      const bool exists = lane < fold.repeats - next_repeat;
      const int start = exists ? fold.offset(next_repeat + lane) + first_bin : end;
      count = support::count_ones(support::warp_ballot(start < end));
      int i = 0;
      for (; i + Batch <= count; i += Batch) add<Batch>(window + lane, start - begin, i);
      for (; i < count; ++i) add<1>(window + lane, start - begin, i);
      next_repeat += count;
    }
  }

  /// Adds the repeats whose starts are held by `Repeats` lanes from `first_lane` on.
  template <int Repeats>
  PENTATHLON_INLINE void add(const float* window, int start, int first_lane) {
    const float* samples[Repeats];
    PENTATHLON_UNROLL
    for (int i = 0; i < Repeats; ++i) {
      samples[i] = window + support::warp_shuffle(start, first_lane + i);
    }
    PENTATHLON_UNROLL
    for (int row = 0; row < Rows; ++row) {
      if (row >= rows) break;
      PENTATHLON_UNROLL
      for (int i = 0; i < Repeats; ++i) sums[row] += samples[i][row * warp];
    }
  }
};

/// A warp takes a segment of a trial's bins. Its team passes the samples through scratch, a window
/// at a time, so that each is fetched once for all the team's warps.
template <int Threads, int PerThread, int Batch>
struct WindowKernel {
  static constexpr int most_rows = 16;
  static constexpr int window_length = Threads * PerThread;
  /// Windows overlap by a segment, so that each repeat of it lies whole in one of them.
  static constexpr int window_step = window_length - most_rows * warp;

  Folds folds;
  /// Of each trial.
  int segments;
  int warps_per_team;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    const int thread = team.team_rank();
    const int lane = thread % warp;
    const std::int64_t task = std::int64_t{team.league_rank()} * warps_per_team + thread / warp;
    const std::int64_t trial = task / segments;
    const auto segment = static_cast<int>(task % segments);
    const bool active = thread / warp < warps_per_team && trial < folds.trials();

    float ahead[PerThread];
    read_ahead(ahead, 0, thread);
    WarpSums<most_rows, Batch> own;
    if (active) own.fold = folds.fold(trial);
    if (*folds.refused != 0) return;
    const int trial_rows = support::ceil_div(own.fold.bins, warp);
    const int segment_rows = support::ceil_div(trial_rows, segments);
    own.first_bin = segment * segment_rows * warp;
    own.rows = support::min(segment_rows, trial_rows - segment * segment_rows);

    float* window = support::team_scratch<float>(team);
    for (int begin = 0; begin < folds.samples(); begin += window_step) {
      team.team_barrier();
      PENTATHLON_UNROLL
      for (int i = 0; i < PerThread; ++i) window[thread + i * Threads] = ahead[i];
      team.team_barrier();
      read_ahead(ahead, begin + window_step, thread);
      if (own.rows > 0) own.add_window(window, begin, begin + window_step, lane);
    }
    if (!active) return;

    PENTATHLON_UNROLL
    for (int row = 0; row < most_rows; ++row) {
      const int bin = own.first_bin + row * warp + lane;
      if (row < own.rows && bin < own.fold.bins) folds.output(bin, trial) = own.sums[row];
    }
    for (int bin = own.fold.bins + segment * warp + lane; bin < folds.width();
         bin += segments * warp) {
      folds.output(bin, trial) = 0;
    }
  }

  /// The next window waits in registers, so that its loads overlap the sums of this one.
  PENTATHLON_INLINE void read_ahead(float (&ahead)[PerThread], int begin, int thread) const {
    PENTATHLON_UNROLL
    for (int i = 0; i < PerThread; ++i) {
      const int sample = begin + thread + i * Threads;
      ahead[i] = sample < folds.samples() ? folds.data(sample) : 0.0F;
    }
  }
};

template <int Threads, int MinTeams, int PerThread, int Batch, class Exec>
void run_windows(const Call<Exec>& call) {
  using Kernel = WindowKernel<Threads, PerThread, Batch>;
  constexpr int team_warps = Threads / warp;
  const Folds& folds = call.folds;
  const std::int64_t resident_teams = MinTeams * support::Backend<Exec>::processors(call.exec);
  // Long segments need the fewest offsets, but few trials need short ones to fill the device.
  const std::int64_t rows = support::ceil_div(folds.width(), warp);
  const std::int64_t segments = std::clamp(resident_teams * team_warps / folds.trials(),
                                           support::ceil_div(rows, Kernel::most_rows), rows);
  // All warps of a team share one scratch, so teams of equal loads finish soonest.
  const std::int64_t tasks = folds.trials() * segments;
  const std::int64_t waves = support::ceil_div(tasks, resident_teams * team_warps);
  const std::int64_t warps_per_team = support::ceil_div(tasks, resident_teams * waves);
  support::launch_teams<Threads, MinTeams>(
      "pentathlon::domain::fetch::tiled", call.exec, support::ceil_div(tasks, warps_per_team),
      support::aligned_scratch_bytes(Kernel::window_length * sizeof(float)),
      Kernel{folds, static_cast<int>(segments), static_cast<int>(warps_per_team)});
}

}  // namespace pentathlon::detail::fetch

namespace pentathlon::fetch_variants {

/// Works out each offset once for many bins. On a GPU the samples pass through team scratch.
struct Tiled : support::Variant {
  static constexpr std::string_view name = "tiled";

  template <class Exec>
  static void run(const detail::fetch::Call<Exec>& call) {
    if (call.folds.output.size() == 0) return;
    if constexpr (support::is_cuda<Exec>) {
      detail::fetch::run_windows<1024, 1, 9, 4>(call);
    } else {
      const detail::fetch::HostStrips strips{call.folds};
      support::launch_range("pentathlon::domain::fetch::tiled", call.exec, strips.count(), strips);
    }
  }
};

}  // namespace pentathlon::fetch_variants
