#pragma once

// The tables that this build uses. Kernels take their shapes from them at compile time, and each
// problem's plan takes one as an argument.

#include <pentathlon/backend/compiler.hpp>
#include <pentathlon/tuning/generic_gpu.hpp>
#include <pentathlon/tuning/generic_host.hpp>
#include <pentathlon/tuning/sm_90.hpp>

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

#ifdef PENTATHLON_TUNED_HOST
inline constexpr HostTable host = tuned;
#else
inline constexpr HostTable host = generic_host;
#endif

}  // namespace pentathlon::tuning
