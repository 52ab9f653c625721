#pragma once

// The library's call with each of the suite's functions, for code that does not include Kokkos.

#include <cstdint>
#include <memory>
#include <pentathlon/stencil/detail/call/variant_traits.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "harness/suite/summaries.hpp"
#include "suites/stencil/reference.hpp"

namespace pentathlon {
class Linear;
}

namespace stencil_suite {

using pentathlon::detail::stencil::Method;
using pentathlon::detail::stencil::VariantTraits;

/// One call, on column-major arrays of rank 3 in device memory.
template <class T>
struct Request {
  Geometry geometry;
  const T* input = nullptr;
  /// For `iterate` these are all the fields, and there is no input.
  std::vector<T*> outputs = {};
  T padding = 0;
  /// Those of the first output, on the host and on the device. For `separate`, the vectors of the
  /// three axes follow each other.
  const T* weights = nullptr;
  const T* device_weights = nullptr;
  Reduction reduction = Reduction::sum;
  pentathlon::Linear* linear = nullptr;
  std::string_view variant = "auto";
};

/// Queues pentathlon::stencil or pentathlon::iterate on the harness's instance.
template <class T>
using Entry = std::string_view (*)(const Request<T>&);

std::vector<std::string> variant_names();
harness::Summaries variant_summaries();

/// What the variant of that name declares. Any other name, such as a peer's, gets the defaults.
VariantTraits variant_traits(std::string_view name);

std::shared_ptr<pentathlon::Linear> make_linear();

/// For float and double.
template <class T>
std::string_view conv5x5(const Request<T>& request);
std::string_view conv5x5_runtime(const Request<float>& request);
/// The same memory as LayoutRight arrays, whose axes and window are mirrored.
std::string_view conv5x5_right(const Request<float>& request);
std::string_view box3x3x3(const Request<float>& request);
std::string_view max3x3(const Request<std::uint8_t>& request);
std::string_view sobel(const Request<float>& request);

/// Any window, boundaries and steps, for the types of `weighted_sums` and `reductions`. `separate`
/// is for float and double. `reduce` serves extremes, and sums of 4 bytes or more.
template <class T>
std::string_view weigh(const Request<T>& request);
template <class T>
std::string_view separate(const Request<T>& request);
template <class T>
std::string_view reduce(const Request<T>& request);
template <class T>
std::string_view median(const Request<T>& request);

/// One explicit step of diffusion with a coefficient for each cell. The edges are periodic.
std::string_view diffuse(const Request<double>& request, const double* coefficients);

std::vector<std::string> iterate_variant_names();
harness::Summaries iterate_variant_summaries();

/// The cases of `iterate`, which step_functions.hpp defines. The stars are for float and double.
template <class T>
std::string_view iterate_star5(const Request<T>& request);
template <class T>
std::string_view iterate_star7(const Request<T>& request);
std::string_view iterate_wave(const Request<float>& request);
std::string_view iterate_life(const Request<std::uint8_t>& request);
std::string_view iterate_conduction(const Request<double>& request);

}  // namespace stencil_suite
