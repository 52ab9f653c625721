#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <pentathlon/support/prefetch.hpp>

namespace pentathlon::support {

/// A host's memcpy, for one of many lines of 64 bytes to a few KiB. It moves vectors that are
/// aligned in the target, in ascending order. A call of memcpy for each such line is slower than a
/// plain loop when the lines are not in the cache.
///
/// It also asks for a later line, which lies `target_ahead` and `source_ahead` bytes on and need
/// not exist. A processor's own prefetching stops at the end of each page.
inline void line_copy(void* target, const void* source, std::size_t bytes,
                      std::int64_t target_ahead = 0, std::int64_t source_ahead = 0) {
#ifdef __AVX__
  constexpr std::size_t width = 32;
#else
  constexpr std::size_t width = 16;
#endif
  // g++ splits a memcpy of 32 bytes in two, unless it passes through a vector.
  using Vector [[gnu::vector_size(width)]] = char;
  const auto move = [=](std::size_t offset) {
    Vector vector;
    std::memcpy(&vector, static_cast<const char*>(source) + offset, width);
    std::memcpy(static_cast<char*>(target) + offset, &vector, width);
  };
  move(0);
  std::size_t offset = width - reinterpret_cast<std::uintptr_t>(target) % width;
  for (; offset + 2 * width < bytes; offset += 2 * width) {
    prefetch<1>(static_cast<const char*>(source) + offset, source_ahead);
    prefetch<1>(static_cast<const char*>(target) + offset, target_ahead);
    move(offset);
    move(offset + width);
  }
  move(bytes - 2 * width);
  move(bytes - width);
}

}  // namespace pentathlon::support
