#pragma once

#include "harness/timing/measure.hpp"

namespace harness {

/// Measures a kernel that is a peer. It is ours, and so is checked and timed as the variants are,
/// on the workload's own arrays. The floor is timed before and after it.
Row measure_peer(const UserKernel& peer, Workload& workload, const RowId& id, const Method& method);

}  // namespace harness
