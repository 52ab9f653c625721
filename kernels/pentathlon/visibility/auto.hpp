#pragma once

#include <algorithm>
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
    if (call.graph == nullptr && call.count() < 2) return support::run_variant<Naive>(call);
    const double count = call.count();
    const double share = share_in_range(call);
    if (binning_pays(call, share)) return support::run_variant<CellList>(call);
    return packing_pays(call.scene, share * count * (count - 1) / 2)
               ? support::run_variant<Bitmap>(call)
               : support::run_variant<Tiled>(call);
  }

  template <class Exec>
  static std::string_view run(const detail::visibility::SegmentsCall<Exec>& call) {
    return packing_pays(call.scene, static_cast<double>(call.count()))
               ? support::run_variant<Bitmap>(call)
               : support::run_variant<Naive>(call);
  }

 private:
  /// About what share of the pairs is in range, if the nodes are spread over the map.
  template <class Exec>
  static double share_in_range(const detail::visibility::PairsCall<Exec>& call) {
    const auto along = [&](int extent) {
      return std::min(2 * call.range.voxels() / std::max(extent, 1), 1.0);
    };
    const detail::visibility::Voxel extent = call.scene.grid().extent;
    return along(extent.x) * along(extent.y) * along(extent.z);
  }

  /// A GPU packs a large map in the time that one thread takes to walk a line without that.
  template <class Exec>
  static bool packing_pays(const detail::visibility::Scene<Exec>& scene, double lines) {
    const detail::visibility::Voxel extent = scene.grid().extent;
    const double voxels = static_cast<double>(extent.x) * extent.y * extent.z;
    const double voxels_per_line = support::is_cuda<Exec> ? 1 << 26 : 1 << 13;
    return scene.is_prepared() || lines * voxels_per_line >= voxels;
  }

  /// `cell_list` skips the distant pairs, but walks each line twice, once for either row. A GPU
  /// looks at all pairs in less time than it takes to write a dense matrix.
  template <class Exec>
  static bool binning_pays(const detail::visibility::PairsCall<Exec>& call, double share) {
    const bool graph = call.graph != nullptr;
    if (graph && call.count() > Bitmap::most_graph_nodes) return true;
    const int many = support::is_cuda<Exec> ? 15'000 : (graph ? 3'000 : 5'000);
    return (graph || !support::is_cuda<Exec>)&&call.count() > many && share < 0.02;
  }
};

}  // namespace pentathlon::visibility_variants
