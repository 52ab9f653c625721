#pragma once

#include <pentathlon/visibility/plain_pairs.hpp>
#include <pentathlon/visibility/segments.hpp>

namespace pentathlon::visibility_variants {

/// One work item a row, or a segment, on the map as the caller gave it.
struct Naive : detail::visibility::AllPairsVariant {
  static constexpr std::string_view name = "naive";

  template <class Exec>
  static void run(const detail::visibility::PairsCall<Exec>& call) {
    run_plain_pairs(call, launch<Exec>);
  }

  template <class Exec>
  static void run(const detail::visibility::SegmentsCall<Exec>& call) {
    test_segments(call, call.scene.raw_map());
  }

  template <class Exec>
  static void launch(const Exec& exec, const detail::visibility::PlainPairs& pairs) {
    support::launch_range(
        "pentathlon::visibility::naive", exec, pairs.count(), KOKKOS_LAMBDA(std::int64_t row) {
          const auto i = static_cast<int>(row);
          for (int j = i; j < pairs.count(); ++j) {
            const double entry = pairs.entry(i, j);
            pairs.put(i, j, entry);
            pairs.put(j, i, entry);
          }
        });
  }
};

}  // namespace pentathlon::visibility_variants
