#pragma once

// The peer `plain` of each case. It serves the shape `same` with a padding of 0.

#include "suites/stencil/entry.hpp"

namespace stencil_suite::plain {

inline constexpr std::string_view name = "plain";
inline constexpr const char* summary = "A loop as a Kokkos user would write it, for one layout";

/// For float and double.
template <class T>
std::string_view conv5x5(const Request<T>& request);
std::string_view conv5x5_runtime(const Request<float>& request);
std::string_view box3x3x3(const Request<float>& request);
std::string_view max3x3(const Request<std::uint8_t>& request);
std::string_view sobel(const Request<float>& request);

}  // namespace stencil_suite::plain
