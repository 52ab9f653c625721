#pragma once

#include <cstring>
#include <pentathlon/stencil.hpp>

#include "suites/stencil/device/call.hpp"
#include "tests/stencil/forms.hpp"

namespace stencil_suite {

/// Calls `visit(tap, element)` for each element of a window, in column-major order.
template <class Window, class Visit>
KOKKOS_INLINE_FUNCTION void for_each_element(const Window& x, const Visit& visit) {
  int taps = 1;
  for (int axis = 0; axis < axes; ++axis) taps *= x.extent(axis);
  PENTATHLON_NO_UNROLL
  for (int tap = 0; tap < taps; ++tap) {
    int at[axes];
    for (int axis = 0, rest = tap; axis < axes; rest /= x.extent(axis++)) {
      at[axis] = rest % x.extent(axis);
    }
    visit(tap, x(at[0], at[1], at[2], at[3], at[4], at[5]));
  }
}

template <class... Indices>
struct Hash {
  static constexpr int indices = sizeof...(Indices);

  template <class Window>
  KOKKOS_INLINE_FUNCTION std::uint64_t operator()(const Window& x, Indices... index) const {
    std::uint64_t hash = 0;
    for_each_element(x, [&](int /*tap*/, typename Window::value_type element) {
      hash = hash * mix_factor + static_cast<std::uint64_t>(static_cast<std::int64_t>(element));
    });
    ((hash = hash * mix_factor + static_cast<std::uint64_t>(index)), ...);
    return hash;
  }
};

struct PeriodicWeights {
  static constexpr int indices = 0;

  template <class Window>
  KOKKOS_INLINE_FUNCTION float operator()(const Window& x) const {
    float sum = 0;
    for_each_element(x, [&](int tap, float element) {
      sum += static_cast<float>(tap % weight_period - 2) * element;
    });
    return sum;
  }
};

struct TripleAndOne {
  template <class T>
  KOKKOS_INLINE_FUNCTION std::int64_t operator()(T element) const {
    return 3 * static_cast<std::int64_t>(element) + 1;
  }
};

template <class T, int Rank, class Layout>
auto view_of(const RawArray& array) {
  using View =
      harness::Borrowed<typename pentathlon::detail::stencil::Pointers<T, Rank>::type, Layout>;
  Layout layout;
  for (int axis = 0; axis < static_cast<int>(std::size(layout.dimension)); ++axis) {
    layout.dimension[axis] = axis < Rank ? array.extents[axis] : KOKKOS_INVALID_INDEX;
    if constexpr (std::is_same_v<Layout, Kokkos::LayoutStride>) {
      layout.stride[axis] = axis < Rank ? array.strides[axis] : 0;
    }
  }
  return View(static_cast<T*>(array.data), layout);
}

template <int Rank>
using Runtime = pentathlon::detail::stencil::RuntimeExtents<Rank>;
template <int... Extents>
using Fixed = pentathlon::detail::stencil::FixedExtents<Extents...>;

struct NoOption {
  static pentathlon::Workspace<harness::Exec>& option() { return harness::workspace(); }
};

struct Preprocessed {
  static auto option() { return pentathlon::Preprocess(TripleAndOne{}); }
};

/// `Extra::option()` gives one more option of the call.
template <class T, int Rank, class Layout, class Window, class Function, class Extra,
          bool HasBoundaries>
std::string_view run_form(const RawCall& call) {
  using Output =
      std::conditional_t<std::is_same_v<Function, PeriodicWeights>, float, std::uint64_t>;
  Window window{};
  if constexpr (!Window::is_fixed) {
    for (int axis = 0; axis < Window::rank; ++axis) window.extents[axis] = call.window[axis];
  }
  pentathlon::Stride stride;
  stride.steps = call.stride;
  Geometry geometry;
  geometry.shape = call.shape;
  geometry.boundary = call.boundary;
  const auto run = [&](const auto&... boundaries) {
    return pentathlon::stencil(
        harness::exec(), Function{}, view_of<const T, Rank, Layout>(call.input), window,
        view_of<Output, std::max(Rank, Window::rank), Layout>(call.output), call.variant, stride,
        pentathlon::Padding(call.padding), shape_of(geometry), Extra::option(), boundaries...);
  };
  if constexpr (HasBoundaries) {
    return run(boundaries_of(geometry, std::max(Rank, Window::rank)));
  } else {
    return run();
  }
}

template <class T, int Rank, class Layout, class Window, bool HasBoundaries,
          class Function = Hash<>, class Extra = NoOption>
Form make_form(const std::string& name, std::int64_t least, std::int64_t most) {
  Numbers fixed;
  if constexpr (Window::is_fixed) {
    for (int axis = 0; axis < Window::rank; ++axis) fixed.push_back(Window::extent(axis));
  }
  const ViewLayout layout = std::is_same_v<Layout, Kokkos::LayoutLeft>    ? ViewLayout::left
                            : std::is_same_v<Layout, Kokkos::LayoutRight> ? ViewLayout::right
                                                                          : ViewLayout::stride;
  const auto encode = [](std::int64_t value, void* element) {
    const auto typed = static_cast<T>(value);
    std::memcpy(element, &typed, sizeof typed);
  };
  return {name,
          Rank,
          Window::rank,
          fixed,
          layout,
          Function::indices,
          std::is_same_v<Extra, Preprocessed>,
          std::is_same_v<Function, PeriodicWeights>,
          HasBoundaries,
          least,
          most,
          sizeof(T),
          encode,
          run_form<T, Rank, Layout, Window, Function, Extra, HasBoundaries>};
}

}  // namespace stencil_suite
