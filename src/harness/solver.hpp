#pragma once

// What a problem tells its solve binary. Building a Solver must not need a device.

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "harness/arguments.hpp"
#include "harness/workload.hpp"

namespace harness {

/// A workload on a user's files.
struct Task {
  std::shared_ptr<Workload> workload;
  /// Writes the outputs of the latest run to `--out`, and to any further output flags.
  std::function<void()> save;
};

struct Solver {
  std::string operation;
  std::vector<std::string> variants;
  /// Its own flags with and without a value. The harness adds --out, --variant and --race.
  std::vector<std::string> flags;
  std::vector<std::string> switches;
  /// Reads the inputs. The arguments outlive the task.
  std::function<Task(const Arguments&)> open;
  /// The flag of the file that changes between the calls of a user's kernel.
  std::string nudged_flag;
};

inline Purpose purpose_of(const Arguments& arguments) {
  return arguments.has("--race") ? Purpose::measure : Purpose::solve_once;
}

/// Defined by each problem, in its solve.cpp.
std::vector<Solver> make_solvers();

}  // namespace harness
