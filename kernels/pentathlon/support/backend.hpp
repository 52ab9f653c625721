#pragma once

// What differs between backends and between Kokkos versions.

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <initializer_list>
#include <pentathlon/support/macros.hpp>
#include <type_traits>

namespace pentathlon::support {

template <class Exec>
struct Backend {
  static constexpr bool is_cuda = false;
  /// Threads that run in lockstep and can use the primitives of warp.hpp together.
  static constexpr int warp_size = 1;
  /// Level-0 scratch that one team may ask for.
  static constexpr std::size_t scratch_bytes = std::size_t{32} * 1024;
  /// Memory that kernels write and the host reads after a fence, with no copy.
  using MailboxSpace = Kokkos::HostSpace;

  /// Units that run teams independently: multiprocessors, or host threads.
  static int processors(const Exec& exec) { return exec.concurrency(); }
};

#ifdef KOKKOS_ENABLE_CUDA
template <>
struct Backend<Kokkos::Cuda> {
  static constexpr bool is_cuda = true;
  static constexpr int warp_size = 32;
  // A block has 48 KB, of which Kokkos keeps 8 bytes for each of up to 1,024 threads.
  static constexpr std::size_t scratch_bytes = std::size_t{39} * 1024;
  using MailboxSpace = Kokkos::CudaHostPinnedSpace;

  static int processors(const Kokkos::Cuda& exec) {
    return exec.cuda_device_prop().multiProcessorCount;
  }
};
#endif

template <class Exec>
inline constexpr bool is_cuda = Backend<Exec>::is_cuda;

/// Whether every GPU that is compiled for has an H100's room on a multiprocessor: 2,048 threads and
/// 228 KB of scratch.
constexpr bool has_roomy_multiprocessors() {
#ifdef __CUDA_ARCH_LIST__
  for (const int architecture : {__CUDA_ARCH_LIST__}) {
    if (architecture < 900 || architecture >= 1100) return false;
  }
  return true;
#else
  return false;
#endif
}

template <class View>
inline constexpr int rank_of = static_cast<int>(View::traits::rank);

/// Whether kernels on `Exec` can read and write the elements of `View`.
template <class Exec, class View>
inline constexpr bool is_accessible =
    Kokkos::SpaceAccessibility<Exec, typename View::memory_space>::accessible;

}  // namespace pentathlon::support
