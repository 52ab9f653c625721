#pragma once

#include <array>
#include <cstdint>

namespace domain_suite {

/// One number an axis. Arrays of lower rank have extent 1 on the axes that they lack.
using Triple = std::array<std::int64_t, 3>;

inline std::int64_t product(const Triple& extents) { return extents[0] * extents[1] * extents[2]; }

/// The strides of a dense array whose first axis, or else whose last, is the contiguous one.
inline Triple dense_strides(const Triple& extents, bool left) {
  if (left) return {1, extents[0], extents[0] * extents[1]};
  return {extents[1] * extents[2], extents[2], 1};
}

/// An array in device memory. Strides are in elements.
template <class T>
struct Array {
  T* data = nullptr;
  Triple extents{0, 1, 1};
  Triple strides{1, 0, 0};
};

/// A half-open box of indices.
struct Bounds {
  Triple begin{0, 0, 0};
  Triple end{1, 1, 1};

  Triple extents() const { return {end[0] - begin[0], end[1] - begin[1], end[2] - begin[2]}; }
};

}  // namespace domain_suite
