#pragma once

#include "harness/suite/suite.hpp"

namespace sort_suite {

harness::Suite make_suite();

}  // namespace sort_suite
