#pragma once

#include <cstdint>

namespace planted {

/// Queues `to[i] = from[i] + 1` for the first `steps` of i = 0, 1, ..., count - 1, 0, 1, ...
void increment(const std::uint32_t* from, std::uint32_t* to, std::int64_t count,
               std::int64_t steps);

}  // namespace planted
