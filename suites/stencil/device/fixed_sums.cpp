#include "suites/stencil/device/call.hpp"
#include "suites/stencil/device/make_filter.hpp"
#include "suites/stencil/fixed_windows.hpp"

namespace stencil_suite {
namespace {

template <class T, int X, int Y, int Z>
std::string_view weigh_fixed(const Request<T>& request) {
  // Other methods gain nothing from a fixed window. A sum has no weights.
  if (variant_traits(request.variant).method != Method::per_window) {
    return request.weights != nullptr ? weigh(request) : reduce(request);
  }
  const WholeWindow<T, X, Y, Z> function([&](int i, int j, int k) {
    return request.weights != nullptr ? request.weights[(k * Y + j) * X + i] : T{1};
  });
  return call_with_boundaries(request, function, pentathlon::window<X, Y, Z>());
}

template <class T, int X, int Y, int Z = 1>
FixedWindow<T> sum_over() {
  return {extents_of({X, Y, Z}), weigh_fixed<T, X, Y, Z>};
}

}  // namespace

template <class T>
FixedWindows<T> fixed_weighted_sums() {
  FixedWindows<T> all = {sum_over<T, 3, 3>(), sum_over<T, 5, 5>(), sum_over<T, 3, 3, 3>()};
  // A host's compiler does not vectorise so large a function, and `blocked` is far faster there.
  if constexpr (pentathlon::backend::is_gpu<harness::Exec>) all.push_back(sum_over<T, 7, 7>());
  return all;
}

template FixedWindows<float> fixed_weighted_sums();
template FixedWindows<double> fixed_weighted_sums();

}  // namespace stencil_suite
