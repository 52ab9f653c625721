#pragma once

// Kokkos's life cycle, for code that does not include Kokkos.

#include <cstddef>
#include <string>
#include <vector>

#include "harness/runtime/errors.hpp"

namespace harness {

class NoDevice : public EnvironmentFailure {
 public:
  using EnvironmentFailure::EnvironmentFailure;
};

/// Initialises Kokkos with its own `--kokkos-*` flags, and makes the instance that all work is
/// queued on. Throws NoDevice if a GPU build finds no usable GPU.
class Runtime {
 public:
  explicit Runtime(std::vector<std::string> kokkos_flags = {});
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();
};

/// Lets the calling thread use a Runtime that another thread made, while no other thread does.
void adopt_runtime();

/// Exchanges the instance and its workspace for a second pair, or back, without waiting for either.
/// On a GPU the second instance has a stream of its own.
void swap_instances();

/// The address of the execution space instance, for `TaskArguments::exec`.
const void* exec_address();
/// The same for `workspace()`.
void* workspace_address();

/// Whether this is a GPU build. It needs no Runtime.
bool runs_on_gpu();

/// "cuda", "cuda-portable", "hip", "openmp" or "serial". It needs no Runtime.
std::string backend_name();

/// Waits for the queued work, and throws EnvironmentFailure if the device reports an error.
void fence();

/// The size of the workspace that the harness lends to variants, and a way to empty it.
std::size_t workspace_bytes();
void release_workspace();

}  // namespace harness
