#pragma once

// Integer sums are made modulo 2^64, and so are exact if they fit. The C interface refuses the
// rest.

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "capi/call.hpp"
#include "suites/stencil/workload.hpp"

namespace stencil_suite {

/// A bound on the magnitude of any sum over the dense `input`, in the last of any steps.
template <class T>
double reach_of(const StencilCall<T>& stencil, const capi::Tensor& input) {
  const Function<T>& function = stencil.function;
  const auto magnitude = [](T value) { return std::fabs(static_cast<double>(value)); };
  T least = function.padding;
  T greatest = function.padding;
  std::for_each(input.as<T>(), input.as<T>() + input.size(), [&](T element) {
    least = std::min(least, element);
    greatest = std::max(greatest, element);
  });
  double gain = function.weights.empty() ? elements_of(stencil.geometry.window) : 0;
  for (const std::vector<T>& weights : function.weights) {
    for (const T weight : weights) gain += magnitude(weight);
  }
  const double largest = std::max(magnitude(least), magnitude(greatest));
  return largest == 0 ? 0 : largest * std::pow(gain, stencil.geometry.steps.value_or(1));
}

/// The stencil's sums as `Sum`, which is `T` or double.
template <class Sum, class T>
std::vector<Sum> sums_in(const StencilCall<T>& stencil, const capi::Tensor& input) {
  Function<Sum> function{reduce<Sum>};
  if constexpr (std::is_signed_v<Sum>) {
    for (const std::vector<T>& weights : stencil.function.weights) {
      function.entry = weigh<Sum>;
      function.weights.emplace_back(weights.begin(), weights.end());
    }
  }
  function.padding = static_cast<Sum>(stencil.function.padding);
  Workload<Sum>::require_memory(stencil.geometry, function);
  Workload<Sum> workload(stencil.geometry, function, {input.as<T>(), input.as<T>() + input.size()});
  workload.prepare("auto").run();
  harness::require_memory(0, static_cast<double>(workload.output().bytes()));
  return workload.output().to_host();
}

/// Throws InvalidInput if the stencil has a sum that T cannot hold. Such a sum is off by a multiple
/// of 2^64, which an estimate in double shows.
template <class T>
void require_sums_in_range(const StencilCall<T>& stencil, const capi::Tensor& given,
                           const capi::AxisOrder& order) {
  if (stencil.function.reduction != Reduction::sum) return;
  std::vector<T> copy;
  capi::Tensor input = given;
  if (!given.is_dense_in(order)) {
    copy = capi::to_vector<T>(given, order);
    input.data = copy.data();
  }
  const double reach = reach_of(stencil, input);
  if (reach < 0.99 * static_cast<double>(std::numeric_limits<T>::max())) return;
  const std::string type = capi::name_of(given.type);
  const char* const remedy =
      "; subtract an offset from the input, or convert it to floats if rounded sums will do";
  // Up to this reach, an estimate is within 2^62 of its sum.
  harness::require(reach < 0x1p104, "sums may reach ", reach, ", which ", type, " cannot hold",
                   remedy);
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
void require_steps_in_range(const StencilCall<T>& stencil, const capi::Tensor& given) {
  if (stencil.function.reduction != Reduction::sum || stencil.geometry.steps == 0) return;
  std::vector<T> copy = capi::to_vector<T>(given, given.memory_order());
  capi::Tensor input = given;
  input.data = copy.data();
  const double reach = reach_of(stencil, input);
  harness::require(reach < 0.99 * static_cast<double>(std::numeric_limits<T>::max()),
                   "sums grow with each step and may reach ", reach, ", which ",
                   capi::name_of(given.type),
                   " cannot hold; convert the input to floats if rounded sums will do");
}

}  // namespace stencil_suite
