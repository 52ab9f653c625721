#pragma once

// `blocked`: `Weights` of any extents, blocked in registers.
//
//   a b c d e f      one line of a tile
//   u v w            output 0     each element and each weight of the line is loaded once
//     u v w          output 1     for all outputs of a strip
//       u v w        output 2
//
// 1. Stage a tile, and the weights of as much of the window as fits.
// 2. Each thread adds the products of each line to the sums of its strip.
// 3. Go on with the rest of the window, and store the sums.

#include <pentathlon/stencil/detail/call/variant_traits.hpp>
#include <pentathlon/stencil/detail/filter/weighted_tiles.hpp>
#include <pentathlon/stencil/weights.hpp>
#include <pentathlon/support/variant.hpp>

namespace pentathlon {
namespace detail::stencil::filter {

template <class Function>
inline constexpr bool is_weights = false;
template <class View, class Output>
inline constexpr bool is_weights<stencil_functions::Weights<View, Output>> = true;

/// The weights in memory order.
template <class Weight, int Rank, class Padding>
struct DenseWeights : SkipsNoWeight {
  support::Strided<const Weight, Rank> array;
  Padding outside;

  template <class Sum>
  PENTATHLON_INLINE Sum weight(const Point<int, Rank>& tap) const {
    return static_cast<Sum>(array.data[offset_of(array.stride, tap)]);
  }

  template <class Sum>
  PENTATHLON_INLINE Sum padding() const {
    return static_cast<Sum>(outside());
  }
};

template <class Form, class Exec, class Problem>
void run_blocked(const Exec& exec, const Problem& problem) {
  using Function = typename Problem::Function;
  using Result = typename Function::template Result<typename Problem::Value>;
  constexpr int rank = Problem::rank;
  if (problem.extents.product() == 0) return;
  DenseWeights<typename Function::Weight, rank, decltype(padding_of(problem))> weights{
      {}, {problem.function.array.data}, padding_of(problem)};
  for (int axis = 0; axis < rank; ++axis) {
    weights.array.stride[axis] = problem.function.array.stride[Problem::swap_order(axis)];
  }
  launch_weighted<Form, taps::Accumulator<Result>, rank>(
      "pentathlon::stencil::blocked", exec, problem, source_of(problem),
      target_of<Result>(problem.outputs.first), weights);
}

}  // namespace detail::stencil::filter

namespace stencil_variants {

struct Blocked : support::Variant {
  static constexpr std::string_view name = "blocked";
  static constexpr std::string_view summary =
      "Keeps the sums of a strip in registers, for weights of any extents";
  static constexpr detail::stencil::VariantTraits traits{detail::stencil::Method::per_tile};

  template <class Call>
  static constexpr const char* unsupported() {
    return detail::stencil::filter::is_weights<typename Call::Problem::Function>
               ? nullptr
               : "the function must be Weights";
  }

  template <class Call>
  static void run(const Call& call) {
    using namespace detail::stencil::filter;
    run_blocked<FormFor<typename Call::Exec>>(call.exec, call.problem);
  }
};

}  // namespace stencil_variants
}  // namespace pentathlon
