#pragma once

#include <pentathlon/support/macros.hpp>

namespace pentathlon::support {

template <class T>
PENTATHLON_INLINE constexpr T min(T a, T b) {
  return b < a ? b : a;
}

template <class T>
PENTATHLON_INLINE constexpr T max(T a, T b) {
  return a < b ? b : a;
}

/// The quotient rounded up, for `count` >= 0 and `divisor` > 0.
template <class T, class Divisor>
PENTATHLON_INLINE constexpr T ceil_div(T count, Divisor divisor) {
  return (count + static_cast<T>(divisor) - 1) / static_cast<T>(divisor);
}

/// A rounded product that no compiler setting fuses with the addition that follows it.
PENTATHLON_INLINE double unfused_product(double a, double b) {
#if defined(__CUDA_ARCH__)
  return __dmul_rn(a, b);
#elif defined(__x86_64__)
  double product = a * b;
  __asm__("" : "+x"(product));  // Hides the value's origin from the optimiser.
  return product;
#else
  const volatile double product = a * b;
  return product;
#endif
}

}  // namespace pentathlon::support
