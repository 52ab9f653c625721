#pragma once

#include <pentathlon/visibility/naive.hpp>
#include <pentathlon/visibility/tiles.hpp>

namespace pentathlon::visibility_variants {

/// Positions are staged in team scratch, and the pairs in range are compacted before any line is
/// walked. It reads the map as the caller gave it.
struct Tiled : detail::visibility::AllPairsVariant {
  static constexpr std::string_view name = "tiled";

  template <class Exec>
  static void run(const detail::visibility::PairsCall<Exec>& call) {
    run_tiles("pentathlon::visibility::tiled", call, call.scene.raw_map());
  }

  /// A list of segments is compact already.
  template <class Exec>
  static std::string_view run(const detail::visibility::SegmentsCall<Exec>& call) {
    return support::run_variant<Naive>(call);
  }
};

}  // namespace pentathlon::visibility_variants
