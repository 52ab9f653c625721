// Copies between tensors, of which either may lie on the GPU.

#include <algorithm>
#include <cstring>

#include "capi/tensor.hpp"
#include "harness/memory/device_array.hpp"
#include "harness/memory/strided_copy.hpp"
#include "harness/runtime/parallel.hpp"

namespace capi {
namespace {

/// Copies the elements from `begin` to `end`, counted in the order of the target's memory.
template <class Bits>
void copy_range(const Tensor& from, const Tensor& to, const AxisOrder& order, std::int64_t begin,
                std::int64_t end) {
  const std::int64_t length = to.extents[order[0]];
  const std::int64_t from_step = from.strides[order[0]];
  const std::int64_t to_step = to.strides[order[0]];
  while (begin < end) {
    const Bits* source = from.as<Bits>();
    Bits* target = to.as<Bits>();
    std::int64_t rest = begin;
    for (const int axis : order) {
      source += rest % to.extents[axis] * from.strides[axis];
      target += rest % to.extents[axis] * to.strides[axis];
      rest /= to.extents[axis];
    }
    const std::int64_t count = std::min(end - begin, length - begin % length);
    for (std::int64_t i = 0; i < count; ++i) {
      std::memcpy(target + i * to_step, source + i * from_step, sizeof(Bits));
    }
    begin += count;
  }
}

void copy_on_host(const Tensor& from, const Tensor& to) {
  const AxisOrder order = to.memory_order();
  const bool is_one_block = from.is_dense_in(order) && to.is_dense_in(order);
  const std::size_t width = to.type.bytes;
  const auto copy = [&](std::int64_t begin, std::int64_t end) {
    if (is_one_block) {
      std::memcpy(to.as<char>() + begin * width, from.as<char>() + begin * width,
                  (end - begin) * width);
      return;
    }
    (width == 1   ? copy_range<std::uint8_t>
     : width == 2 ? copy_range<std::uint16_t>
     : width == 4 ? copy_range<std::uint32_t>
                  : copy_range<std::uint64_t>)(from, to, order, begin, end);
  };
  harness::parallel_blocks(to.size(), copy);
}

harness::DeviceBuffer memory_of(const Tensor& dense) {
  return {{std::shared_ptr<void>(), dense.data}, dense.bytes()};
}

void copy_on_gpu(const Tensor& from, const Tensor& to) {
  std::vector<harness::CopiedAxis> axes;
  for (const int axis : to.memory_order()) {
    axes.push_back({to.extents[axis], from.strides[axis], to.strides[axis]});
  }
  harness::queue_strided_copy(from.data, to.data, to.type.bytes, axes);
}

/// Copies `from` to a dense tensor in `order` on the GPU or on the host, and that one to `to`.
void copy_by_way_of(const Tensor& from, const Tensor& to, const AxisOrder& order, bool is_on_gpu) {
  const harness::DeviceBuffer device(is_on_gpu ? to.bytes() : 0);
  std::vector<char> host(is_on_gpu ? 0 : to.bytes());
  Tensor dense =
      Tensor::dense(is_on_gpu ? device.address() : host.data(), to.type, to.extents, order);
  dense.is_on_gpu = is_on_gpu;
  copy_elements(from, dense);
  copy_elements(dense, to);
}

}  // namespace

void copy_elements(const Tensor& from, const Tensor& to) {
  if (to.size() == 0) return;
  if (!from.is_on_gpu && !to.is_on_gpu) return copy_on_host(from, to);
  const AxisOrder order = (to.is_on_gpu ? to : from).memory_order();
  if (from.is_dense_in(order) && to.is_dense_in(order)) {
    if (!to.is_on_gpu) return memory_of(from).read(to.data, to.bytes());
    if (!from.is_on_gpu) return memory_of(to).write(from.data, to.bytes());
    return memory_of(to).copy_from(memory_of(from));
  }
  if (from.is_on_gpu && to.is_on_gpu) return copy_on_gpu(from, to);
  copy_by_way_of(from, to, order, !(to.is_on_gpu ? to : from).is_dense_in(order));
}

}  // namespace capi
