#pragma once

#include <pentathlon/stencil/detail/geometry/point.hpp>
#include <pentathlon/stencil/iterate/plan.hpp>
#include <pentathlon/stencil/options.hpp>

namespace pentathlon::detail::steps {

/// One axis of the array, cut into tiles. A tile's cells may lie outside the array. They are then
///
/// - padding, under `constant`;
/// - cells like any other, under `wrap` if there are several tiles; or else
/// - ghosts, if a window reaches them: copies of cells inside, made anew after each step.
struct TileAxis : Cut {
  int extent;
  int radius;
  Boundary mode;

  PENTATHLON_INLINE int begin(int tile) const { return tile * outputs; }
  PENTATHLON_INLINE int end(int tile) const { return support::min(begin(tile) + outputs, extent); }
  /// The position of a tile's first cell.
  PENTATHLON_INLINE int origin(int tile) const { return begin(tile) - halo; }

  PENTATHLON_INLINE bool contains(int at) const { return stencil::within(at, extent); }
  PENTATHLON_INLINE bool is_padding(int at) const {
    return mode == Boundary::constant && !contains(at);
  }
  PENTATHLON_INLINE bool is_periodic() const { return mode == Boundary::wrap && !is_whole; }
  PENTATHLON_INLINE bool has_ghosts() const {
    return radius > 0 && mode != Boundary::constant && !is_periodic();
  }
  PENTATHLON_INLINE bool is_ghost(int at) const {
    return has_ghosts() && !contains(at) && stencil::within(at + radius, extent + 2 * radius);
  }

  /// The index in the array of a cell that is neither padding nor a ghost, and lies less than a
  /// period outside. For any other cell it is some index in the array.
  PENTATHLON_INLINE int index(int at) const {
    const int period = mode == Boundary::wrap ? extent : 0;
    at += at < 0 ? period : at >= extent ? -period : 0;
    return support::min(support::max(at, 0), extent - 1);
  }
};

}  // namespace pentathlon::detail::steps
