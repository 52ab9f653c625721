#pragma once

#include <pentathlon/backend/compiler.hpp>

namespace pentathlon::support {

template <class T>
PENTATHLON_INLINE constexpr T min(T a, T b) {
  return b < a ? b : a;
}

template <class T>
PENTATHLON_INLINE constexpr T max(T a, T b) {
  return a < b ? b : a;
}

template <class T>
PENTATHLON_INLINE constexpr bool is_nan(T value) {
  return value != value;  // NOLINT(misc-redundant-expression)
}

/// The quotient rounded up, for `count` >= 0 and `divisor` > 0.
template <class T, class Divisor>
PENTATHLON_INLINE constexpr T ceil_div(T count, Divisor divisor) {
  return (count + static_cast<T>(divisor) - 1) / static_cast<T>(divisor);
}

}  // namespace pentathlon::support
