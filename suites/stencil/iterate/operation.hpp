#pragma once

#include "harness/suite/suite.hpp"

namespace stencil_suite {

harness::Operation iterate_operation();

/// The rules of IterateTask.
harness::Rules iterate_rules();

}  // namespace stencil_suite
