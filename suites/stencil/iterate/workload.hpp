#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "suites/stencil/iterate/reference.hpp"

namespace stencil_suite {

template <class T>
class StepsWorkload final : public harness::Workload {
 public:
  using Fields = std::vector<std::vector<T>>;
  /// Gives an answer for each field that changes.
  using Reference = std::function<std::vector<Answer<T>>(Fields)>;

  /// Throws OutOfMemory unless that many fields fit, with their copies and their reference.
  static void require_memory(const Geometry& geometry, int fields) {
    const double bytes = elements_of(geometry.input) * sizeof(T) * fields;
    harness::require_memory(5 * bytes, 4 * bytes);
  }

  /// `task` is empty if no task describes the function.
  StepsWorkload(const Geometry& geometry, Function<T> function, const Fields& fields, int changing,
                Reference reference, std::string task = {})
      : call_(geometry, std::move(function)),
        reference_(std::move(reference)),
        task_(std::move(task)),
        fields_(fields.begin(), fields.end()),
        starts_(fields.begin(), fields.begin() + changing) {}

  harness::Traffic traffic() override {
    const auto bytes = static_cast<double>(fields_[0].bytes());
    return {bytes * static_cast<double>(fields_.size()),
            bytes * static_cast<double>(starts_.size()), false, steps()};
  }

  harness::Trial prepare(const std::string& name) override {
    std::vector<T*> fields;
    fields.reserve(fields_.size());
    for (const auto& field : fields_) fields.push_back(field.data());
    return call_.prepare(name, nullptr, fields);
  }

  harness::Outputs outputs() override {
    return {fields_.begin(), fields_.begin() + starts_.size()};
  }

  void restore() override {
    for (std::size_t k = 0; k < starts_.size(); ++k) fields_[k].copy_from(starts_[k]);
  }

  harness::Check check() override {
    if (expected_.empty()) expect();
    harness::Check check;
    for (std::size_t k = 0; k < expected_.size(); ++k) check += expected_[k].compare(fields_[k]);
    return check;
  }

  harness::TaskInput task() override {
    if (task_.empty()) return {};
    const Geometry& geometry = call_.geometry;
    if (weights_.size() == 0) weights_ = harness::DeviceArray<T>(call_.function.weights[0]);
    return {task_,
            {as_output(task_array<T>("field", fields_[0], geometry.input)),
             task_array<T>("weights", weights_, geometry.window)},
            {geometry.before(0), geometry.before(1), geometry.before(2), steps(),
             geometry.boundary[0] == Boundary::wrap ? 1 : 0},
            {static_cast<double>(call_.function.padding)}};
  }

  std::map<std::string, double> counters() override {
    return {{"steps", static_cast<double>(steps())}};
  }

 private:
  std::int64_t steps() const { return call_.geometry.steps.value_or(1); }

  void expect() {
    Fields start;
    for (std::size_t k = 0; k < fields_.size(); ++k) {
      start.push_back((k < starts_.size() ? starts_ : fields_)[k].to_host());
    }
    for (const Answer<T>& answer : reference_(std::move(start))) {
      const std::string number = fields_.size() == 1 ? "" : std::to_string(expected_.size());
      expected_.emplace_back("field" + number, answer);
    }
  }

  StencilCall<T> call_;
  Reference reference_;
  std::string task_;
  std::vector<harness::DeviceArray<T>> fields_;
  /// The fields that change, as they are before a run.
  std::vector<harness::DeviceArray<T>> starts_;
  harness::DeviceArray<T> weights_;
  std::vector<harness::Expected> expected_;
};

/// The task for steps of `function`, if there is one. It has weights and finite numbers, and all
/// its axes are padded, or all periodic.
template <class T>
std::string task_for(const Geometry& geometry, const Function<T>& function,
                     const std::vector<T>& field) {
  if (function.task_name().empty() || function.weights.empty()) return {};
  const Boundary mode = geometry.boundary[0];
  bool is_task = mode == Boundary::constant || mode == Boundary::wrap;
  for (int axis = 1; axis < 3; ++axis) {
    is_task = is_task && (geometry.boundary[axis] == mode || geometry.window[axis] == 1);
  }
  const auto is_finite = [](T value) { return std::isfinite(static_cast<double>(value)); };
  for (const std::vector<T>* values : {&field, function.weights.data()}) {
    is_task = is_task && std::all_of(values->begin(), values->end(), is_finite);
  }
  return is_task && is_finite(function.padding) ? harness::task_name<T>("IterateTask") : "";
}

/// Steps of a function that `after_steps` knows, on one field.
template <class T>
std::unique_ptr<harness::Workload> steps_workload(const Geometry& geometry,
                                                  const Function<T>& function,
                                                  std::vector<T> field) {
  StepsWorkload<T>::require_memory(geometry, 1);
  const std::string task = task_for(geometry, function, field);
  typename StepsWorkload<T>::Fields fields;
  fields.push_back(std::move(field));
  const auto reference = [=](auto start) {
    std::vector<Answer<T>> answers;
    answers.push_back(after_steps(geometry, function, std::move(start[0])));
    return answers;
  };
  return std::make_unique<StepsWorkload<T>>(geometry, function, fields, 1, reference, task);
}

}  // namespace stencil_suite
