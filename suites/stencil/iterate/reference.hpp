#pragma once

// The plain host form of `iterate`: one step after another, each into a new array.

#include <utility>
#include <vector>

#include "suites/stencil/call.hpp"

namespace stencil_suite {

/// What the geometry's steps of `function` make of `field`.
///
/// Extremes, medians and sums of integers are exact. For n steps of m products, a sum of floats may
/// be off by (1 + epsilon)^(n m) - 1 times what the same steps make of all the magnitudes.
template <class T>
Answer<T> after_steps(const Geometry& geometry, const Function<T>& function, std::vector<T> field);

/// A field with a layer of its boundary's cells around it, for windows of 3 along up to three axes.
template <class T>
class Surrounded {
 public:
  struct Window {
    const T* corner;
    std::int64_t row;
    std::int64_t plane;

    T operator()(int i, int j, int k = 0) const { return corner[i + j * row + k * plane]; }
  };

  explicit Surrounded(const Geometry& geometry)
      : geometry_(geometry),
        row_(geometry.input[0] + 2),
        rows_(geometry.input[1] + 2),
        cells_(row_ * rows_ * (geometry.input[2] + geometry.window[2] - 1)) {}

  /// The padding is 0.
  void load(const std::vector<T>& field) {
    const Extents& extents = geometry_.input;
    harness::parallel_for(static_cast<std::int64_t>(cells_.size()) / row_, [&](std::int64_t line) {
      const std::int64_t y = geometry_.source(1, line % rows_ - 1);
      const std::int64_t z = geometry_.source(2, line / rows_ - geometry_.before(2));
      if (y < 0 || z < 0) return;
      const T* from = &field[(z * extents[1] + y) * extents[0]];
      T* to = &cells_[line * row_ + 1];
      std::copy_n(from, extents[0], to);
      for (const std::int64_t x : {std::int64_t{-1}, extents[0]}) {
        if (geometry_.source(0, x) >= 0) to[x] = from[geometry_.source(0, x)];
      }
    });
  }

  Window window(std::int64_t x, std::int64_t y, std::int64_t z) const {
    return {&cells_[(z * rows_ + y) * row_ + x], row_, row_ * rows_};
  }

 private:
  Geometry geometry_;
  std::int64_t row_;
  std::int64_t rows_;
  std::vector<T> cells_;
};

/// Takes the geometry's steps on `fields`, of which the first `changing` change. `update(position,
/// window)` writes a cell's new values, where `window(k)` is the window of field k before the step.
template <class T, class Update>
void step_cells(const Geometry& geometry, const std::vector<std::vector<T>>& fields, int changing,
                const Update& update) {
  const Extents& extents = geometry.input;
  std::vector<Surrounded<T>> old(fields.size(), Surrounded<T>(geometry));
  for (std::int64_t step = 0; step < geometry.steps; ++step) {
    for (int k = 0; k < (step == 0 ? static_cast<int>(fields.size()) : changing); ++k) {
      old[k].load(fields[k]);
    }
    harness::parallel_for(extents[1] * extents[2], [&](std::int64_t line) {
      const std::int64_t y = line % extents[1];
      const std::int64_t z = line / extents[1];
      for (std::int64_t x = 0; x < extents[0]; ++x) {
        update(line * extents[0] + x, [&](int k) { return old[k].window(x, y, z); });
      }
    });
  }
}

}  // namespace stencil_suite
