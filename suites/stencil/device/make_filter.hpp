#pragma once

#include <pentathlon/stencil.hpp>
#include <type_traits>

#include "suites/stencil/device/plain_loop.hpp"
#include "suites/stencil/filters.hpp"

namespace stencil_suite {

/// Bytes have float weights.
template <class T>
using WeightOf = std::conditional_t<std::is_integral_v<T>, float, T>;

/// A weighted sum over a whole window. `weight(i, j, k)` gives the weights.
template <class T, int X, int Y = 1, int Z = 1>
struct WholeWindow {
  using Element = T;
  static constexpr bool is_star = false;
  static constexpr int extents[3] = {X, Y, Z};
  WeightOf<T> weights[Z][Y][X];

  template <class Weight>
  explicit WholeWindow(const Weight& weight) {
    for (int tap = 0; tap < X * Y * Z; ++tap) {
      weights[tap / X / Y][tap / X % Y][tap % X] = weight(tap % X, tap / X % Y, tap / X / Y);
    }
  }

  template <class Window>
  KOKKOS_INLINE_FUNCTION T operator()(const Window& x) const {
    WeightOf<T> sum = 0;
    for (int k = 0; k < Z; ++k) {
      for (int j = 0; j < Y; ++j) {
        for (int i = 0; i < X; ++i) sum += x(i, j, k) * weights[k][j][i];
      }
    }
    return static_cast<T>(sum);
  }
};

/// The same over the centre of a cube, and `Reach` elements from it along each axis.
template <class T, int Reach>
struct Star {
  using Element = T;
  static constexpr bool is_star = true;
  static constexpr int side = 2 * Reach + 1;
  static constexpr int extents[3] = {side, side, side};
  T weights[3][side];

  template <class Weight>
  explicit Star(const Weight& weight) {
    for (int i = 0; i < side; ++i) {
      weights[0][i] = weight(i, Reach, Reach);
      weights[1][i] = weight(Reach, i, Reach);
      weights[2][i] = weight(Reach, Reach, i);
    }
  }

  template <class Window>
  KOKKOS_INLINE_FUNCTION T operator()(const Window& x) const {
    T sum = x(Reach, Reach, Reach) * weights[0][Reach];
    for (int i = 0; i < side; ++i) {
      if (i == Reach) continue;
      sum += x(i, Reach, Reach) * weights[0][i];
      sum += x(Reach, i, Reach) * weights[1][i];
      sum += x(Reach, Reach, i) * weights[2][i];
    }
    return sum;
  }
};

/// The calls of one function on arrays of one rank and layout.
template <class Function, int Rank, class Layout>
struct FilterCalls {
  using T = typename Function::Element;
  static constexpr bool is_right = std::is_same_v<Layout, Kokkos::LayoutRight>;

  /// Turns an axis of the caller into one in memory order, and back.
  static KOKKOS_INLINE_FUNCTION constexpr int swapped(int axis) {
    return is_right && axis < Rank ? Rank - 1 - axis : axis;
  }
  static constexpr int extent(int memory_axis) { return Function::extents[swapped(memory_axis)]; }

  static Function function_for(const Request<T>& request) {
    return Function([&](int i, int j, int k) {
      const int at[3] = {i, j, k};
      const WeightOf<T> weight =
          request
              .weights[at[swapped(0)] + extent(0) * (at[swapped(1)] + extent(1) * at[swapped(2)])];
      return std::is_integral_v<T> ? weight / byte_weight_parts : weight;
    });
  }

  template <int... Axes>
  static std::string_view call(const Request<T>& request,
                               std::integer_sequence<int, Axes...> /*axes*/) {
    const auto view_of = [&](auto* data) {
      using Element = std::remove_pointer_t<decltype(data)>;
      using Data = std::conditional_t<Rank == 1, Element*,
                                      std::conditional_t<Rank == 2, Element**, Element***>>;
      return harness::Borrowed<Data, Layout>(data, request.geometry.input[swapped(Axes)]...);
    };
    return pentathlon::stencil(harness::exec(), function_for(request), view_of(request.input),
                               pentathlon::window<Function::extents[Axes]...>(),
                               view_of(request.outputs[0]), pentathlon::Shape::same,
                               request.variant);
  }

  static std::string_view entry(const Request<T>& request) {
    return call(request, std::make_integer_sequence<int, Rank>());
  }

  /// `plain` loops in memory order, and the function counts in the caller's.
  struct InMemoryOrder {
    Function function;

    template <class Window>
    KOKKOS_INLINE_FUNCTION T operator()(const Window& x) const {
      return function([&](int i, int j, int k) {
        const int at[3] = {i, j, k};
        return x(at[swapped(0)], at[swapped(1)], at[swapped(2)]);
      });
    }
  };

  static std::string_view plain(const Request<T>& request) {
    return loop<Rank>(request, InMemoryOrder{function_for(request)},
                      FixedExtents<extent(0), extent(1), extent(2)>{});
  }
};

template <class Function, int Rank, class Layout = Kokkos::LayoutLeft>
Filter<typename Function::Element> make_filter(const std::string& name) {
  using Calls = FilterCalls<Function, Rank, Layout>;
  return {name,
          Rank,
          Calls::is_right,
          extents_of({Calls::extent(0), Calls::extent(1), Calls::extent(2)}),
          Function::is_star,
          Calls::entry,
          Calls::plain};
}

}  // namespace stencil_suite
