#pragma once

#include <algorithm>
#include <pentathlon/domain/flat.hpp>
#include <pentathlon/support/brief.hpp>

namespace pentathlon::detail::domain {

/// The GPU form: a thread takes one aligned chunk, or what its line has of it.
template <class Action>
class ChunkKernel {
 public:
  /// The threads of each line begin at a multiple of `anchor` chunks, a power of two.
  ChunkKernel(const Action& action, int anchor)
      : action_(action),
        anchor_(anchor * Action::lanes),
        chunks_(support::ceil_div(action.extent(0) + anchor_ - 1, anchor_) * anchor,
                action.extent(1), action.extent(2)) {}

  Index threads() const { return chunks_.count(); }

  KOKKOS_FUNCTION void operator()(Index thread) const {
    const Slots::Slot at = chunks_[thread];
    const auto lead = static_cast<Index>(action_.phase(at.j, at.k) & (anchor_ - 1));
    action_.chunk(at.in_line * Action::lanes - lead, at.j, at.k);
  }

 private:
  Action action_;
  int anchor_;
  Slots chunks_;
};

template <class Action>
inline constexpr bool is_copy = false;
template <class T>
inline constexpr bool is_copy<Copy<T>> = true;

/// The host form: a work item takes a stretch of a long line, or a run of short ones.
template <class Action>
class StretchKernel {
 public:
  template <class Call>
  StretchKernel(const Call& call, int threads) : action_(call.action) {
    // Items long enough to hide the divisions that place them, and several for each thread.
    const Index wanted = std::clamp<Index>(call.size() / (Index{8} * threads), 1, longest);
    length_ = std::min(action_.extent(0), std::max(wanted, shortest));
    run_ = support::ceil_div(wanted, length_);
    items_ = Slots(support::ceil_div(action_.extent(0), length_),
                   support::ceil_div(action_.extent(1), run_), action_.extent(2));
  }

  Index items() const { return items_.count(); }

  /// Whether one thread is through in a few microseconds. A user's function may take any time.
  bool is_brief() const {
    if constexpr (is_copy<Action>) {
      const Index lines = action_.extent(1) * action_.extent(2);
      return lines <= brief_lines && lines * action_.extent(0) <= brief_elements;
    } else {
      return items() == 1;
    }
  }

  void operator()(Index number) const {
    const Action action = action_;  // Stores cannot alias a local copy.
    const Slots::Slot at = items_[number];
    const Index begin = at.in_line * length_;
    const Index end = std::min(begin + length_, action.extent(0));
    const Index end_line = std::min((at.j + 1) * run_, action.extent(1));
    for (Index j = at.j * run_; j < end_line; ++j) action.along(begin, end, j, at.k);
  }

 private:
  static constexpr Index shortest = 256;
  static constexpr Index longest = Index{1} << 16;
  static constexpr Index brief_lines = 1 << 8;  // Each may miss the cache, however short.
  static constexpr Index brief_elements = 1 << 14;

  Action action_;
  Index length_;
  Index run_;
  Slots items_;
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
      const StretchKernel<Action> kernel(call, support::Backend<Exec>::processors(call.exec));
      support::run_or_launch(call.label(name), call.exec, kernel.items(), kernel.is_brief(),
                             kernel);
      return name;
    } else {
      if constexpr (Action::lanes > 0) {
        if (call.action.has_chunks()) {
          const Index chunks = call.action.extent(0) / Action::lanes;
          // Whole cache lines for a warp, as far as few threads idle for it.
          const ChunkKernel<Action> kernel(call.action, chunks >= 64 ? 8 : chunks >= 16 ? 2 : 1);
          support::launch_range(call.label(name), call.exec, kernel.threads(), kernel);
          return name;
        }
      }
      return support::run_variant<Flat>(call);
    }
  }
};

}  // namespace pentathlon::extract_variants
