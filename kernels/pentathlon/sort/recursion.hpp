#pragma once

// The interface of recursion.cu, which is compiled apart from Kokkos as relocatable device code.

#include <pentathlon/sort/order.hpp>
#include <pentathlon/sort/sequence.hpp>

#ifdef __CUDACC__
namespace pentathlon::detail::sort {

template <class Sequence>
struct Recursion {
  Buffers<Sequence> buffers;
  Index size;
  /// The levels of the merge tree above the tiles.
  int passes;
  /// The levels that recurse. Each node below them queues its own passes, bottom-up.
  int depth;
  /// Memory that the host can read, where a failed device launch leaves its error.
  cudaError_t* failure;
};

/// Queues the root of the recursion. It exists for the orders of 32- and 64-bit keys, with values
/// of NoValue, std::uint32_t and std::uint64_t.
template <class Sequence>
cudaError_t launch_recursion(cudaStream_t stream, const Recursion<Sequence>& recursion);

}  // namespace pentathlon::detail::sort
#endif
