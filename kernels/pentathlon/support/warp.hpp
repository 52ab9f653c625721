#pragma once

// Exchanges within a warp. Every lane of the warp must make the same call. On a host backend a
// warp is one thread (Backend::warp_size), which gives each primitive its portable form.

#include <cstdint>
#include <cstring>
#include <pentathlon/support/macros.hpp>

namespace pentathlon::support {

/// Bit l of the result is lane l's `vote`.
PENTATHLON_INLINE std::uint32_t warp_ballot(bool vote) {
#ifdef __CUDA_ARCH__
  return __ballot_sync(~0U, vote);
#else
  return vote ? 1U : 0U;
#endif
}

/// Orders the lanes' memory accesses before the call with those after it.
PENTATHLON_INLINE void warp_barrier() {
#ifdef __CUDA_ARCH__
  __syncwarp();
#endif
}

/// The `value` of lane `source`, which is taken modulo the warp's size.
template <class T>
PENTATHLON_INLINE T warp_shuffle(T value, [[maybe_unused]] int source) {
#ifdef __CUDA_ARCH__
  std::uint32_t words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, &value, sizeof(T));
  PENTATHLON_UNROLL
  for (std::uint32_t& word : words) word = __shfl_sync(~0U, word, source);
  memcpy(&value, words, sizeof(T));
#endif
  return value;
}

PENTATHLON_INLINE int count_ones(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return __builtin_popcount(bits);
#endif
}

/// The position of the lowest set bit of `bits`, which must not be 0.
PENTATHLON_INLINE int lowest_one(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

}  // namespace pentathlon::support
