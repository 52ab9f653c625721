#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <pentathlon/support/divisor.hpp>

#include "harness/random.hpp"

namespace {

TEST(Divisor, AgreesWithDivisionAtEveryMagnitude) {
  harness::Random random(1);
  const auto draw = [&] {
    return static_cast<std::int64_t>(random.bits() >> random.between(1, 63));
  };
  for (int round = 0; round < 20'000; ++round) {
    const std::int64_t value =
        round < 63 ? std::int64_t{1} << round : std::max<std::int64_t>(draw(), 1);
    const pentathlon::support::Divisor divisor(value);
    constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
    for (const std::int64_t dividend : {draw(), value - 1, value, most, most - most % value - 1}) {
      const auto result = divisor.divide(dividend);
      ASSERT_EQ(result.quotient, dividend / value) << dividend << " / " << value;
      ASSERT_EQ(result.remainder, dividend % value) << dividend << " / " << value;
    }
  }
}

TEST(SmallDivisor, AgreesWithDivisionInItsWholeRange) {
  int wrong = 0;
  for (int value = 1; value <= 1024; ++value) {
    const pentathlon::support::SmallDivisor divisor(value);
    for (int dividend = 0; dividend <= 1024; ++dividend) {
      wrong += static_cast<int>(divisor.quotient(dividend) != dividend / value);
    }
  }
  EXPECT_EQ(wrong, 0);
}

}  // namespace
