#include "capi/entry.hpp"

#include <pthread.h>

#include <algorithm>
#include <future>
#include <mutex>
#include <new>
#include <nlohmann/json.hpp>
#include <optional>

#include "harness/runtime/caller.hpp"
#include "harness/runtime/runtime.hpp"

namespace capi {
namespace {

using harness::require;

/// It is never destroyed, since a thread may still be calling as the process exits.
struct Library {
  /// A caller's kernel in a race may call the library.
  std::recursive_mutex turn;
  std::optional<harness::Runtime> runtime;
  bool has_ended = false;
  /// Whether this process was forked from one that had started Kokkos.
  bool is_forked = false;
};

Library& library() {
  static Library* const state = [] {
    pthread_atfork([] { library().turn.lock(); }, [] { library().turn.unlock(); },
                   [] {
                     library().is_forked = library().runtime.has_value();
                     // Its owner was a thread of the parent.
                     new (&library().turn) std::recursive_mutex;
                   });
    return new Library;
  }();
  return *state;
}

thread_local std::string message;

std::string in_turn(const std::function<std::string()>& work) {
  Library& state = library();
  const std::lock_guard<std::recursive_mutex> lock(state.turn);
  if (state.has_ended) throw harness::EnvironmentFailure("the library has been finalised");
  const harness::CallersGpu callers_gpu;
  if (!state.runtime) state.runtime.emplace(callers_gpu.kokkos_flags());
  const auto adopted = [&] {
    harness::adopt_runtime();
    return work();
  };
  if (!state.is_forked) return adopted();
  if (harness::runs_on_gpu()) {
    throw harness::EnvironmentFailure(
        "a forked process cannot use its parent's GPU; start it afresh, as Python's \"spawn\" "
        "does");
  }
  // OpenMP would wait for this thread's helpers, which the fork left behind. A new one has none.
  return std::async(std::launch::async, adopted).get();
}

int status_of(const std::exception& error) {
  if (dynamic_cast<const harness::InvalidInput*>(&error)) return PENTATHLON_INVALID_INPUT;
  if (dynamic_cast<const harness::NotApplicable*>(&error)) return PENTATHLON_NOT_APPLICABLE;
  if (dynamic_cast<const harness::NoDevice*>(&error)) return PENTATHLON_NO_DEVICE;
  if (dynamic_cast<const WrongResult*>(&error)) return PENTATHLON_WRONG_RESULT;
  return harness::is_out_of_memory(error) ? PENTATHLON_OUT_OF_MEMORY : PENTATHLON_FAILED;
}

bool has(const std::vector<std::string>& words, const std::string& word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

void add_argument(const Operation& operation, const PentathlonArgument& given, Call& call) {
  require(given.name != nullptr && (given.tensor != nullptr || given.text != nullptr),
          "an argument needs a name and a value");
  const std::string name = given.name;
  const auto types = operation.arrays.find(name);
  const bool is_array = types != operation.arrays.end();
  require(is_array || name == "variant" || name == "stream" || has(operation.options, name),
          operation.name, " has no argument `", name, '`');
  if (given.tensor == nullptr) {
    call.texts[name] = given.text;
    return;
  }
  Tensor tensor = Tensor::from_dlpack(name, *static_cast<const DLPackTensor*>(given.tensor));
  if (is_array && !has(types->second, name_of(tensor.type))) {
    throw harness::InvalidInput(harness::join('`', name, "`: holds ", name_of(tensor.type),
                                              ", but must hold ", comma_separated(types->second)));
  }
  call.is_on_gpu = call.is_on_gpu || tensor.is_on_gpu;
  call.tensors[name] = std::move(tensor);
}

Call call_of(const Operation& operation, const PentathlonCall& given) {
  Call call;
  for (std::size_t i = 0; i < given.count; ++i) add_argument(operation, given.arguments[i], call);
  if (call.has("variant") && !has(operation.variants(), call.variant())) {
    throw harness::InvalidInput(harness::join(operation.name, " has no variant \"", call.variant(),
                                              "\"; its variants are ",
                                              comma_separated(operation.variants())));
  }
  call.allocate = [&given](const std::string& name, Tensor wanted) {
    require(given.allocate != nullptr, '`', name, "`: must be given, or a way to allocate it");
    const DLPackTensor described = wanted.to_dlpack();
    void* const memory = given.allocate(given.context, name.c_str(), &described);
    if (memory == nullptr && wanted.size() > 0) throw std::bad_alloc();
    return memory;
  };
  return call;
}

}  // namespace

std::map<std::string, Operation>& operations() {
  static auto& all = *new std::map<std::string, Operation>;
  return all;
}

std::map<std::string, MakeSuite>& suites() {
  static auto& all = *new std::map<std::string, MakeSuite>;
  return all;
}

bool add_operations(const std::string& problem, MakeSuite make_suite,
                    const std::vector<Operation>& further) {
  suites().emplace(problem, make_suite);
  for (const Operation& operation : further) {
    operations().emplace(operation.name, operation).first->second.problem = problem;
  }
  return true;
}

int enter(const std::function<std::string()>& work) {
  try {
    message = in_turn(work);
    return PENTATHLON_OK;
  } catch (const std::exception& error) {
    message = harness::one_line(error);
    return status_of(error);
  }
}

int enter(const PentathlonCall* given,
          const std::function<std::string(const Operation&, Call&)>& work) {
  return enter([&] {
    require(given != nullptr && given->operation != nullptr, "a call needs an operation");
    const auto found = operations().find(given->operation);
    require(found != operations().end(), "this build has no operation ", given->operation);
    Call call = call_of(found->second, *given);
    std::optional<std::int64_t> stream;
    if (call.is_on_gpu) stream = call.has("stream") ? call.integer("stream") : 0;
    const harness::StreamOfCall span(stream);
    // A call that fails must free its memory within that span too.
    Call moved = std::move(call);
    return work(found->second, moved);
  });
}

}  // namespace capi

int pentathlon_run(const PentathlonCall* given) {
  return capi::enter(given, [](const capi::Operation& operation, capi::Call& call) {
    std::string picked(operation.run(call));
    call.finish();
    return picked;
  });
}

int pentathlon_describe() {
  return capi::enter([] {
    nlohmann::json description = {{"backend", harness::backend_name()}};
    for (const auto& [name, operation] : capi::operations()) {
      description["operations"][name] = {{"variants", operation.variants()},
                                         {"types", operation.arrays}};
    }
    return description.dump();
  });
}

int pentathlon_release() {
  return capi::enter([] {
    harness::release_temporary_memory();
    return "";
  });
}

const char* pentathlon_message() { return capi::message.c_str(); }

void pentathlon_finalize() {
  capi::Library& state = capi::library();
  const std::lock_guard<std::recursive_mutex> lock(state.turn);
  state.has_ended = true;
  if (!state.runtime || state.is_forked) return;
  try {
    harness::adopt_runtime();
    harness::fence();
  } catch (const std::exception&) {
    return;  // After a device fault, ending Kokkos would end the process.
  }
  state.runtime.reset();
}
