#include "suites/stencil/shapes.hpp"

#include <algorithm>

#include "suites/stencil/call.hpp"

namespace stencil_suite {

using capi::Call;
using capi::Numbers;
using capi::Tensor;
using harness::require;

namespace {

/// The library has lower limits, but the output's extents are needed before it is called.
Numbers positive(const Numbers& numbers, const char* name) {
  for (std::size_t axis = 0; axis < numbers.size(); ++axis) {
    require(numbers[axis] >= 1 && numbers[axis] <= std::int64_t{1} << 62, '`', name,
            "`: must be from 1 to 2^62 on each axis, but is ", numbers[axis], " on axis ", axis);
  }
  return numbers;
}

/// One value stands for every axis.
template <class T>
std::vector<T> for_each_axis(std::vector<T> values, const char* name, std::size_t rank) {
  require(values.size() == 1 || values.size() == rank, '`', name, "`: has ", values.size(),
          " values; give one, or one for each of the ", rank, " axes of `x` and its window");
  values.resize(rank, T(values[0]));
  return values;
}

}  // namespace

Numbers window_of(const Call& call) {
  if (call.has("window")) return positive(call.integers("window", max_rank), "window");
  const Tensor& weights = call.tensor("weights", 1, max_rank);
  require(weights.size() > 0, "`weights`: has shape ", capi::extents_text(weights.extents),
          ", but a window needs at least one element");
  return weights.extents;
}

Shapes::Shapes(const Call& call, bool keeps_order) : input(call.tensor("x", 1, max_rank)) {
  Numbers window = window_of(call);
  const int rank = std::max(input.rank(), static_cast<int>(window.size()));
  input = input.padded_to(rank);
  window.resize(rank, 1);
  const Numbers strides = for_each_axis(
      call.has("stride") ? positive(call.integers("stride", max_rank), "stride") : Numbers{1},
      "stride", rank);
  const std::vector<int> boundaries = for_each_axis(
      call.has("boundary")
          ? call.choices("boundary", {"constant", "nearest", "wrap", "reflect", "mirror"})
          : std::vector{0},
      "boundary", rank);

  // An empty array may get an error that names an axis, so its axes keep their numbers.
  order = input.size() > 0 && !keeps_order ? input.memory_order() : capi::column_major(rank);
  if (call.has("steps")) {
    geometry.steps = call.integer("steps");
    require(geometry.steps >= 0, "`steps`: must be 0 or more, but is ", call.integer("steps"));
  } else {
    geometry.shape = static_cast<Shape>(call.choice("shape", {"full", "same", "valid"}));
  }
  for (int place = 0; place < rank; ++place) {
    const int axis = order[place];
    geometry.input[place] = input.extents[axis];
    geometry.window[place] = window[axis];
    geometry.stride[place] = strides[axis];
    geometry.boundary[place] = static_cast<Boundary>(boundaries[axis]);
  }
}

Numbers Shapes::result_extents() const {
  const Extents output = geometry.output();
  Numbers extents(order.size());
  for (std::size_t place = 0; place < order.size(); ++place) extents[order[place]] = output[place];
  return extents;
}

void require_window_near_array(const Geometry& geometry, bool is_weighted) {
  const double max_reads = is_weighted ? 1e12 : 1e10;
  Extents useful = geometry.window;
  for (int axis = 0; axis < axes; ++axis) {
    useful[axis] = std::min(useful[axis], 2 * geometry.input[axis] + 1);
  }
  const double reads =
      elements_of(geometry.output()) * (elements_of(geometry.window) - elements_of(useful));
  require(reads <= max_reads,
          "`x`: the window is so much larger than this array that it would read ", reads,
          " elements of padding alone; the limit is ", max_reads);
}

}  // namespace stencil_suite
