#pragma once

#include <pentathlon/support/divisor.hpp>
#include <pentathlon/visibility/naive.hpp>

namespace pentathlon::visibility_variants {

/// One work item for each entry of the matrix, on the map as the caller gave it.
struct Pairwise : detail::visibility::AllPairsVariant {
  static constexpr std::string_view name = "pairwise";

  template <class Exec>
  static void run(const detail::visibility::PairsCall<Exec>& call) {
    run_plain_pairs(call, launch<Exec>);
  }

  /// A segment is a pair already.
  template <class Exec>
  static std::string_view run(const detail::visibility::SegmentsCall<Exec>& call) {
    return support::run_variant<Naive>(call);
  }

  template <class Exec>
  static void launch(const Exec& exec, const detail::visibility::PlainPairs& pairs) {
    const support::Divisor row_length(support::max(pairs.count(), 1));
    support::launch_range(
        "pentathlon::visibility::pairwise", exec, std::int64_t{pairs.count()} * pairs.count(),
        KOKKOS_LAMBDA(std::int64_t number) {
          const auto place = row_length.divide(number);
          const auto i = static_cast<int>(place.quotient);
          const auto j = static_cast<int>(place.remainder);
          pairs.put(i, j, pairs.entry(support::min(i, j), support::max(i, j)));
        });
  }
};

}  // namespace pentathlon::visibility_variants
