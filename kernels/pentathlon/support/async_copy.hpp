#pragma once

// Copies from global memory to team scratch that hold no register while they are under way, so
// that a thread can have any number in flight. Where the hardware has none, they are plain copies.

#include <pentathlon/support/macros.hpp>
#include <pentathlon/support/wide.hpp>

namespace pentathlon::support {

/// Starts to copy `N` elements. Both addresses are aligned to the size of all `N`.
template <int N, class T>
PENTATHLON_INLINE void start_copy(T* scratch, const T* global) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  constexpr int bytes = N * sizeof(T);
  [[maybe_unused]] const auto to = static_cast<unsigned>(__cvta_generic_to_shared(scratch));
  if constexpr (bytes == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(global) : "memory");
  } else if constexpr (bytes == 4 || bytes == 8) {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(to), "l"(global), "n"(bytes)
                 : "memory");
  } else {
    store_pack(scratch, load_pack<N>(global));
  }
#elif defined(__CUDA_ARCH__)
  store_pack(scratch, load_pack<N>(global));
#else
  for (int i = 0; i < N; ++i) scratch[i] = global[i];
#endif
}

/// Waits for this thread's copies. A barrier after it shows them to the team.
PENTATHLON_INLINE void finish_copies() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

}  // namespace pentathlon::support
