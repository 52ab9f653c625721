#pragma once

// The shapes and boundaries of a call of the C interface.

#include "capi/call.hpp"
#include "suites/stencil/reference.hpp"

namespace stencil_suite {

inline constexpr int max_rank = 3;

/// The extents of `window`, or else of `weights`.
capi::Numbers window_of(const capi::Call& call);

/// All of a call but its function.
struct Shapes {
  /// With the rank of the result.
  capi::Tensor input;
  /// That of the input's memory, unless the call `keeps_order`.
  capi::AxisOrder order;
  /// In that order.
  Geometry geometry;

  explicit Shapes(const capi::Call& call, bool keeps_order = false);

  capi::Numbers result_extents() const;
};

/// On an axis of n elements, a window of 2n + 1 covers them all from anywhere. Whatever it has
/// beyond that is padding, whose cost no size of an array bounds.
void require_window_near_array(const Geometry& geometry, bool is_weighted);

}  // namespace stencil_suite
