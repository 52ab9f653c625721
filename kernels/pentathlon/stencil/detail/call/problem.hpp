#pragma once

// One call of `stencil` as kernels see it, and the steps that all variants share: reading an
// element, showing a window to the user's function, and storing its results.
//
// Axes here are in memory order, the fastest first. Only the window and the indices that the
// user's function gets are in the caller's order.

#include <cstdint>
#include <pentathlon/backend/primitives.hpp>
#include <pentathlon/stencil/detail/function/window_view.hpp>
#include <pentathlon/stencil/detail/geometry/edge.hpp>
#include <pentathlon/stencil/detail/geometry/point.hpp>
#include <pentathlon/stencil/detail/geometry/sliding.hpp>
#include <pentathlon/support/strided.hpp>
#include <pentathlon/workspace.hpp>
#include <type_traits>
#include <utility>

namespace pentathlon::detail::stencil {

struct Identity {
  template <class T>
  PENTATHLON_INLINE T operator()(T value) const {
    return value;
  }
};

/// `Flipped` is the number of the caller's axes whose order is reversed in memory: 0 for
/// LayoutLeft, and all for LayoutRight. Several inputs are treated as one, whose element type `T`
/// is a Zip.
template <class UserFunction, class UserMap, class T, class WindowExtents, int CallerRank,
          int Flipped, bool HasEdges, class... Outputs>
struct Problem : Sliding<support::max(CallerRank, 2)> {
  static constexpr int caller_rank = CallerRank;
  /// Kernels are simpler with two axes at least.
  static constexpr int rank = support::max(CallerRank, 2);
  using Function = UserFunction;
  using Map = UserMap;
  using Element = T;
  using Value = std::decay_t<std::invoke_result_t<const Map&, T>>;
  using Extents = WindowExtents;
  using Position = Point<std::int64_t, rank>;
  using Offset = Point<int, rank>;
  using Results = Tuple<Outputs...>;
  using Cursor = Tuple<Outputs*...>;
  using Address = typename Access<T, rank>::Address;
  using Step = typename Access<T, rank>::Step;
  static constexpr bool is_zip = Access<T, rank>::is_zip;
  static constexpr bool has_edges = HasEdges;
  static constexpr int input_count = Access<T, rank>::inputs;
  static constexpr int output_count = sizeof...(Outputs);
  static constexpr bool has_preprocess = !std::is_same_v<Map, Identity>;

  typename Access<T, rank>::Array input;
  Tuple<support::Strided<Outputs, rank>...> outputs;
  T padding;
  Function function;
  Map preprocess;
  std::conditional_t<HasEdges, Point<Edge, rank>, NoEdges> edges = {};

  /// The same call with a run-time window. A kernel that gains nothing from a fixed one takes this,
  /// and so is compiled once for all windows.
  auto with_runtime_window() const {
    using Any = Problem<Function, Map, T, RuntimeExtents<CallerRank>, CallerRank, Flipped, HasEdges,
                        Outputs...>;
    return Any{*this, input, outputs, padding, function, preprocess, edges};
  }

  /// Turns an axis of the caller into one in memory order, and back.
  static PENTATHLON_INLINE constexpr int swap_order(int axis) {
    return axis < Flipped ? Flipped - 1 - axis : axis;
  }

  /// Applies the boundary of `axis` to `index`. A result outside the array stands for the padding.
  template <class Index>
  PENTATHLON_INLINE Index source([[maybe_unused]] int axis, Index index) const {
    if constexpr (HasEdges) {
      return edges[axis].source(index, static_cast<Index>(input.extent[axis]));
    } else {
      return index;
    }
  }

  /// Calls the user's function for one output. `read(tap)` gives the preprocessed element at a
  /// point of the window. `taps` equals `window`, but a caller can set its extents to constants
  /// that the compiler sees.
  template <class Read>
  PENTATHLON_INLINE auto call(const Position& output, const Read& read, const Offset& taps) const {
    return call_with(WindowView<Problem, Read>{taps, read}, output,
                     std::make_integer_sequence<int, IndexCount<Problem>::value>());
  }

  /// The index that the function gets for the caller's `Axis`.
  template <int Axis>
  static PENTATHLON_INLINE std::int32_t index_of(const Position& output) {
    return Axis < rank ? static_cast<std::int32_t>(output[swap_order(Axis % rank)]) : 0;
  }

  /// What the function returned, with each result in the type of its output.
  template <class Returned>
  static PENTATHLON_INLINE Results results_of(const Returned& returned) {
    return convert<Outputs...>(as_tuple(returned));
  }

  /// As `call`, with each result in the type of its output.
  template <class Read>
  PENTATHLON_INLINE Results evaluate(const Position& output, const Read& read,
                                     const Offset& taps) const {
    return results_of(call(output, read, taps));
  }

  template <class Read>
  PENTATHLON_INLINE Results evaluate(const Position& output, const Read& read) const {
    return evaluate(output, read, this->window);
  }

  /// The addresses of `output` in each of the output arrays.
  template <bool Unit = false>
  PENTATHLON_INLINE Cursor cursor_at(const Position& output) const {
    return addresses<Unit>(outputs, output);
  }

  /// Stores `values`, and moves `cursor` one step along axis 1.
  PENTATHLON_INLINE void store(Cursor& cursor, const Results& values) const {
    store_each(outputs, cursor, values, [](const auto& strides) { return strides[1]; });
  }

  /// Stores `values`, and moves `cursor` by `advance`.
  PENTATHLON_INLINE void store(Cursor& cursor, const Results& values, const Offset& advance) const {
    store_each(outputs, cursor, values,
               [&](const auto& strides) { return offset_of(strides, advance); });
  }

  /// Computes one output with a bounds check on each read. `Unit` promises that the input has a
  /// stride of 1 on axis 0.
  template <bool Unit = false>
  PENTATHLON_INLINE void compute_checked(const Position& output) const {
    const Position first = this->corner(output);
    if constexpr (HasEdges) {
      constexpr auto axes = std::make_integer_sequence<int, rank>();
      if (crosses_an_edge(first, axes)) return compute_across_edges(output, first, axes);
    }
    const Address corner = opaque_input(input.data + offset_of<Unit>(input.stride, first));
    const auto read = [&](const Offset& tap) {
      const Address row = opaque_input(corner + row_offset_of(input.stride, tap));
      const bool inside = is_inside(first, tap, std::make_integer_sequence<int, rank>());
      return preprocess(inside ? row[Unit ? tap[0] : tap[0] * input.stride[0]] : padding);
    };
    Cursor cursor = cursor_at(output);
    store(cursor, evaluate(output, read));
  }

  /// Whether neighbours along axis 0 are neighbours in memory, in every output.
  PENTATHLON_INLINE bool has_dense_outputs() const { return are_dense(outputs); }

  /// The longest extent of a fixed window, or 0 for a run-time window.
  static PENTATHLON_INLINE constexpr int longest_extent() {
    int longest = 0;
    if constexpr (Extents::is_fixed) {
      for (int axis = 0; axis < rank; ++axis)
        longest = support::max(longest, Extents::extent(axis));
    }
    return longest;
  }

 private:
  /// Whether the window from `first` leaves the array on an axis that is not padded by a constant.
  template <int... Axes>
  PENTATHLON_INLINE bool crosses_an_edge(const Position& first,
                                         std::integer_sequence<int, Axes...> /*axes*/) const {
    return (... || (!edges[Axes].is_constant() &&
                    (first[Axes] < 0 || first[Axes] + this->window[Axes] > input.extent[Axes])));
  }

  /// Computes an output whose window crosses a boundary. For a small fixed window the boundary is
  /// applied once for each index on each axis, and for other windows once for each tap.
  template <int... Axes>
  PENTATHLON_INLINE void compute_across_edges(const Position& output, const Position& first,
                                              std::integer_sequence<int, Axes...> axes) const {
    constexpr int listed = longest_extent() <= 16 ? longest_extent() : 0;
    std::int64_t sources[rank][listed + 1] = {};
    for (int axis = 0; axis < rank && listed > 0; ++axis) {
      for (int k = 0; k < this->window[axis]; ++k) sources[axis][k] = source(axis, first[axis] + k);
    }
    const auto read = [&](const Offset& tap) {
      const Position at{
          {(listed > 0 ? sources[Axes][tap[Axes]] : source(Axes, first[Axes] + tap[Axes]))...}};
      return preprocess(is_inside(at, {}, axes) ? input.data[offset_of(input.stride, at)]
                                                : padding);
    };
    Cursor cursor = cursor_at(output);
    store(cursor, evaluate(output, read));
  }

  template <int... Axes>
  PENTATHLON_INLINE bool is_inside(const Position& first, const Offset& tap,
                                   std::integer_sequence<int, Axes...> /*axes*/) const {
    return (... & int{within(first[Axes] + tap[Axes], input.extent[Axes])}) != 0;
  }

  template <class View, int... Axes>
  PENTATHLON_INLINE auto call_with(const View& view, [[maybe_unused]] const Position& output,
                                   std::integer_sequence<int, Axes...> /*axes*/) const {
    if constexpr (is_zip) {
      return call_on_items(function, view, std::make_integer_sequence<int, input_count>(),
                           index_of<Axes>(output)...);
    } else {
      return function(view, index_of<Axes>(output)...);
    }
  }

  template <class To, class... Others, class From, class... Rest>
  static PENTATHLON_INLINE Tuple<To, Others...> convert(const Tuple<From, Rest...>& values) {
    if constexpr (sizeof...(Rest) == 0) {
      return {static_cast<To>(values.first), {}};
    } else {
      return {static_cast<To>(values.first), convert<Others...>(values.rest)};
    }
  }

  template <bool Unit, class First, class... Rest>
  static PENTATHLON_INLINE Tuple<First*, Rest*...> addresses(
      const Tuple<support::Strided<First, rank>, support::Strided<Rest, rank>...>& arrays,
      const Position& output) {
    First* const address = arrays.first.data + offset_of<Unit>(arrays.first.stride, output);
    if constexpr (sizeof...(Rest) == 0) {
      return {address, {}};
    } else {
      return {address, addresses<Unit>(arrays.rest, output)};
    }
  }

  template <class Arrays, class Addresses, class Values, class Distance>
  static PENTATHLON_INLINE void store_each(const Arrays& arrays, Addresses& cursor,
                                           const Values& values, const Distance& distance) {
    auto* const address = backend::opaque(cursor.first);
    *address = values.first;
    cursor.first = address + distance(arrays.first.stride);
    if constexpr (!std::is_empty_v<decltype(arrays.rest)>) {
      store_each(arrays.rest, cursor.rest, values.rest, distance);
    }
  }

  template <class Arrays>
  static PENTATHLON_INLINE bool are_dense([[maybe_unused]] const Arrays& arrays) {
    if constexpr (std::is_empty_v<Arrays>) {
      return true;
    } else {
      return arrays.first.stride[0] == 1 && are_dense(arrays.rest);
    }
  }
};

/// Stands for the absence of the option `Linear`.
struct NotLinear {};

/// The arguments that a variant gets.
template <class ExecutionSpace, class ProblemType, class LinearOption>
struct Call {
  using Exec = ExecutionSpace;
  using Problem = ProblemType;
  using Linear = LinearOption;

  const Exec& exec;
  const Problem& problem;
  Linear& linear;
  Workspace<Exec>& workspace;
};

}  // namespace pentathlon::detail::stencil
