#include "tests/support/citizen.hpp"

#include <gtest/gtest.h>

namespace testing_support {

void expect_good_citizen(const std::string& problem, const std::function<void()>& call) {
  for (const std::string& fault : citizen_faults(problem, call)) ADD_FAILURE() << fault;
}

}  // namespace testing_support
