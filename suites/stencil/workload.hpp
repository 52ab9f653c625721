#pragma once

#include <type_traits>
#include <utility>

#include "harness/runtime/errors.hpp"
#include "harness/suite/workload.hpp"
#include "suites/stencil/call.hpp"
#include "suites/stencil/plain.hpp"

namespace stencil_suite {

template <class T>
class Workload final : public harness::Workload {
 public:
  /// Throws OutOfMemory unless the input and the outputs fit.
  static void require_memory(const Geometry& geometry, const Function<T>& function) {
    const double input = elements_of(geometry.input) * sizeof(T);
    const double outputs = elements_of(geometry.output()) * function.outputs() * sizeof(T);
    harness::require_memory(input + outputs, input);
  }

  /// `plain` is the same stencil as the peer of that name computes it, if it does.
  Workload(const Geometry& geometry, Function<T> function, std::vector<T> input,
           Entry<T> plain = nullptr)
      : call_(geometry, std::move(function)),
        plain_(plain),
        host_input_(std::move(input)),
        input_(host_input_) {
    for (int k = 0; k < function_.outputs(); ++k) {
      outputs_.emplace_back(count_of(geometry.output()));
    }
  }

  harness::Traffic traffic() override {
    return {static_cast<double>(input_.bytes()),
            static_cast<double>(outputs_.size() * outputs_[0].bytes())};
  }

  harness::Trial prepare(const std::string& name) override {
    std::vector<T*> outputs;
    outputs.reserve(outputs_.size());
    for (const auto& output : outputs_) outputs.push_back(output.data());
    return call_.prepare(name, input_.data(), outputs, name == plain::name ? plain_ : nullptr);
  }

  harness::TaskInput task() override {
    if (function_.task_name().empty() || geometry_.boundary != Geometry().boundary) {
      // No task describes it, but a peer has the case's definition and needs only the arrays.
      harness::TaskInput arrays{"", {task_array<T>("input", input_, geometry_.input)}};
      for (std::size_t k = 0; k < outputs_.size(); ++k) {
        arrays.arrays.push_back(
            task_array<T>(harness::join("output", k), outputs_[k], geometry_.output()));
      }
      return arrays;
    }
    if (weights_.size() == 0) {
      weights_ = harness::DeviceArray<T>(function_.weights.empty()
                                             ? std::vector<T>(count_of(geometry_.window), 1)
                                             : function_.weights[0]);
    }
    const Extents& stride = geometry_.stride;
    return {function_.task_name(),
            {task_array<T>("input", input_, geometry_.input),
             task_array<T>("weights", weights_, geometry_.window),
             as_output(task_array<T>("output", outputs_[0], geometry_.output()))},
            {stride[0], stride[1], stride[2], geometry_.before(0), geometry_.before(1),
             geometry_.before(2)},
            {static_cast<double>(function_.padding)}};
  }

  harness::Outputs outputs() override { return {outputs_.begin(), outputs_.end()}; }

  harness::Check check() override {
    harness::Check check;
    for (std::size_t k = 0; k < outputs_.size(); ++k) {
      if (k == expected_.size()) expected_.push_back(expect(k));
      check += expected_[k].compare(outputs_[k]);
    }
    return check;
  }

  const harness::DeviceArray<T>& output() const { return outputs_[0]; }

 private:
  Answer<T> answer(std::size_t output) const {
    if constexpr (std::is_floating_point_v<T>) {
      if (function_.is_separable) {
        return separable_sums(geometry_, host_input_, function_.padding, function_.weights[0]);
      }
    }
    if constexpr (std::is_signed_v<T>) {
      if (!function_.weights.empty()) {
        return weighted_sums(geometry_, host_input_, function_.padding, function_.weights[output],
                             function_.unread);
      }
    } else if constexpr (std::is_same_v<T, std::uint8_t>) {
      if (!function_.weights.empty()) {
        return weighted_bytes(geometry_, host_input_, function_.padding, function_.weights[output]);
      }
    }
    return reductions(geometry_, host_input_, function_.padding, function_.reduction);
  }

  harness::Expected expect(std::size_t output) const {
    const double bytes = Answer<T>::size_factor * static_cast<double>(outputs_[0].bytes());
    harness::require_memory(bytes, bytes);
    return {outputs_.size() == 1 ? "output" : "output" + std::to_string(output), answer(output)};
  }

  StencilCall<T> call_;
  const Geometry& geometry_ = call_.geometry;
  const Function<T>& function_ = call_.function;
  Entry<T> plain_;
  std::vector<T> host_input_;
  harness::DeviceArray<T> input_;
  harness::DeviceArray<T> weights_;
  std::vector<harness::DeviceArray<T>> outputs_;
  std::vector<harness::Expected> expected_;
};

}  // namespace stencil_suite
