#pragma once

#include <pentathlon/support/wide.hpp>

namespace pentathlon::support {

// Stores of output that nothing reads soon. A GPU evicts them first, which keeps inputs in its
// cache.

PENTATHLON_INLINE void store_once(double* to, double value) {
#ifdef __CUDA_ARCH__
  __stcs(to, value);
#else
  *to = value;
#endif
}

/// `to` must be aligned as the pack is.
PENTATHLON_INLINE void store_once(double* to, const Pack<double, 2>& pack) {
#ifdef __CUDA_ARCH__
  __stcs(reinterpret_cast<double2*>(to), make_double2(pack[0], pack[1]));
#else
  store_pack(to, pack);
#endif
}

}  // namespace pentathlon::support
