#pragma once

// Kokkos's life cycle, for code that does not include Kokkos.

#include <cstddef>

namespace harness {

/// Initialises Kokkos, which takes its own flags out of the arguments, and makes the instance that
/// all work is queued on. Throws EnvironmentFailure if a CUDA build finds no usable GPU.
class Runtime {
 public:
  Runtime(int& argc, char** argv);
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;
  ~Runtime();
};

/// Whether this is a CUDA build. It needs no Runtime.
bool runs_on_gpu();

/// Waits for the queued work, and throws EnvironmentFailure if the device reports an error.
void fence();

/// The size of the workspace that the harness lends to variants, and a way to empty it.
std::size_t workspace_bytes();
void release_workspace();

}  // namespace harness
