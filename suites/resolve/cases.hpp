#pragma once

#include "harness/suite/suite.hpp"

namespace resolve_suite {

harness::Suite make_suite();

}  // namespace resolve_suite
