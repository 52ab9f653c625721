#include "harness/memory/strided_copy.hpp"

#include <pentathlon/backend/launch.hpp>
#include <pentathlon/support/divisor.hpp>

#include "harness/runtime/device/execution.hpp"

namespace harness {
namespace {

constexpr int max_axes = 6;

template <class Bits>
struct StridedCopy {
  const Bits* from;
  Bits* to;
  int rank;
  CopiedAxis axes[max_axes] = {};
  pentathlon::support::Divisor<std::int64_t> extents[max_axes] = {};

  KOKKOS_FUNCTION void operator()(std::int64_t rest) const {
    const Bits* source = from;
    Bits* target = to;
    PENTATHLON_UNROLL
    for (int axis = 0; axis < max_axes; ++axis) {
      if (axis == rank) break;
      const auto [slower, index] = extents[axis].divide(rest);
      source += index * axes[axis].from_stride;
      target += index * axes[axis].to_stride;
      rest = slower;
    }
    *target = *source;
  }
};

template <class Bits>
void copy(const Bits* from, Bits* to, const std::vector<CopiedAxis>& axes, int rank) {
  if (rank > max_axes) {
    const CopiedAxis& slowest = axes[rank - 1];
    for (std::int64_t k = 0; k < slowest.extent; ++k) {
      copy(from + k * slowest.from_stride, to + k * slowest.to_stride, axes, rank - 1);
    }
    return;
  }
  StridedCopy<Bits> body{from, to, rank};
  std::int64_t size = 1;
  for (int axis = 0; axis < rank; ++axis) {
    body.axes[axis] = axes[axis];
    body.extents[axis] = pentathlon::support::Divisor<std::int64_t>(axes[axis].extent);
    size *= axes[axis].extent;
  }
  pentathlon::backend::launch_range("harness::strided_copy", exec(), size, body);
}

/// Without the axes of one element, and with neighbours joined that lie end to end in both arrays.
std::vector<CopiedAxis> merged(const std::vector<CopiedAxis>& axes) {
  std::vector<CopiedAxis> fewer;
  for (const CopiedAxis& axis : axes) {
    if (axis.extent == 1) continue;
    if (!fewer.empty() && axis.from_stride == fewer.back().extent * fewer.back().from_stride &&
        axis.to_stride == fewer.back().extent * fewer.back().to_stride) {
      fewer.back().extent *= axis.extent;
    } else {
      fewer.push_back(axis);
    }
  }
  return fewer;
}

}  // namespace

void queue_strided_copy(const void* from, void* to, std::size_t width,
                        const std::vector<CopiedAxis>& axes) {
  const std::vector<CopiedAxis> fewer = merged(axes);
  const auto copy_as = [&](auto bits) {
    using Bits = decltype(bits);
    if (sizeof bits != width) return;
    copy(static_cast<const Bits*>(from), static_cast<Bits*>(to), fewer,
         static_cast<int>(fewer.size()));
  };
  copy_as(std::uint8_t{});
  copy_as(std::uint16_t{});
  copy_as(std::uint32_t{});
  copy_as(std::uint64_t{});
}

}  // namespace harness
