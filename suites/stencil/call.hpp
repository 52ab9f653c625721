#pragma once

// A stencil that is ready to run on any arrays: those of a workload, or a caller's own.

#include <type_traits>
#include <utility>

#include "harness/runtime/errors.hpp"
#include "harness/suite/workload.hpp"
#include "suites/stencil/entry.hpp"

namespace stencil_suite {

/// A stencil, as the library and as the reference compute it.
template <class T>
struct Function {
  Entry<T> entry;
  /// One column-major window for each output. With none, the one output is `reduction`.
  std::vector<std::vector<T>> weights = {};
  Reduction reduction = Reduction::sum;
  T padding = 0;
  /// A flag for each tap of a sparse window, whose weight is then 0.
  std::vector<bool> unread = {};
  /// Whether `entry` gives the option Linear, without which no variant assembles a matrix.
  bool offers_matrix = true;
  /// Whether the one list of weights is a vector for each of three axes, one after another.
  bool is_separable = false;
  /// Whether `entry` is one of fixed_windows.hpp, whose functor holds the weights.
  bool is_fixed = false;

  int outputs() const { return weights.empty() ? 1 : static_cast<int>(weights.size()); }

  /// A task is one weighted sum of floats or doubles.
  std::string task_name() const {
    const bool is_one_sum = outputs() == 1 && reduction == Reduction::sum && !is_separable;
    return std::is_floating_point_v<T> && is_one_sum ? harness::task_name<T>("StencilTask") : "";
  }
};

/// The weights that are an outer product of `vectors`, of which there are up to three.
template <class T>
Function<T> separable_function(std::vector<std::vector<T>> vectors) {
  Function<T> function{separate<T>, {{}}};
  function.offers_matrix = false;
  function.is_separable = true;
  vectors.resize(3, {1});
  for (const std::vector<T>& vector : vectors) {
    function.weights[0].insert(function.weights[0].end(), vector.begin(), vector.end());
  }
  return function;
}

/// As a double, since it may be too large for an integer.
inline double elements_of(const Extents& extents) {
  double count = 1;
  for (const std::int64_t extent : extents) count *= static_cast<double>(extent);
  return count;
}

template <class T>
harness::TaskInput::Array task_array(std::string name, const harness::DeviceBuffer& memory,
                                     const Extents& extents) {
  return harness::task_input<T>(std::move(name), memory, {extents[0], extents[1], extents[2]});
}

template <class T>
class StencilCall {
 public:
  StencilCall(const Geometry& its_geometry, Function<T> its_function)
      : geometry(its_geometry), function(std::move(its_function)) {}

  const Geometry geometry;
  const Function<T> function;

  /// For a function that has none on the host.
  void use_weights(const harness::DeviceBuffer& weights) { weights_ = weights; }

  /// The arrays are column-major, in device memory. A `peer` takes the place of the library.
  harness::Trial prepare(const std::string& name, const T* input, const std::vector<T*>& outputs,
                         Entry<T> peer = nullptr) {
    const VariantTraits traits = variant_traits(name);
    const bool holds_weights = function.is_fixed && traits.method == Method::per_window;
    if (!function.weights.empty() && !holds_weights && weights_.bytes() == 0) {
      weights_ = harness::DeviceArray<T>(function.weights[0]);
    }
    Request<T> request{geometry, input, outputs, function.padding};
    if (!function.weights.empty()) request.weights = function.weights[0].data();
    request.device_weights = static_cast<const T*>(weights_.address());
    request.reduction = function.reduction;
    request.linear = linear_.get();
    const auto run = [request, name, entry = peer != nullptr ? peer : function.entry]() mutable {
      request.variant = name;
      return entry(request);
    };
    if (traits.method == Method::sparse_matrix) require_matrix_memory(name);
    return {run, std::string(traits.note)};
  }

 private:
  /// The variant's first call assembles the matrices, which later calls reuse.
  void require_matrix_memory(const std::string& name) {
    if (has_matrices_ || !function.offers_matrix || !std::is_floating_point_v<T> ||
        function.reduction != Reduction::sum) {
      return;
    }
    if (elements_of(geometry.window) > 0x1p16) {
      throw harness::NotApplicable(name +
                                   " does not apply: it takes too long to find the weights of a "
                                   "window of over 65,536 elements");
    }
    const double row = elements_of(geometry.window) * (sizeof(T) + sizeof(int)) +
                       sizeof(std::size_t) + 2 * sizeof(T);
    harness::require_memory(row * elements_of(geometry.output()) * function.outputs());
    has_matrices_ = true;
  }

  harness::DeviceBuffer weights_;
  std::shared_ptr<pentathlon::Linear> linear_ = make_linear();
  bool has_matrices_ = false;
};

}  // namespace stencil_suite
