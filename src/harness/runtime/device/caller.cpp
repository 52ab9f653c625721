#include "harness/runtime/caller.hpp"

#include <limits>

#include "harness/runtime/device/gpu_runtime.hpp"
#include "harness/runtime/runtime.hpp"

namespace harness {

#ifdef GPU_API
namespace {

using Stream = GPU_API(Stream_t);

/// They last as long as the process.
struct Shared {
  Stream own_stream = gpu_stream();
  GPU_API(Event_t) last_call = nullptr;
  GPU_API(MemPool_t) pool = nullptr;

  Shared() { check_gpu(GPU_API(EventCreateWithFlags)(&last_call, GPU_API(EventDisableTiming))); }
};

Shared& shared() {
  static Shared state;
  return state;
}

bool is_on_callers_stream = false;

void make_pool() {
  GPU_API(MemPoolProps) properties{};
  properties.allocType = GPU_API(MemAllocationTypePinned);
  properties.location = {GPU_API(MemLocationTypeDevice), gpu_number()};
  check_gpu(GPU_API(MemPoolCreate)(&shared().pool, &properties));
  std::uint64_t kept_bytes = std::numeric_limits<std::uint64_t>::max();
  check_gpu(GPU_API(MemPoolSetAttribute)(shared().pool, GPU_API(MemPoolAttrReleaseThreshold),
                                         &kept_bytes));
}

/// An instance for each stream would need no internals of Kokkos. But making one waits for the
/// whole device, and destroying one uses its stream, which the caller may have destroyed by then.
void queue_on(Stream stream) { exec().impl_internal_space_instance()->m_stream = stream; }

}  // namespace

CallersGpu::CallersGpu() {
  if (GPU_API(GetDevice)(&number_) == GPU_API(Success)) return;
  number_ = -1;
  forget_gpu_error();
}

CallersGpu::~CallersGpu() {
  if (number_ >= 0) static_cast<void>(GPU_API(SetDevice)(number_));
}

int gpu_number() {
#ifdef KOKKOS_ENABLE_CUDA
  return exec().cuda_device();
#else
  return exec().hip_device();
#endif
}

std::int64_t stream_handle() { return reinterpret_cast<std::int64_t>(gpu_stream()); }

StreamOfCall::StreamOfCall(std::optional<std::int64_t> stream) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const Stream chosen = stream ? reinterpret_cast<Stream>(*stream) : shared().own_stream;
  if (stream) {
    GPU_API(StreamCaptureStatus) capture{};
    check_gpu(GPU_API(StreamIsCapturing)(chosen, &capture));
    require(capture == GPU_API(StreamCaptureStatusNone),
            "`stream`: is capturing a graph, which could outlive the call's temporary memory");
    if (shared().pool == nullptr) make_pool();
  }
  check_gpu(GPU_API(StreamWaitEvent)(chosen, shared().last_call, 0));
  queue_on(chosen);
  is_on_callers_stream = stream.has_value();
}

StreamOfCall::~StreamOfCall() {
  // A failure here is the device's, and shows in the next call.
  static_cast<void>(GPU_API(EventRecord)(shared().last_call, gpu_stream()));
  queue_on(shared().own_stream);
  is_on_callers_stream = false;
}

void* StreamOfCall::pool() { return is_on_callers_stream ? shared().pool : nullptr; }

void check_launches() { check_gpu(GPU_API(GetLastError)()); }

void release_temporary_memory() {
  const StreamOfCall after_the_others(std::nullopt);
  release_workspace();
  if (shared().pool != nullptr) check_gpu(GPU_API(MemPoolTrimTo)(shared().pool, 0));
}
#else
CallersGpu::CallersGpu() = default;
CallersGpu::~CallersGpu() = default;
int gpu_number() { return -1; }
std::int64_t stream_handle() { return 0; }
StreamOfCall::StreamOfCall(std::optional<std::int64_t> /*stream*/) {}
StreamOfCall::~StreamOfCall() = default;
void* StreamOfCall::pool() { return nullptr; }
void check_launches() {}
void release_temporary_memory() { release_workspace(); }
#endif

std::vector<std::string> CallersGpu::kokkos_flags() const {
  // A thread that has chosen no GPU has the first, and leaves the choice to Kokkos.
  if (number_ <= 0) return {};
  return {join("--kokkos-device-id=", number_)};
}

}  // namespace harness
