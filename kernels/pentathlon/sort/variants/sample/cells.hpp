#pragma once

// Cuts the keys between two bounds into cells of equal width. Within a bucket of a sample sort most
// distributions are nearly flat, so a key's cell tells nearly where it belongs.

#include <cstdint>
#include <cstring>
#include <pentathlon/backend/primitives.hpp>
#include <pentathlon/sort/detail/items/order.hpp>
#include <pentathlon/support/arithmetic.hpp>

namespace pentathlon::detail::sort {

/// `of(code)` is below `Count`, and never falls as the key rises. Equal keys share a cell. Keys
/// outside the bounds are in the first cell or the last.
template <class Order, int Count>
class Cells {
  using Code = typename Order::Code;

 public:
  Cells() = default;
  PENTATHLON_INLINE Cells(Code low, Code high)
      : low_(low), scale_(high > low ? Count / (static_cast<float>(high - low) + 1) : 1) {}

  PENTATHLON_INLINE int of(Code code) const {
    const float place = static_cast<float>(code > low_ ? code - low_ : 0) * scale_;
    return static_cast<int>(support::min<float>(place, Count - 1));
  }

 private:
  Code low_;
  float scale_;
};

/// Floats are cut by their values. Their bits would give most cells to the least magnitudes.
template <class Float, int Count>
class Cells<FloatOrder<Float>, Count> {
  using Code = typename FloatOrder<Float>::Code;

 public:
  Cells() = default;
  PENTATHLON_INLINE Cells(Code low, Code high)
      : low_(value_of(low)), scale_(Count / (value_of(high) - value_of(low))) {
    // A product with an infinity or with 0 could be a NaN for a key that is none.
    if (scale_ > 0 && scale_ - scale_ == 0) return;  // NOLINT(misc-redundant-expression)
    low_ = 0;
    scale_ = 1;
  }

  PENTATHLON_INLINE int of(Code code) const {
    const auto place = static_cast<float>((value_of(code) - low_) * scale_);
    // A NaN fails the first test.
    return static_cast<int>(place < Count - 1 ? support::max(place, 0.0F) : Count - 1);
  }

 private:
  PENTATHLON_INLINE static Float value_of(Code code) {
    Float value;
    memcpy(&value, &code, sizeof value);
    return value;
  }

  Float low_;
  Float scale_;
};

/// The least and the greatest of a few unsigned numbers, which stand for many.
template <class Unsigned>
struct Spread {
  Unsigned low = ~Unsigned{0};
  Unsigned high = 0;

  PENTATHLON_INLINE void add(Unsigned number) {
    low = support::min(low, number);
    high = support::max(high, number);
  }

  /// How far along the many a number lies, from 0 to 1. They are taken to reach the spread's width
  /// beyond each end, but not past `most`. It needs low < high, and never falls as numbers rise.
  PENTATHLON_INLINE float share_of(Unsigned number, Unsigned most) const {
    const Unsigned first = low - support::min<Unsigned>(low, high - low);
    const Unsigned last = high + support::min<Unsigned>(most - high, high - low);
    const auto way = static_cast<float>(support::max(number, first) - first);
    return support::min(way * (1 / static_cast<float>(last - first)), 1.0F);
  }
};

}  // namespace pentathlon::detail::sort
