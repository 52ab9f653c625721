#pragma once

// `sample`: a stable sample sort, which passes over a large array three times whatever its keys'
// width.
//
//   array     [........................]
//   ranges    [.....][.......][........]     cut by splitters from a sample of the array
//   buckets   [..][.][..][..][.][..][..]     cut by splitters from a sample of each range
//
// 1. A team sorts a sample of each range, and takes up to 511 splitters from it.
// 2. Teams count the keys between the splitters, and move them there in their order.
// 3. Those steps repeat until a bucket fits shared memory, where one team sorts it.
//
// The samples' places are drawn anew in each process. They decide the time, and never the result.

#include <pentathlon/sort/variants/sample/gpu.hpp>
#include <pentathlon/sort/variants/tiled.hpp>
#include <pentathlon/support/variant.hpp>

namespace pentathlon::sort_variants {

struct Sample : support::Variant {
  static constexpr std::string_view name = "sample";
  static constexpr std::string_view summary =
      "Partitions by sampled splitters, and sorts each bucket on the chip";

  template <class Call>
  static constexpr const char* unavailable() {
    return backend::large_team_bytes<typename Call::Exec>() >= detail::sort::min_sample_team_bytes
               ? nullptr
               : "it needs the native CUDA code, and 163 KB of shared memory for a team";
  }

  template <class Call>
  static constexpr const char* unsupported() {
    using Sequence = typename Call::Sequence;
    if (Call::is_segmented) return "it sorts whole arrays only";
    if (!Sequence::Order::built_in) return "it takes no comparator";
    return detail::sort::suits_radix<Sequence> && sizeof(typename Sequence::Key) >= 4
               ? nullptr
               : "its keys have 4 or 8 bytes, and its values 8 at most";
  }

  template <class Call>
  static std::string skip_reason(const Call& call) {
    return backend::large_team_bytes(call.exec) >= backend::large_team_bytes<typename Call::Exec>()
               ? ""
               : "this GPU has less shared memory than the one that the code was compiled for";
  }

  template <class Call>
  static void run(const Call& call) {
    using namespace detail::sort;
    constexpr int team_bytes = backend::large_team_bytes<typename Call::Exec>();
    constexpr tuning::SampleSort table = tuning::gpu_sort.sample;
    if (call.size < static_cast<Index>(table.min_keys)) return Tiled::run(call);
    sample_sort<SampleShapes<typename Call::Sequence, team_bytes>>(call, table);
  }
};

}  // namespace pentathlon::sort_variants
