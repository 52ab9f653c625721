#pragma once

#include <functional>
#include <string>
#include <vector>

namespace testing_support {

/// Runs `call`, which uses the harness's instance and workspace, three times, and returns each way
/// in which it is a bad citizen: no kernel at all, a kernel or an allocation whose label does not
/// begin "pentathlon::<problem>::", an allocation once the workspace is filled, and on CUDA, work
/// on the default instance or a global fence.
std::vector<std::string> citizen_faults(const std::string& problem,
                                        const std::function<void()>& call);

/// Fails the current test for each of `citizen_faults`.
void expect_good_citizen(const std::string& problem, const std::function<void()>& call);

}  // namespace testing_support
