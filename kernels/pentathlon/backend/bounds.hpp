#pragma once

#include <Kokkos_Core.hpp>
#include <cstdio>
#include <pentathlon/backend/compiler.hpp>

namespace pentathlon::backend {

/// Whether Kokkos checks the indices of Views.
#ifdef KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK
inline constexpr bool checks_bounds = true;
#else
inline constexpr bool checks_bounds = false;
#endif

/// Ends the program, or the kernel, with a message that is formatted as by printf.
template <class... Numbers>
PENTATHLON_INLINE void abort_with(const char* format, Numbers... numbers) {
#ifdef PENTATHLON_GPU_PASS
  printf(format, numbers...);
  Kokkos::abort("Pentathlon has aborted, and printed why");
#else
  char message[512];
  std::snprintf(message, sizeof message, format, numbers...);
  Kokkos::abort(message);
#endif
}

}  // namespace pentathlon::backend
