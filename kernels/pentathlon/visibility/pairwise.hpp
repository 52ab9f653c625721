#pragma once

#include <pentathlon/support/divisor.hpp>
#include <pentathlon/visibility/naive.hpp>

namespace pentathlon::visibility_variants {

/// One work item for each entry of the matrix, on the map as the caller gave it.
struct Pairwise : detail::visibility::AllPairsVariant {
  static constexpr std::string_view name = "pairwise";

  template <class Exec>
  static void run(const detail::visibility::PairsCall<Exec>& call) {
    const auto map = call.scene.raw_map();
    run_all_pairs(call, [&](const auto& nodes, const auto& sink) {
      launch(call.scene.exec(), map, nodes, call.range, sink);
    });
  }

  /// A segment is a pair already.
  template <class Exec>
  static std::string_view run(const detail::visibility::SegmentsCall<Exec>& call) {
    return support::run_variant<Naive>(call);
  }

  template <class Exec>
  static void launch(const Exec& exec, const detail::visibility::RawMap& map,
                     const detail::visibility::Nodes& nodes, const detail::visibility::Range& range,
                     const detail::visibility::Sink& sink) {
    const support::Divisor count(nodes.count);
    support::launch_range(
        "pentathlon::visibility::pairwise", exec, count.value() * count.value(),
        KOKKOS_LAMBDA(std::int64_t entry) {
          const auto place = count.divide(entry);
          const auto i = static_cast<int>(place.quotient);
          const auto j = static_cast<int>(place.remainder);
          sink.put(i, j, plain_entry(map, nodes, range, support::min(i, j), support::max(i, j)));
        });
  }
};

}  // namespace pentathlon::visibility_variants
