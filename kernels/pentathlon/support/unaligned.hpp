#pragma once

// A wide load from an address that is aligned only as one element is.

#include <cstdint>
#include <cstring>
#include <pentathlon/support/wide.hpp>

namespace pentathlon::support {

/// How many elements on either side `load_unaligned` may read, and discard.
template <class T>
inline constexpr int unaligned_reach = sizeof(T) < 4 ? static_cast<int>(4 / sizeof(T)) - 1 : 0;

/// The `wide_bytes` from `from` on, for elements of 1, 2, 4 or 8 bytes, aligned to their size.
template <class T>
PENTATHLON_INLINE Pack<T, wide_bytes / sizeof(T)> load_unaligned(const T* from) {
  Pack<T, wide_bytes / sizeof(T)> pack;
#ifdef __CUDA_ARCH__
  // The loads of a warp cover the same cache lines, so the narrow ones cost no more memory traffic.
  if constexpr (sizeof(T) >= 4) {
    PENTATHLON_UNROLL
    for (int i = 0; i < static_cast<int>(wide_bytes / sizeof(T)); ++i) pack[i] = from[i];
  } else {
    const auto skew = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(from) % 4);
    const auto* aligned =
        reinterpret_cast<const std::uint32_t*>(reinterpret_cast<const char*>(from) - skew);
    std::uint32_t words[5] = {aligned[0], aligned[1], aligned[2], aligned[3],
                              skew > 0 ? aligned[4] : 0};
    PENTATHLON_UNROLL
    for (int i = 0; i < 4; ++i) words[i] = __funnelshift_r(words[i], words[i + 1], 8 * skew);
    memcpy(&pack, words, sizeof pack);
  }
#else
  std::memcpy(&pack, from, sizeof pack);
#endif
  return pack;
}

}  // namespace pentathlon::support
