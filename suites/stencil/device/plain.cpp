#include "suites/stencil/device/functions.hpp"
#include "suites/stencil/device/plain_loop.hpp"

namespace stencil_suite {

template <class T>
std::string_view plain::conv5x5(const Request<T>& request) {
  return loop(request, with_weights<Convolve<T>>(request.weights), FixedExtents<5, 5, 1>{});
}

std::string_view plain::conv5x5_runtime(const Request<float>& request) {
  return loop(request, with_weights<Convolve<float>>(request.weights),
              RuntimeExtents{narrowed(request.geometry.window)});
}

std::string_view plain::box3x3x3(const Request<float>& request) {
  return loop(request, BoxSum{}, FixedExtents<3, 3, 3>{});
}

std::string_view plain::max3x3(const Request<std::uint8_t>& request) {
  return loop(request, Maximum{}, FixedExtents<3, 3, 1>{});
}

std::string_view plain::sobel(const Request<float>& request) {
  return loop(request, Sobel{}, FixedExtents<3, 3, 1>{});
}

template std::string_view plain::conv5x5(const Request<float>&);
template std::string_view plain::conv5x5(const Request<double>&);

}  // namespace stencil_suite
