#include "programs/bench.hpp"

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <iostream>
#include <optional>

#include "harness/runtime/runtime.hpp"
#include "harness/timing/session.hpp"
#include "programs/check_rows.hpp"
#include "programs/documents.hpp"
#include "programs/plan.hpp"
#include "programs/whole_file.hpp"

namespace harness {
namespace {

using Words = std::vector<std::string>;

constexpr const char* help = R"( [FLAG...]

Checks and times each variant and peer, with a floor. A row is problem/case/variant/mode/size.

  --sweep quick|full  the cases and sizes (default: full)
  --sweep survey      shapes drawn from the seed instead, also for --rows and --describe
  --size N,...        these sizes instead of the sweep's
  --rows FILE         exactly the rows named in FILE, one a line, and variants in its order
  --round FILE        be one of several rounds, which share fingerprints of right outputs in FILE
  --check             check each variant and peer at a few small sizes, and time nothing
  --seed N            the seed of the inputs (default: 1)
  --replay SEED       call a kernel of your own once, on that input, for a memory checker
  --trace FILE        time nothing, and append a JSON line with what one call of each row does
  --no-workspace      time calls that allocate and free their temporary memory
  --progress FILE     append a JSON line as each row starts and ends
  --describe          print the operations, variants and cases as JSON
  --context           print the device and the build as JSON
  --kokkos-...        Kokkos's flags, such as --kokkos-device-id=1

Exit codes: 0 fine, 1 a wrong result, 2 bad usage, 4 the environment failed, 130 interrupted.

Google Benchmark's flags:
)";

volatile std::sig_atomic_t interrupted = 0;

/// Lets the current row end, so that the finished ones are written. A row that hangs is cut short.
void note_interrupt(int /*signal*/) {
  constexpr unsigned grace_seconds = 20;
  if (interrupted == 0) alarm(grace_seconds);
  interrupted = 1;
}

/// Google Benchmark's flags, less those for JSON. Its own reporter would keep neither a row's
/// samples nor its text, and leaves half a file when it is stopped.
struct GoogleFlags {
  Words passed_on;
  std::optional<std::string> json_file;
  bool json_to_console = false;

  explicit GoogleFlags(Words& words) : passed_on(take_prefixed(words, "--benchmark_")) {
    json_to_console = !take_prefixed(passed_on, "--benchmark_format=json").empty();
    take_prefixed(passed_on, "--benchmark_out_format=json");
    const bool other_format = std::any_of(passed_on.begin(), passed_on.end(), [](const auto& word) {
      return word.rfind("--benchmark_out_format=", 0) == 0;
    });
    if (other_format) return;
    const std::string out_flag = "--benchmark_out=";
    for (const std::string& word : take_prefixed(passed_on, out_flag)) {
      json_file = word.substr(out_flag.size());
    }
  }
};

void initialise_google_benchmark(const std::string& program, const Words& flags) {
  static Words kept;  // It keeps a pointer to the program's name.
  kept = flags;
  kept.insert(kept.begin(), program);
  std::vector<char*> words;
  for (std::string& word : kept) words.push_back(word.data());
  int count = static_cast<int>(words.size());
  benchmark::Initialize(&count, words.data());
  if (count > 1) throw InvalidInput(join("unknown argument ", words[1], "; see --help"));
}

/// Starts the device once rows are about to run, so that listing them needs none.
class Display : public benchmark::BenchmarkReporter {
 public:
  Display(std::optional<Runtime>& runtime, Words kokkos_flags, bool silent)
      : runtime_(runtime), kokkos_flags_(std::move(kokkos_flags)), silent_(silent) {}

  bool ReportContext(const Context& context) override {
    runtime_.emplace(kokkos_flags_);
    return silent_ || console_->ReportContext(context);
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    if (!silent_ && interrupted == 0) console_->ReportRuns(runs);
    std::cout.flush();
  }

 private:
  std::optional<Runtime>& runtime_;
  Words kokkos_flags_;
  bool silent_;
  /// A plain pointer up to version 1.9.5, and later one that owns the reporter.
  decltype(benchmark::CreateDefaultDisplayReporter()) console_ =
      benchmark::CreateDefaultDisplayReporter();
};

/// Hands a row to Google Benchmark as one iteration that took the median time.
void report(benchmark::State& state, const Row& row) {
  if (row.status != Status::ok) {
    if (row.is_faulty()) std::cerr << row.id.name() << ": " << row.reason << '\n';
    const char* prefix = row.status == Status::skipped ? "skipped: " : "";
    return state.SkipWithError(join(prefix, row.reason).c_str());
  }
  while (state.KeepRunning()) state.SetIterationTime(row.median_us() / 1e6);
  state.counters["GB/s"] = row.bytes / row.median_us() / 1e3;
  if (row.picked != row.id.variant) state.SetLabel(row.picked);
}

/// What the callbacks of all rows share.
struct RunState {
  std::ostream& progress;
  bool has_user_kernel;
  const RowId* running = nullptr;
  bool has_faulty_user_kernel = false;
};

void register_row(const PlannedRow& planned, Session& session, RunState& run) {
  const auto body = [&](benchmark::State& state) {
    if (interrupted != 0) return state.SkipWithError("interrupted");
    if (run.has_faulty_user_kernel) return state.SkipWithError("not run, after a fault");
    run.running = &planned.id;
    write_progress(run.progress, planned.id, "start");
    const Row row = session.run(*planned.source, planned.id);
    // A fault may have damaged the process, so it ends the run. A broken rule does not: the kernel
    // is not called again, and its other rows report the same rule.
    run.has_faulty_user_kernel = run.has_user_kernel && row.is_faulty() && row.broken_rule.empty();
    report(state, row);
    write_progress(run.progress, planned.id, "end");
  };
  benchmark::RegisterBenchmark(planned.id.name().c_str(), body)
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kMicrosecond);
}

std::ofstream open_log(const Arguments& arguments, const std::string& flag) {
  if (!arguments.has(flag)) return {};
  std::ofstream log(arguments.text(flag), std::ios::app);
  require(log.is_open(), "cannot write ", arguments.text(flag));
  return log;
}

}  // namespace

int run_bench(const Suite& given, Words words, const std::optional<UserKernel>& user_kernel) {
  const std::string program = "bench_" + given.problem;
  const Words kokkos_flags = take_prefixed(words, "--kokkos-");
  const GoogleFlags google(words);
  const Arguments arguments(
      words,
      {"--sweep", "--size", "--rows", "--seed", "--progress", "--round", "--replay", "--trace"},
      {"--no-workspace", "--check", "--describe", "--context", "--help", "-h"});
  const auto seed =
      static_cast<std::uint64_t>(arguments.has("--seed") ? arguments.integer("--seed") : 1);

  if (arguments.has("--help") || arguments.has("-h")) {
    std::cout << "usage: " << program << help << std::flush;
    benchmark::PrintDefaultHelp();
    return exit_fine;
  }
  Suite suite = with_swept_cases(given, arguments, seed);
  if (user_kernel) suite = with_only(std::move(suite), *user_kernel);
  if (arguments.has("--describe")) {
    write_description(std::cout, suite, given_sizes(arguments));
    return exit_fine;
  }
  std::optional<Runtime> runtime;
  if (arguments.has("--context")) {
    runtime.emplace(kokkos_flags);
    write_context(std::cout, seed);
    return exit_fine;
  }

  if (arguments.has("--check")) {
    const std::vector<PlannedRow> plan = plan_rows(suite, arguments);
    runtime.emplace(kokkos_flags);
    return check_rows(suite, plan, seed);
  }

  initialise_google_benchmark(program, google.passed_on);
  if (google.json_file) require_writable(*google.json_file);
  std::ofstream progress = open_log(arguments, "--progress");
  std::ofstream traces = open_log(arguments, "--trace");
  const std::vector<PlannedRow> plan = plan_rows(suite, arguments);
  std::optional<PassedOutputs> passed;
  if (arguments.has("--round")) passed.emplace(arguments.text("--round"), seed);
  RunState run{progress, user_kernel.has_value()};
  Method method{arguments.has("--no-workspace") ? Memory::fresh : Memory::kept,
                passed ? &*passed : nullptr};
  if (arguments.has("--replay")) method.replay_seed = arguments.integer("--replay");
  method.note_progress = [&] { write_progress(progress, *run.running, "start"); };
  method.note_example = [&](const std::string& rule, const std::string& input) {
    write_example(progress, *run.running, rule, input);
  };
  if (traces.is_open()) {
    method.take_trace = [&](const RowId& id, const Trace& trace) {
      write_trace(traces, id, trace);
    };
  }
  Session session(seed, method, suite);
  for (const PlannedRow& planned : plan) register_row(planned, session, run);

  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, note_interrupt);
  Display display(runtime, kokkos_flags, google.json_to_console);
  require(benchmark::RunSpecifiedBenchmarks(&display) > 0,
          "no row matches; --benchmark_list_tests shows them all");
  if (!runtime) return exit_fine;  // The rows were only listed.

  const std::vector<Row>& rows = session.finish();
  const auto write = [&](std::ostream& out) { write_results(out, suite, rows, seed); };
  if (google.json_to_console) write(std::cout);
  if (google.json_file) write_whole_file(*google.json_file, write);
  if (interrupted != 0) return exit_interrupted;
  const bool faulty = std::any_of(rows.begin(), rows.end(), std::mem_fn(&Row::is_faulty));
  return faulty ? exit_wrong_result : exit_fine;
}

}  // namespace harness
