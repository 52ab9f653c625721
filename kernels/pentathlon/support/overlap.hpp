#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <pentathlon/support/strided.hpp>

namespace pentathlon::support {

/// Whether the byte at `address` belongs to an element of the non-empty `array`.
template <class T, int Rank>
bool holds_address(const Strided<T, Rank>& array, const void* address) {
  const auto first = reinterpret_cast<std::uintptr_t>(array.data);
  const auto wanted = reinterpret_cast<std::uintptr_t>(address);
  if (wanted < first) return false;
  auto offset = static_cast<std::int64_t>((wanted - first) / sizeof(T));
  if (offset >= array.span()) return false;

  std::array<int, Rank> axes{};
  std::iota(axes.begin(), axes.end(), 0);
  std::sort(axes.begin(), axes.end(),
            [&](int a, int b) { return array.stride[a] > array.stride[b]; });
  for (const int axis : axes) {
    if (array.stride[axis] == 0) break;
    offset -= std::min(offset / array.stride[axis], array.extent[axis] - 1) * array.stride[axis];
  }
  return offset == 0;
}

/// Whether a corner element of the non-empty `inner` belongs to the non-empty `outer`.
template <class T, int Rank, class U, int InnerRank>
bool holds_a_corner(const Strided<T, Rank>& outer, const Strided<U, InnerRank>& inner) {
  for (int corner = 0; corner < (1 << InnerRank); ++corner) {
    const U* element = inner.data;
    for (int axis = 0; axis < InnerRank; ++axis) {
      element += ((corner >> axis) & 1) * (inner.extent[axis] - 1) * inner.stride[axis];
    }
    if (holds_address(outer, element)) return true;
  }
  return false;
}

/// Whether two arrays are found to share memory. Arrays that interleave without sharing, such as
/// two halves of a matrix, never are. Arrays with gaps that cross, with no corner of one in the
/// other, go unnoticed.
template <class T, int Rank, class U, int OtherRank>
bool overlap(const Strided<T, Rank>& a, const Strided<U, OtherRank>& b) {
  return a.size() > 0 && b.size() > 0 && (holds_a_corner(a, b) || holds_a_corner(b, a));
}

}  // namespace pentathlon::support
