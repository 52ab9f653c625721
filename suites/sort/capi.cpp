// The operations "sort" and "argsort" of the C interface.

#include <algorithm>
#include <limits>

#include "capi/operation.hpp"
#include "harness/runtime/parallel.hpp"
#include "suites/sort/cases.hpp"
#include "suites/sort/workload.hpp"

namespace sort_suite {
namespace {

using capi::Call;
using capi::Tensor;
using harness::require;
using Keys = capi::Types<std::uint32_t, std::int32_t, float, std::uint64_t, std::int64_t, double>;

/// The keys as a dense matrix of lines.
struct Shape {
  capi::AxisOrder order;
  Matrix matrix;

  /// The sorted axis must be the fastest or the slowest, so that the others can count as one.
  Shape(const Tensor& keys, const Call& call) : order(keys.memory_order()), matrix{} {
    const std::int64_t given = call.has("axis") ? call.integer("axis") : -1;
    require(-keys.rank() <= given && given < keys.rank(), "`keys`: has rank ", keys.rank(),
            ", and so no `axis` ", given, "; axes count from 0");
    require(keys.size() <= std::numeric_limits<Offset>::max(), "`keys`: has ", keys.size(),
            " keys, and ", std::numeric_limits<Offset>::max(), " is the most");
    const auto axis = static_cast<int>(given < 0 ? given + keys.rank() : given);
    const auto place = std::find(order.begin(), order.end(), axis);
    const bool is_slowest =
        place != order.begin() &&
        std::all_of(place + 1, order.end(), [&](int other) { return keys.extents[other] == 1; });
    if (!is_slowest) std::rotate(order.begin(), place, place + 1);
    const std::int64_t length = keys.size() > 0 ? keys.extents[axis] : 0;
    const std::int64_t lines = length > 0 ? keys.size() / length : 1;
    matrix = is_slowest ? Matrix{length, lines, {lines, 1}} : Matrix{length, 1, {lines, length}};
  }

  bool is_one_line() const { return matrix.lines.count == 1; }

  /// Writes each key's place in its line.
  void number(Value* places) const {
    harness::parallel_blocks(
        matrix.length * matrix.lines.count, [&](std::int64_t begin, std::int64_t end) {
          const auto stride = static_cast<Value>(matrix.stride);
          const auto length = static_cast<Value>(matrix.length);
          for (auto i = static_cast<Value>(begin); i < end; ++i) {
            places[i] = is_one_line() ? i : stride > 1 ? i / stride : i % length;
          }
        });
  }
};

const Tensor& keys_of(const Call& call) {
  constexpr int max_rank = 64;
  return call.tensor("keys", 1, call.has("offsets") ? 1 : max_rank);
}

/// Returns `sort(arguments)`, for the call's options and the dense `keys`.
template <class Key, class Sort>
std::string_view with_arguments(const Call& call, const Shape& shape, Key* keys, const Sort& sort) {
  Arguments<Key> arguments{{keys, shape.matrix.length, shape.matrix.stride}};
  arguments.descending = call.has("descending");
  if (!shape.is_one_line()) arguments.lines = shape.matrix.lines;
  if (!call.has("offsets")) return sort(arguments);
  const capi::DeviceTensor offsets = on_device(call.tensor("offsets", 1, 1));
  arguments.offsets = {offsets.as<Offset>(), offsets.size(), offsets.strides[0]};
  return capi::blaming("offsets", [&] { return sort(arguments); });
}

template <class Key>
std::string_view sort_keys(Call& call) {
  const Tensor& keys = keys_of(call);
  const Shape shape(keys, call);
  require(!call.has("with_order") || !call.is_on_gpu,
          "`with_order`: is for arrays on the host; on the GPU there is argsort");
  const capi::DeviceTensor sorted = call.output("out", keys.type, keys.extents, shape.order, &keys);
  std::optional<Array<Value>> values;
  if (call.has("with_order")) {
    const auto type = harness::element_type_of<Value>();
    const Tensor& places = call.result("order", type, keys.extents, shape.order);
    shape.number(places.as<Value>());
    values = {call.output("order", type, keys.extents, shape.order, &places).as<Value>(),
              shape.matrix.length, shape.matrix.stride};
  }
  return with_arguments(call, shape, sorted.as<Key>(), [&](Arguments<Key> arguments) {
    arguments.values = values;
    return run(arguments, call.variant());
  });
}

template <class Key>
std::string_view find_order(Call& call) {
  const Shape shape(keys_of(call), call);
  const capi::DeviceTensor keys = on_device(keys_of(call), shape.order);
  const capi::DeviceTensor order =
      call.output("out", harness::element_type_of<std::int64_t>(), keys.extents, shape.order);
  return with_arguments(call, shape, keys.as<Key>(), [&](const Arguments<Key>& arguments) {
    return run_argsort(arguments, order.as<std::int64_t>(), call.variant());
  });
}

template <class Key>
std::unique_ptr<harness::Workload> make_workload(const Call& call) {
  const Tensor& keys = keys_of(call);
  const Shape shape(keys, call);
  Workload<Key>::require_memory(static_cast<double>(keys.size()), call.has("with_order"));
  Items<Key> input{capi::to_vector<Key>(keys, shape.order)};
  if (!shape.is_one_line()) input.matrix = shape.matrix;
  if (call.has("with_order")) shape.number(input.values.emplace(keys.size()).data());
  if (call.has("offsets"))
    input.offsets = capi::to_vector<Offset>(call.tensor("offsets", 1, 1), {0});
  return std::make_unique<Workload<Key>>(std::move(input), call.has("descending"));
}

}  // namespace

extern "C" const bool pentathlon_sort_operations = capi::add_operations(
    "sort", make_suite,
    {{"sort",
      variant_names,
      {{"keys", Keys::names()}, {"offsets", capi::Types<Offset>::names()}},
      {"axis", "descending", "with_order", "out"},
      [](Call& call) {
        return Keys::with_type_of(keys_of(call),
                                  [&](auto key) { return sort_keys<decltype(key)>(call); });
      },
      [](const Call& call) {
        return Keys::with_type_of(keys_of(call),
                                  [&](auto key) { return make_workload<decltype(key)>(call); });
      },
      "keys"},
     {"argsort",
      variant_names,
      {{"keys", Keys::names()}, {"offsets", capi::Types<Offset>::names()}},
      {"axis", "descending", "out"},
      [](Call& call) {
        return Keys::with_type_of(keys_of(call),
                                  [&](auto key) { return find_order<decltype(key)>(call); });
      }}});

}  // namespace sort_suite
