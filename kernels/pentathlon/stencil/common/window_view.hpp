#pragma once

// The user's function from the library's side: what it is given, and what it takes and returns.

#include <cstdint>
#include <pentathlon/stencil/common/arguments.hpp>
#include <type_traits>
#include <utility>

namespace pentathlon::detail::stencil {

/// The window that the user's function gets. `Read` takes a point within it, and `Taps` gives a
/// run-time window's extent on an axis in memory order.
template <class Problem, class Read, class Taps = typename Problem::Offset>
struct WindowView {
  using value_type = typename Problem::Value;
  using Extents = typename Problem::Extents;

  template <class... Indices>
  PENTATHLON_INLINE value_type operator()(Indices... indices) const {
    static_assert(sizeof...(Indices) <= max_rank, "a window takes at most 6 indices");
    const int given[max_rank] = {static_cast<int>(indices)...};
    return read(in_memory_order(given, std::make_integer_sequence<int, Problem::rank>()));
  }

  PENTATHLON_INLINE int extent(int axis) const {
    if constexpr (Extents::is_fixed) {
      return Extents::extent(axis);
    } else {
      return search(axis, std::make_integer_sequence<int, Extents::rank>());
    }
  }

  Taps extents;
  Read read;

 private:
  /// A subscript would force the extents out of registers.
  template <int... Axes>
  PENTATHLON_INLINE int search(int axis, std::integer_sequence<int, Axes...> /*axes*/) const {
    int found = 1;
    ((found = axis == Axes ? extents[Problem::swap_order(Axes)] : found), ...);
    return found;
  }

  /// Indices past the window's rank can only be 0.
  template <int... Axes>
  static PENTATHLON_INLINE typename Problem::Offset in_memory_order(
      const int (&given)[max_rank], std::integer_sequence<int, Axes...> /*axes*/) {
    return {
        {(Problem::swap_order(Axes) < Extents::rank ? given[Problem::swap_order(Axes)] : 0)...}};
  }
};

/// Stands for a `Read` where only types matter.
template <class Value>
struct AnyRead {
  template <class Tap>
  PENTATHLON_INLINE Value operator()(const Tap& /*tap*/) const {
    return Value();
  }
};

/// How many int32 indices `Function` takes after a window, or -1 if it cannot be called.
template <class Function, class Window, class... Indices>
constexpr int count_indices() {
  if constexpr (std::is_invocable_v<const Function&, const Window&, Indices...>) {
    return sizeof...(Indices);
  } else if constexpr (sizeof...(Indices) == max_rank) {
    return -1;
  } else {
    return count_indices<Function, Window, Indices..., std::int32_t>();
  }
}

template <class Problem>
struct IndexCount {
  static constexpr int value =
      count_indices<typename Problem::Function,
                    WindowView<Problem, AnyRead<typename Problem::Value>>>();
  static_assert(value >= 0,
                "the function must take a window and up to 6 int32 indices; a parameter of type "
                "Window<T, Extents...> must name the preprocessed type and the call's extents");
};

template <class Value>
PENTATHLON_INLINE Tuple<Value> as_tuple(const Value& value) {
  return {value, {}};
}

template <class... Values>
PENTATHLON_INLINE Tuple<Values...> as_tuple(const Tuple<Values...>& values) {
  return values;
}

}  // namespace pentathlon::detail::stencil
