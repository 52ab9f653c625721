#include "harness/user_kernel/measure_kernel.hpp"

#include <algorithm>
#include <chrono>
#include <random>
#include <utility>

#include "harness/runtime/runtime.hpp"
#include "harness/suite/suite.hpp"
#include "harness/user_kernel/kernel_memory.hpp"

namespace harness {
namespace {

using Clock = std::chrono::steady_clock;

/// Calls of a batch follow each other directly, since computing a reference would evict the caches.
constexpr double batch_seconds = 0.3;
/// After this time, a row takes no further samples.
constexpr double row_seconds = 5;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

std::uint64_t unpredictable_seed(std::uint64_t seed) {
  // It stays below 10^18, as the command's seeds do.
  const std::uint64_t drawn = 1 + std::random_device()() % (1U << 27U);
  return fixed_seed_bits(seed) | drawn << 32U;
}

struct Call {
  std::uint64_t seed;
  std::shared_ptr<Workload> workload;
  double time_us = 0;
  bool has_allocated = false;
  std::string violation = {};
};

const pentathlon::detail::Solve& solve_for(const UserKernel& kernel, const TaskInput& input) {
  if (input.name.empty()) throw NotApplicable("no task describes this input");
  const auto solve = kernel.solves.find(input.name);
  if (solve == kernel.solves.end()) throw NotApplicable("it has no solve for " + input.name);
  return solve->second;
}

void run(const UserKernel& kernel, KernelMemory& memory, Mode mode, Call& call) {
  const TaskInput input = call.workload->task();
  const pentathlon::detail::Solve& solve = solve_for(kernel, input);
  call.workload->poison();
  call.workload->restore();
  const auto& arguments = memory.arguments_for(input);
  if (kernel.prepare) kernel.prepare(input.name, arguments);
  call.time_us = time_guarded(mode, {[&] { memory.load(input); }, [&] { solve(arguments); },
                                     [&] { memory.unload(input); }});
  call.has_allocated = memory.has_allocated_scratch();
  call.violation = memory.violation(input);
}

/// Marks `row` as wrong, with no time, unless the call was right.
bool passes_check(const Call& call, Row& row) {
  const Check check = call.workload->check();
  row.sampled_check = check.sampled;
  row.reason = fault_in_words(call.violation, check);
  if (row.reason.empty()) return true;
  row.status = Status::wrong;
  row.samples_us.clear();
  row.input_seed = call.seed;
  return false;
}

/// Never frees `memory`, since a thread that a faulty kernel left behind may still write to it.
void leak(std::unique_ptr<KernelMemory> memory) {
  static auto& kept = *new std::vector<std::unique_ptr<KernelMemory>>;
  kept.push_back(std::move(memory));
}

class Measurement {
 public:
  Measurement(const UserKernel& kernel, const Draw& draw, const Method& method, Row& row)
      : kernel_(kernel), draw_(draw), method_(method), row_(row) {}

  void leak_memory() { leak(std::move(memory_)); }

  void take_samples(std::uint64_t seed) {
    const Clock::time_point start = Clock::now();
    if (!run_batch({seed}, 1)) return;
    const bool is_warm = row_.id.mode == Mode::warm;
    std::vector<double>& samples = row_.samples_us;
    for (std::size_t wanted = 1; samples.size() < wanted;) {
      const std::size_t useful = wanted - samples.size() + (is_warm ? 1 : 0);
      const auto affordable = static_cast<std::size_t>(batch_seconds / seconds_per_call_);
      std::vector<std::uint64_t> seeds(std::clamp<std::size_t>(affordable, 1, useful));
      for (std::uint64_t& each : seeds) each = unpredictable_seed(seed);
      if (!run_batch(seeds, is_warm && seeds.size() > 1 ? 1 : 0)) return;
      if (samples.empty()) continue;
      if (seconds_since(start) > row_seconds) return;
      wanted = samples_wanted(row_.id.mode, samples.front(), method_);
    }
  }

  void trace(std::uint64_t seed) {
    const std::shared_ptr<Workload> workload = draw_(seed);
    const TaskInput input = workload->task();
    const pentathlon::detail::Solve& solve = solve_for(kernel_, input);
    workload->restore();
    const pentathlon::detail::TaskArguments* arguments = nullptr;
    const auto reset = [&] {
      arguments = &memory_->arguments_for(input);
      if (kernel_.prepare) kernel_.prepare(input.name, *arguments);
      memory_->load(input);
    };
    row_ = traced_row(row_.id, method_, reset, [&] { solve(*arguments); });
  }

  void check_once(std::uint64_t seed) {
    if (run_batch({seed}, 1)) row_ = right_and_untimed(row_.id);
  }

 private:
  /// The first `untimed` calls give no sample. Returns whether all were right.
  bool run_batch(const std::vector<std::uint64_t>& seeds, std::size_t untimed) {
    const Clock::time_point start = Clock::now();
    std::vector<Call> calls;
    calls.reserve(seeds.size());
    for (const std::uint64_t seed : seeds) calls.push_back({seed, draw_(seed)});
    for (Call& call : calls) {
      run(kernel_, *memory_, row_.id.mode, call);
      if (!call.violation.empty()) break;
    }
    for (std::size_t i = 0; i < calls.size(); ++i) {
      if (!passes_check(calls[i], row_)) return false;
      if (i < untimed || (calls[i].has_allocated && ++discarded_ <= max_discarded_samples))
        continue;
      row_.samples_us.push_back(calls[i].time_us);
    }
    Workload& latest = *calls.back().workload;
    row_.bytes = latest.traffic().counted_bytes();
    row_.counters = latest.counters();
    row_.workspace_bytes = memory_->scratch_bytes();
    seconds_per_call_ = seconds_since(start) / static_cast<double>(calls.size());
    if (method_.note_progress) method_.note_progress();
    return true;
  }

  const UserKernel& kernel_;
  const Draw& draw_;
  const Method& method_;
  Row& row_;
  std::unique_ptr<KernelMemory> memory_ = std::make_unique<KernelMemory>(!method_.replay_seed);
  double seconds_per_call_ = 0;
  int discarded_ = 0;
};

}  // namespace

std::string fault_in_words(const std::string& violation, const Check& check) {
  if (check.passed()) return violation;
  return join(violation, violation.empty() ? "" : "; ", check.in_words());
}

Row measure_kernel(const UserKernel& kernel, const Draw& draw, std::uint64_t seed, const RowId& id,
                   const Method& method) {
  Row row{id};
  Measurement measurement(kernel, draw, method, row);
  try {
    if (method.take_trace) {
      measurement.trace(seed);
    } else if (method.only_checks || method.replay_seed) {
      measurement.check_once(method.replay_seed.value_or(seed));
    } else {
      measurement.take_samples(seed);
    }
  } catch (const std::exception& error) {
    row = row_ended_by(id, error);
  }
  if (row.is_faulty()) measurement.leak_memory();
  return row;
}

std::string fault_of_call(const UserKernel& kernel, Workload& workload, bool has_guards) {
  auto memory = std::make_unique<KernelMemory>(has_guards);
  Call call{0, {std::shared_ptr<void>(), &workload}};
  run(kernel, *memory, Mode::warm, call);
  std::string fault = fault_in_words(call.violation, workload.check());
  if (!fault.empty()) leak(std::move(memory));
  return fault;
}

}  // namespace harness
