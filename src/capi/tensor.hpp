#pragma once

// A caller's array on the host or the GPU, of any rank and any strides.

#include <cstdint>
#include <string>
#include <vector>

#include "harness/memory/element_type.hpp"

namespace capi {

using Numbers = std::vector<std::int64_t>;
/// The axes of a dense array, the fastest first.
using AxisOrder = std::vector<int>;

/// The layout of DLPack's DLTensor. Stating it here spares the build that header.
struct DLPackTensor {
  void* data;
  std::int32_t device_type;
  std::int32_t device_id;
  std::int32_t rank;
  std::uint8_t type_code;
  std::uint8_t type_bits;
  std::uint16_t type_lanes;
  std::int64_t* extents;
  std::int64_t* strides;
  std::uint64_t byte_offset;
};

/// DLPack's device type for the memory of this build's GPU, or 0.
std::int32_t dlpack_gpu();

struct Tensor {
  void* data = nullptr;
  harness::ElementType type;
  Numbers extents;
  /// In elements. They may be 0 or negative.
  Numbers strides;
  bool is_on_gpu = false;

  /// Throws InvalidInput, which names the argument, for a tensor that no operation could take.
  static Tensor from_dlpack(const std::string& name, const DLPackTensor& given);
  static Tensor dense(void* data, harness::ElementType type, const Numbers& extents,
                      const AxisOrder& order);
  /// It points into this tensor's extents and strides.
  DLPackTensor to_dlpack();

  int rank() const { return static_cast<int>(extents.size()); }
  std::int64_t size() const;
  std::size_t bytes() const { return static_cast<std::size_t>(size()) * type.bytes; }

  template <class T>
  T* as() const {
    return static_cast<T*>(data);
  }

  /// The axes by their strides. One of extent 1 comes last.
  AxisOrder memory_order() const;
  bool is_dense_in(const AxisOrder& order) const;
  /// Whether its strides are positive and no two elements share a place, as in a Kokkos View.
  bool has_plain_strides() const;
  /// Whether the spans of memory from their first to their last element overlap.
  bool may_overlap(const Tensor& other) const;
  /// With further axes of extent 1, up to `new_rank`.
  Tensor padded_to(int new_rank) const;
};

AxisOrder column_major(int rank);
AxisOrder row_major(int rank);

/// As NumPy names it, such as "float32".
std::string name_of(harness::ElementType type);
/// Such as "120x100x11".
std::string extents_text(const Numbers& extents);

/// The two have the same type and extents, and do not overlap. A copy to the GPU is queued.
void copy_elements(const Tensor& from, const Tensor& to);

}  // namespace capi
