// The operations "stencil" and "iterate" of the C interface. The kernels take column-major arrays,
// so the axes of a call are renumbered in the order of the input's memory.

#include <algorithm>
#include <numeric>

#include "capi/operation.hpp"
#include "suites/stencil/cases.hpp"
#include "suites/stencil/correlate.hpp"
#include "suites/stencil/fixed_windows.hpp"
#include "suites/stencil/integer_range.hpp"
#include "suites/stencil/iterate/workload.hpp"
#include "suites/stencil/shapes.hpp"
#include "suites/stencil/traced.hpp"
#include "suites/stencil/workload.hpp"

namespace stencil_suite {
namespace {

using capi::Call;
using capi::Numbers;
using capi::Tensor;
using harness::require;
using Elements =
    capi::Types<std::uint8_t, std::uint16_t, float, double, std::int64_t, std::uint64_t>;
using Weights = capi::Types<float, double, std::int64_t>;

Shapes shapes_of(const Call& call) {
  require(call.has("window") ? !call.has("weights") && call.has("op") != call.has("vectors")
                             : call.has("weights") && !call.has("op") && !call.has("vectors"),
          "give either `weights`, or `window` and one of `op` and `vectors`");
  return Shapes(call);
}

template <class T>
FixedWindows<T> fixed_windows_of(Reduction reduction) {
  if (reduction == Reduction::median) return fixed_medians<T>();
  if (reduction != Reduction::sum) return fixed_extremes<T>();
  if constexpr (std::is_floating_point_v<T>) return fixed_weighted_sums<T>();
  return {};
}

/// `vectors` has those of the window's axes, one after another.
template <class T>
Function<T> separable_of(const Call& call, const Shapes& shapes) {
  if constexpr (std::is_floating_point_v<T>) {
    const std::vector<T> all = capi::to_vector<T>(call.tensor("vectors", 1, 1), {0});
    const Numbers window = window_of(call);
    require(std::accumulate(window.begin(), window.end(), 0.0) == static_cast<double>(all.size()),
            "`vectors`: has ", all.size(),
            " weights, but needs one for each index on each axis of `window`");
    std::vector<std::vector<T>> vectors;
    for (const int axis : shapes.order) {
      if (axis >= static_cast<int>(window.size())) {
        vectors.push_back({1});
        continue;
      }
      const auto first =
          all.begin() + std::accumulate(window.begin(), window.begin() + axis, std::int64_t{0});
      vectors.emplace_back(first, first + window[axis]);
    }
    return separable_function(vectors);
  } else {
    throw harness::InvalidInput("`x`: must hold float32 or float64 for `vectors`");
  }
}

template <class T>
Function<T> function_of(const Call& call, const Shapes& shapes, bool reads_weights = true) {
  for (const char* name : {"weights", "vectors", "padding"}) {
    require(!call.has(name) || call.tensor(name, 0, max_rank).type == shapes.input.type, '`', name,
            "`: must be of the type of `x`");
  }
  Function<T> function =
      call.has("vectors") ? separable_of<T>(call, shapes) : Function<T>{reduce<T>};
  if (call.has("padding")) function.padding = capi::scalar_of<T>(call.tensor("padding", 0, 0));
  if (function.is_separable) return function;
  function.reduction = static_cast<Reduction>(call.choice("op", {"sum", "min", "max", "median"}));
  if (function.reduction == Reduction::median) function.entry = median<T>;
  require(function.reduction != Reduction::sum || sizeof(T) >= 4, "`x`: holds ",
          capi::name_of(shapes.input.type), ", but its sums need a wider type");
  require(!call.has("weights") || std::is_signed_v<T>,
          "`x`: must hold a signed type for `weights`");
  if constexpr (std::is_signed_v<T>) {
    if (call.has("weights")) {
      const Tensor weights = call.tensor("weights", 1, max_rank).padded_to(shapes.input.rank());
      function.entry = weigh<T>;
      if (!reads_weights) return function;
      function.weights = {capi::to_vector<T>(weights, shapes.order)};
    }
  }
  if (const Entry<T> fixed =
          entry_for(fixed_windows_of<T>(function.reduction), shapes.geometry.window)) {
    function.entry = fixed;
    function.is_fixed = true;
  }
  return function;
}

template <class T>
std::string_view run_on(Call& call) {
  const Shapes shapes = shapes_of(call);
  // A fixed window would need the weights on the host, and so a wait.
  const bool leaves_weights = std::is_floating_point_v<T> && call.has("weights") &&
                              call.tensor("weights", 1, max_rank).is_on_gpu;
  const Function<T> function = function_of<T>(call, shapes, !leaves_weights);
  const capi::DeviceTensor output =
      call.output("out", shapes.input.type, shapes.result_extents(), shapes.order);
  require_window_near_array(shapes.geometry, !call.has("op"));
  const capi::DeviceTensor input = on_device(shapes.input, shapes.order);
  StencilCall<T> stencil(shapes.geometry, function);
  if (leaves_weights) {
    const Tensor weights = call.tensor("weights", 1, max_rank).padded_to(input.rank());
    stencil.use_weights(on_device(weights, shapes.order).memory);
  }
  return capi::blaming("x", [&] {
    if constexpr (std::is_integral_v<T>) require_sums_in_range(stencil, call, shapes);
    return stencil.prepare(call.variant(), input.as<T>(), {output.as<T>()}).run();
  });
}

template <class T>
std::string_view iterate_on(Call& call) {
  require(call.has("steps"), "`steps`: must be given");
  const Shapes shapes = shapes_of(call);
  StencilCall<T> stencil(shapes.geometry, function_of<T>(call, shapes));
  require_window_near_array(shapes.geometry, !call.has("op"));
  if constexpr (std::is_integral_v<T>) {
    capi::blaming("x", [&] { require_steps_in_range(stencil, call, shapes); });
  }
  const capi::DeviceTensor field =
      call.output("out", shapes.input.type, shapes.input.extents, shapes.order, &shapes.input);
  return capi::blaming(
      "x", [&] { return stencil.prepare(call.variant(), nullptr, {field.as<T>()}).run(); });
}

template <class T>
std::unique_ptr<harness::Workload> make_workload(const Call& call) {
  const Shapes shapes = shapes_of(call);
  const Function<T> function = function_of<T>(call, shapes);
  if (shapes.geometry.steps) {
    return steps_workload(shapes.geometry, function,
                          capi::to_vector<T>(shapes.input, shapes.order));
  }
  Workload<T>::require_memory(shapes.geometry, function);
  return std::make_unique<Workload<T>>(shapes.geometry, function,
                                       capi::to_vector<T>(shapes.input, shapes.order));
}

std::unique_ptr<harness::Workload> workload_of(const Call& call) {
  return Elements::with_type_of(call.tensor("x", 1, max_rank),
                                [&](auto zero) { return make_workload<decltype(zero)>(call); });
}

std::map<std::string, std::vector<std::string>> array_types() {
  return {{"x", Elements::names()},
          {"weights", Weights::names()},
          {"vectors", capi::Types<float, double>::names()}};
}

}  // namespace

extern "C" const bool pentathlon_stencil_operations = capi::add_operations(
    "stencil", make_suite,
    {{"stencil",
      variant_names,
      array_types(),
      {"op", "window", "shape", "stride", "boundary", "padding", "magnitude", "out"},
      [](Call& call) {
        return Elements::with_type_of(call.tensor("x", 1, max_rank),
                                      [&](auto zero) { return run_on<decltype(zero)>(call); });
      },
      workload_of,
      "x"},
     {"iterate",
      iterate_variant_names,
      array_types(),
      {"op", "window", "steps", "boundary", "padding", "magnitude", "out"},
      [](Call& call) {
        return Elements::with_type_of(call.tensor("x", 1, max_rank),
                                      [&](auto zero) { return iterate_on<decltype(zero)>(call); });
      },
      workload_of,
      "x"},
     correlate_operation(),
     traced_stencil(),
     traced_iterate()});

}  // namespace stencil_suite
