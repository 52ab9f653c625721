#pragma once

#include "harness/suite/suite.hpp"

namespace visibility_suite {

harness::Suite make_suite();

}  // namespace visibility_suite
