#pragma once

#include <pentathlon/visibility/all_pairs.hpp>
#include <pentathlon/visibility/segments.hpp>

namespace pentathlon::visibility_variants {

/// One work item a row, or a segment, on the map as the caller gave it.
struct Naive : detail::visibility::AllPairsVariant {
  static constexpr std::string_view name = "naive";

  template <class Exec>
  static void run(const detail::visibility::PairsCall<Exec>& call) {
    const auto map = call.scene.raw_map();
    run_all_pairs(call, [&](const auto& nodes, const auto& sink) {
      launch(call.scene.exec(), map, nodes, call.range, sink);
    });
  }

  template <class Exec>
  static void run(const detail::visibility::SegmentsCall<Exec>& call) {
    test_segments(call, call.scene.raw_map());
  }

  template <class Exec>
  static void launch(const Exec& exec, const detail::visibility::RawMap& map,
                     const detail::visibility::Nodes& nodes, const detail::visibility::Range& range,
                     const detail::visibility::Sink& sink) {
    support::launch_range(
        "pentathlon::visibility::naive", exec, nodes.count, KOKKOS_LAMBDA(std::int64_t row) {
          const auto i = static_cast<int>(row);
          for (int j = i; j < nodes.count; ++j) {
            const double entry = plain_entry(map, nodes, range, i, j);
            sink.put(i, j, entry);
            sink.put(j, i, entry);
          }
        });
  }
};

}  // namespace pentathlon::visibility_variants
