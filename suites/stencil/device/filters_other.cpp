#include "suites/stencil/device/make_filter.hpp"

namespace stencil_suite {

template <>
std::vector<Filter<double>> filters() {
  using Right = Kokkos::LayoutRight;
  return {make_filter<WholeWindow<double, 5>, 3>("conv5x1-f64"),
          make_filter<WholeWindow<double, 3, 3>, 2, Right>("conv3x3-f64-right"),
          make_filter<WholeWindow<double, 1, 3, 4>, 3>("conv1x3x4-f64"),
          make_filter<Star<double, 1>, 3>("star7-f64"),
          make_filter<Star<double, 2>, 3, Right>("star13-f64-right")};
}

template <>
std::vector<Filter<std::uint8_t>> filters() {
  return {make_filter<WholeWindow<std::uint8_t, 5, 5>, 3, Kokkos::LayoutRight>("conv5x5-u8-right")};
}

}  // namespace stencil_suite
