// The operation "correlate" of the C interface.

#include "suites/stencil/correlate.hpp"

#include "suites/stencil/shapes.hpp"

namespace stencil_suite {
namespace {

using harness::require;
using Elements = capi::Types<std::uint8_t, std::uint16_t, float, double>;

template <class T>
void correlate_on(capi::Call& call) {
  const int rank = call.tensor("x", 1, max_rank).rank();
  const capi::Tensor& given = call.tensor("weights", rank, rank);
  const capi::Numbers before = call.integers("before", max_rank);
  require(before.size() == given.extents.size(), "`before`: needs a number for each axis");
  const Shapes shapes(call);
  require_window_near_array(shapes.geometry, true);
  const capi::DeviceTensor weights =
      given.is_on_gpu ? capi::DeviceTensor{given, {}} : on_device(given);
  Correlation<T> correlation{shapes.geometry};
  for (int place = 0; place < rank; ++place) {
    const int axis = shapes.order[place];
    require(
        0 <= before[axis] && before[axis] < given.extents[axis] && given.extents[axis] < 1 << 30,
        "`before`: must lie within a window of under 2^30 elements on each axis");
    correlation.before[place] = before[axis];
    correlation.weight_strides[place] = weights.strides[axis];
  }
  const capi::DeviceTensor input = on_device(shapes.input, shapes.order);
  const capi::DeviceTensor output = call.output("out", input.type, input.extents, shapes.order);
  correlation.input = input.as<T>();
  correlation.output = output.as<T>();
  correlation.padding = call.real("padding", 0);
  correlation.weights = weights.data;
  correlation.has_double_weights = weights.type.bytes == sizeof(double);
  correlation.skips_zeros = call.has("skip_zeros");
  if (input.size() == 0) return;
  if constexpr (std::is_same_v<T, float>) {
    if (call.has("single")) return correlate<float>(correlation);
  }
  correlate<double>(correlation);
}

}  // namespace

capi::Operation correlate_operation() {
  return {"correlate",
          [] { return std::vector<std::string>{"auto"}; },
          {{"x", Elements::names()}, {"weights", capi::Types<float, double>::names()}},
          {"before", "boundary", "padding", "skip_zeros", "single", "out"},
          [](capi::Call& call) -> std::string_view {
            Elements::with_type_of(call.tensor("x", 1, max_rank),
                                   [&](auto zero) { correlate_on<decltype(zero)>(call); });
            return "blocked";
          }};
}

}  // namespace stencil_suite
