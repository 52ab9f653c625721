#pragma once

// The branchless variant on a CPU.

#include <algorithm>
#include <cstdint>
#include <pentathlon/resolve/candidate.hpp>

namespace pentathlon::detail::resolve {

/// A work item resolves a block: a run of groups in a strip of columns.
template <class Flag, class Gain>
class HostBlocks {
 public:
  HostBlocks(const Groups<Flag, Gain>& groups, int threads)
      : groups_(groups),
        in_vectors_(groups.assigned.stride[1] == 1 && groups.gain.stride[1] == 1 &&
                    groups.output.stride[1] == 1 && groups.columns() >= narrowest_vector) {
    if (groups.contests() == 0) return;
    const std::int64_t widest = groups.row_major ? widest_strip : 1;
    // With fewer groups than threads, narrower strips give the idle threads work.
    const std::int64_t wanted = std::min(support::ceil_div<std::int64_t>(threads, groups.count),
                                         support::ceil_div(groups.columns(), cache_line_columns));
    width_ = std::min(widest, support::ceil_div(groups.columns(), wanted));
    strips_ = support::ceil_div(groups.columns(), width_);
    run_ = support::ceil_div(block_entries, width_ * groups.size);
    runs_ = support::ceil_div(groups.count, run_);
  }

  std::int64_t count() const { return runs_ * strips_; }

  void operator()(std::int64_t block) const {
    const std::int64_t first_group = (groups_.row_major ? block / strips_ : block % runs_) * run_;
    const std::int64_t column = (groups_.row_major ? block % strips_ : block / runs_) * width_;
    const std::int64_t end_group = std::min(first_group + run_, groups_.count);
    const int width = static_cast<int>(std::min(width_, groups_.columns() - column));
    const Groups<Flag, Gain> groups = groups_;  // Stores cannot alias a local copy.
    for (std::int64_t group = first_group; group < end_group; ++group) {
      if (in_vectors_) {
        resolve_strip(groups.contest(group, column), width);
        continue;
      }
      for (int i = 0; i < width; ++i) {
        const auto contest = groups.contest(group, column + i);
        keep_only<1>(best_of<1>(contest, 0, contest.rows, 1).row, contest, 0, contest.rows, 1);
      }
    }
  }

 private:
  using Rank = typename Ranks<Gain>::Rank;

  static constexpr std::int64_t narrowest_vector = 4;
  static constexpr std::int64_t cache_line_columns = 16;
  /// A strip's candidates stay in the level-1 cache.
  static constexpr std::int64_t widest_strip = 1024;
  /// Enough work to hide the divisions that place a block.
  static constexpr std::int64_t block_entries = 1024;

  /// Resolves `first` and the contests beside it, `width` in all, a row at a time.
  static void resolve_strip(const Contest<Flag, Gain>& first, int width) {
    Rank best[widest_strip];
    int winner[widest_strip];
    PENTATHLON_SIMD
    for (int i = 0; i < width; ++i) {
      best[i] = Ranks<Gain>::of(first.first_assigned[i] != Flag{0}, first.first_gain[i]);
      winner[i] = -static_cast<int>(first.first_assigned[i] == Flag{0});
    }
    for (int row = 1; row < first.rows; ++row) {
      const Flag* assigned = first.first_assigned + row * first.assigned_stride;
      const Gain* gain = first.first_gain + row * first.gain_stride;
      PENTATHLON_SIMD
      for (int i = 0; i < width; ++i) {
        const Rank rank = Ranks<Gain>::of(assigned[i] != Flag{0}, gain[i]);
        winner[i] += (row - winner[i]) & -static_cast<int>(rank > best[i]);
        best[i] = std::max(best[i], rank);
      }
    }
    for (int row = 0; row < first.rows; ++row) {
      Flag* output = first.first_output + row * first.output_stride;
      PENTATHLON_SIMD
      for (int i = 0; i < width; ++i) output[i] = static_cast<Flag>(winner[i] == row);
    }
  }

  Groups<Flag, Gain> groups_;
  bool in_vectors_;
  std::int64_t width_ = 0;
  std::int64_t strips_ = 0;
  std::int64_t run_ = 0;
  std::int64_t runs_ = 0;
};

}  // namespace pentathlon::detail::resolve
