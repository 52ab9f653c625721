#pragma once

#include <array>
#include <cstddef>
#include <pentathlon/stencil/detail/call/prepare.hpp>
#include <pentathlon/stencil/detail/function/signature.hpp>
#include <pentathlon/stencil/fold.hpp>
#include <pentathlon/stencil/iterate/call.hpp>
#include <pentathlon/stencil/median.hpp>
#include <pentathlon/stencil/variants/auto.hpp>
#include <pentathlon/stencil/variants/blocked.hpp>
#include <pentathlon/stencil/variants/naive.hpp>
#include <pentathlon/stencil/variants/network.hpp>
#include <pentathlon/stencil/variants/ranks.hpp>
#include <pentathlon/stencil/variants/registers.hpp>
#include <pentathlon/stencil/variants/separable.hpp>
#include <pentathlon/stencil/variants/spmv.hpp>
#include <pentathlon/stencil/variants/tiled.hpp>
#include <pentathlon/stencil/weights.hpp>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace pentathlon {

namespace stencil_variants {
#ifdef PENTATHLON_HAS_KOKKOS_KERNELS
using All =
    support::VariantList<Auto, Naive, Tiled, Registers, Blocked, Separable, Network, Ranks, Spmv>;
#else
using All = support::VariantList<Auto, Naive, Tiled, Registers, Blocked, Separable, Network, Ranks>;
#endif
}  // namespace stencil_variants

namespace detail::stencil {

/// A Problem with only those types of a call that its function depends on. It serves to check the
/// function's signature.
template <class Extents, class Function, class Input, class... Options>
using Prototype = ProblemFor<0, false, Extents, Function,
                             decltype(preprocess_of(std::declval<Options&>()...)), Input>;

template <int Flipped, class Extents, class Exec, class Function, class Input, class Outputs,
          class... Options>
std::string_view run(const Exec& exec, const Geometry& geometry, const Function& function,
                     const Input& input, const Outputs& outputs, Options&... options) {
  static_assert(are_accessible<Exec, TupleOf<Input>> && are_accessible<Exec, TupleOf<Outputs>>,
                "the Views must be accessible from the execution space");
  const auto padding = padding_of(input, options...);
  const auto problem = std::apply(
      [&](const auto&... views) {
        return make_problem<Flipped, names_boundary<Options...>, Extents>(
            geometry, function, preprocess_of(options...), padding, input, views...);
      },
      as_views(outputs));
  NotLinear not_linear;
  auto& linear = support::find_option<IsLinear>(not_linear, options...);
  const support::CallWorkspace<Exec> workspace(exec, options...);
  const Call<Exec, std::decay_t<decltype(problem)>, std::decay_t<decltype(linear)>> call{
      exec, problem, linear, workspace.get()};
  return support::dispatch<stencil_variants::All>(call, options...);
}

/// A std::tuple of new Views, one for each of `Values`.
template <class Layout, class Exec, class... Values, std::size_t Rank>
auto allocate(const Exec& exec, const Tuple<Values...>* /*types*/,
              const std::array<std::size_t, Rank>& extents) {
  const auto memory = backend::uninitialised_on(exec, "pentathlon::stencil::output");
  const auto layout = std::make_from_tuple<Layout>(extents);
  return std::make_tuple(
      Kokkos::View<typename Pointers<Values, Rank>::type, Layout, typename Exec::memory_space>(
          memory, layout)...);
}

}  // namespace detail::stencil

/// The extents that each output of `stencil` must have, for the same input, window and options.
/// There are as many as the input or the window has, whichever is more.
template <class Input, class Extents, class... Options>
auto stencil_extents(const Input& input, const Extents& window, const Options&... options) {
  const auto geometry = detail::stencil::geometry_for(input, window, options...);
  std::array<std::size_t, detail::stencil::rank_for<Input, Extents>> extents{};
  for (std::size_t axis = 0; axis < extents.size(); ++axis) extents[axis] = geometry.output[axis];
  return extents;
}

/// Calls `function` on each sliding window of `input`, and writes what it returns to `outputs`.
///
/// `window` is `window<5, 5>()` or `window(rows, columns)`. `function` gets a window `w`, with
/// `w(i, j)` and `w.extent(axis)`, and then as many of the output's int32 indices as it takes. For
/// a `std::tuple` of inputs of the same extents, it gets a window for each. It returns one value
/// for one View, or `results(a, b)` for a `std::tuple` of Views. The Views have rank 1 to 6 and any
/// layouts. `options` are a Shape, a Stride, a Boundary or Boundaries, a Padding, a Preprocess, a
/// Linear, a variant and a Workspace, in any order. Only `separable` uses the Workspace.
///
/// Queues its work on `exec`, and returns the name of the variant that does it. Throws InvalidInput
/// or NotApplicable before any output is written.
template <class Exec, class Function, class Input, class Extents, class Outputs, class... Options>
std::string_view stencil(const Exec& exec, const Function& function, const Input& input,
                         const Extents& window, const Outputs& outputs, Options&&... options) {
  namespace detail = detail::stencil;
  using Prototype = detail::Prototype<Extents, Function, Input, Options...>;
  constexpr int output_count = std::tuple_size<detail::TupleOf<Outputs>>::value;
  if constexpr (detail::check_function<Prototype, output_count>()) {
    const detail::Geometry geometry = detail::geometry_for(input, window, options...);
    pentathlon::detail::taps::check_window<Exec>(function, geometry.window);
    using Output = typename detail::FirstOf<Outputs>::value_type;
    const auto& typed =
        pentathlon::detail::taps::typed_for<typename Prototype::Value, Output>(function);
    return detail::in_memory_order_of(input, [&](auto flipped) {
      return detail::run<decltype(flipped)::value, Extents>(exec, geometry, typed, input, outputs,
                                                            options...);
    });
  } else {
    return {};
  }
}

/// As `stencil`, but allocates the outputs and returns them: one View, or a `std::tuple` of Views
/// if the function returns `results(...)`. Each has the type of its result, and is LayoutRight if
/// the first input is, else LayoutLeft.
template <class Exec, class Function, class Input, class Extents, class... Options>
auto stencilfun(const Exec& exec, const Function& function, const Input& input,
                const Extents& window, Options&&... options) {
  namespace detail = detail::stencil;
  using Prototype = detail::Prototype<Extents, Function, Input, Options...>;
  if constexpr (detail::check_function<Prototype, 0>()) {
    using Result = detail::ReturnedBy<Prototype>;
    using Results = decltype(detail::as_tuple(std::declval<Result>()));
    using Layout =
        std::conditional_t<detail::has_layout<detail::FirstOf<Input>, Kokkos::LayoutRight>,
                           Kokkos::LayoutRight, Kokkos::LayoutLeft>;
    auto outputs = detail::allocate<Layout>(exec, static_cast<const Results*>(nullptr),
                                            stencil_extents(input, window, options...));
    stencil(exec, function, input, window, outputs, options...);
    if constexpr (std::is_same_v<Result, Results>) {
      return outputs;
    } else {
      return std::get<0>(outputs);
    }
  } else {
    return detail::FirstOf<Input>();  // With a View, the caller's code adds no errors of its own.
  }
}

/// Takes `steps` steps of `stencil` with Shape::same, each on the result of the last, and leaves
/// the result in `fields`.
///
/// `fields` is one View or a `std::tuple` of them. The k results of `function` replace the first k
/// fields, and the others stay as they are. `options` are a Boundary or Boundaries, a Padding, a
/// Preprocess, a variant and a Workspace, in any order. Temporary memory is one copy of the fields
/// that change.
///
/// Queues its work on `exec`, and returns the name of the variant that does it. Throws InvalidInput
/// or NotApplicable before any field is written.
template <class Exec, class Function, class Fields, class Extents, class... Options>
std::string_view iterate(const Exec& exec, const Function& function, const Fields& fields,
                         const Extents& window, Steps steps, Options&&... options) {
  namespace single = detail::stencil;
  static_assert(detail::steps::are_known_options<Options...>,
                "the options of iterate are a Boundary or Boundaries, a Padding, a Preprocess, a "
                "variant and a Workspace");
  using Prototype = single::Prototype<Extents, Function, Fields, Options...>;
  if constexpr (single::check_function<Prototype, 0>()) {
    constexpr int results = single::result_count<single::ReturnedBy<Prototype>>;
    static_assert(results <= Prototype::input_count,
                  "the function of iterate returns more results than there are fields");
    constexpr int changing = support::min(results, Prototype::input_count);
    support::require(steps.count >= 0 && steps.count <= std::int64_t{1} << 62,
                     "iterate: the number of steps is ", steps.count, "; expected 0 to 2^62");
    const auto geometry = single::geometry_for(fields, window, Shape::same, options...);
    detail::taps::check_window<Exec>(function, geometry.window);
    using Output = typename single::FirstOf<Fields>::value_type;
    const auto& typed = detail::taps::typed_for<typename Prototype::Value, Output>(function);
    return single::in_memory_order_of(fields, [&](auto flipped) {
      return detail::steps::run<decltype(flipped)::value, Extents>(
          exec, geometry, typed, fields, steps.count, std::make_integer_sequence<int, changing>(),
          std::make_integer_sequence<int, Prototype::input_count - changing>(), options...);
    });
  } else {
    return {};
  }
}

}  // namespace pentathlon
