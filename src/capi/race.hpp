#pragma once

// What the race of our variants and that of a user's kernel share.

#include <pentathlon/pentathlon.h>

#include <string>
#include <vector>

#include "capi/operation.hpp"
#include "harness/timing/row.hpp"

namespace capi {

/// Runs `auto` once, so that bad input is an error of the call and not a failed row of each
/// variant, and returns the workload.
std::shared_ptr<harness::Workload> open_race(const Operation& operation, Call& call);

harness::RowId race_row(const Operation& operation, harness::Workload& workload,
                        const std::string& variant, harness::Kind kind, harness::Mode mode);

/// The fastest variant in cold mode among those that were never wrong. Null if there is none.
const harness::Row* winner_of(const std::vector<harness::Row>& rows);

/// Makes the workload's latest outputs the results of the call.
void deliver(harness::Workload& workload, Call& call);

/// As pentathlon_race_kernel. Each example of the conformance check is a line on stderr, and so is
/// the check's end, which tells the command where a crash came from.
int race_kernel(const PentathlonCall* given, const harness::UserKernel& kernel);

}  // namespace capi
