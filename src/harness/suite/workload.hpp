#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "harness/checking/check.hpp"
#include "harness/user_kernel/task_input.hpp"

namespace harness {

/// The logical sizes of a workload's inputs and outputs, which decide its floor.
struct Traffic {
  double bytes_read = 0;
  double bytes_written = 0;
  /// The floor is a fill of the bytes written, and not a copy of half of all bytes.
  bool fill = false;
  /// Time steps that each move those bytes. A kernel that fuses steps can beat this floor.
  std::int64_t steps = 1;

  double counted_bytes() const {
    return static_cast<double>(steps) * (bytes_written + (fill ? 0 : bytes_read));
  }
};

/// One variant or peer, ready to be timed.
struct Trial {
  /// Queues one call on the harness's instance. Returns the name of the variant that did the work.
  std::function<std::string_view()> run;
  /// A caveat for the row, such as "allocates inside the timed call".
  std::string note = {};
};

using Outputs = std::vector<DeviceBuffer>;

/// One problem on one input: a case at a size, or a user's data. It owns the inputs and outputs,
/// which all its variants and peers share.
class Workload {
 public:
  Workload() = default;
  Workload(const Workload&) = delete;
  Workload& operator=(const Workload&) = delete;
  virtual ~Workload() = default;

  virtual Traffic traffic() = 0;

  /// Does the untimed set-up of the variant or peer `name`. This call or the trial's first run
  /// throws NotApplicable or OutOfMemory if it cannot serve this input.
  virtual Trial prepare(const std::string& name) = 0;

  /// All the memory that `check` looks at. With none, each round of a run computes the reference.
  virtual Outputs outputs() { return {}; }

  /// Overwrites the outputs with wrong values. `restore` is called after it.
  virtual void poison() {
    for (const DeviceBuffer& output : outputs()) output.poison();
  }

  /// Puts back the inputs that a run overwrites. It is called, untimed, before each run.
  virtual void restore() {}

  /// Compares the outputs with the host reference, which is computed on first use.
  virtual Check check() = 0;

  /// The arrays and numbers that a user's kernel gets. Its outputs are those of `outputs`.
  virtual TaskInput task() { return {}; }

  /// Amounts of work that the rows should carry, such as {"additions", 1e9}.
  virtual std::map<std::string, double> counters() { return {}; }
};

}  // namespace harness
