#include "harness/device/cuda_errors.hpp"
#include "harness/device/execution.hpp"
#include "harness/runtime.hpp"
#include "tests/support/citizen.hpp"

namespace testing_support {
namespace {

namespace tools = Kokkos::Tools::Experimental;
using Labels = std::vector<std::string>;

Labels kernels;
Labels allocations;

void note_kernel(const char* label, std::uint32_t /*device*/, std::uint64_t* /*handle*/) {
  kernels.emplace_back(label);
}

void note_allocation(Kokkos::Tools::SpaceHandle /*space*/, const char* label,
                     const void* /*address*/, std::uint64_t /*bytes*/) {
  allocations.emplace_back(label);
}

/// Fills `kernels` and `allocations` while it lives.
class Recording {
 public:
  Recording() {
    kernels.clear();
    allocations.clear();
    listen(note_kernel, note_allocation);
  }
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;
  ~Recording() { listen(nullptr, nullptr); }

 private:
  static void listen(decltype(&note_kernel) kernel, decltype(&note_allocation) allocation) {
    tools::set_begin_parallel_for_callback(kernel);
    tools::set_begin_parallel_reduce_callback(kernel);
    tools::set_begin_parallel_scan_callback(kernel);
    tools::set_allocate_data_callback(allocation);
  }
};

void record(const std::function<void()>& call) {
  const Recording recording;
  call();
  harness::fence();
}

#ifdef KOKKOS_ENABLE_CUDA
/// While any blocking stream is being captured, CUDA refuses both work on the default stream and
/// waits for the whole device, and spoils the capture.
bool keeps_to_its_instance(const std::function<void()>& call) {
  cudaStream_t probe = nullptr;
  harness::check_cuda(cudaStreamCreate(&probe));
  harness::check_cuda(cudaStreamBeginCapture(probe, cudaStreamCaptureModeRelaxed));
  bool finished = true;
  try {
    call();
  } catch (const std::exception&) {
    finished = false;
  }
  cudaGraph_t graph = nullptr;
  const bool unspoiled = cudaStreamEndCapture(probe, &graph) == cudaSuccess;
  if (unspoiled) cudaGraphDestroy(graph);
  cudaStreamDestroy(probe);
  cudaGetLastError();
  harness::fence();
  return finished && unspoiled;
}
#else
/// A host backend has one instance.
bool keeps_to_its_instance(const std::function<void()>& /*call*/) { return true; }
#endif

bool begins(const std::string& label, const std::string& prefix) {
  return label.rfind(prefix, 0) == 0;
}

}  // namespace

Labels citizen_faults(const std::string& problem, const std::function<void()>& call) {
  const std::string prefix = "pentathlon::" + problem + "::";
  Labels faults;

  harness::release_workspace();
  record(call);
  if (kernels.empty()) faults.emplace_back("no kernel ran");
  for (const std::string& label : kernels) {
    if (!begins(label, prefix)) faults.push_back("a kernel is labelled " + label);
  }
  for (const std::string& label : allocations) {
    // Kokkos grows its own team scratch on first need.
    const bool of_kokkos = begins(label, "Kokkos::") || label == "[unlabeled]";
    if (!begins(label, prefix) && !of_kokkos) faults.push_back("memory is labelled " + label);
  }

  record(call);
  for (const std::string& label : allocations) {
    faults.push_back("a call with a kept workspace allocates " + label);
  }
  if (!keeps_to_its_instance(call)) {
    faults.emplace_back("the call uses the default instance or fences globally");
  }
  return faults;
}

}  // namespace testing_support
