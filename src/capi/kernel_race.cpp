// The race of a user's kernel on a caller's data.

#include <cstdio>
#include <cstring>

#include "capi/entry.hpp"
#include "capi/race.hpp"
#include "harness/suite/suite.hpp"
#include "harness/user_kernel/conformance.hpp"
#include "harness/user_kernel/measure_kernel.hpp"
#include "programs/rows_json.hpp"

namespace capi {
namespace {

using harness::Row;

/// A workload in whose varied array about one element in 64 has the value of the next on axis 0.
/// That changes any answer, and keeps the data's range and any order that it has.
std::shared_ptr<harness::Workload> varied(const Operation& operation, Call call,
                                          std::uint64_t seed) {
  Tensor& array = call.tensors.at(operation.varied);
  std::vector<char> bytes = to_vector<char>(array, array.memory_order());
  array = Tensor::dense(bytes.data(), array.type, array.extents, array.memory_order());
  const auto width = static_cast<std::int64_t>(array.type.bytes);
  const std::int64_t step = array.strides.at(0);
  harness::Random random(seed);
  for (std::int64_t left = array.size() / 64 + 2; left > 0 && !bytes.empty(); --left) {
    const std::int64_t at = random.between(0, array.size() - 1);
    if (at / step % array.extents[0] + 1 == array.extents[0]) continue;
    std::memcpy(&bytes[at * width], &bytes[(at + step) * width], width);
  }
  return operation.workload(call);
}

/// The first call of each row has the caller's input, and the others varied copies of it.
std::string race_user_kernel(const Operation& operation, Call& call,
                             const harness::UserKernel& kernel,
                             const harness::ConformanceOptions& options) {
  const std::shared_ptr<harness::Workload> workload = open_race(operation, call);
  const harness::Conformance conformance =
      check_conformance(kernel, suites().at(operation.problem)().rules, options);
  options.announce("", "");

  const harness::Draw draw = [&](std::uint64_t seed) {
    return seed == 0 ? workload : varied(operation, call, seed);
  };
  std::vector<Row> rows;
  for (const harness::Mode mode : {harness::Mode::cold, harness::Mode::warm}) {
    harness::RowId id = race_row(operation, *workload, kernel.name, harness::Kind::variant, mode);
    id.is_user_kernel = true;
    rows.push_back(conformance.status == harness::Status::ok ? measure_kernel(kernel, draw, 0, id)
                                                             : conformance.fault(id));
    rows.back().declines = conformance.declines;
    if (rows.back().is_faulty()) break;
  }
  if (winner_of(rows) != nullptr) {
    if (const std::string fault = fault_of_call(kernel, *workload); fault.empty()) {
      deliver(*workload, call);
    } else {
      for (Row& row : rows) row = {row.id, harness::Status::wrong, fault};
    }
  }
  return harness::race_json(kernel.name, kernel.name, rows);
}

}  // namespace

int race_kernel(const PentathlonCall* given, const harness::UserKernel& kernel) {
  const auto announce = [](const std::string& rule, const std::string& input) {
    std::fprintf(stderr, "%s\n",
                 rule.empty() ? "it had finished the conformance check"
                              : ("that was under the rule " + rule + ", on " + input).c_str());
  };
  return enter(given, [&](const Operation& operation, Call& call) {
    return race_user_kernel(operation, call, kernel, {true, announce});
  });
}

}  // namespace capi
