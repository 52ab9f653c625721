// Checks and times a kernel that a caller of the C interface supplies, as one in Python is.

#include <array>
#include <cstdio>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "capi/race.hpp"
#include "harness/runtime/caller.hpp"
#include "harness/runtime/machine.hpp"
#include "programs/bench.hpp"

namespace capi {
namespace {

using pentathlon::detail::TaskArguments;

/// Returns the kernel's answer, or throws it.
std::string take_step(const PentathlonKernel& kernel, PentathlonStep step, const char* task = "") {
  std::array<char, 1024> answer;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  answer[0] = '\0';
  const int status = kernel.take_step(step, task, answer.data(), answer.size());
  if (status == PENTATHLON_OK) return answer.data();
  if (status == PENTATHLON_NOT_APPLICABLE) throw harness::NotApplicable(answer.data());
  if (status == PENTATHLON_OUT_OF_MEMORY) throw harness::OutOfMemory(answer.data());
  throw std::runtime_error(answer.data());
}

std::string json_of(const std::string& name, const TaskArguments& arguments) {
  static const int threads = harness::describe_machine().threads;
  nlohmann::json task = {{"name", name},
                         {"threads", threads},
                         {"integers", arguments.integers},
                         {"reals", nlohmann::json::array()},
                         {"gpu", harness::gpu_number()},
                         {"device_type", dlpack_gpu()},
                         {"stream", harness::stream_handle()}};
  for (const double real : arguments.reals) {
    task["reals"].push_back(harness::join(std::hexfloat, real));
  }
  for (const pentathlon::detail::TaskArray& array : arguments.arrays) {
    task["arrays"][array.name] = {{"type", array.type},
                                  {"extents", array.extents},
                                  {"strides", array.strides},
                                  {"address", reinterpret_cast<std::uintptr_t>(array.data)}};
  }
  return task.dump();
}

harness::UserKernel adopted(const PentathlonKernel& given) {
  harness::UserKernel kernel{given.name, {}};
  std::istringstream names(given.tasks);
  for (std::string name; std::getline(names, name);) {
    kernel.solves[name] = [given](const TaskArguments&) { take_step(given, PENTATHLON_SOLVE); };
  }
  kernel.prepare = [given](const std::string& name, const TaskArguments& arguments) {
    take_step(given, PENTATHLON_PREPARE, json_of(name, arguments).c_str());
  };
  if (given.is_peer != 0) kernel.finish = [given] { return take_step(given, PENTATHLON_FINISH); };
  return kernel;
}

}  // namespace
}  // namespace capi

int pentathlon_bench(const char* problem, const PentathlonKernel* kernel,
                     const char* const* arguments, std::size_t count) {
  const int code = harness::exit_code_of([&] {
    const auto found = capi::suites().find(problem);
    harness::require(found != capi::suites().end(), "libpentathlon has no problem ", problem);
    return harness::run_bench(found->second(), {arguments, arguments + count},
                              capi::adopted(*kernel));
  });
  std::cout.flush();
  std::fflush(nullptr);
  return code;
}

int pentathlon_race_kernel(const PentathlonCall* given, const PentathlonKernel* kernel) {
  return capi::race_kernel(given, capi::adopted(*kernel));
}
