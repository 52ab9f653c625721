#pragma once

#include "harness/suite/suite.hpp"

namespace domain_suite {

harness::Suite make_suite();

}  // namespace domain_suite
