#pragma once

// Which bits of the keys each pass sorts by.

#include <cstdint>
#include <pentathlon/backend/primitives.hpp>
#include <pentathlon/sort/common/sequence.hpp>

namespace pentathlon::detail::sort {

inline constexpr int digit_bits = 9;
inline constexpr int digit_values = 1 << digit_bits;

/// Passes come in pairs, so that the last one writes to the caller's arrays.
template <class Code>
inline constexpr int most_radix_passes = 2 *
                                         support::ceil_div(8 * int{sizeof(Code)}, 2 * digit_bits);

struct alignas(16) Digit {
  int shift;
  std::uint32_t mask;
  /// The passes that remain, with this one. It is 0 for a pass that is left out.
  int passes;

  template <class Order>
  PENTATHLON_INLINE std::uint32_t of(typename Order::Code code) const {
    return static_cast<std::uint32_t>(Order::ordinal(code) >> shift) & mask;
  }
};

/// The digit of pass 0 is counted before the differing bits are known. A narrower one writes longer
/// runs, and wide keys have eight passes to spread their bits over.
template <class Code>
inline constexpr int lowest_bits = sizeof(Code) > 4 ? digit_bits - 1 : digit_bits;

PENTATHLON_INLINE constexpr Digit lowest_digit(int bits) { return {0, (1U << bits) - 1, 2}; }

/// Covers `bits` with digits of `width` bits, calls `visit(shift)` for each, and counts them.
template <class Visit>
PENTATHLON_INLINE int cover_bits(std::uint64_t bits, int width, const Visit& visit) {
  int count = 0;
  for (; bits != 0; ++count) {
    const auto low = static_cast<std::uint32_t>(bits);
    const int shift = low != 0 ? backend::lowest_one(low)
                               : 32 + backend::lowest_one(static_cast<std::uint32_t>(bits >> 32U));
    visit(shift);
    bits = bits >> shift >> width << width << shift;
  }
  return count;
}

/// Fills `digits[0]` to `digits[most - 1]` for keys that differ in the bits of `differing`. The
/// digits are as narrow as the fewest pairs of passes allow, since narrow ones write longer runs.
PENTATHLON_INLINE void choose_digits(std::uint64_t differing, int lowest, Digit* digits, int most) {
  const std::uint64_t rest = differing >> lowest << lowest;
  const auto count_for = [&](int width) { return cover_bits(rest, width, [](int) {}); };
  const int fewest = count_for(digit_bits);
  const bool skips_lowest = rest == differing && fewest % 2 == 0;
  const int later = skips_lowest ? fewest : fewest | 1;
  int width = digit_bits;
  while (width > 1 && count_for(width - 1) <= later) --width;

  digits[0] = lowest_digit(lowest);
  digits[0].passes = skips_lowest ? 0 : later + 1;
  int pass = 1;
  cover_bits(rest, width, [&](int shift) {
    digits[pass] = {shift, (1U << width) - 1, later + 1 - pass};
    ++pass;
  });
  // A pass that only completes a pair is a copy.
  for (; pass < most; ++pass) digits[pass] = {0, 0, support::max(later + 1 - pass, 0)};
}

}  // namespace pentathlon::detail::sort
