#pragma once

// The types that a caller of `stencil` or `iterate` names: windows, results and options.

#include <array>
#include <cstdint>
#include <pentathlon/backend/compiler.hpp>
#include <type_traits>
#include <vector>

namespace pentathlon {
namespace detail::stencil {

inline constexpr int max_rank = 6;

/// What `window<Extents...>()` returns.
template <int... Extents>
struct FixedExtents {
  static_assert(sizeof...(Extents) >= 1 && sizeof...(Extents) <= max_rank,
                "a window has 1 to 6 extents");
  static_assert(((Extents >= 1) && ...), "each extent of a window must be at least 1");
  static constexpr int rank = sizeof...(Extents);
  static constexpr bool is_fixed = true;

  static PENTATHLON_INLINE constexpr int extent(int axis) {
    int found = 1;
    ((found = axis-- == 0 ? Extents : found), ...);
    return found;
  }
};

/// What `window(extents...)` returns.
template <int Rank>
struct RuntimeExtents {
  static_assert(Rank >= 1 && Rank <= max_rank, "a window has 1 to 6 extents");
  static constexpr int rank = Rank;
  static constexpr bool is_fixed = false;

  std::int64_t extent(int axis) const { return axis < Rank ? extents[axis] : 1; }

  std::array<std::int64_t, Rank> extents;
};

/// A tuple that device code can use.
template <class... Items>
struct Tuple {};

template <class First, class... Rest>
struct Tuple<First, Rest...> {
  First first;
  Tuple<Rest...> rest;
};

PENTATHLON_INLINE Tuple<> tuple_of() { return {}; }

template <class First, class... Rest>
PENTATHLON_INLINE Tuple<First, Rest...> tuple_of(First first, Rest... rest) {
  return {first, tuple_of(rest...)};
}

}  // namespace detail::stencil

/// A window whose extents are known at compile time, which is the fast kind: `window<5, 5>()`.
template <int First, int... Rest>
constexpr detail::stencil::FixedExtents<First, Rest...> window() {
  return {};
}

/// A window whose extents are known at run time: `window(rows, columns)`.
template <class... Integers>
detail::stencil::RuntimeExtents<sizeof...(Integers)> window(Integers... extents) {
  static_assert((std::is_integral_v<Integers> && ...), "a window's extents are integers");
  return {{static_cast<std::int64_t>(extents)...}};
}

/// What a function with several outputs returns: one value for each, of any types.
template <class... Values>
PENTATHLON_INLINE detail::stencil::Tuple<Values...> results(Values... values) {
  return detail::stencil::tuple_of(values...);
}

/// Option: how far windows reach past the array, for a window of extent W.
enum class Shape {
  full,   ///< W-1 before and after. This is the default.
  same,   ///< floor((W-1)/2) before and floor(W/2) after, which keeps the array's extents.
  valid,  ///< Not at all.
};

/// Option: keeps every s-th output, starting with the first. One number serves every axis.
/// Several serve the leading axes, and the others have stride 1.
struct Stride {
  template <class... Integers, class = std::enable_if_t<(std::is_integral_v<Integers> && ...)>>
  explicit Stride(Integers... each) : steps{static_cast<std::int64_t>(each)...} {}

  std::vector<std::int64_t> steps;
};

/// How many steps `iterate` takes.
struct Steps {
  template <class Integer, class = std::enable_if_t<std::is_integral_v<Integer>>>
  explicit Steps(Integer steps) : count(static_cast<std::int64_t>(steps)) {}

  std::int64_t count;
};

/// Option: what stands outside `a b c d`, on every axis. The pattern goes on as far as windows
/// reach.
enum class Boundary {
  constant,  ///< `p p [a b c d] p p`, for the Padding p. This is the default.
  nearest,   ///< `a a [a b c d] d d`
  wrap,      ///< `c d [a b c d] a b`
  reflect,   ///< `b a [a b c d] d c`
  mirror,    ///< `c b [a b c d] c b`
};

/// Option: one Boundary for every axis, or several for the leading axes. The others are `constant`.
struct Boundaries {
  template <class... Modes, class = std::enable_if_t<(std::is_same_v<Modes, Boundary> && ...)>>
  explicit Boundaries(Modes... each) : modes{each...} {}

  std::vector<Boundary> modes;
};

/// Option: the value outside the array, on axes whose Boundary is `constant`. The default is 0.
template <class T>
struct Padding {
  explicit Padding(T padding) : value(padding) {}

  T value;
};

/// Option: maps each element, padding included, before the stencil's function sees it. It may
/// change the type, and may be called any number of times for an element.
template <class Function>
struct Preprocess {
  explicit Preprocess(const Function& map) : function(map) {}

  Function function;
};

}  // namespace pentathlon
