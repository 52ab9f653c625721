#include "harness/timing/session.hpp"

#include <algorithm>

#include "harness/own_problem/measure_variant.hpp"
#include "harness/runtime/runtime.hpp"
#include "harness/user_kernel/measure_kernel.hpp"
#include "harness/user_kernel/measure_peer.hpp"

namespace harness {
namespace {

constexpr double time_cap_us = 1e6;

}  // namespace

Row Session::run(const Case& source, const RowId& id) {
  const bool same_input = latest_ && latest_->case_name == id.case_name && latest_->size == id.size;
  if (!same_input || latest_->mode != id.mode) close_group();
  if (!same_input) free_input();
  latest_ = id;

  Row row = attempt(source, id);
  if (id.kind == Kind::floor) {
    opening_floor_ = row;
  } else if (row.status == Status::ok && row.median_us() > time_cap_us) {
    capped_at_.insert({{id.case_name, id.variant}, id.size});
  }
  record(row);
  return row;
}

const std::vector<Row>& Session::finish() {
  close_group();
  free_input();
  return rows_;
}

Row Session::attempt(const Case& source, const RowId& id) {
  const auto cap = capped_at_.find({id.case_name, id.variant});
  if (cap != capped_at_.end() && id.size > cap->second) {
    return {id, Status::skipped, join("time cap: a sample took over 1 s at size ", cap->second)};
  }
  if (id.is_user_kernel) return attempt_kernel(*suite_.user_kernel, source, id);
  try {
    if (!workload_) make_input(source, id.size);
  } catch (const std::exception& error) {
    return row_ended_by(id, error);
  }
  if (suite_.user_kernel) return measure_peer(*suite_.user_kernel, *workload_, id, method_);
  if (!source.own || id.kind == Kind::floor) return measure(*workload_, id, method_);
  return measure_variant(*suite_.own_variants.at(id.variant), *source.own, instances_, id, method_);
}

void Session::make_input(const Case& source, std::int64_t size) {
  release_workspace();
  if (source.own) {
    instances_ = make_instances(*source.own, size, seed_, method_);
    workload_ = instances_.front();
  } else {
    workload_ = source.make(size, seed_);
  }
}

void Session::free_input() {
  workload_.reset();
  instances_.clear();
}

Row Session::attempt_kernel(const UserKernel& kernel, const Case& source, const RowId& id) {
  // A trace ranks nothing, and a profiler would make the check slow.
  if (!conformance_ && !method_.take_trace) {
    conformance_ =
        check_conformance(kernel, suite_.rules, {!method_.replay_seed, method_.note_example});
    if (method_.note_progress) method_.note_progress();
  }
  const Conformance conformance = conformance_.value_or(Conformance());
  if (conformance.status != Status::ok) return conformance.fault(id);
  const Draw draw = [&](std::uint64_t seed) { return source.make(id.size, seed); };
  Row row = measure_kernel(kernel, draw, seed_, id, method_);
  row.declines = conformance.declines;
  return row;
}

void Session::record(const Row& row) {
  const auto [entry, is_new] = row_by_name_.insert({row.id.name(), rows_.size()});
  group_rows_.push_back(entry->second);
  if (is_new) return rows_.push_back(row);

  Row& kept = rows_[entry->second];
  if (kept.status == Status::ok && row.status == Status::ok) {
    kept.samples_us.insert(kept.samples_us.end(), row.samples_us.begin(), row.samples_us.end());
  } else if (row.is_faulty()) {
    kept = row;
  }
}

void Session::close_group() {
  if (opening_floor_ && workload_ && method_.rounds == nullptr) {
    const double moved = disturbance(*opening_floor_, measure(*workload_, opening_floor_->id));
    for (const std::size_t index : group_rows_) {
      rows_[index].disturbance = std::max(rows_[index].disturbance, moved);
    }
  }
  opening_floor_.reset();
  group_rows_.clear();
}

}  // namespace harness
