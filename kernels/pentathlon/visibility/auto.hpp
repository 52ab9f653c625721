#pragma once

#include <pentathlon/visibility/bitmap.hpp>
#include <pentathlon/visibility/cell_list.hpp>
#include <pentathlon/visibility/tiled.hpp>

namespace pentathlon::visibility_variants {

/// `bitmap`, or `cell_list` where there are too many pairs to look at each. A map that is not
/// prepared is packed only if there are enough lines to repay that.
struct Auto : support::Variant {
  static constexpr std::string_view name = "auto";

  template <class Exec>
  static std::string_view run(const detail::visibility::PairsCall<Exec>& call) {
    const double count = call.count();
    if (!packing_pays(call.scene, count * (count - 1) / 2))
      return support::run_variant<Tiled>(call);
    return binning_pays(call) ? support::run_variant<CellList>(call)
                              : support::run_variant<Bitmap>(call);
  }

  template <class Exec>
  static std::string_view run(const detail::visibility::SegmentsCall<Exec>& call) {
    return packing_pays(call.scene, static_cast<double>(call.count()))
               ? support::run_variant<Bitmap>(call)
               : support::run_variant<Naive>(call);
  }

 private:
  template <class Exec>
  static bool packing_pays(const detail::visibility::Scene<Exec>& scene, double lines) {
    const detail::visibility::Voxel extent = scene.grid().extent;
    const double voxels = static_cast<double>(extent.x) * extent.y * extent.z;
    const double voxels_per_line = support::is_cuda<Exec> ? 1 << 18 : 1 << 10;
    return scene.is_prepared() || lines * voxels_per_line >= voxels;
  }

  template <class Exec>
  static bool binning_pays(const detail::visibility::PairsCall<Exec>& call) {
    // A GPU tests all pairs in less time than it takes to write a dense matrix.
    if (support::is_cuda<Exec>) return call.graph != nullptr && call.count() > 1 << 14;
    return call.count() > 1 << 9;
  }
};

}  // namespace pentathlon::visibility_variants
