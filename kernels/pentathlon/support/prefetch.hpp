#pragma once

#include <cstddef>
#include <cstdint>

namespace pentathlon::support {

/// Asks a CPU to cache `Count` elements, from `offset` elements past `base` on. They need not
/// exist. Unless this is inlined at once, g++ may drop its calls as having no effect.
template <int Count, class T>
[[gnu::always_inline]] inline void prefetch(const T* base, std::int64_t offset) {
  constexpr std::size_t line_bytes = 64;
  const std::uintptr_t first = reinterpret_cast<std::uintptr_t>(base) + offset * sizeof(T);
  for (std::size_t byte = 0; byte < Count * sizeof(T); byte += line_bytes) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not be moved out of its array.
    __builtin_prefetch(reinterpret_cast<const void*>(first + byte));
  }
}

}  // namespace pentathlon::support
