#include "suites/stencil/iterate/reference.hpp"

namespace stencil_suite {
namespace {

/// One weight for each tap.
template <class T>
std::vector<T> weights_of(const Geometry& geometry, const Function<T>& function) {
  if (!function.weights.empty() && !function.is_separable) return function.weights[0];
  std::vector<T> weights(count_of(geometry.window), 1);
  for (std::size_t tap = 0; tap < weights.size() && function.is_separable; ++tap) {
    const Extents at = indices_of(static_cast<std::int64_t>(tap), geometry.window);
    std::int64_t first = 0;
    for (int axis = 0; axis < 3; first += geometry.window[axis++]) {
      weights[tap] *= function.weights[0][first + at[axis]];
    }
  }
  return weights;
}

template <class T>
std::vector<T> weighted_steps(const Geometry& geometry, std::vector<T> field, T padding,
                              const std::vector<T>& weights, const std::vector<bool>& unread) {
  std::vector<T> next(field.size());
  for (std::int64_t step = 0; step < geometry.steps; ++step, field.swap(next)) {
    fold_windows(
        geometry, field, padding, T{0},
        [w = weights.data()](T& total, T element, std::int64_t tap) { total += w[tap] * element; },
        [&](std::int64_t position, T total) { next[position] = total; }, unread);
  }
  return field;
}

template <class T>
std::vector<T> magnitudes_of(std::vector<T> values) {
  for (T& value : values) value = std::fabs(value);
  return values;
}

template <class T>
Answer<T> real_sums(const Geometry& geometry, const Function<T>& function, std::vector<T> field) {
  const std::vector<T> weights = weights_of(geometry, function);
  const auto has_negatives = [](const std::vector<T>& values) {
    return std::any_of(values.begin(), values.end(), [](T value) { return value < 0; });
  };
  Answer<T> answer;
  if (function.padding < 0 || has_negatives(weights) || has_negatives(field)) {
    answer.bounds = weighted_steps(geometry, magnitudes_of(field), std::fabs(function.padding),
                                   magnitudes_of(weights), function.unread);
  }
  answer.values =
      weighted_steps(geometry, std::move(field), function.padding, weights, function.unread);
  if (answer.bounds.empty()) answer.bounds = answer.values;

  using Limits = std::numeric_limits<T>;
  const auto unread = std::count(function.unread.begin(), function.unread.end(), true);
  const double products = static_cast<double>(geometry.steps.value_or(1)) *
                          static_cast<double>(count_of(geometry.window) - unread);
  const double share = std::expm1(products * Limits::epsilon());
  harness::parallel_for(static_cast<std::int64_t>(answer.bounds.size()), [&](std::int64_t i) {
    const double bound = share * answer.bounds[i] + products * Limits::denorm_min();
    answer.bounds[i] =
        std::isfinite(answer.values[i]) ? static_cast<T>(std::fmin(bound, Limits::max())) : 0;
  });
  return answer;
}

}  // namespace

template <class T>
Answer<T> after_steps(const Geometry& geometry, const Function<T>& function, std::vector<T> field) {
  if constexpr (std::is_floating_point_v<T>) {
    if (function.reduction == Reduction::sum)
      return real_sums(geometry, function, std::move(field));
  }
  Answer<T> answer;
  answer.values = std::move(field);
  for (std::int64_t step = 0; step < geometry.steps; ++step) {
    if constexpr (std::is_same_v<T, std::int64_t>) {
      if (!function.weights.empty()) {
        answer = weighted_sums(geometry, answer.values, function.padding, function.weights[0]);
        continue;
      }
    }
    answer = reductions(geometry, answer.values, function.padding, function.reduction);
  }
  return answer;
}

template Answer<std::uint8_t> after_steps(const Geometry&, const Function<std::uint8_t>&,
                                          std::vector<std::uint8_t>);
template Answer<std::uint16_t> after_steps(const Geometry&, const Function<std::uint16_t>&,
                                           std::vector<std::uint16_t>);
template Answer<std::int64_t> after_steps(const Geometry&, const Function<std::int64_t>&,
                                          std::vector<std::int64_t>);
template Answer<std::uint64_t> after_steps(const Geometry&, const Function<std::uint64_t>&,
                                           std::vector<std::uint64_t>);
template Answer<float> after_steps(const Geometry&, const Function<float>&, std::vector<float>);
template Answer<double> after_steps(const Geometry&, const Function<double>&, std::vector<double>);

}  // namespace stencil_suite
