#include "capi/call.hpp"

#include <algorithm>
#include <sstream>

#include "harness/runtime/caller.hpp"
#include "harness/runtime/runtime.hpp"

namespace capi {
namespace {

using harness::element_type_of;
using harness::require;

bool can_be_borrowed(const Tensor& tensor, const Layout& layout) {
  if (tensor.is_on_gpu != harness::runs_on_gpu() || tensor.size() == 0) return false;
  return layout ? tensor.is_dense_in(*layout) : tensor.has_plain_strides();
}

/// An axis of extent 1 may have any stride in the caller's array, and gets a harmless one.
DeviceTensor borrowed(const Tensor& tensor, const Layout& layout) {
  DeviceTensor own{tensor, {{std::shared_ptr<void>(), tensor.data}, tensor.bytes()}};
  std::int64_t next_stride = 1;
  for (const int axis : layout.value_or(tensor.memory_order())) {
    if (own.extents[axis] == 1) own.strides[axis] = next_stride;
    next_stride = own.strides[axis] * own.extents[axis];
  }
  return own;
}

DeviceTensor allocated_like(const Tensor& model, const AxisOrder& order) {
  const harness::DeviceBuffer memory(model.bytes());
  DeviceTensor made{Tensor::dense(memory.address(), model.type, model.extents, order), memory};
  made.is_on_gpu = harness::runs_on_gpu();
  return made;
}

template <class T>
std::vector<T> numbers_of(const Call& call, const std::string& name, std::size_t max_count) {
  if (!call.has(name)) return {};
  const Tensor& given = call.tensor(name, 0, 1);
  require(given.type == element_type_of<T>(), '`', name, "`: must hold ",
          name_of(element_type_of<T>()), ", not ", name_of(given.type));
  require(given.size() >= 1 && static_cast<std::size_t>(given.size()) <= max_count, '`', name,
          "`: has ", given.size(), " numbers, but must have ", max_count > 1 ? "1 to " : "",
          max_count);
  return to_vector<T>(given, column_major(given.rank()));
}

}  // namespace

DeviceTensor on_device(const Tensor& tensor, const Layout& layout) {
  if (can_be_borrowed(tensor, layout)) return borrowed(tensor, layout);
  DeviceTensor copy = allocated_like(tensor, layout.value_or(tensor.memory_order()));
  copy_elements(tensor, copy);
  return copy;
}

const std::string& Call::text(const std::string& name) const {
  const auto found = texts.find(name);
  require(found != texts.end(), '`', name, "`: must be given, as text");
  return found->second;
}

const Tensor& Call::tensor(const std::string& name, int min_rank, int max_rank) const {
  const auto found = tensors.find(name);
  require(found != tensors.end(), '`', name, "`: must be given, as an array");
  const Tensor& given = found->second;
  if (min_rank <= given.rank() && given.rank() <= max_rank) return given;
  throw harness::InvalidInput(
      harness::join('`', name, "`: is ", extents_text(given.extents), " (rank ", given.rank(),
                    "), but must be of rank ", min_rank,
                    max_rank > min_rank ? harness::join(" to ", max_rank) : ""));
}

Numbers Call::integers(const std::string& name, std::size_t max_count) const {
  return numbers_of<std::int64_t>(*this, name, max_count);
}

std::vector<double> Call::reals(const std::string& name, std::size_t max_count) const {
  return numbers_of<double>(*this, name, max_count);
}

std::int64_t Call::integer(const std::string& name) const {
  require(has(name), '`', name, "`: must be given");
  return integers(name, 1)[0];
}

double Call::real(const std::string& name, double fallback) const {
  return has(name) ? reals(name, 1)[0] : fallback;
}

std::vector<int> Call::choices(const std::string& name,
                               const std::vector<std::string>& words) const {
  std::vector<int> places;
  std::istringstream given(text(name) + ',');
  for (std::string word; std::getline(given, word, ',');) {
    const auto found = std::find(words.begin(), words.end(), word);
    require(found != words.end(), '`', name, "`: \"", word, "\" is not one of ",
            comma_separated(words));
    places.push_back(static_cast<int>(found - words.begin()));
  }
  return places;
}

int Call::choice(const std::string& name, const std::vector<std::string>& words) const {
  if (!has(name)) return 0;
  const std::vector<int> places = choices(name, words);
  require(places.size() == 1, '`', name, "`: must be one of ", comma_separated(words));
  return places[0];
}

const Tensor& Call::result(const std::string& name, harness::ElementType type,
                           const Numbers& extents, const AxisOrder& order) {
  if (std::count(result_names_.begin(), result_names_.end(), name) == 0) {
    result_names_.push_back(name);
  }
  if (tensors.count(name) == 0) {
    auto bytes = static_cast<double>(type.bytes);
    for (const std::int64_t extent : extents) bytes *= static_cast<double>(extent);
    try {
      harness::require_memory(0, is_on_gpu ? 0 : bytes);
    } catch (const harness::OutOfMemory& error) {
      throw harness::OutOfMemory(
          harness::join("the ", extents_text(extents), " result ", error.what()));
    }
    Tensor wanted = Tensor::dense(nullptr, type, extents, order);
    wanted.is_on_gpu = is_on_gpu;
    wanted.data = allocate(name, wanted);
    tensors[name] = wanted;
  }
  const Tensor& given = tensors[name];
  if (given.type == type && given.extents == extents) return given;
  throw harness::InvalidInput(harness::join('`', name, "`: is ", extents_text(given.extents), ' ',
                                            name_of(given.type), ", but the result is ",
                                            extents_text(extents), ' ', name_of(type)));
}

DeviceTensor Call::output(const std::string& name, harness::ElementType type,
                          const Numbers& extents, const AxisOrder& order, const Tensor* initial) {
  const Tensor& given = result(name, type, extents, order);
  const auto is_initial = [&](const Tensor& other) {
    return &other == initial && other.data == given.data && other.strides == given.strides;
  };
  const bool overlaps_input = std::any_of(tensors.begin(), tensors.end(), [&](const auto& other) {
    return other.first != name && !is_initial(other.second) && given.may_overlap(other.second);
  });
  const bool is_direct = can_be_borrowed(given, order) && !overlaps_input;
  DeviceTensor target = is_direct ? borrowed(given, order) : allocated_like(given, order);
  if (!is_direct) pending_copies_.emplace_back(target, given);
  if (initial != nullptr && initial->data != target.data) copy_elements(*initial, target);
  return target;
}

void Call::finish() {
  for (const auto& [from, to] : std::exchange(pending_copies_, {})) copy_elements(from, to);
  if (is_on_gpu) return harness::check_launches();
  harness::fence();
}

std::string comma_separated(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : ", ") + word;
  return text;
}

}  // namespace capi
