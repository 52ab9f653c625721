#include "harness/runtime/runtime.hpp"

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <utility>

#include "harness/runtime/device/execution.hpp"
#include "harness/runtime/device/gpu_runtime.hpp"
#include "harness/runtime/machine.hpp"

namespace harness {
namespace {

#ifdef GPU_API
/// Without this check, Kokkos aborts.
void require_usable_gpu() {
  int count = 0;
  const GPU_API(Error_t) status = GPU_API(GetDeviceCount)(&count);
  if (status != GPU_API(Success) || count == 0) {
    throw NoDevice(join("this is a ", gpu_runtime_name, " build, and there is no usable GPU (",
                        GPU_API(GetErrorString)(status), "); the openmp preset runs without one"));
  }
}

Exec make_instance() {
  // A blocking stream, so that peers that only know the default stream are ordered with it.
  GPU_API(Stream_t) stream = nullptr;
  check_gpu(GPU_API(StreamCreate)(&stream));
  Exec instance(stream);
#ifdef KOKKOS_ENABLE_CUDA
  // With each instance, Kokkos 3 asks for the least L1 cache in all kernels of the process. That
  // slows peers by up to a third against a program of their own.
  check_gpu(cudaDeviceSetCacheConfig(cudaFuncCachePreferNone));
#endif
  return instance;
}
#else
void require_usable_gpu() {}
Exec make_instance() { return {}; }
#endif

struct Instance {
  Exec exec = make_instance();
  pentathlon::Workspace<Exec> workspace;
};

/// A benchmark in libpentathlon has one, and the calls that its kernel makes have another.
int runtimes = 0;
std::unique_ptr<Instance> current_instance;
std::unique_ptr<Instance> other_instance;

// Kokkos 3 knows its OpenMP instance only on the thread that initialised it.
#if defined(KOKKOS_ENABLE_OPENMP) && KOKKOS_VERSION < 40000
#define OPENMP_OF_THIS_THREAD Kokkos::Impl::t_openmp_instance
decltype(OPENMP_OF_THIS_THREAD) first_openmp = nullptr;
#endif

}  // namespace

Runtime::Runtime(std::vector<std::string> kokkos_flags) {
  require_usable_gpu();
  if (runtimes++ > 0) return;
  // Kokkos prints its warnings to stdout, where the JSON goes. The context keeps the binding.
  kokkos_flags.insert(kokkos_flags.begin(), {"pentathlon", "--kokkos-disable-warnings"});
  std::vector<char*> words;
  words.reserve(kokkos_flags.size() + 1);
  for (std::string& flag : kokkos_flags) words.push_back(flag.data());
  int count = static_cast<int>(words.size());
  words.push_back(nullptr);
  Kokkos::initialize(count, words.data());
  current_instance = std::make_unique<Instance>();
#ifdef OPENMP_OF_THIS_THREAD
  first_openmp = OPENMP_OF_THIS_THREAD;
#endif
}

void adopt_runtime() {
#ifdef OPENMP_OF_THIS_THREAD
  OPENMP_OF_THIS_THREAD = first_openmp;
#endif
#if defined(KOKKOS_ENABLE_CUDA)
  check_gpu(cudaSetDevice(exec().cuda_device()));
#elif defined(KOKKOS_ENABLE_HIP)
  check_gpu(hipSetDevice(exec().hip_device()));
#endif
}

Runtime::~Runtime() {
  if (--runtimes > 0) return;
#ifdef GPU_API
  // After a device fault Kokkos aborts in whatever it frees, so all is left to the process's end.
  if (GPU_API(DeviceSynchronize)() != GPU_API(Success)) {
    std::fflush(nullptr);
    std::_Exit(exit_wrong_result);
  }
#endif
  current_instance.reset();
  other_instance.reset();
  Kokkos::finalize();
}

const Exec& exec() { return current_instance->exec; }

const void* exec_address() { return &exec(); }

pentathlon::Workspace<Exec>& workspace() { return current_instance->workspace; }

void* workspace_address() { return &workspace(); }

void swap_instances() {
  if (!other_instance) other_instance = std::make_unique<Instance>();
  std::swap(current_instance, other_instance);
}

bool runs_on_gpu() { return pentathlon::backend::is_gpu<Exec>; }

std::string backend_name() {
  std::string name = Exec::name();
  std::transform(name.begin(), name.end(), name.begin(),
                 [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
  const bool portable = name == "cuda" && !pentathlon::backend::is_native_cuda<Exec>;
  return portable ? "cuda-portable" : name;
}

void fence() {
#ifdef GPU_API
  check_gpu(GPU_API(StreamSynchronize)(gpu_stream()));
  check_gpu(GPU_API(GetLastError)());
#else
  exec().fence();
#endif
}

std::size_t workspace_bytes() { return workspace().bytes(); }

void release_workspace() {
  fence();
  workspace() = {};
}

Machine describe_machine() {
  Machine machine;
  machine.threads = Kokkos::DefaultHostExecutionSpace().concurrency();
  machine.kokkos_version =
      join(KOKKOS_VERSION / 10000, '.', KOKKOS_VERSION / 100 % 100, '.', KOKKOS_VERSION % 100);
#ifdef KOKKOS_ENABLE_CUDA
  const auto megahertz = [](cudaDeviceAttr clock) {
    int kilohertz = 0;
    check_gpu(cudaDeviceGetAttribute(&kilohertz, clock, exec().cuda_device()));
    return kilohertz / 1000;
  };
  int cuda = 0;
  check_gpu(cudaDriverGetVersion(&cuda));
  machine.device = gpu_properties().name;
  machine.driver = join(gpu_driver_release(), " (CUDA ", cuda / 1000, '.', cuda / 10 % 100, ')');
  machine.clocks = join("up to ", megahertz(cudaDevAttrClockRate), " MHz, memory ",
                        megahertz(cudaDevAttrMemoryClockRate), " MHz");
  machine.device_compiler = join("nvcc ", CUDART_VERSION / 1000, '.', CUDART_VERSION / 10 % 100);
#elif defined(KOKKOS_ENABLE_HIP)
  int hip = 0;
  check_gpu(hipDriverGetVersion(&hip));
  const hipDeviceProp_t& gpu = gpu_properties();
  machine.device = gpu.name[0] != '\0' ? gpu.name : gpu.gcnArchName;
  machine.driver = join("HIP ", hip / 10'000'000, '.', hip / 100'000 % 100);
  machine.clocks =
      join("up to ", gpu.clockRate / 1000, " MHz, memory ", gpu.memoryClockRate / 1000, " MHz");
  machine.device_compiler = join("hipcc ", HIP_VERSION_MAJOR, '.', HIP_VERSION_MINOR);
#else
  machine.device = cpu_name();
  machine.driver = "none";
  machine.clocks = cpu_clocks();
#endif
  return machine;
}

}  // namespace harness
