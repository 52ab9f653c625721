#pragma once

#include "harness/suite/suite.hpp"

namespace stencil_suite {

harness::Suite make_suite();

}  // namespace stencil_suite
