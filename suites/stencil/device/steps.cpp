#include "suites/stencil/device/call.hpp"
#include "suites/stencil/device/make_filter.hpp"
#include "suites/stencil/iterate/step_functions.hpp"

namespace stencil_suite {

using pentathlon::window;

std::vector<std::string> iterate_variant_names() {
  return pentathlon::iterate_variants::All::names();
}

harness::Summaries iterate_variant_summaries() {
  return pentathlon::iterate_variants::All::summaries();
}

template <class T>
std::string_view iterate_star5(const Request<T>& request) {
  const T* w = request.weights;
  return take_steps(request, FivePoints<T>{w[1], w[3], w[4], w[5], w[7]}, window<3, 3>());
}

template <class T>
std::string_view iterate_star7(const Request<T>& request) {
  const Star<T, 1> star([&](int i, int j, int k) { return request.weights[i + 3 * j + 9 * k]; });
  return take_steps(request, star, window<3, 3, 3>());
}

std::string_view iterate_wave(const Request<float>& request) {
  return take_steps<3>(request, Leapfrog{}, window<3, 3>());
}

std::string_view iterate_life(const Request<std::uint8_t>& request) {
  return take_steps(request, Life{}, window<3, 3>(), pentathlon::Boundary::wrap);
}

std::string_view iterate_conduction(const Request<double>& request) {
  return take_steps<2>(request, Conduction{}, window<3, 3, 3>(), pentathlon::Boundary::wrap);
}

template std::string_view iterate_star5(const Request<float>&);
template std::string_view iterate_star5(const Request<double>&);
template std::string_view iterate_star7(const Request<float>&);
template std::string_view iterate_star7(const Request<double>&);

}  // namespace stencil_suite
