#include "harness/memory/device_array.hpp"

#include <cmath>
#include <cstdlib>
#include <cstring>

#include "harness/runtime/caller.hpp"
#include "harness/runtime/device/gpu_runtime.hpp"
#include "harness/runtime/machine.hpp"
#include "harness/runtime/runtime.hpp"

namespace harness {
namespace {

/// Asking the system for its free memory costs more than a small allocation.
constexpr double max_unchecked_bytes = 1 << 24;

[[noreturn]] void refuse(const char* memory, double needed, double free) {
  const auto gigabytes = [](double bytes) { return std::round(bytes / 1e7) / 100; };
  throw OutOfMemory(join("needs ", gigabytes(needed), " GB of ", memory, " memory, and ",
                         gigabytes(free), " GB are free"));
}

void require_host_memory(double bytes) {
  if (bytes <= max_unchecked_bytes) return;
  const double free = free_host_bytes();
  if (bytes > free) refuse("host", bytes, free);
}

#ifdef GPU_API
double free_device_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check_gpu(GPU_API(MemGetInfo)(&free, &total));
  return static_cast<double>(free);
}

std::shared_ptr<void> allocate(std::size_t bytes) {
  void* memory = nullptr;
  const auto pool = static_cast<GPU_API(MemPool_t)>(StreamOfCall::pool());
  if ((pool != nullptr ? GPU_API(MallocFromPoolAsync)(&memory, bytes, pool, gpu_stream())
                       : GPU_API(Malloc)(&memory, bytes)) != GPU_API(Success)) {
    forget_gpu_error();
    refuse("device", static_cast<double>(bytes), free_device_bytes());
  }
  return {memory, [pool](void* held) {
            static_cast<void>(pool != nullptr ? GPU_API(FreeAsync)(held, gpu_stream())
                                              : GPU_API(Free)(held));
          }};
}

void queue_copy(void* to, const void* from, std::size_t bytes) {
  check_gpu(GPU_API(MemcpyAsync)(to, from, bytes, GPU_API(MemcpyDefault), gpu_stream()));
}

void queue_fill(void* to, unsigned char byte, std::size_t bytes) {
  check_gpu(GPU_API(MemsetAsync)(to, byte, bytes, gpu_stream()));
}
#else
std::shared_ptr<void> allocate(std::size_t bytes) {
  // The system grants more than it has, and kills the process that then uses it.
  require_host_memory(static_cast<double>(bytes));
  void* memory = nullptr;
  if (posix_memalign(&memory, 64, bytes) != 0) throw std::bad_alloc();
  return {memory, [](void* held) { std::free(held); }};
}

/// Calls `body(offset, length)` for one share of `bytes` on each thread.
template <class Body>
void share_among_threads(std::size_t bytes, const Body& body) {
  constexpr std::size_t max_serial_bytes = 1 << 16;
  if (bytes <= max_serial_bytes) return body(0, bytes);
  const auto threads = static_cast<std::size_t>(exec().concurrency());
  Kokkos::parallel_for("harness::bytes", Kokkos::RangePolicy<Exec>(exec(), 0, threads),
                       [&](std::size_t thread) {
                         const std::size_t begin = bytes * thread / threads;
                         body(begin, bytes * (thread + 1) / threads - begin);
                       });
}

void queue_copy(void* to, const void* from, std::size_t bytes) {
  share_among_threads(bytes, [&](std::size_t offset, std::size_t length) {
    std::memcpy(static_cast<char*>(to) + offset, static_cast<const char*>(from) + offset, length);
  });
}

void queue_fill(void* to, unsigned char byte, std::size_t bytes) {
  share_among_threads(bytes, [&](std::size_t offset, std::size_t length) {
    std::memset(static_cast<char*>(to) + offset, byte, length);
  });
}
#endif

void require_within(const DeviceBuffer& buffer, std::size_t bytes, std::size_t offset) {
  if (offset + bytes > buffer.bytes()) {
    throw std::out_of_range(
        join("bytes ", offset, " to ", offset + bytes, " of a buffer of ", buffer.bytes()));
  }
}

}  // namespace

void require_memory(double device_bytes, double host_bytes) {
#ifdef GPU_API
  if (device_bytes > max_unchecked_bytes && device_bytes > free_device_bytes()) {
    refuse("device", device_bytes, free_device_bytes());
  }
  require_host_memory(host_bytes);
#else
  require_host_memory(device_bytes + host_bytes);
#endif
}

DeviceBuffer::DeviceBuffer(std::size_t bytes)
    : memory_(bytes > 0 ? allocate(bytes) : nullptr), bytes_(bytes) {}

void DeviceBuffer::write(const void* from, std::size_t bytes, std::size_t offset) const {
  require_within(*this, bytes, offset);
  char* const to = static_cast<char*>(address()) + offset;
  if (StreamOfCall::pool() == nullptr) {
    if (bytes > 0) queue_copy(to, from, bytes);
    return fence();
  }
  // Memory that is not pinned has been read when the copy is queued. `from` may be pinned.
  const std::vector<char> unpinned(static_cast<const char*>(from),
                                   static_cast<const char*>(from) + bytes);
  if (bytes > 0) queue_copy(to, unpinned.data(), bytes);
}

void DeviceBuffer::read(void* to, std::size_t bytes, std::size_t offset) const {
  require_within(*this, bytes, offset);
  if (bytes > 0) queue_copy(to, static_cast<const char*>(address()) + offset, bytes);
  fence();
}

void DeviceBuffer::copy_from(const DeviceBuffer& from) const {
  require_within(*this, from.bytes(), 0);
  if (from.bytes() > 0) queue_copy(address(), from.address(), from.bytes());
}

void DeviceBuffer::fill(unsigned char byte) const {
  if (bytes_ > 0) queue_fill(address(), byte, bytes_);
}

}  // namespace harness
