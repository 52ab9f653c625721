#pragma once

// A launch for work that may be over before a CPU's other threads could join in.

#include <cstdint>
#include <pentathlon/backend/launch.hpp>
#include <string>
#include <type_traits>

namespace pentathlon::backend {

/// Like `launch_range`, except that on OpenMP the calling thread does all the work if `is_serial`.
/// Starting a parallel region costs microseconds, and tens of them with cold caches. Kokkos Tools
/// see a kernel on `exec` either way.
template <class Exec, class Body>
void run_or_launch(const std::string& label, const Exec& exec, std::int64_t count,
                   [[maybe_unused]] bool is_serial, const Body& body) {
#ifdef KOKKOS_ENABLE_OPENMP
  // OpenMP's kernels end before their launch returns, so there is no earlier work to wait for.
  if constexpr (std::is_same_v<Exec, Kokkos::OpenMP>) {
    if (is_serial && count > 0) {
      show_as_kernel(label, exec, [&] {
        for (std::int64_t i = 0; i < count; ++i) body(i);
      });
      return;
    }
  }
#endif
  launch_range(label, exec, count, body);
}

}  // namespace pentathlon::backend
