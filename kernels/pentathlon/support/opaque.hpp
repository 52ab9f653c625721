#pragma once

// nvcc likes to compute a value afresh wherever it is used, and an address from its array's base.
// In a short loop that can cost several times the work itself. These calls return their argument,
// but hide where it came from, so that it stays in a register. On a host they do nothing.

#include <pentathlon/support/macros.hpp>

namespace pentathlon::support {

PENTATHLON_INLINE int opaque(int value) {
#ifdef __CUDA_ARCH__
  asm volatile("" : "+r"(value));
#endif
  return value;
}

/// `address` is in global memory.
template <class T>
PENTATHLON_INLINE T* opaque(T* address) {
#ifdef __CUDA_ARCH__
  asm("" : "+l"(address));
  __builtin_assume(__isGlobal(address));
#endif
  return address;
}

}  // namespace pentathlon::support
