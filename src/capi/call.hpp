#pragma once

// The arguments and the results of one call, as an operation sees them. Every error is an
// InvalidInput that names its argument in backquotes.

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "capi/tensor.hpp"
#include "harness/memory/device_array.hpp"
#include "harness/runtime/errors.hpp"

namespace capi {

/// An array where kernels can reach it: the caller's own memory if that suits, and else a copy.
/// A copy outlasts the kernels that use it.
struct DeviceTensor : Tensor {
  harness::DeviceBuffer memory;
};

/// The order of a dense array's axes, or none for any positive strides.
using Layout = std::optional<AxisOrder>;

DeviceTensor on_device(const Tensor& tensor, const Layout& layout = {});

/// A dense copy, as references and workloads take it.
template <class T>
std::vector<T> to_vector(const Tensor& tensor, const AxisOrder& order) {
  harness::require_memory(0, static_cast<double>(tensor.bytes()));
  std::vector<T> values(tensor.bytes() / sizeof(T));
  copy_elements(tensor, Tensor::dense(values.data(), tensor.type, tensor.extents, order));
  return values;
}

/// The one element of a tensor of rank 0.
template <class T>
T scalar_of(const Tensor& tensor) {
  return tensor.is_on_gpu ? to_vector<T>(tensor, {})[0] : *tensor.as<T>();
}

/// The element types that an argument may have.
template <class First, class... Rest>
struct Types {
  static std::vector<std::string> names() {
    return {name_of(harness::element_type_of<First>()),
            name_of(harness::element_type_of<Rest>())...};
  }

  static std::vector<harness::ElementType> types() {
    return {harness::element_type_of<First>(), harness::element_type_of<Rest>()...};
  }

  /// Returns `visit(T{})` for the type of a tensor that `Call::tensor` has checked.
  template <class Visit>
  static auto with_type_of(const Tensor& tensor, const Visit& visit) {
    if constexpr (sizeof...(Rest) > 0) {
      if (!(tensor.type == harness::element_type_of<First>())) {
        return Types<Rest...>::with_type_of(tensor, visit);
      }
    }
    return visit(First{});
  }
};

class Call {
 public:
  /// Returns memory for a result with the layout of `wanted`.
  using Allocate = std::function<void*(const std::string& name, Tensor wanted)>;

  std::map<std::string, Tensor> tensors;
  std::map<std::string, std::string> texts;
  Allocate allocate;
  /// Whether any argument lies on the GPU. New results then do too.
  bool is_on_gpu = false;

  bool has(const std::string& name) const { return tensors.count(name) + texts.count(name) > 0; }
  std::string variant() const { return has("variant") ? text("variant") : "auto"; }
  const std::string& text(const std::string& name) const;

  /// Its type has been checked against the operation's list.
  const Tensor& tensor(const std::string& name, int min_rank, int max_rank) const;

  /// Up to `max_count` numbers, which are empty if the argument was left out.
  Numbers integers(const std::string& name, std::size_t max_count) const;
  std::vector<double> reals(const std::string& name, std::size_t max_count) const;
  std::int64_t integer(const std::string& name) const;
  double real(const std::string& name, double fallback) const;

  /// The places in `words` of an argument's comma-separated words.
  std::vector<int> choices(const std::string& name, const std::vector<std::string>& words) const;
  int choice(const std::string& name, const std::vector<std::string>& words) const;

  /// Room for the result `name`, which reaches the caller in `finish`. If an argument has that
  /// name, it is the result. With `initial`, the result starts as a copy of that.
  DeviceTensor output(const std::string& name, harness::ElementType type, const Numbers& extents,
                      const AxisOrder& order, const Tensor* initial = nullptr);
  /// The caller's memory for that result, for an operation that fills it itself.
  const Tensor& result(const std::string& name, harness::ElementType type, const Numbers& extents,
                       const AxisOrder& order);

  /// Copies each output that is not the caller's own memory. A call on the host's arrays waits.
  void finish();

  /// The results that have been asked for, in that order.
  const std::vector<std::string>& result_names() const { return result_names_; }

 private:
  std::vector<std::string> result_names_;
  std::vector<std::pair<DeviceTensor, Tensor>> pending_copies_;
};

/// Returns `work()`, and puts the argument `name` before the message of an InvalidInput.
template <class Work>
auto blaming(const char* name, const Work& work) {
  try {
    return work();
  } catch (const harness::InvalidInput& error) {
    throw harness::InvalidInput(harness::join('`', name, "`: ", error.what()));
  }
}

/// The words with commas between them.
std::string comma_separated(const std::vector<std::string>& words);

}  // namespace capi
