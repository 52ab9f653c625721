#pragma once

// Checks a caller's Views and options, and builds a Problem from them.

#include <pentathlon/stencil/detail/call/inputs.hpp>
#include <pentathlon/stencil/detail/geometry/geometry.hpp>
#include <pentathlon/support/dispatch.hpp>
#include <pentathlon/support/overlap.hpp>
#include <tuple>
#include <type_traits>

namespace pentathlon {

class Linear;

namespace detail::stencil {

template <class Option>
using IsShape = std::is_same<Option, Shape>;
template <class Option>
using IsStride = std::is_same<Option, Stride>;
template <class Option>
using IsBoundary =
    std::disjunction<std::is_same<Option, Boundary>, std::is_same<Option, Boundaries>>;
template <class Option>
using IsLinear = std::is_same<Option, Linear>;

template <class Option>
struct IsPadding : std::false_type {};
template <class T>
struct IsPadding<Padding<T>> : std::true_type {};

template <class Option>
struct IsPreprocess : std::false_type {};
template <class Function>
struct IsPreprocess<Preprocess<Function>> : std::true_type {};

template <class... Options>
inline constexpr bool are_known_options =
    sizeof...(Options) == support::count_common_options<Options...> +
                              support::count_options<IsShape, Options...> +
                              support::count_options<IsStride, Options...> +
                              support::count_options<IsBoundary, Options...> +
                              support::count_options<IsPadding, Options...> +
                              support::count_options<IsPreprocess, Options...> +
                              support::count_options<IsLinear, Options...>;

template <class... Options>
inline constexpr bool names_boundary = support::count_options<IsBoundary, Options...> > 0;

template <class... Options>
auto preprocess_of(const Options&... options) {
  const Preprocess<Identity> none{Identity()};
  return support::find_option<IsPreprocess>(none, options...).function;
}

template <class Input, class... Options>
auto padding_of(const Input& input, const Options&... options) {
  const Padding<int> zero(0);
  return padding_for(input, support::find_option<IsPadding>(zero, options...).value);
}

template <class Input, class Extents, class... Options>
Geometry geometry_for(const Input& input, const Extents& window, const Options&... options) {
  static_assert(are_known_options<Options...>,
                "a stencil's options are a Shape, a Stride, a Boundary or Boundaries, a Padding, a "
                "Preprocess, a Linear, a variant and a Workspace");
  PerAxis extents;
  for (int axis = 0; axis < max_rank; ++axis) extents[axis] = window.extent(axis);
  const Shape full = Shape::full;
  const Stride ones;
  constexpr int rank = rank_for<Input, Extents>;
  const PerAxis array =
      std::apply([](const auto&... views) { return common_extents(views...); }, as_views(input));
  Geometry geometry =
      make_geometry(rank, array, extents, support::find_option<IsShape>(full, options...),
                    support::find_option<IsStride>(ones, options...));
  if constexpr (names_boundary<Options...>) {
    const Boundaries given(support::find_option<IsBoundary>(full, options...));
    set_boundaries(geometry, rank, array, given.modes);
  }
  return geometry;
}

template <class View>
void check_extents(const Geometry& geometry, int rank, const View& output, int index, int count) {
  if (extents_of(output) == geometry.output) return;
  throw InvalidInput(support::join("stencil: ", output_name(index, count), " is ",
                                   describe(extents_of(output), backend::rank_of<View>),
                                   "; expected ", describe(geometry.output, rank)));
}

/// Throws if `array` shares memory with one of `outputs`, which are those from `index` on.
/// `owner` is the index of the output that `array` is, or -1 for the input.
template <class Array, class Outputs>
void check_no_overlap(const Array& array, int owner, const Outputs& outputs, int index, int count) {
  if (support::overlap(array, outputs.first)) {
    throw InvalidInput(support::join("stencil: ", output_name(index, count), " overlaps ",
                                     owner < 0 ? "the input" : output_name(owner, count),
                                     "; expected an array that lies apart"));
  }
  if constexpr (!std::is_empty_v<decltype(outputs.rest)>) {
    check_no_overlap(array, owner, outputs.rest, index + 1, count);
    if (owner < 0) check_no_overlap(outputs.first, index, outputs.rest, index + 1, count);
  }
}

template <int Flipped, bool HasEdges, class Extents, class Function, class Map, class Input,
          class... Outputs>
using ProblemFor = Problem<Function, typename InputKind<Input>::template MapFor<Map>,
                           typename InputKind<Input>::Element, Extents, rank_for<Input, Extents>,
                           Flipped, HasEdges, Outputs...>;

/// Checks the outputs, and puts everything in memory order.
template <int Flipped, bool HasEdges, class Extents, class Function, class Map, class T,
          class Input, class... Outputs>
auto make_problem(const Geometry& geometry, const Function& function, const Map& preprocess,
                  T padding, const Input& input, const Outputs&... outputs) {
  static_assert((!std::is_const_v<typename Outputs::value_type> && ...),
                "a stencil's outputs must be writable");
  using Made =
      ProblemFor<Flipped, HasEdges, Extents, Function, Map, Input, typename Outputs::value_type...>;
  int index = 0;
  (check_extents(geometry, rank_for<Input, Extents>, outputs, index++, Made::output_count), ...);
  check_indices(geometry, IndexCount<Made>::value);

  Sliding<Made::rank> sliding;
  for (int axis = 0; axis < Made::rank; ++axis) {
    const int given = Made::swap_order(axis);
    sliding.extents[axis] = geometry.output[given];
    sliding.window[axis] = static_cast<int>(geometry.window[given]);
    sliding.step[axis] = static_cast<int>(geometry.step[given]);
    sliding.before[axis] = static_cast<int>(geometry.before[given]);
  }
  Made problem{sliding,
               input_array<Made>(input),
               tuple_of(in_memory_order<Made, typename Outputs::value_type>(outputs)...),
               padding,
               function,
               map_for<typename Made::Map>(preprocess)};
  std::apply(
      [&](const auto&... views) {
        (check_no_overlap(input_array<Made>(views), -1, problem.outputs, 0, Made::output_count),
         ...);
      },
      as_views(input));
  if constexpr (HasEdges) {
    for (int axis = 0; axis < Made::rank; ++axis) {
      problem.edges[axis] = Edge(geometry.boundary[Made::swap_order(axis)],
                                 problem.input.extent[axis], sliding.before[axis]);
    }
  }
  return problem;
}

}  // namespace detail::stencil
}  // namespace pentathlon
