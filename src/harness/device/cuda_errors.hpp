#pragma once

#include "harness/device/execution.hpp"
#include "harness/errors.hpp"

#ifdef KOKKOS_ENABLE_CUDA
namespace harness {

inline void check_cuda(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();  // An error that leaves the device usable must not fail the next row too.
  throw EnvironmentFailure(join("CUDA error: ", cudaGetErrorString(status)));
}

inline int device_attribute(cudaDeviceAttr attribute) {
  int value = 0;
  check_cuda(cudaDeviceGetAttribute(&value, attribute, exec().cuda_device()));
  return value;
}

}  // namespace harness
#endif
