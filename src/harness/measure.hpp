#pragma once

#include <exception>

#include "harness/row.hpp"
#include "harness/workload.hpp"

namespace harness {

/// Whether the library's temporary memory is kept between calls, or allocated and freed in each, as
/// in a call that is given no Workspace.
enum class Memory { kept, fresh };

/// Checks and times one variant or peer, or for the kind floor, the floor of `workload`.
/// A failure ends up in the row, and is not thrown.
Row measure(Workload& workload, const RowId& id, Memory memory = Memory::kept);

/// The row of a measurement that `error` ended: skipped for a limit, else failed.
Row row_ended_by(const RowId& id, const std::exception& error);

/// Whether two measurements of one floor differ enough to distrust the rows between them.
bool floor_moved(const Row& before, const Row& after);

}  // namespace harness
