#pragma once

#include <pentathlon/stencil.hpp>

#include "harness/runtime/device/execution.hpp"
#include "suites/stencil/device/functions.hpp"
#include "suites/stencil/entry.hpp"

namespace stencil_suite {

inline pentathlon::Shape shape_of(const Geometry& geometry) {
  if (geometry.shape == Shape::full) return pentathlon::Shape::full;
  return geometry.shape == Shape::same ? pentathlon::Shape::same : pentathlon::Shape::valid;
}

/// Column-major `extents` in the order of `Layout`.
template <class Layout>
std::array<std::int64_t, 3> in_order(const Extents& extents) {
  if (std::is_same_v<Layout, Kokkos::LayoutRight>) return {extents[2], extents[1], extents[0]};
  return {extents[0], extents[1], extents[2]};
}

template <class Layout, class T>
harness::Borrowed<T***, Layout> view_of(T* data, const Extents& extents) {
  const auto [x, y, z] = in_order<Layout>(extents);
  return harness::Borrowed<T***, Layout>(data, x, y, z);
}

/// Serves a request with `function`, which returns `Outputs` values. Its boundaries are constant.
template <class Layout = Kokkos::LayoutLeft, int Outputs = 1, class T, class Function, class Window,
          class... Options>
std::string_view call(const Request<T>& request, const Function& function, const Window& window,
                      Options&... options) {
  const Geometry& geometry = request.geometry;
  const auto output = [&](int k) { return view_of<Layout>(request.outputs[k], geometry.output()); };
  const auto outputs = [&] {
    if constexpr (Outputs == 2) {
      return std::tuple(output(0), output(1));
    } else {
      return output(0);
    }
  };
  const auto [x, y, z] = in_order<Layout>(geometry.stride);
  return pentathlon::stencil(
      harness::exec(), function, view_of<Layout>(request.input, geometry.input), window, outputs(),
      shape_of(geometry), pentathlon::Stride(x, y, z), pentathlon::Padding(request.padding),
      request.variant, harness::workspace(), options...);
}

inline pentathlon::Boundaries boundaries_of(const Geometry& geometry, int rank) {
  pentathlon::Boundaries boundaries;
  for (int axis = 0; axis < rank; ++axis) {
    boundaries.modes.push_back(static_cast<pentathlon::Boundary>(geometry.boundary[axis]));
  }
  return boundaries;
}

/// Serves a request for steps, whose first `Fields` outputs are the fields.
template <int Fields = 1, class T, class Function, class Window, class... Options>
std::string_view take_steps(const Request<T>& request, const Function& function,
                            const Window& window, const Options&... options) {
  const auto field = [&](int k) {
    return view_of<Kokkos::LayoutLeft>(request.outputs[k], request.geometry.input);
  };
  const auto fields = [&] {
    if constexpr (Fields == 3) {
      return std::tuple(field(0), field(1), field(2));
    } else if constexpr (Fields == 2) {
      return std::tuple(field(0), field(1));
    } else {
      return field(0);
    }
  };
  return pentathlon::iterate(harness::exec(), function, fields(), window,
                             pentathlon::Steps(request.geometry.steps.value_or(1)),
                             pentathlon::Padding(request.padding), request.variant,
                             harness::workspace(), options...);
}

/// `call` or `take_steps`, for any boundaries.
template <class T, class Function, class Window, class... Options>
std::string_view call_with_boundaries(const Request<T>& request, const Function& function,
                                      const Window& window, Options&... options) {
  const pentathlon::Boundaries boundaries = boundaries_of(request.geometry, 3);
  if (request.geometry.steps) return take_steps(request, function, window, boundaries);
  return call(request, function, window, boundaries, options...);
}

/// The same, over a run-time window of rank 3.
template <class T, class Function, class... Options>
std::string_view call_on_any_window(const Request<T>& request, const Function& function,
                                    Options&... options) {
  const Extents& window = request.geometry.window;
  return call_with_boundaries(request, function,
                              pentathlon::window(window[0], window[1], window[2]), options...);
}

}  // namespace stencil_suite
