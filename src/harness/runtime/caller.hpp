#pragma once

// Lets the harness work inside another program, which has a current GPU and streams of its own.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace harness {

/// Keeps the calling thread's current GPU, which a Runtime changes. It needs no Runtime.
class CallersGpu {
 public:
  CallersGpu();
  CallersGpu(const CallersGpu&) = delete;
  CallersGpu& operator=(const CallersGpu&) = delete;
  ~CallersGpu();  // NOLINT(performance-trivially-destructible): a GPU build has work here.

  /// The flags that start a Runtime on it.
  std::vector<std::string> kokkos_flags() const;

 private:
  int number_ = -1;
};

/// The number of the Runtime's GPU, or -1 on a host.
int gpu_number();

/// The handle of the stream that the instance queues its work on, or 0 on a host.
std::int64_t stream_handle();

/// The span of one call. Calls share a workspace, so the GPU holds this one's work back until that
/// of the last has ended, on whatever stream. The host does not wait.
///
/// With the handle of a `stream`, the instance queues its work there. A DeviceBuffer then comes
/// from a pool, and is written and freed in the stream's order, without a wait.
class StreamOfCall {
 public:
  explicit StreamOfCall(std::optional<std::int64_t> stream);
  StreamOfCall(const StreamOfCall&) = delete;
  StreamOfCall& operator=(const StreamOfCall&) = delete;
  ~StreamOfCall();  // NOLINT(performance-trivially-destructible): a GPU build has work here.

  /// That pool while a caller's stream is in use, and otherwise null.
  static void* pool();
};

/// Throws EnvironmentFailure if a launch has failed. It does not wait.
void check_launches();

/// Waits for all calls, and frees the workspace and the pool's memory.
void release_temporary_memory();

}  // namespace harness
