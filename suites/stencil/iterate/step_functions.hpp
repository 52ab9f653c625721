#pragma once

// The functions of the cases of `iterate`, written as any user of the library would write them.
// The host reference calls them too, on windows of its own.

#include <cstdint>
#include <pentathlon/stencil/options.hpp>

namespace stencil_suite {

template <class T>
struct FivePoints {
  T north, west, centre, east, south;

  template <class Window>
  PENTATHLON_INLINE T operator()(const Window& x) const {
    return north * x(1, 0) + west * x(0, 1) + centre * x(1, 1) + east * x(2, 1) + south * x(1, 2);
  }
};

/// The wave equation. `c` is the square of the Courant number.
struct Leapfrog {
  template <class Now, class Before, class Medium>
  PENTATHLON_INLINE auto operator()(const Now& u, const Before& before, const Medium& c) const {
    const float laplacian = u(0, 1) + u(2, 1) + u(1, 0) + u(1, 2) - 4 * u(1, 1);
    return pentathlon::results(2 * u(1, 1) - before(1, 1) + c(1, 1) * laplacian, u(1, 1));
  }
};

struct Life {
  template <class Window>
  PENTATHLON_INLINE std::uint8_t operator()(const Window& x) const {
    int alive = 0;
    for (int j = 0; j < 3; ++j) {
      for (int i = 0; i < 3; ++i) alive += x(i, j);
    }
    return alive == 3 || (alive == 4 && x(1, 1) != 0) ? 1 : 0;
  }
};

/// The step of examples/heat.cpp.
struct Conduction {
  template <class Field, class Coefficients>
  PENTATHLON_INLINE double operator()(const Field& t, const Coefficients& c) const {
    const auto flux = [&](int x, int y, int z) {
      return (c(x, y, z) + c(1, 1, 1)) / 2 * (t(x, y, z) - t(1, 1, 1));
    };
    return t(1, 1, 1) + flux(0, 1, 1) + flux(2, 1, 1) + flux(1, 0, 1) + flux(1, 2, 1) +
           flux(1, 1, 0) + flux(1, 1, 2);
  }
};

}  // namespace stencil_suite
