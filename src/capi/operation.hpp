#pragma once

// What a problem offers through the C interface. Each declares its own, in
// suites/<problem>/capi.cpp.

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "capi/call.hpp"
#include "harness/suite/suite.hpp"

namespace capi {

struct Operation {
  std::string name;
  std::vector<std::string> (*variants)();
  /// The element types of each array that it takes. The narrowest come first.
  std::map<std::string, std::vector<std::string>> arrays;
  /// Its other arguments, and the results that a caller may give.
  std::vector<std::string> options;
  /// Checks the arguments, and queues the work. Returns the variant that does it.
  std::string_view (*run)(Call&);
  /// The same work for a race, if it can be raced. `run` has checked the arguments. The workload's
  /// outputs have the layouts of the results that `run` asks for, in their order.
  std::unique_ptr<harness::Workload> (*workload)(const Call&) = nullptr;
  /// The array that changes between the calls of a user's kernel.
  std::string varied = {};
  /// `add_operations` sets it.
  std::string problem = {};
};

using MakeSuite = harness::Suite (*)();

std::map<std::string, Operation>& operations();
/// By problem.
std::map<std::string, MakeSuite>& suites();

/// For a problem's `extern "C" const bool pentathlon_<problem>_operations`. The build asks the
/// linker for that symbol, and so brings the problem in.
bool add_operations(const std::string& problem, MakeSuite make_suite,
                    const std::vector<Operation>& further);

}  // namespace capi
