#pragma once

// Loads and stores of several neighbouring elements in one instruction.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <pentathlon/support/macros.hpp>

namespace pentathlon::support {

/// The widest access that a GPU thread makes.
inline constexpr std::size_t wide_bytes = 16;

/// `N` elements that move together. Their size in bytes must be a power of two.
template <class T, int N>
struct alignas(sizeof(T) * N < wide_bytes ? sizeof(T) * N : wide_bytes) Pack {
  T item[N];

  PENTATHLON_INLINE T& operator[](int i) { return item[i]; }
  PENTATHLON_INLINE const T& operator[](int i) const { return item[i]; }
};

PENTATHLON_INLINE bool is_aligned(const void* address, std::size_t bytes) {
  return reinterpret_cast<std::uintptr_t>(address) % bytes == 0;
}

/// `from` must be aligned as a Pack<T, N> is.
template <int N, class T>
PENTATHLON_INLINE Pack<T, N> load_pack(const T* from) {
#ifdef __CUDA_ARCH__
  return *reinterpret_cast<const Pack<T, N>*>(from);
#else
  Pack<T, N> pack;
  std::memcpy(&pack, from, sizeof pack);
  return pack;
#endif
}

/// `to` must be aligned as a Pack<T, N> is.
template <int N, class T>
PENTATHLON_INLINE void store_pack(T* to, const Pack<T, N>& pack) {
#ifdef __CUDA_ARCH__
  *reinterpret_cast<Pack<T, N>*>(to) = pack;
#else
  std::memcpy(to, &pack, sizeof pack);
#endif
}

}  // namespace pentathlon::support
