#pragma once

#include <pentathlon/visibility/segments.hpp>
#include <pentathlon/visibility/tiles.hpp>

namespace pentathlon::visibility_variants {

/// `tiled` on the map packed to bits and eroded by the footprint, which stays in the cache.
struct Bitmap : detail::visibility::AllPairsVariant {
  static constexpr std::string_view name = "bitmap";

  template <class Exec>
  static void run(const detail::visibility::PairsCall<Exec>& call) {
    run_tiles("pentathlon::visibility::bitmap", call, call.scene.packed_map());
  }

  template <class Exec>
  static void run(const detail::visibility::SegmentsCall<Exec>& call) {
    test_segments(call, call.scene.packed_map());
  }
};

}  // namespace pentathlon::visibility_variants
