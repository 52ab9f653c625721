#pragma once

// Functions that join all elements of a window. stencil.hpp includes this header.

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <pentathlon/support/arithmetic.hpp>
#include <type_traits>

namespace pentathlon {
// In the namespace of the windows, lookup by arguments would find these beside a user's own.
namespace detail::taps {

/// Calls `visit` with each element of the window `x`, axis 0 fastest.
template <int Axis, class AnyWindow, class Visit, class... Later>
KOKKOS_INLINE_FUNCTION void for_each_along(const AnyWindow& x, const Visit& visit, Later... later) {
  if constexpr (Axis < 0) {
    visit(x(later...));
  } else {
    for (int i = 0; i < x.extent(Axis); ++i) for_each_along<Axis - 1>(x, visit, i, later...);
  }
}

template <class AnyWindow, class Visit>
KOKKOS_INLINE_FUNCTION void for_each_element(const AnyWindow& x, const Visit& visit) {
  for_each_along<AnyWindow::Extents::rank - 1>(x, visit);
}

/// Unlike `||` it has no branch, which would keep a compiler from using vectors.
KOKKOS_INLINE_FUNCTION bool either(bool a, bool b) { return (int{a} | int{b}) != 0; }

}  // namespace detail::taps

namespace stencil_functions {

/// A stencil's function that joins the elements of its window by `join(a, b)`, in any order. Where
/// the window is large, `auto` does so in a time that does not grow with it.
template <class Join>
struct Fold {
  explicit Fold(const Join& given) : join(given) {}

  template <class AnyWindow>
  KOKKOS_INLINE_FUNCTION auto operator()(const AnyWindow& x) const {
    using T = typename AnyWindow::value_type;
    T total = T();
    bool is_first = true;
    detail::taps::for_each_element(x, [&](T element) {
      total = is_first ? element : join(total, element);
      is_first = false;
    });
    return total;
  }

  Join join;
};

/// Joins for a Fold, in the elements' own type. Integer sums wrap, and a NaN is passed on.
struct Sum {
  template <class T>
  KOKKOS_INLINE_FUNCTION T operator()(T a, T b) const {
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
    } else {
      return a + b;
    }
  }
};

struct Min {
  template <class T>
  KOKKOS_INLINE_FUNCTION T operator()(T a, T b) const {
    return detail::taps::either(b < a, support::is_nan(b)) ? b : a;
  }
};

struct Max {
  template <class T>
  KOKKOS_INLINE_FUNCTION T operator()(T a, T b) const {
    return detail::taps::either(a < b, support::is_nan(b)) ? b : a;
  }
};

}  // namespace stencil_functions
}  // namespace pentathlon
