// The operation "resolve" of the C interface.

#include <atomic>

#include "capi/operation.hpp"
#include "harness/runtime/parallel.hpp"
#include "suites/resolve/cases.hpp"
#include "suites/resolve/workload.hpp"

namespace resolve_suite {
namespace {

using capi::Call;
using capi::Tensor;
using harness::require;
using Flags = capi::Types<std::uint8_t, std::int32_t>;
using Gains = capi::Types<float, double>;

/// The kernels take any value but 0 as assigned. In a caller's array it is more likely a mistake.
/// Looking for one on the GPU would cost a wait.
template <class Flag>
void require_zeros_and_ones(const Tensor& assigned) {
  const capi::AxisOrder order = assigned.memory_order();
  const bool is_dense = assigned.is_dense_in(order);
  const std::vector<Flag> copy =
      is_dense ? std::vector<Flag>() : capi::to_vector<Flag>(assigned, order);
  const Flag* const flags = is_dense ? assigned.as<Flag>() : copy.data();
  std::atomic<bool> has_other = false;
  harness::parallel_blocks(assigned.size(), [&](std::int64_t begin, std::int64_t end) {
    Flag bits = 0;
    for (std::int64_t i = begin; i < end; ++i) bits |= flags[i];
    if (bits != 0 && bits != 1) has_other = true;
  });
  for (std::int64_t row = 0; has_other && row < assigned.extents[0]; ++row) {
    for (std::int64_t column = 0; column < assigned.extents[1]; ++column) {
      const Flag flag =
          assigned.as<Flag>()[row * assigned.strides[0] + column * assigned.strides[1]];
      require(flag == 0 || flag == 1, "`assigned`: must hold only 0 and 1, but holds ", +flag,
              " at row ", row, ", column ", column, " (counted from 0)");
    }
  }
}

template <class T>
Matrix<T> matrix_of(const Tensor& tensor) {
  return {tensor.as<T>(), tensor.extents[0], tensor.extents[1], tensor.strides[0],
          tensor.strides[1]};
}

/// Returns `visit(assigned, gain, Flag{}, Gain{})`.
template <class Visit>
auto with_matrices(const Call& call, const Visit& visit) {
  const Tensor& assigned = call.tensor("assigned", 2, 2);
  const Tensor& gain = call.tensor("gain", 2, 2);
  require(gain.extents == assigned.extents, "`gain`: is ", capi::extents_text(gain.extents),
          ", but must be ", capi::extents_text(assigned.extents), ", as `assigned` is");
  return Flags::with_type_of(assigned, [&](auto flag) {
    return Gains::with_type_of(gain,
                               [&](auto value) { return visit(assigned, gain, flag, value); });
  });
}

std::string_view resolve(Call& call) {
  return with_matrices(
      call, [&](const Tensor& assigned, const Tensor& gain, auto flag, auto value) {
        using Flag = decltype(flag);
        const std::int64_t group_size = call.integer("group_size");
        require(group_size >= 1, "`group_size`: must be at least 1, not ", group_size);
        if (!assigned.is_on_gpu) require_zeros_and_ones<Flag>(assigned);
        const capi::DeviceTensor flags = on_device(assigned);
        const capi::DeviceTensor gains = on_device(gain);
        const capi::DeviceTensor kept =
            call.output("out", assigned.type, assigned.extents, gain.memory_order());
        return run(matrix_of<Flag>(flags), matrix_of<decltype(value)>(gains), group_size,
                   matrix_of<Flag>(kept), call.variant());
      });
}

std::unique_ptr<harness::Workload> make_workload(const Call& call) {
  return with_matrices(call, [&](const Tensor& assigned, const Tensor& gain, auto flag,
                                 auto value) {
    using Flag = decltype(flag);
    using Gain = decltype(value);
    Workload<Flag, Gain>::require_memory(static_cast<double>(gain.size()));
    const capi::AxisOrder order = gain.memory_order();
    // One row or one column is both, and users' kernels mostly take rows.
    const bool row_major = order[0] == 1 || gain.extents[1] == 1;
    return std::unique_ptr<harness::Workload>(new Workload<Flag, Gain>(
        {gain.extents[0], gain.extents[1], call.integer("group_size"),
         capi::to_vector<Flag>(assigned, order), capi::to_vector<Gain>(gain, order), row_major}));
  });
}

}  // namespace

extern "C" const bool pentathlon_resolve_operations =
    capi::add_operations("resolve", make_suite,
                         {{"resolve",
                           variant_names,
                           {{"assigned", Flags::names()}, {"gain", Gains::names()}},
                           {"group_size", "out"},
                           resolve,
                           make_workload,
                           "gain"}});

}  // namespace resolve_suite
