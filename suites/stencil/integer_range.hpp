#pragma once

// Integer sums are made modulo 2^64, and so are exact if they fit. The C interface refuses the
// rest.

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "capi/call.hpp"
#include "suites/stencil/shapes.hpp"
#include "suites/stencil/workload.hpp"

namespace stencil_suite {

/// A bound on the magnitude of any sum, in the last of any steps, if no element's is over
/// `largest`.
template <class T>
double reach_of(const StencilCall<T>& stencil, double largest) {
  const Function<T>& function = stencil.function;
  double gain = function.weights.empty() ? elements_of(stencil.geometry.window) : 0;
  for (const std::vector<T>& weights : function.weights) {
    for (const T weight : weights) gain += std::fabs(static_cast<double>(weight));
  }
  largest = std::max(largest, std::fabs(static_cast<double>(function.padding)));
  return largest == 0 ? 0 : largest * std::pow(gain, stencil.geometry.steps.value_or(1));
}

template <class T>
bool is_in_range(double reach) {
  return reach < 0.99 * static_cast<double>(std::numeric_limits<T>::max());
}

/// The same for the call's input. Its elements are not read if the argument "magnitude", which the
/// caller knows from a narrower type, is low enough.
template <class T>
double reach_of(const StencilCall<T>& stencil, const capi::Call& call, const Shapes& shapes) {
  const double by_type = reach_of(stencil, call.real("magnitude", 0x1p64));
  if (is_in_range<T>(by_type)) return by_type;
  const capi::Tensor& input = shapes.input;
  const bool is_at_hand = !input.is_on_gpu && input.is_dense_in(shapes.order);
  const std::vector<T> copy =
      is_at_hand ? std::vector<T>() : capi::to_vector<T>(input, shapes.order);
  T least = 0;
  T greatest = 0;
  std::for_each_n(is_at_hand ? input.as<T>() : copy.data(), input.size(), [&](T element) {
    least = std::min(least, element);
    greatest = std::max(greatest, element);
  });
  return reach_of(stencil, std::max(-static_cast<double>(least), static_cast<double>(greatest)));
}

/// The stencil's sums as `Sum`, which is `T` or double.
template <class Sum, class T>
std::vector<Sum> sums_in(const StencilCall<T>& stencil, const std::vector<T>& input) {
  Function<Sum> function{reduce<Sum>};
  if constexpr (std::is_signed_v<Sum>) {
    for (const std::vector<T>& weights : stencil.function.weights) {
      function.entry = weigh<Sum>;
      function.weights.emplace_back(weights.begin(), weights.end());
    }
  }
  function.padding = static_cast<Sum>(stencil.function.padding);
  Workload<Sum>::require_memory(stencil.geometry, function);
  Workload<Sum> workload(stencil.geometry, function, {input.begin(), input.end()});
  workload.prepare("auto").run();
  harness::require_memory(0, static_cast<double>(workload.output().bytes()));
  return workload.output().to_host();
}

/// Throws InvalidInput if the stencil has a sum that T cannot hold. Such a sum is off by a multiple
/// of 2^64, which an estimate in double shows.
template <class T>
void require_sums_in_range(const StencilCall<T>& stencil, const capi::Call& call,
                           const Shapes& shapes) {
  if (stencil.function.reduction != Reduction::sum) return;
  const double reach = reach_of(stencil, call, shapes);
  if (is_in_range<T>(reach)) return;
  const std::string type = capi::name_of(shapes.input.type);
  const char* const remedy =
      "; subtract an offset from the input, or convert it to floats if rounded sums will do";
  // Up to this reach, an estimate is within 2^62 of its sum.
  harness::require(reach < 0x1p104, "sums may reach ", reach, ", which ", type, " cannot hold",
                   remedy);
  const std::vector<T> input = capi::to_vector<T>(shapes.input, shapes.order);
  const std::vector<double> estimates = sums_in<double>(stencil, input);
  const std::vector<T> sums = sums_in<T>(stencil, input);
  for (std::size_t i = 0; i < sums.size(); ++i) {
    harness::require(std::fabs(estimates[i] - static_cast<double>(sums[i])) < 0x1p63,
                     "a window's sum is about ", estimates[i], ", which ", type, " cannot hold",
                     remedy);
  }
}

/// The same for steps, where only the bound is at hand.
template <class T>
void require_steps_in_range(const StencilCall<T>& stencil, const capi::Call& call,
                            const Shapes& shapes) {
  if (stencil.function.reduction != Reduction::sum || stencil.geometry.steps == 0) return;
  const double reach = reach_of(stencil, call, shapes);
  harness::require(is_in_range<T>(reach), "sums grow with each step and may reach ", reach,
                   ", which ", capi::name_of(shapes.input.type),
                   " cannot hold; convert the input to floats if rounded sums will do");
}

}  // namespace stencil_suite
