#include "suites/stencil/device/make_filter.hpp"

namespace stencil_suite {

template <>
std::vector<Filter<float>> filters() {
  using Right = Kokkos::LayoutRight;
  return {make_filter<WholeWindow<float, 9>, 1>("line9-f32"),
          make_filter<WholeWindow<float, 1, 7>, 3>("conv1x7-f32"),
          make_filter<WholeWindow<float, 5>, 2, Right>("conv5x1-f32-right"),
          make_filter<WholeWindow<float, 5, 5>, 3>("conv5x5-f32"),
          make_filter<WholeWindow<float, 5, 5>, 3, Right>("conv5x5-f32-right"),
          make_filter<WholeWindow<float, 9, 9>, 2>("conv9x9-f32"),
          make_filter<WholeWindow<float, 3, 3, 3>, 3, Right>("conv3x3x3-f32-right"),
          make_filter<Star<float, 4>, 3>("star25-f32")};
}

}  // namespace stencil_suite
