#pragma once

// The tables that this build uses. Kernels take their shapes from them at compile time, and each
// problem's plan takes that of the device as an argument.

#include <pentathlon/backend/compiler.hpp>
#include <pentathlon/tuning/generic_gpu.hpp>
#include <pentathlon/tuning/generic_host.hpp>
#include <pentathlon/tuning/h200.hpp>
#include <pentathlon/tuning/sm_90.hpp>
#include <string_view>

// CMake writes it from the tuning file that PENTATHLON_TUNING names.
#if __has_include(<pentathlon/tuning/tuned.hpp>)
#include <pentathlon/tuning/tuned.hpp>
#endif

namespace pentathlon::tuning {

#ifdef PENTATHLON_TUNED_GPU
static constexpr const GpuTable& gpu = tuned;
#else
// Not `inline`: files that different compilers build for one program may have different tables.
static constexpr const GpuTable& gpu = backend::cuda_architecture() == 90 ? sm_90 : generic_gpu;
#endif

/// The table of a GPU, by its driver's name for it, in a build whose kernels have the table
/// `built`.
constexpr const GpuTable& for_device(std::string_view name, const GpuTable& built) {
  constexpr std::string_view model = "NVIDIA H200";
  return &built == &sm_90 && name.substr(0, model.size()) == model ? h200 : built;
}

#ifdef PENTATHLON_TUNED_HOST
inline constexpr HostTable host = tuned;
#else
inline constexpr HostTable host = generic_host;
#endif

}  // namespace pentathlon::tuning
