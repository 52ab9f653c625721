#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace harness {

/// Strides count elements, and may be 0 or negative.
struct CopiedAxis {
  std::int64_t extent;
  std::int64_t from_stride;
  std::int64_t to_stride;
};

/// Queues a copy between two arrays in device memory that lie apart and are not empty. Their
/// elements have `width` bytes, which is 1, 2, 4 or 8. The target's fastest axis comes first.
void queue_strided_copy(const void* from, void* to, std::size_t width,
                        const std::vector<CopiedAxis>& axes);

}  // namespace harness
