#pragma once

// The tables that this build uses. Kernels take their shapes from them at compile time, and each
// problem's plan takes one as an argument.

#include <pentathlon/backend/compiler.hpp>
#include <pentathlon/tuning/generic_gpu.hpp>
#include <pentathlon/tuning/host.hpp>
#include <pentathlon/tuning/sm_90.hpp>

namespace pentathlon::tuning {

// Not `inline`: files that different compilers build for one program may have different tables.
static constexpr const GpuTable& gpu = backend::cuda_architecture() == 90 ? sm_90 : generic_gpu;

}  // namespace pentathlon::tuning
