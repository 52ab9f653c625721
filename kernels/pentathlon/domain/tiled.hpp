#pragma once

#include <pentathlon/domain/flat.hpp>

namespace pentathlon::detail::domain {

/// The GPU form. Most threads move `Chunks` aligned 16-byte chunks each. The elements at the ends
/// of the lines, which fill no chunk, have threads of their own, so that no warp takes both paths.
template <class Action, int Chunks>
class ChunkKernel {
 public:
  template <class Call>
  ChunkKernel(const Call& call, int anchor_chunks)
      : action_(call.action),
        anchor_(anchor_chunks * lanes),
        ends_(call, 2 * end_length),
        chunks_(call, support::ceil_div(action_.extent(0) + anchor_ - 1, anchor_) * anchor_chunks),
        end_threads_(support::ceil_div(ends_.count(), warp) * warp) {}

  Index threads() const {
    return end_threads_ + support::ceil_div(chunks_.count(), warp * Chunks) * warp;
  }

  KOKKOS_FUNCTION void operator()(Index thread) const {
    if (thread >= end_threads_) {
      move_chunks(thread - end_threads_);
    } else if (thread < ends_.count()) {
      move_end_element(ends_[thread]);
    }
  }

 private:
  static constexpr int warp = 32;
  static constexpr int lanes = Action::lanes;
  /// At most this many elements at each end of a line belong to no whole chunk.
  static constexpr int end_length = lanes - 1 + Action::reach;

  PENTATHLON_INLINE bool is_whole(Index first) const {
    return first >= Action::reach && first + lanes + Action::reach <= action_.extent(0);
  }

  PENTATHLON_INLINE void move_chunks(Index thread) const {
    const Index lane = thread & (warp - 1);
    const Index first_slot = (thread - lane) * Chunks + lane;
    Slots::Slot at[Chunks];
    bool whole[Chunks];
    decltype(action_.load(0, 0, 0)) chunk[Chunks];
    PENTATHLON_UNROLL
    for (int c = 0; c < Chunks; ++c) {
      const Index slot = first_slot + Index{c} * warp;
      at[c] = chunks_[slot];
      const auto lead = static_cast<Index>(action_.phase(at[c].j, at[c].k) & (anchor_ - 1));
      at[c].in_line = at[c].in_line * lanes - lead;
      whole[c] = slot < chunks_.count() && is_whole(at[c].in_line);
      if (whole[c]) chunk[c] = action_.load(at[c].in_line, at[c].j, at[c].k);
    }
    PENTATHLON_UNROLL
    for (int c = 0; c < Chunks; ++c) {
      if (whole[c]) action_.store(at[c].in_line, at[c].j, at[c].k, chunk[c]);
    }
  }

  PENTATHLON_INLINE void move_end_element(const Slots::Slot& at) const {
    const Index width = action_.extent(0);
    const Index tail_shift = support::max<Index>(width - 2 * end_length, 0);
    const Index i = at.in_line + (at.in_line < end_length ? 0 : tail_shift);
    const auto lane = static_cast<Index>((action_.phase(at.j, at.k) + i) % lanes);
    if (i < width && !is_whole(i - lane)) action_(i, at.j, at.k);
  }

  Action action_;
  /// A line's first chunk slot lies at a multiple of this many elements, a power of two.
  int anchor_;
  Slots ends_;
  Slots chunks_;
  Index end_threads_;
};

/// The host form: a work item takes a line, or a stretch of a long one.
template <class Action>
struct StretchKernel {
  static constexpr Index longest = Index{1} << 16;

  Action action;
  Slots stretches;

  void operator()(Index number) const {
    const Slots::Slot at = stretches[number];
    const Index begin = at.in_line * longest;
    action.along(begin, support::min(begin + longest, action.extent(0)), at.j, at.k);
  }
};

}  // namespace pentathlon::detail::domain

namespace pentathlon::extract_variants {

/// Wide aligned accesses, whatever the alignment of the domain. On a GPU they need contiguous lines
/// and elements of 1, 2, 4 or 8 bytes; other arrays are passed on to `flat`.
struct Tiled : support::Variant {
  static constexpr std::string_view name = "tiled";

  template <class Exec, class Action>
  static std::string_view run(const detail::domain::Call<Exec, Action>& call) {
    using namespace detail::domain;
    if (call.size() == 0) return name;
    if constexpr (!support::is_cuda<Exec>) {
      using Kernel = StretchKernel<Action>;
      const Slots stretches(call, support::ceil_div(call.action.extent(0), Kernel::longest));
      support::launch_range(call.label(name), call.exec, stretches.count(),
                            Kernel{call.action, stretches});
      return name;
    } else {
      if constexpr (Action::lanes > 0) {
        if (call.action.has_chunks()) {
          const bool is_long = call.action.extent(0) >= 128 * Action::lanes;
          const ChunkKernel<Action, 2> kernel(call, is_long ? 8 : 1);
          support::launch_range(call.label(name), call.exec, kernel.threads(), kernel);
          return name;
        }
      }
      return support::run_variant<Flat>(call);
    }
  }
};

}  // namespace pentathlon::extract_variants
