#pragma once

#include <pentathlon/domain/actions.hpp>
#include <pentathlon/support/divisor.hpp>
#include <pentathlon/support/launch.hpp>
#include <pentathlon/support/variants.hpp>

namespace pentathlon::detail::domain {

/// Numbers the slots of all lines in a row, and finds a slot from its number.
class Slots {
 public:
  struct Slot {
    Index in_line;
    Index j;
    Index k;
  };

  /// All three are at least 1.
  explicit Slots(Index per_line = 1, Index lines = 1, Index planes = 1)
      : per_line_(per_line), height_(lines), count_(per_line * lines * planes) {}

  PENTATHLON_INLINE Index count() const { return count_; }

  PENTATHLON_INLINE Slot operator[](Index number) const {
    const auto line = per_line_.divide(number);
    const auto plane = height_.divide(line.quotient);
    return {line.remainder, plane.remainder, plane.quotient};
  }

 private:
  support::Divisor per_line_;
  support::Divisor height_;
  Index count_;
};

template <class Action>
struct FlatKernel {
  Action action;
  Slots elements;

  KOKKOS_FUNCTION void operator()(Index number) const {
    const Slots::Slot at = elements[number];
    action(at.in_line, at.j, at.k);
  }
};

}  // namespace pentathlon::detail::domain

namespace pentathlon::extract_variants {

/// A RangePolicy over the elements, so that no thread idles however short the lines are.
struct Flat : support::Variant {
  static constexpr std::string_view name = "flat";

  template <class Exec, class Action>
  static void run(const detail::domain::Call<Exec, Action>& call) {
    if (call.size() == 0) return;
    const detail::domain::Slots elements(call.action.extent(0), call.action.extent(1),
                                         call.action.extent(2));
    support::launch_range(call.label(name), call.exec, elements.count(),
                          detail::domain::FlatKernel<Action>{call.action, elements});
  }
};

}  // namespace pentathlon::extract_variants
