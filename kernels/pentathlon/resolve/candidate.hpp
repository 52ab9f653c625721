#pragma once

// The branch-free core. An entry's flag and gain become one integer, its rank, so that all the
// rules (unassigned, NaN, signed zeros) come down to one comparison.

#include <cstdint>
#include <cstring>
#include <limits>
#include <pentathlon/resolve/call.hpp>
#include <type_traits>

namespace pentathlon::detail::resolve {

template <class Gain>
struct Ranks {
  using Rank = std::conditional_t<sizeof(Gain) == 4, std::int32_t, std::int64_t>;

  static constexpr Rank unassigned = std::numeric_limits<Rank>::min();
  static constexpr Rank not_a_number = unassigned + 1;
  static constexpr Rank magnitude_mask = std::numeric_limits<Rank>::max();
  static constexpr Rank infinity =
      magnitude_mask - ((Rank{1} << (std::numeric_limits<Gain>::digits - 1)) - 1);

  /// A number's sign and magnitude in two's complement keep its order, and make -0 equal +0.
  /// The selects are masks, since host compilers turn `?:` here back into branches.
  PENTATHLON_INLINE static Rank of(bool assigned, Gain gain) {
    Rank bits = 0;
    memcpy(&bits, &gain, sizeof bits);
    const Rank magnitude = bits & magnitude_mask;
    const Rank sign = -static_cast<Rank>(bits < 0);
    const Rank rank = magnitude > infinity ? Rank{not_a_number} : (magnitude ^ sign) - sign;
    return ((rank ^ unassigned) & -static_cast<Rank>(assigned)) ^ unassigned;
  }
};

/// The best entry so far. Its row is -1 until an assigned entry has been offered.
template <class Gain>
struct Candidate {
  using Rank = typename Ranks<Gain>::Rank;

  Rank rank = Ranks<Gain>::unassigned;
  int row = -1;

  /// For entries that come in ascending rows.
  PENTATHLON_INLINE void offer(Rank new_rank, int new_row) {
    const bool better = new_rank > rank;
    rank = better ? new_rank : rank;
    row = better ? new_row : row;
  }

  /// For candidates that come in any order.
  PENTATHLON_INLINE void merge(const Candidate& other) {
    const bool better = other.rank > rank || (other.rank == rank && other.row < row);
    rank = better ? other.rank : rank;
    row = better ? other.row : row;
  }
};

/// The best of the rows `begin`, `begin + step`, ... below `end`. The loads of `Batch` rows are
/// issued before any of them is used, which keeps enough bytes in flight to fill a GPU's memory
/// bus.
template <int Batch, class Flag, class Gain>
PENTATHLON_INLINE Candidate<Gain> best_of(const Contest<Flag, Gain>& contest, int begin, int end,
                                          int step) {
  Candidate<Gain> best;
  const Flag* assigned = contest.first_assigned + begin * contest.assigned_stride;
  const Gain* gain = contest.first_gain + begin * contest.gain_stride;
  for (int row = begin; row < end; row += Batch * step) {
    Flag flags[Batch] = {};
    Gain gains[Batch] = {};
    PENTATHLON_UNROLL
    for (int i = 0; i < Batch; ++i) {
      if (row + i * step < end) {
        flags[i] = *assigned;
        gains[i] = *gain;
      }
      assigned += step * contest.assigned_stride;
      gain += step * contest.gain_stride;
    }
    PENTATHLON_UNROLL
    for (int i = 0; i < Batch; ++i) {
      best.offer(Ranks<Gain>::of(flags[i] != Flag{0}, gains[i]), row + i * step);
    }
  }
  return best;
}

/// Writes the rows `begin`, `begin + step`, ... below `end`.
template <int Batch, class Flag, class Gain>
PENTATHLON_INLINE void keep_only(int winner, const Contest<Flag, Gain>& contest, int begin, int end,
                                 int step) {
  Flag* output = contest.first_output + begin * contest.output_stride;
  for (int row = begin; row < end; row += Batch * step) {
    PENTATHLON_UNROLL
    for (int i = 0; i < Batch; ++i) {
      if (row + i * step < end) *output = static_cast<Flag>(row + i * step == winner);
      output += step * contest.output_stride;
    }
  }
}

}  // namespace pentathlon::detail::resolve
