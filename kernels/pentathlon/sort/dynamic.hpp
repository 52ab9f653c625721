#pragma once

#include <pentathlon/sort/call.hpp>
#include <pentathlon/sort/recursion.hpp>
#include <pentathlon/sort/two_way.hpp>
#include <pentathlon/support/variants.hpp>
#include <stdexcept>

namespace pentathlon::detail::sort {

/// The deepest recursion over `passes` levels that cannot have more than `launches` pending. Each
/// of its 2^depth last nodes is a launch, makes one for its leaves and one for each level that
/// remains, and stands for two of the nodes and merges above it.
inline int recursion_depth(int passes, std::size_t launches) {
  const auto most_pending = [&](int depth) { return std::size_t{4U + passes - depth} << depth; };
  int depth = 0;
  while (depth < passes && most_pending(depth + 1) <= launches) ++depth;
  return depth;
}

/// Whether the compiled kernels can move a `T` as one 32- or 64-bit word.
template <class T>
inline constexpr bool is_word = std::alignment_of_v<T> == sizeof(T) &&
                                (sizeof(T) == 4 || sizeof(T) == 8);

#ifdef PENTATHLON_HAS_DYNAMIC
inline constexpr bool has_dynamic = true;

template <class T>
using Word = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;

/// The same memory under the types that recursion.cu is compiled for.
template <class AnySequence>
auto as_words(const AnySequence& any) {
  using Key = typename AnySequence::Key;
  using Order =
      std::conditional_t<std::is_integral_v<Key>, IntegerOrder<Word<Key>>, FloatOrder<Key>>;
  using Value =
      std::conditional_t<AnySequence::has_values, Word<typename AnySequence::Value>, NoValue>;
  return Sequence<Order, Value>{
      {any.order.flip},
      {reinterpret_cast<typename Order::Key*>(any.keys.first), any.keys.step},
      {reinterpret_cast<Value*>(any.values.first), any.values.step}};
}

inline void require_launched(cudaError_t status, const char* where) {
  if (status == cudaSuccess) return;
  throw std::runtime_error(
      support::join("sort: a launch from the ", where, " failed: ", cudaGetErrorString(status)));
}

/// Half of CUDA's limit of pending launches. The rest is left to other streams.
inline std::size_t launch_budget() {
  std::size_t limit = 0;
  require_launched(cudaDeviceGetLimit(&limit, cudaLimitDevRuntimePendingLaunchCount), "host");
  return limit / 2;
}

/// Sorts with at most `launches` pending. It waits for any device launches, to learn their fate.
template <class Call>
void sort_recursively(const Call& call, std::size_t launches) {
  using Words = decltype(as_words(call.data));
  const int passes = count_passes(call.size, TwoWayTile<typename Words::Item>::capacity, 2);
  const auto buffers = call.buffers(passes);
  Recursion<Words> recursion{{as_words(buffers.data), as_words(buffers.spare)},
                             call.size,
                             passes,
                             recursion_depth(passes, launches),
                             nullptr};
  if (passes > 0) {
    recursion.failure =
        call.workspace.template mailbox<cudaError_t>(call.exec, "pentathlon::sort::failure");
    *recursion.failure = cudaSuccess;
  }
  require_launched(launch_recursion(call.exec.cuda_stream(), recursion), "host");
  if (passes > 0) {
    call.exec.fence();
    require_launched(*recursion.failure, "device");
  }
}
#else
inline constexpr bool has_dynamic = false;
#endif

}  // namespace pentathlon::detail::sort

namespace pentathlon::sort_variants {

/// Top-down: a kernel launches the sorts of its two halves, and then their merge. It needs CUDA and
/// the target Pentathlon::dynamic. Beyond one tile it waits for its kernels, and throws
/// std::runtime_error if one of their launches failed.
struct Dynamic : support::Variant {
  static constexpr std::string_view name = "dynamic";

  template <class Call>
  static constexpr const char* unsupported() {
    using detail::sort::is_word;
    using Sequence = typename Call::Sequence;
    if (!support::is_cuda<typename Call::Exec>) return "it needs CUDA";
    if (!detail::sort::has_dynamic) return "it needs the target Pentathlon::dynamic";
    if (!Sequence::Order::built_in) return "it takes no comparator";
    if (!is_word<typename Sequence::Key> ||
        (Sequence::has_values && !is_word<typename Sequence::Value>)) {
      return "its keys and values have 32 or 64 bits";
    }
    return nullptr;
  }

  template <class Call>
  static void run([[maybe_unused]] const Call& call) {
#ifdef PENTATHLON_HAS_DYNAMIC
    if (call.size > 1) detail::sort::sort_recursively(call, detail::sort::launch_budget());
#endif
  }
};

}  // namespace pentathlon::sort_variants
