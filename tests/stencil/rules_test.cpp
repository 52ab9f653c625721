#include "suites/stencil/rules.hpp"

#include <algorithm>
#include <cmath>

#include "suites/stencil/iterate/operation.hpp"
#include "tests/support/planted_kernels.hpp"

namespace {

using testing_support::Broken;
using testing_support::HostCopy;
using testing_support::TaskArguments;
using Triple = pentathlon::detail::Triple;

/// Calls `visit` with the indices of each element.
template <class Visit>
void for_each_index(const Triple& extents, const Visit& visit) {
  for (std::int64_t z = 0; z < extents[2]; ++z) {
    for (std::int64_t y = 0; y < extents[1]; ++y) {
      for (std::int64_t x = 0; x < extents[0]; ++x) visit(Triple{x, y, z});
    }
  }
}

template <class T, class Sum>
void stencil(const TaskArguments& task, const Broken& broken) {
  HostCopy<T> input(task.arrays[0]);
  HostCopy<T> weights(task.arrays[1]);
  HostCopy<T> output(task.arrays[2]);
  Triple stride;
  Triple before;
  for (int axis = 0; axis < 3; ++axis) {
    const std::int64_t centre = (weights.extents[axis] - 1) / 2;
    stride[axis] = task.integers[broken("stride") && axis == 1 ? 0 : axis];
    before[axis] = task.integers[3 + axis];
    if (broken("even ones") && before[axis] == centre) before[axis] = weights.extents[axis] / 2;
    if (broken("extent less 1")) before[axis] = std::min(before[axis], centre);
    if (broken("before may be 0")) before[axis] = std::max(before[axis], centre);
  }
  auto padding = static_cast<T>(task.reals[0]);
  if (broken("padding stands") || (broken("padding may") && !std::isfinite(padding))) padding = 0;
  for (T& weight : weights.values) {
    if (broken("negative")) weight = std::fabs(weight);
    if (broken("precision")) weight = static_cast<float>(weight);
  }
  // As a kernel does that loads the first element in place of the padding, and multiplies it by 0.
  const T masked = broken("reaches only") && !input.values.empty() ? 0 * input(0) : 0;

  Triple written = output.extents;
  if (broken("input of any extents")) written[2] = std::min<std::int64_t>(written[2], 64);
  for_each_index(written, [&](const Triple& at) {
    Sum sum = 0;
    for_each_index(weights.extents, [&](const Triple& tap) {
      Triple from;
      bool is_inside = true;
      for (int axis = 0; axis < 3; ++axis) {
        from[axis] = at[axis] * stride[axis] + tap[axis] - before[axis];
        is_inside = is_inside && 0 <= from[axis] && from[axis] < input.extents[axis];
      }
      const Sum element = is_inside ? input(from[0], from[1], from[2]) : padding + masked;
      sum += element * weights(tap[0], tap[1], tap[2]);
    });
    output(at[0], at[1], at[2]) = static_cast<T>(sum);
  });
  output.write_back();
}

TEST(LargeConformance, CatchesAKernelThatBreaksAnyOneRule) {
  testing_support::expect_each_rule_to_be_checked(stencil_suite::rules(), "StencilTask<double>",
                                                  stencil<double, double>);
}

TEST(LargeConformance, AcceptsSumsOfFloatsInFloatAndInDouble) {
  for (const auto kernel : {stencil<float, float>, stencil<float, double>}) {
    EXPECT_EQ(
        testing_support::conformance_of(stencil_suite::rules(), "StencilTask<float>", kernel, {})
            .reason,
        "");
  }
}

template <class T>
void iterate(const TaskArguments& task, const Broken& broken) {
  HostCopy<T> field(task.arrays[0]);
  HostCopy<T> weights(task.arrays[1]);
  const std::int64_t steps = task.integers[3] - (broken("odd one") ? task.integers[3] % 2 : 0);
  for (std::int64_t step = 0; step < steps; ++step) {
    HostCopy<T> old = field;
    const bool is_periodic = task.integers[4] != 0 && !(broken("periodic") && step > 0);
    const auto padding = static_cast<T>(broken("padding") && step > 0 ? 0 : task.reals[0]);
    for_each_index(field.extents, [&](const Triple& at) {
      T sum = 0;
      for_each_index(weights.extents, [&](const Triple& tap) {
        Triple from;
        bool is_inside = true;
        for (int axis = 0; axis < 3; ++axis) {
          const std::int64_t extent = field.extents[axis];
          const std::int64_t before =
              broken("even ones") ? weights.extents[axis] / 2 : task.integers[axis];
          from[axis] = at[axis] + tap[axis] - before;
          if (is_periodic) from[axis] = (from[axis] % extent + extent) % extent;
          is_inside = is_inside && 0 <= from[axis] && from[axis] < extent;
        }
        const T weight = weights(tap[0], tap[1], tap[2]);
        // A kernel that works in place reads cells that this step has changed.
        HostCopy<T>& source = broken("step before") ? field : old;
        sum += (is_inside ? source(from[0], from[1], from[2]) : padding) *
               (broken("negative") ? std::fabs(weight) : weight);
      });
      field(at[0], at[1], at[2]) = sum;
    });
  }
  field.write_back();
}

TEST(LargeConformance, CatchesStepsThatBreakAnyOneRule) {
  testing_support::expect_each_rule_to_be_checked(stencil_suite::iterate_rules(),
                                                  "IterateTask<float>", iterate<float>);
}

}  // namespace
