#pragma once

// NumPy's ufuncs where C++ has other rules, for the code of a traced Python function. No operands
// trap, since both sides of a `where` are computed.

#include <cmath>
#include <cstdint>
#include <pentathlon/backend/primitives.hpp>
#include <type_traits>

namespace pentathlon::detail::traced {

template <class T>
inline constexpr bool is_real = std::is_floating_point_v<T>;

template <class T>
PENTATHLON_INLINE bool is_negative([[maybe_unused]] T a) {
  if constexpr (std::is_signed_v<T>) {
    return a < 0;
  } else {
    return false;
  }
}

template <class T>
PENTATHLON_INLINE T absolute(T a) {
  if constexpr (is_real<T>) {
    return std::fabs(a);
  } else {
    return is_negative(a) ? static_cast<T>(-a) : a;
  }
}

template <class T>
PENTATHLON_INLINE T sign(T a) {
  return a > 0 ? 1 : is_negative(a) ? static_cast<T>(-1) : a == 0 ? 0 : a;
}

template <class T>
PENTATHLON_INLINE T invert(T a) {
  if constexpr (std::is_same_v<T, bool>) {
    return !a;
  } else {
    return static_cast<T>(~a);
  }
}

template <class T>
PENTATHLON_INLINE T minimum(T a, T b) {
  return backend::min_or_nan(a, b);
}

template <class T>
PENTATHLON_INLINE T maximum(T a, T b) {
  return backend::max_or_nan(a, b);
}

template <class T>
PENTATHLON_INLINE T fmin(T a, T b) {
  return a < b || b != b ? a : b;  // NOLINT(misc-redundant-expression)
}

template <class T>
PENTATHLON_INLINE T fmax(T a, T b) {
  return a > b || b != b ? a : b;  // NOLINT(misc-redundant-expression)
}

/// Negative, 0 or positive, for an int64 and a uint64 in either order.
template <class A, class B>
PENTATHLON_INLINE int compare(A a, B b) {
  if (is_negative(a) || is_negative(b)) return is_negative(a) ? -1 : 1;
  const auto left = static_cast<std::uint64_t>(a);
  const auto right = static_cast<std::uint64_t>(b);
  return left < right ? -1 : left > right ? 1 : 0;
}

/// Whether a division of integers by `b` could trap.
template <class T>
PENTATHLON_INLINE bool may_trap(T b) {
  return b == 0 || (is_negative(b) && b == static_cast<T>(-1));
}

/// It has the sign of `b`. An integer's remainder by 0 is 0.
template <class T>
PENTATHLON_INLINE T remainder(T a, T b) {
  T rest = 0;
  if constexpr (is_real<T>) {
    rest = std::fmod(a, b);
  } else if (!may_trap(b)) {
    rest = a % b;
  }
  return rest != 0 && is_negative(rest) != is_negative(b) ? rest + b : rest;
}

template <class T>
PENTATHLON_INLINE T floor_divide(T a, T b) {
  if constexpr (is_real<T>) {
    const T rest = std::fmod(a, b);
    const bool is_high = rest != 0 && (rest < 0) != (b < 0);
    return b == 0 ? a / b : std::rint((a - rest) / b) - (is_high ? 1 : 0);
  } else {
    if (may_trap(b)) return b == 0 ? 0 : static_cast<T>(-a);
    return a / b - (a % b != 0 && is_negative(a) != is_negative(b) ? 1 : 0);
  }
}

/// A negative power of an integer is the whole part of the exact one.
template <class T>
PENTATHLON_INLINE T power(T base, T exponent) {
  if constexpr (is_real<T>) {
    return std::pow(base, exponent);
  } else {
    if (is_negative(exponent) && absolute(base) != 1) return 0;
    std::uint64_t product = 1;
    auto factor = static_cast<std::uint64_t>(base);  // NOLINT(bugprone-signed-char-misuse)
    for (auto bits = static_cast<std::make_unsigned_t<T>>(exponent); bits != 0; bits >>= 1U) {
      if ((bits & 1U) != 0) product *= factor;
      factor *= factor;
    }
    return static_cast<T>(product);
  }
}

template <class T>
PENTATHLON_INLINE bool is_within_width(T shift) {
  return static_cast<std::make_unsigned_t<T>>(shift) < 8 * sizeof(T);
}

template <class T>
PENTATHLON_INLINE T left_shift(T a, T shift) {
  return is_within_width(shift) ? static_cast<T>(static_cast<std::make_unsigned_t<T>>(a) << shift)
                                : 0;
}

template <class T>
PENTATHLON_INLINE T right_shift(T a, T shift) {
  return static_cast<T>(is_within_width(shift) ? a >> shift : is_negative(a) ? -1 : 0);
}

/// An index of a table, counted from its end if it is negative. One out of range sets `fault`.
PENTATHLON_INLINE std::int64_t checked(std::int64_t index, std::int64_t extent,
                                       std::int32_t* fault) {
  index += index < 0 ? extent : 0;
  if (index >= 0 && index < extent) return index;
  *fault = 1;
  return 0;
}

}  // namespace pentathlon::detail::traced
