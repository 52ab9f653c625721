#pragma once

#include <functional>

namespace testing_support {

/// Blocks the harness's instance on a GPU while `call` runs, for a few seconds at most.
/// Returns whether `call` ended without waiting for that instance.
bool ends_while_instance_is_blocked(const std::function<void()>& call);

}  // namespace testing_support
