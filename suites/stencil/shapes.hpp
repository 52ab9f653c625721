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

}  // namespace stencil_suite
