#pragma once

// Weighted sums by the rules of SciPy's `correlate`, whose output has the input's type.

#include "capi/operation.hpp"
#include "suites/stencil/reference.hpp"

namespace stencil_suite {

/// On column-major arrays of rank 3 in device memory, with the shape `same`.
template <class T>
struct Correlation {
  Geometry geometry;
  /// How many elements of a window lie before its output.
  Extents before = {};
  const T* input = nullptr;
  T* output = nullptr;
  double padding = 0;
  /// Doubles, or else floats, with any strides.
  const void* weights = nullptr;
  bool has_double_weights = true;
  Extents weight_strides = {};
  /// Whether an element under a weight of about 0 is left unread, even if it is not finite.
  bool skips_zeros = false;
};

/// `Sum` is double, or for floats also float. An integer result drops its fraction, and wraps.
template <class Sum, class T>
void correlate(const Correlation<T>& correlation);

capi::Operation correlate_operation();

}  // namespace stencil_suite
