#include <pentathlon/stencil/linear.hpp>

#include "tests/stencil/device/make_form.hpp"

namespace stencil_suite {
namespace {

using Left = Kokkos::LayoutLeft;
using Right = Kokkos::LayoutRight;
using Any = Kokkos::LayoutStride;
using Half = Kokkos::Experimental::half_t;
using Index = std::int32_t;

constexpr bool any_boundary = true;
constexpr bool padded = false;

struct WithLinear {
  static pentathlon::Linear option() { return {}; }
};

}  // namespace

std::vector<Form> hashing_forms() {
  constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
  return {
      make_form<std::uint8_t, 2, Any, Fixed<3, 3>, any_boundary>("u8", 0, 255),
      make_form<std::int16_t, 3, Any, Fixed<2, 3, 2>, any_boundary, Hash<Index, Index, Index>>(
          "i16", -32768, 32767),
      make_form<float, 1, Left, Fixed<4>, any_boundary, Hash<Index, Index>>("f32", -100000, 100000),
      make_form<double, 2, Any, Runtime<2>, any_boundary>("f64", -most / 2048, most / 2048),
      make_form<Half, 2, Right, Fixed<3, 2>, padded, Hash<Index>>("half", -2048, 2048),
      make_form<bool, 3, Left, Runtime<1>, padded>("bool", 0, 1),
      make_form<std::int8_t, 1, Any, Runtime<3>, any_boundary, Hash<>, Preprocessed>("i8", -128,
                                                                                     127),
      make_form<std::uint16_t, 4, Right, Runtime<4>, padded, Hash<Index, Index, Index, Index>>(
          "u16", 0, 65535),
      make_form<std::int32_t, 5, Left, Fixed<5, 4>, padded, Hash<>, Preprocessed>(
          "i32", -most >> 32, most >> 32),
      make_form<std::uint32_t, 6, Left, Runtime<6>, padded,
                Hash<Index, Index, Index, Index, Index, Index>>("u32", 0, most >> 31),
      make_form<std::int64_t, 2, Right, Fixed<1, 3, 1, 2>, padded>("i64", -most / 2, most / 2),
      make_form<float, 4, Right, Fixed<3, 2, 3>, any_boundary, Hash<Index, Index, Index, Index>>(
          "channels", -99, 99),
      make_form<std::int16_t, 4, Left, Fixed<5, 4, 6>, any_boundary, Hash<Index, Index, Index>,
                Preprocessed>("deep", -99, 99),
      make_form<std::uint8_t, 3, Right, Fixed<3, 4>, any_boundary>("image", 0, 255),
      make_form<std::uint64_t, 3, Left, Runtime<5>, padded>("u64", 0, most - 1),
  };
}

std::vector<Form> linear_forms() {
  return {
      make_form<float, 4, Any, Runtime<3>, any_boundary, PeriodicWeights, WithLinear>("linear", -99,
                                                                                      99),
      make_form<float, 1, Left, Fixed<3, 2>, padded, PeriodicWeights, WithLinear>("linear_vector",
                                                                                  -99, 99),
  };
}

}  // namespace stencil_suite
