#include "capi/tensor.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>
#include <string_view>
#include <utility>

#include "harness/runtime/caller.hpp"
#include "harness/runtime/runtime.hpp"

namespace capi {
namespace {

using harness::require;

constexpr std::int32_t dlpack_cpu = 1;

void require_our_gpu(const std::string& name, const DLPackTensor& given) {
  if (!harness::runs_on_gpu() || given.device_type != dlpack_gpu()) {
    throw harness::InvalidInput(harness::join('`', name, "`: lies on a device that the ",
                                              harness::backend_name(), " build cannot use"));
  }
  require(given.device_id == harness::gpu_number(), '`', name, "`: lies on GPU ", given.device_id,
          ", but this process has begun on GPU ", harness::gpu_number(),
          ", and Kokkos serves one; use a process for each");
}

/// By DLPack's type code, of which 6 is bool.
constexpr std::string_view kinds = "iuf???u";

/// The first and one past the last byte of its elements.
std::pair<const char*, const char*> span_of(const Tensor& tensor) {
  const char* first = tensor.as<char>();
  const char* last = first;
  for (int axis = 0; axis < tensor.rank(); ++axis) {
    const std::int64_t reach = (tensor.extents[axis] - 1) * tensor.strides[axis];
    (reach < 0 ? first : last) += reach * static_cast<std::int64_t>(tensor.type.bytes);
  }
  return {first, last + tensor.type.bytes};
}

}  // namespace

std::int32_t dlpack_gpu() {
  constexpr std::int32_t cuda = 2;
  constexpr std::int32_t rocm = 10;
  static const std::int32_t type = !harness::runs_on_gpu()            ? 0
                                   : harness::backend_name() == "hip" ? rocm
                                                                      : cuda;
  return type;
}

Tensor Tensor::from_dlpack(const std::string& name, const DLPackTensor& given) {
  if (given.device_type != dlpack_cpu) require_our_gpu(name, given);
  const char kind = given.type_code < kinds.size() ? kinds[given.type_code] : '?';
  const std::size_t bytes = given.type_bits / 8U;
  require(kind != '?' && given.type_lanes == 1 && bytes > 0 && 8 % bytes == 0, '`', name,
          "`: must hold integers or real numbers of 1 to 8 bytes");
  const Numbers extents(given.extents, given.extents + std::max(given.rank, 0));
  double size = 1;
  for (const std::int64_t extent : extents) {
    size *= static_cast<double>(std::max<std::int64_t>(extent, 1));
    require(extent >= 0 && size < 0x1p56, '`', name, "`: cannot have the extents ",
            extents_text(extents));
  }
  Tensor tensor = dense(static_cast<char*>(given.data) + given.byte_offset, {kind, bytes}, extents,
                        row_major(given.rank));
  require(tensor.size() == 0 ||
              (given.data != nullptr && reinterpret_cast<std::uintptr_t>(tensor.data) % bytes == 0),
          '`', name, "`: its address must be a multiple of an element's size");
  tensor.is_on_gpu = given.device_type != dlpack_cpu;
  if (given.strides != nullptr) tensor.strides.assign(given.strides, given.strides + tensor.rank());
  return tensor;
}

Tensor Tensor::dense(void* data, harness::ElementType type, const Numbers& extents,
                     const AxisOrder& order) {
  Tensor tensor{data, type, extents, Numbers(extents.size())};
  std::int64_t stride = 1;
  for (const int axis : order) {
    tensor.strides[axis] = stride;
    stride *= std::max<std::int64_t>(extents[axis], 1);
  }
  return tensor;
}

DLPackTensor Tensor::to_dlpack() {
  const auto code = static_cast<std::uint8_t>(kinds.find(type.kind));
  const auto bits = static_cast<std::uint8_t>(8 * type.bytes);
  return {data,
          is_on_gpu ? dlpack_gpu() : dlpack_cpu,
          is_on_gpu ? harness::gpu_number() : 0,
          rank(),
          code,
          bits,
          1,
          extents.data(),
          strides.data(),
          0};
}

std::int64_t Tensor::size() const {
  return std::accumulate(extents.begin(), extents.end(), std::int64_t{1}, std::multiplies<>());
}

AxisOrder Tensor::memory_order() const {
  AxisOrder order = column_major(rank());
  const auto key = [&](int axis) {
    const bool is_idle = extents[axis] == 1;
    return std::pair(is_idle ? std::numeric_limits<std::int64_t>::max() : std::abs(strides[axis]),
                     axis);
  };
  std::sort(order.begin(), order.end(), [&](int a, int b) { return key(a) < key(b); });
  return order;
}

bool Tensor::is_dense_in(const AxisOrder& order) const {
  std::int64_t stride = 1;
  for (const int axis : order) {
    if (extents[axis] != 1 && strides[axis] != stride) return false;
    stride *= extents[axis];
  }
  return true;
}

bool Tensor::has_plain_strides() const {
  std::int64_t min_stride = 1;
  for (const int axis : memory_order()) {
    if (extents[axis] == 1) continue;
    if (strides[axis] < min_stride) return false;
    min_stride = strides[axis] * extents[axis];
  }
  return true;
}

bool Tensor::may_overlap(const Tensor& other) const {
  if (size() == 0 || other.size() == 0 || is_on_gpu != other.is_on_gpu) return false;
  const auto [first, end] = span_of(*this);
  const auto [other_first, other_end] = span_of(other);
  return std::less<>()(first, other_end) && std::less<>()(other_first, end);
}

Tensor Tensor::padded_to(int new_rank) const {
  Tensor padded = *this;
  padded.extents.resize(new_rank, 1);
  padded.strides.resize(new_rank, 1);
  return padded;
}

AxisOrder column_major(int rank) {
  AxisOrder order(std::max(rank, 0));
  std::iota(order.begin(), order.end(), 0);
  return order;
}

AxisOrder row_major(int rank) {
  const AxisOrder order = column_major(rank);
  return {order.rbegin(), order.rend()};
}

std::string name_of(harness::ElementType type) {
  const char* const stem = type.kind == 'f' ? "float" : type.kind == 'i' ? "int" : "uint";
  return stem + std::to_string(8 * type.bytes);
}

std::string extents_text(const Numbers& extents) {
  std::string text;
  for (const std::int64_t extent : extents) {
    text += (text.empty() ? "" : "x") + std::to_string(extent);
  }
  return text.empty() ? "a scalar" : text;
}

}  // namespace capi
