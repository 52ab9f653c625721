#pragma once

// Converts a caller's input, which is one View or a std::tuple of them, to the form that a Problem
// holds.

#include <cmath>
#include <limits>
#include <pentathlon/stencil/detail/call/problem.hpp>
#include <pentathlon/stencil/detail/geometry/geometry.hpp>
#include <tuple>
#include <type_traits>

namespace pentathlon::detail::stencil {

/// The inputs or the outputs of a call, which are one View or a std::tuple of them, as a tuple.
template <class View>
std::tuple<const View&> as_views(const View& view) {
  return {view};
}

template <class... Views>
const std::tuple<Views...>& as_views(const std::tuple<Views...>& views) {
  return views;
}

template <class Views>
using TupleOf = std::decay_t<decltype(as_views(std::declval<const Views&>()))>;

/// The input that decides the order of the axes, and the layout of new outputs.
template <class Input>
using FirstOf = std::decay_t<std::tuple_element_t<0, TupleOf<Input>>>;

/// The element type and the type of the Preprocess, for one input or for several.
template <class View>
struct InputKind {
  using Element = typename View::non_const_value_type;
  template <class Map>
  using MapFor = Map;
};

template <class... Views>
struct InputKind<std::tuple<Views...>> {
  using Element = Zip<typename std::decay_t<Views>::non_const_value_type...>;
  template <class Map>
  using MapFor = std::conditional_t<std::is_same_v<Map, Identity>, Identity, ZipMap<Map>>;
};

/// The rank of the output.
template <class Input, class Extents>
inline constexpr int rank_for = support::max(backend::rank_of<FirstOf<Input>>, Extents::rank);

template <class Exec, class Views>
inline constexpr bool are_accessible = false;
template <class Exec, class... Views>
inline constexpr bool are_accessible<Exec, std::tuple<Views...>> =
    (backend::is_accessible<Exec, std::decay_t<Views>> && ...);

/// The data type of a View of `Rank` axes.
template <class T, int Rank>
struct Pointers {
  using type = typename Pointers<T*, Rank - 1>::type;
};
template <class T>
struct Pointers<T, 0> {
  using type = T;
};

template <class View>
PerAxis extents_of(const View& view) {
  static_assert(backend::rank_of<View> >= 1 && backend::rank_of<View> <= max_rank,
                "a stencil's arrays have rank 1 to 6");
  PerAxis extents;
  for (int axis = 0; axis < max_rank; ++axis) {
    extents[axis] = axis < backend::rank_of<View> ? view.extent(axis) : 1;
  }
  return extents;
}

/// The extents that all inputs share.
template <class First, class... Others>
PerAxis common_extents(const First& first, const Others&... others) {
  int index = 0;
  [[maybe_unused]] const auto check = [&](const PerAxis& extents, int rank) {
    ++index;
    if (extents == extents_of(first)) return;
    throw InvalidInput(
        support::join("stencil: input ", index, " is ", describe(extents, rank), "; expected ",
                      describe(extents_of(first), backend::rank_of<First>), ", as input 0 is"));
  };
  (check(extents_of(others), backend::rank_of<Others>), ...);
  return extents_of(first);
}

/// The padding as an element. An integer type must hold it exactly.
template <class T, class Given>
T padding_as(Given value) {
  if constexpr (std::is_integral_v<T> && std::is_arithmetic_v<Given>) {
    using Limits = std::numeric_limits<T>;
    const auto wide = static_cast<long double>(value);
    support::require(wide >= Limits::lowest() && wide <= static_cast<long double>(Limits::max()) &&
                         wide == std::floor(wide),
                     "stencil: the padding is ", +value, "; expected a whole number from ",
                     +Limits::lowest(), " to ", +Limits::max());
  }
  return static_cast<T>(value);
}

template <class View, class Given>
auto padding_for(const View& /*input*/, Given value) {
  return padding_as<typename View::non_const_value_type>(value);
}

template <class... Views, class Given>
auto padding_for(const std::tuple<Views...>& /*inputs*/, Given value) {
  return typename InputKind<std::tuple<Views...>>::Element{
      {padding_as<typename std::decay_t<Views>::non_const_value_type>(value)}...};
}

/// Whether a strided View's last axis is faster than its first, ignoring axes of one element.
template <class View>
bool has_reversed_axes(const View& view) {
  int first = 0;
  int last = backend::rank_of<View> - 1;
  while (first < last && view.extent(first) <= 1) ++first;
  while (first < last && view.extent(last) <= 1) --last;
  return view.stride(last) < view.stride(first);
}

template <class Input, class Layout>
inline constexpr bool has_layout = std::is_same_v<typename Input::array_layout, Layout>;

/// Returns `visit(flipped)`, with the number of axes to reverse as a std::integral_constant: all if
/// the first input's last axis is its fastest, and otherwise none.
template <class Input, class Visit>
auto in_memory_order_of([[maybe_unused]] const Input& input, const Visit& visit) {
  using First = FirstOf<Input>;
  constexpr int rank = backend::rank_of<First>;
  constexpr int flippable = rank == 1 || has_layout<First, Kokkos::LayoutLeft> ? 0 : rank;
  if constexpr (flippable > 0 && !has_layout<First, Kokkos::LayoutRight>) {
    if (!has_reversed_axes(std::get<0>(as_views(input)))) {
      return visit(std::integral_constant<int, 0>());
    }
  }
  return visit(std::integral_constant<int, flippable>());
}

template <class Problem, class T, class View>
support::Strided<T, Problem::rank> in_memory_order(const View& view) {
  const auto given = support::strided<T, max_rank>(view);
  support::Strided<T, Problem::rank> array;
  array.data = given.data;
  for (int axis = 0; axis < Problem::rank; ++axis) {
    array.extent[axis] = given.extent[Problem::swap_order(axis)];
    // An empty View may have no address to step from.
    array.stride[axis] = view.size() == 0 ? 0 : given.stride[Problem::swap_order(axis)];
  }
  return array;
}

template <class Problem, class View>
auto input_array(const View& view) {
  return in_memory_order<Problem, const typename View::value_type>(view);
}

template <class Problem, class... Views>
auto input_array(const std::tuple<Views...>& views) {
  return std::apply(
      [](const auto&... each) {
        ZipArray<typename Problem::Address, Problem::rank> zip{{{each.data()}...}, {}, {}, {}};
        int input = 0;
        const auto add = [&](const auto& array) {
          for (int axis = 0; axis < Problem::rank; ++axis) {
            zip.extent[axis] = array.extent[axis];
            zip.stride[axis].of[input] = array.stride[axis];
            zip.first_stride[axis] = zip.stride[axis].of[0];
          }
          ++input;
        };
        (add(input_array<Problem>(each)), ...);
        return zip;
      },
      views);
}

template <class Wanted, class Map>
Wanted map_for(const Map& map) {
  if constexpr (std::is_same_v<Wanted, Map>) {
    return map;
  } else {
    return {map};
  }
}

}  // namespace pentathlon::detail::stencil
