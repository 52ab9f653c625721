#pragma once

// What the code of a traced Python function includes. It turns a Call into one of `stencil` or
// `iterate`.

#include <cstddef>
#include <cstring>
#include <pentathlon/stencil.hpp>
#include <pentathlon/task/traced_call.hpp>
#include <pentathlon/task/traced_math.hpp>
#include <tuple>
#include <utility>

namespace pentathlon::detail::traced {

using Exec = Kokkos::DefaultExecutionSpace;

template <class... Elements>
struct Types {};

template <class T>
T number(const Call& call, std::size_t index) {
  T value;
  std::memcpy(&value, &call.numbers[index], sizeof value);
  return value;
}

template <class T>
const T* table(const Call& call, std::size_t index) {
  return static_cast<const T*>(call.tables[index]);
}

template <class T, int Rank, class Layout>
using Borrowed = Kokkos::View<typename stencil::Pointers<T, Rank>::type, Layout, Exec::memory_space,
                              Kokkos::MemoryUnmanaged>;

/// One View, or a tuple of several.
template <int Rank, class Layout, class... Elements>
auto views_of(Types<Elements...> /*types*/, const std::vector<void*>& addresses,
              const std::array<std::int64_t, 3>& extents) {
  Layout layout;
  for (int axis = 0; axis < Rank; ++axis) layout.dimension[axis] = extents[axis];
  std::size_t next = 0;
  // Braces fix the order in which the Views are made.
  const std::tuple<Borrowed<Elements, Rank, Layout>...> views{
      Borrowed<Elements, Rank, Layout>(static_cast<Elements*>(addresses[next++]), layout)...};
  if constexpr (sizeof...(Elements) == 1) {
    return std::get<0>(views);
  } else {
    return views;
  }
}

template <int Rank>
Boundaries boundaries_of(const Call& call) {
  Boundaries boundaries;
  boundaries.modes.assign(call.boundary.begin(), call.boundary.begin() + Rank);
  return boundaries;
}

/// A `variant` by name compiles them all.
template <int Rank, class Layout, class Function, class Inputs, class Outputs, class Window,
          class... Variant>
void run_stencil(Call& call, const Function& function, Inputs inputs, Outputs outputs,
                 Window window, const Variant&... variant) {
  Stride stride;
  stride.steps.assign(call.stride.begin(), call.stride.begin() + Rank);
  call.picked = pentathlon::stencil(
      *static_cast<const Exec*>(call.exec), function,
      views_of<Rank, Layout>(inputs, call.inputs, call.input_extents), window,
      views_of<Rank, Layout>(outputs, call.outputs, call.output_extents), call.shape, stride,
      boundaries_of<Rank>(call), Padding(call.padding), variant...);
}

template <int Rank, class Layout, class Function, class Inputs, class Outputs, class Window,
          class... Variant>
void run_iterate(Call& call, const Function& function, Inputs inputs, Outputs /*outputs*/,
                 Window window, const Variant&... variant) {
  call.picked =
      pentathlon::iterate(*static_cast<const Exec*>(call.exec), function,
                          views_of<Rank, Layout>(inputs, call.inputs, call.input_extents), window,
                          Steps(call.steps), boundaries_of<Rank>(call), Padding(call.padding),
                          *static_cast<Workspace<Exec>*>(call.workspace), variant...);
}

}  // namespace pentathlon::detail::traced
