// The operations "extract", "insert" and "fetch" of the C interface. The kernels' front doors check
// the bounds and the trials. A result that bad ones would size is made small until they have.

#include <algorithm>
#include <cmath>

#include "capi/operation.hpp"
#include "suites/domain/cases.hpp"
#include "suites/domain/extract_workload.hpp"
#include "suites/domain/fetch_workload.hpp"

namespace domain_suite {
namespace {

using capi::Call;
using capi::Numbers;
using capi::Tensor;
using harness::require;
/// Elements are only moved, so one type stands for each width.
using Elements = capi::Types<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>;

template <class T>
Array<T> array_of(const Tensor& tensor) {
  const Tensor padded = tensor.padded_to(3);
  Array<T> array{padded.as<T>()};
  std::copy_n(padded.extents.begin(), 3, array.extents.begin());
  std::copy_n(padded.strides.begin(), 3, array.strides.begin());
  return array;
}

Bounds bounds_of(const Call& call, const char* array) {
  const std::size_t rank = call.tensor(array, 1, 3).extents.size();
  Bounds bounds;
  for (const auto& [name, corner] : {std::pair("begin", &bounds.begin), {"end", &bounds.end}}) {
    const Numbers given = call.integers(name, 3);
    require(given.size() == rank, '`', name, "`: has ", given.size(), " numbers, but `", array,
            "` has rank ", rank);
    std::copy(given.begin(), given.end(), corner->begin());
  }
  return bounds;
}

/// Column-major or row-major, whichever is nearer to the tensor's own order.
capi::AxisOrder order_of(const Tensor& tensor) {
  const capi::AxisOrder left = capi::column_major(tensor.rank());
  return tensor.is_dense_in(left) || tensor.memory_order() == left ? left
                                                                   : capi::row_major(tensor.rank());
}

std::string_view extract(Call& call) {
  const Tensor& x = call.tensor("x", 1, 3);
  const Bounds bounds = bounds_of(call, "x");
  Numbers extents;
  for (int axis = 0; axis < x.rank(); ++axis) {
    const std::int64_t begin = bounds.begin.at(axis);
    const std::int64_t end = bounds.end.at(axis);
    extents.push_back(0 <= begin && begin <= end && end <= x.extents[axis] ? end - begin : 0);
  }
  const capi::DeviceTensor source = on_device(x);
  const capi::DeviceTensor box = call.output("out", x.type, extents, order_of(x));
  return Elements::with_type_of(x, [&](auto zero) {
    using T = decltype(zero);
    return capi::blaming("x", [&] {
      return run_extract(array_of<T>(source), bounds, array_of<T>(box), call.variant());
    });
  });
}

std::unique_ptr<harness::Workload> extract_workload(const Call& call) {
  const Tensor& x = call.tensor("x", 1, 3);
  return Elements::with_type_of(x, [&](auto zero) -> std::unique_ptr<harness::Workload> {
    using T = decltype(zero);
    const Triple extents = array_of<T>(x).extents;
    const Bounds bounds = bounds_of(call, "x");
    const capi::AxisOrder order = order_of(x);
    ExtractWorkload<T>::require_memory(extents, bounds);
    return std::make_unique<ExtractWorkload<T>>(
        ExtractInput<T>{extents, order[0] == 0, bounds, capi::to_vector<T>(x, order)});
  });
}

std::string_view insert(Call& call) {
  const Tensor& out = call.tensor("out", 1, 3);
  const Bounds bounds = bounds_of(call, "out");
  const Tensor& x = call.tensor("x", out.rank(), out.rank());
  const capi::DeviceTensor box = on_device(x);
  const capi::DeviceTensor target =
      call.output("out", x.type, out.extents, out.memory_order(), &out);
  return Elements::with_type_of(x, [&](auto zero) {
    using T = decltype(zero);
    return run_insert(array_of<T>(box), bounds, array_of<T>(target), call.variant());
  });
}

/// The trials of a fetch, without its samples.
FetchInput trials_of(const Call& call) {
  FetchInput input{{}, capi::to_vector<double>(call.tensor("periods", 1, 1), {0})};
  require(call.has("bins") == call.has("repeats"), "`bins` and `repeats` go together");
  if (!call.has("bins")) return input;
  for (const auto& [name, counts] : {std::pair("bins", &input.bins), {"repeats", &input.repeats}}) {
    *counts = capi::to_vector<std::int32_t>(call.tensor(name, 1, 1), {0});
    require(counts->size() == input.periods.size(), '`', name, "`: has ", counts->size(),
            " numbers, but must have one for each of the ", input.periods.size(), " periods");
  }
  return input;
}

std::int64_t width_of(const FetchInput& trials, std::int64_t samples) {
  std::int64_t width = 0;
  for (std::int64_t trial = 0; trial < trials.trials(); ++trial) {
    const double period = trials.periods[trial];
    if (!(period >= 1 && period <= static_cast<double>(samples))) continue;
    require(trials.bins_of(trial) <= samples, "`bins`: trial ", trial, " (counted from 0) has ",
            trials.bins_of(trial), " bins, but `data` has only ", samples, " samples");
    width = std::max(width, trials.bins_of(trial));
  }
  return width;
}

std::string_view fetch(Call& call) {
  const FetchInput trials = trials_of(call);
  const capi::DeviceTensor data = on_device(call.tensor("data", 1, 1));
  const capi::DeviceTensor periods = on_device(call.tensor("periods", 1, 1));
  const capi::DeviceTensor sums =
      call.output("out", data.type, {width_of(trials, data.size()), trials.trials()}, {0, 1});
  FetchArrays arrays{array_of<float>(data), array_of<double>(periods), array_of<float>(sums)};
  const harness::DeviceArray<std::int32_t> bins(trials.bins);
  const harness::DeviceArray<std::int32_t> repeats(trials.repeats);
  if (bins.size() > 0) {
    arrays.counts = {{bins.data(), {bins.size(), 1, 1}}, {repeats.data(), {repeats.size(), 1, 1}}};
  }
  return capi::blaming("periods", [&] { return run_fetch(arrays, call.variant()); });
}

std::unique_ptr<harness::Workload> fetch_workload(const Call& call) {
  FetchInput input = trials_of(call);
  input.data = capi::to_vector<float>(call.tensor("data", 1, 1), {0});
  const std::int64_t width = input.max_bins();
  return std::make_unique<FetchWorkload>(std::move(input), width);
}

}  // namespace

extern "C" const bool pentathlon_domain_operations = capi::add_operations(
    "domain", make_suite,
    {{"extract",
      extract_variant_names,
      {{"x", Elements::names()}},
      {"begin", "end", "out"},
      extract,
      extract_workload,
      "x"},
     {"insert", extract_variant_names, {{"x", Elements::names()}}, {"begin", "end", "out"}, insert},
     {"fetch",
      fetch_variant_names,
      {{"data", {"float32"}},
       {"periods", {"float64"}},
       {"bins", {"int32"}},
       {"repeats", {"int32"}}},
      {"out"},
      fetch,
      fetch_workload,
      "data"}});

}  // namespace domain_suite
