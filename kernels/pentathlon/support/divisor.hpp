#pragma once

#include <cstdint>
#include <pentathlon/support/macros.hpp>

namespace pentathlon::support {

/// Divides by a number that is fixed before a launch, with one multiplication and one shift. GPUs
/// have no instruction for integer division, and that of CPUs is slow.
class Divisor {
 public:
  struct Result {
    std::int64_t quotient;
    std::int64_t remainder;
  };

  /// `value` is at least 1.
  explicit Divisor(std::int64_t value = 1) : value_(value) {
    const auto divisor = static_cast<std::uint64_t>(value);
    while ((std::uint64_t{1} << shift_) < divisor) ++shift_;
    // The reciprocal, rounded up to 63 + shift binary places, is exact for 63-bit dividends.
    reciprocal_ = static_cast<std::uint64_t>((Wide{1} << (63 + shift_)) / divisor) + 1;
  }

  PENTATHLON_INLINE std::int64_t value() const { return value_; }

  /// `dividend` is not negative.
  PENTATHLON_INLINE Result divide(std::int64_t dividend) const {
    const std::uint64_t doubled = static_cast<std::uint64_t>(dividend) * 2;
#ifdef __CUDA_ARCH__
    const std::uint64_t high = __umul64hi(doubled, reciprocal_);
#else
    const auto high = static_cast<std::uint64_t>(Wide{doubled} * reciprocal_ >> 64);
#endif
    const auto quotient = static_cast<std::int64_t>(high >> shift_);
    return {quotient, dividend - quotient * value_};
  }

 private:
  using Wide = __uint128_t;

  std::int64_t value_;
  std::uint64_t reciprocal_ = 0;
  int shift_ = 0;
};

/// The same in 32 bits, for a divisor and dividends up to 1,024, such as the threads of a team.
class SmallDivisor {
 public:
  explicit SmallDivisor(int value) : reciprocal_((1 << places) / value + 1) {}

  PENTATHLON_INLINE int quotient(int dividend) const {
    return static_cast<int>(static_cast<unsigned>(dividend) * reciprocal_ >> places);
  }

 private:
  static constexpr int places = 21;

  unsigned reciprocal_;
};

}  // namespace pentathlon::support
