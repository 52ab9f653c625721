#pragma once

// What every variant of visibility is given: one of two calls.

#include <cstdint>
#include <functional>
#include <pentathlon/visibility/scene.hpp>

namespace pentathlon::detail::visibility {

struct CsrArrays {
  std::size_t* offsets;
  int* columns;
  double* values;
};

/// Gives the arrays of the graph, once its number of entries is known.
using CsrProvider = std::function<CsrArrays(std::int64_t entries)>;

/// The positions in a form that is quick to read, and their voxels.
struct Nodes {
  const Point* points;
  const Voxel* voxels;
  int count;
};

/// All pairs of a set of points, for a dense matrix or a graph.
template <class Exec>
struct PairsCall {
  const Scene<Exec>& scene;
  Positions positions;
  Range range;
  /// The matrix is symmetric, so it is turned to make its rows the closer-packed axis.
  support::Strided<double, 2> dense;
  /// Null for a dense matrix.
  const CsrProvider* graph;

  int count() const { return static_cast<int>(positions.extent[0]); }

  /// Waits for the queued kernels, and throws if they found a bad value.
  void confirm() const {
    scene.confirm_map();
    scene.confirm_points(positions, "position");
  }
};

template <class Exec>
struct SegmentsCall {
  const Scene<Exec>& scene;
  Positions starts;
  Positions ends;
  /// Queues the copy of one byte a segment to the caller's flags.
  std::function<void(const unsigned char*)> deliver;

  std::int64_t count() const { return starts.extent[0]; }

  void confirm() const {
    scene.confirm_map();
    scene.confirm_points(starts, "the start of segment");
    scene.confirm_points(ends, "the end of segment");
  }
};

/// A stray point becomes the origin, so that kernels queued before `confirm` stay within the map.
template <class Exec>
Nodes locate_nodes(const PairsCall<Exec>& call) {
  const Scene<Exec>& scene = call.scene;
  auto* points = scene.template temporary<Point>("pentathlon::visibility::points", call.count());
  auto* voxels = scene.template temporary<Voxel>("pentathlon::visibility::voxels", call.count());
  const Grid grid = scene.grid();
  const Positions positions = call.positions;
  int* const stray = scene.stray_flag();
  support::launch_range(
      "pentathlon::visibility::locate", scene.exec(), call.count(), KOKKOS_LAMBDA(std::int64_t i) {
        const Point point = point_at(positions, i);
        const bool inside = grid.locate(point, voxels[i]);
        points[i] = inside ? point : Point{0, 0, 0};
        if (!inside) *stray = 1;
      });
  return {points, voxels, call.count()};
}

}  // namespace pentathlon::detail::visibility
