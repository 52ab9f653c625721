#include "suites/stencil/traced.hpp"

#include <pentathlon/task/traced_call.hpp>

#include "harness/runtime/runtime.hpp"
#include "suites/stencil/entry.hpp"
#include "suites/stencil/shapes.hpp"

namespace stencil_suite {
namespace {

namespace traced = pentathlon::detail::traced;
using capi::Call;
using Elements = capi::Types<std::uint8_t, std::int8_t, std::uint16_t, std::int16_t, std::uint32_t,
                             std::int32_t, std::uint64_t, std::int64_t, float, double>;
using Paddings = capi::Types<std::int64_t, std::uint64_t, double>;

constexpr int max_arrays = 8;

/// As in "x", "x1" and "x2".
std::string numbered(const std::string& stem, std::size_t number) {
  return number == 0 ? stem : stem + std::to_string(number);
}

std::vector<harness::ElementType> result_types(const Call& call) {
  std::vector<harness::ElementType> types;
  for (const int place : call.choices("types", Elements::names())) {
    types.push_back(Elements::types()[place]);
  }
  return types;
}

traced::Call described(const Call& call, const Geometry& geometry) {
  traced::Call made;
  made.exec = harness::exec_address();
  made.workspace = harness::workspace_address();
  const Extents output = geometry.output();
  for (int axis = 0; axis < max_rank; ++axis) {
    made.input_extents[axis] = geometry.input[axis];
    made.output_extents[axis] = output[axis];
    made.stride[axis] = geometry.stride[axis];
    made.boundary[axis] = static_cast<pentathlon::Boundary>(geometry.boundary[axis]);
  }
  made.shape = static_cast<pentathlon::Shape>(geometry.shape);
  made.steps = geometry.steps.value_or(1);
  const capi::Tensor& padding = call.tensor("padding", 0, 0);
  made.padding = Paddings::with_type_of(
      padding, [&](auto zero) -> long double { return capi::scalar_of<decltype(zero)>(padding); });
  made.numbers = capi::to_vector<std::uint64_t>(call.tensor("numbers", 1, 1), {0});
  made.variant = call.variant();
  return made;
}

std::string_view run_traced(Call& call) {
  const Shapes shapes(call, true);
  const int rank = shapes.input.rank();
  const capi::AxisOrder order = call.choice("layout", {"right", "left"}) == 0
                                    ? capi::row_major(rank)
                                    : capi::column_major(rank);
  traced::Call made = described(call, shapes.geometry);
  std::vector<capi::DeviceTensor> held;
  const auto hold = [&](capi::DeviceTensor tensor) {
    return held.emplace_back(std::move(tensor)).data;
  };

  const std::vector<harness::ElementType> types = result_types(call);
  for (std::size_t k = 0; call.has(numbered("x", k)); ++k) {
    capi::Tensor& input = call.tensors.at(numbered("x", k));
    harness::require(input.padded_to(rank).extents == shapes.input.extents,
                     "`x`: its arrays must have the same extents");
    input = input.padded_to(rank);
  }
  // Steps begin with a copy of a field. No such copy may overwrite a field that is yet to be read.
  const auto field = [&](std::size_t k) { return &call.tensor(numbered("x", k), rank, rank); };
  const std::size_t changing = shapes.geometry.steps ? types.size() : 0;
  for (std::size_t k = 0; k < types.size(); ++k) {
    made.outputs.push_back(hold(call.output(numbered("out", k), types[k], shapes.result_extents(),
                                            order, k < changing ? field(k) : nullptr)));
  }
  for (std::size_t k = 0; call.has(numbered("x", k)); ++k) {
    made.inputs.push_back(k < changing ? made.outputs[k] : hold(on_device(*field(k), order)));
  }
  for (std::size_t k = 0; call.has(numbered("table", k)); ++k) {
    made.tables.push_back(hold(on_device(call.tensor(numbered("table", k), 1, 1), {{0}})));
  }
  harness::DeviceArray<std::int32_t> fault;
  if (!made.tables.empty()) fault = harness::DeviceArray<std::int32_t>(std::vector{0});
  made.fault = fault.data();

  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  const auto entry = reinterpret_cast<traced::Entry>(call.integer("entry"));
  capi::blaming("x", [&] { entry(made); });
  harness::require(made.tables.empty() || fault.to_host()[0] == 0,
                   "`function`: an index of one of its tables is out of range");
  return made.picked;
}

capi::Operation traced_operation(const std::string& name, std::vector<std::string> (*variants)(),
                                 std::vector<std::string> options) {
  capi::Operation operation{name, variants, {}, std::move(options), run_traced};
  for (const char* each : {"entry", "types", "layout", "window", "boundary"}) {
    operation.options.emplace_back(each);
  }
  operation.arrays = {{"numbers", {"uint64"}}, {"padding", Paddings::names()}};
  for (std::size_t k = 0; k < max_arrays; ++k) {
    operation.arrays[numbered("x", k)] = operation.arrays[numbered("table", k)] = Elements::names();
    operation.options.push_back(numbered("out", k));
  }
  return operation;
}

}  // namespace

capi::Operation traced_stencil() {
  return traced_operation("traced_stencil", variant_names, {"shape", "stride"});
}

capi::Operation traced_iterate() {
  return traced_operation("traced_iterate", iterate_variant_names, {"steps"});
}

}  // namespace stencil_suite
