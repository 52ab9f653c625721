#pragma once

#include <pentathlon/backend/traits.hpp>
#include <pentathlon/tuning/tables.hpp>

namespace pentathlon::support {

/// The tuning table that the kernels on `Exec` are compiled with.
template <class Exec>
constexpr const auto& table_of() {
  if constexpr (backend::is_gpu<Exec>) {
    return tuning::gpu;
  } else {
    return tuning::host;
  }
}

/// The table that plans a GPU's kernel on the device of `exec`, which may be a host.
template <class Exec>
const tuning::GpuTable& gpu_table_of([[maybe_unused]] const Exec& exec) {
  if constexpr (backend::is_native_cuda<Exec>) {
    return tuning::for_device(backend::native_name(exec), tuning::gpu);
  } else {
    return tuning::gpu;
  }
}

/// The table that plans take for the device of `exec`.
template <class Exec>
const auto& table_of([[maybe_unused]] const Exec& exec) {
  if constexpr (backend::is_gpu<Exec>) {
    return gpu_table_of(exec);
  } else {
    return tuning::host;
  }
}

}  // namespace pentathlon::support
