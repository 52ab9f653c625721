#include "tests/support/gate.hpp"

#include <chrono>
#include <future>

#include "harness/device/cuda_errors.hpp"
#include "harness/device/execution.hpp"
#include "harness/runtime.hpp"

namespace testing_support {

bool ends_while_instance_is_blocked(const std::function<void()>& call) {
#ifdef KOKKOS_ENABLE_CUDA
  struct Gate {
    std::future<void> opened;
    bool timed_out = false;
  };
  // The stream may outlast this call if `call` throws.
  static Gate gate;
  std::promise<void> open;
  gate = {open.get_future()};
  const auto wait = [](void* /*unused*/) {
    gate.timed_out = gate.opened.wait_for(std::chrono::seconds(5)) == std::future_status::timeout;
  };
  harness::check_cuda(cudaLaunchHostFunc(harness::exec().cuda_stream(), wait, nullptr));
  call();
  open.set_value();
  harness::fence();
  return !gate.timed_out;
#else
  call();
  return false;
#endif
}

}  // namespace testing_support
