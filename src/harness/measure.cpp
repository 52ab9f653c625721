#include "harness/measure.hpp"

#include <algorithm>
#include <cmath>

#include "harness/floor.hpp"
#include "harness/runtime.hpp"

namespace harness {
namespace {

std::size_t samples_wanted(Mode mode, double first_us) {
  if (first_us > 1e5) return 3;
  // Flushing a processor's caches takes milliseconds a sample.
  return first_us > 2e3 || (mode == Mode::cold && !runs_on_gpu()) ? 10 : 20;
}

/// Repeats a run that took `first_us` until the caches are warm, which the check left cold. A
/// processor's last cache gives up what it held only over dozens of passes.
template <class Sample>
void warm_up(double first_us, const Sample& sample) {
  if (runs_on_gpu()) return;
  double spent_us = first_us;
  for (int runs = 1; runs < 64 && spent_us < 2e4; ++runs) spent_us += sample();
}

/// Marks `row` as wrong, with no time, unless the outputs are right.
bool passes_check(Workload& workload, Row& row, const char* when) {
  fence();
  const Check check = workload.check();
  row.sampled_check = check.sampled;
  if (check.passed()) return true;
  row.status = Status::wrong;
  row.samples_us.clear();
  row.reason = join("wrong result of the ", when, " run: ", check.mismatches, " mismatched");
  for (const std::string& example : check.examples) row.reason += "; " + example;
  return false;
}

Row check_and_time(Workload& workload, const RowId& id, Memory memory) {
  const Trial trial = workload.prepare(id.variant);
  Row row{id};
  row.note = trial.note;

  workload.poison();
  workload.restore();
  row.picked = trial.run();
  if (!passes_check(workload, row, "first")) return row;

  row.workspace_bytes = workspace_bytes();
  const bool allocates = memory == Memory::fresh && row.workspace_bytes > 0;
  if (allocates) {
    row.note += join(row.note.empty() ? "" : "; ", "allocates inside the timed call");
    release_workspace();
  }
  const std::function<void()> call = [&] {
    trial.run();
    if (allocates) release_workspace();
  };
  const auto sample = [&] {
    workload.restore();
    return time_once(id.mode, call);
  };
  const double first_us = sample();
  const std::size_t wanted = samples_wanted(id.mode, first_us);
  if (id.mode == Mode::warm && wanted > 3) {
    warm_up(first_us, sample);
  } else {
    row.samples_us.push_back(first_us);
  }
  while (row.samples_us.size() + 1 < wanted) row.samples_us.push_back(sample());
  // Without poison, an earlier run's output could pass for the last one's.
  workload.poison();
  row.samples_us.push_back(sample());
  if (!passes_check(workload, row, "last timed")) return row;

  row.workspace_bytes = std::max(row.workspace_bytes, workspace_bytes());
  row.counters = workload.counters();
  return row;
}

Row fastest_floor(const Traffic& traffic, const RowId& id) {
  const std::unique_ptr<Workload> floor = make_floor(traffic);
  Row best;
  for (const std::string& method : floor_methods()) {
    RowId method_id = id;
    method_id.variant = method;
    Row row = check_and_time(*floor, method_id, Memory::kept);
    row.id = id;
    if (row.status != Status::ok) return row;
    if (best.samples_us.empty() || row.median_us() < best.median_us()) best = row;
  }
  return best;
}

}  // namespace

double Row::median_us() const {
  std::vector<double> sorted = samples_us;
  std::sort(sorted.begin(), sorted.end());
  return (sorted.at((sorted.size() - 1) / 2) + sorted.at(sorted.size() / 2)) / 2;
}

Row measure(Workload& workload, const RowId& id, Memory memory) {
  try {
    release_workspace();
    const Traffic traffic = workload.traffic();
    Row row =
        id.kind == Kind::floor ? fastest_floor(traffic, id) : check_and_time(workload, id, memory);
    row.bytes = traffic.bytes_written + (traffic.fill ? 0 : traffic.bytes_read);
    return row;
  } catch (const std::exception& error) {
    return row_ended_by(id, error);
  }
}

Row row_ended_by(const RowId& id, const std::exception& error) {
  const bool limit =
      dynamic_cast<const NotApplicable*>(&error) != nullptr || is_out_of_memory(error);
  return {id, limit ? Status::skipped : Status::failed, one_line(error)};
}

bool floor_moved(const Row& before, const Row& after) {
  if (before.status != Status::ok || after.status != Status::ok) return false;
  const double least = std::min(before.median_us(), after.median_us());
  return std::abs(before.median_us() - after.median_us()) > std::max(1.0, 0.1 * least);
}

}  // namespace harness
