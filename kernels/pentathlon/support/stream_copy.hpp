#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <pentathlon/support/prefetch.hpp>

#if defined(__SSE2__) && !defined(__CUDACC__)
#include <emmintrin.h>
#endif

namespace pentathlon::support {

/// A host's memcpy, for a piece of a copy too large for the cache. Its stores bypass the cache, and
/// so need not read the target first. Memcpy does that too, but only if the piece itself is large.
inline void stream_copy(void* target, const void* source, std::size_t bytes) {
  auto* to = static_cast<char*>(target);
  const auto* from = static_cast<const char*>(source);
  std::size_t done = 0;
#if defined(__SSE2__) && !defined(__CUDACC__)
  constexpr std::size_t cache_line = 64;
  constexpr std::int64_t prefetch_distance = 2048;
  done = std::min(bytes, -reinterpret_cast<std::uintptr_t>(to) % cache_line);
  std::memcpy(to, from, done);
  for (; done + cache_line <= bytes; done += cache_line) {
    prefetch<cache_line>(from + done, prefetch_distance);
    for (std::size_t i = 0; i < cache_line; i += sizeof(__m128i)) {
      _mm_stream_si128(reinterpret_cast<__m128i*>(to + done + i),
                       _mm_loadu_si128(reinterpret_cast<const __m128i*>(from + done + i)));
    }
  }
  _mm_sfence();
#endif
  std::memcpy(to + done, from + done, bytes - done);
}

}  // namespace pentathlon::support
