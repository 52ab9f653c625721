#include "programs/plan.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
#include <set>

#include "harness/runtime/runtime.hpp"
#include "harness/suite/survey.hpp"

namespace harness {
namespace {

/// Beyond any memory, and small enough that no case's arithmetic on it overflows.
constexpr std::int64_t max_size = std::int64_t{1} << 40U;

/// A host is much slower than a GPU, so its survey has smaller arrays.
constexpr double host_survey_scale = 0.125;

bool is_survey(const Arguments& arguments) {
  return arguments.has("--sweep") && arguments.text("--sweep") == "survey";
}

std::set<std::int64_t> checked_sizes(const Sizes& sizes) {
  for (const std::int64_t size : sizes) {
    require(1 <= size && size <= max_size, "a size must be from 1 to 2^40, not ", size);
  }
  return {sizes.begin(), sizes.end()};
}

void add_rows(std::vector<PlannedRow>& rows, const Suite& suite, const Operation& operation,
              const Case& source, const Sizes& sizes) {
  for (const std::int64_t size : checked_sizes(sizes)) {
    for (const Mode mode : {Mode::cold, Mode::warm}) {
      const auto add = [&](const std::string& name, Kind kind) {
        rows.push_back({&source,
                        {suite.problem, source.name, name, kind, mode, size, source.size_unit,
                         suite.user_kernel && kind == Kind::variant}});
      };
      if (!suite.user_kernel) add("floor", Kind::floor);
      for (const std::string& name : operation.variants) add(name, Kind::variant);
      for (const std::string& name : operation.peers_of(source)) add(name, Kind::peer);
    }
  }
}

std::string without_parameters(const std::string& name) { return name.substr(0, name.find(':')); }

/// Sizes just past the usual tiles. A size may be the edge of a grid, so none is above the case's.
Sizes small_sizes(const Case& source) {
  const std::int64_t largest =
      *std::max_element(source.full_sizes.begin(), source.full_sizes.end());
  Sizes sizes;
  for (const std::int64_t size : {1, 7, 65, 1025, 4099}) {
    if (size <= largest) sizes.push_back(size);
  }
  return sizes;
}

std::vector<PlannedRow> plan_sweep(const Suite& suite, const Arguments& arguments) {
  const std::string sweep = arguments.has("--sweep") ? arguments.text("--sweep") : "full";
  require(sweep == "quick" || sweep == "full" || sweep == "survey",
          "--sweep is quick, full or survey, not \"", sweep, '"');
  const bool quick = sweep == "quick";
  std::vector<PlannedRow> rows;
  for (const Operation& operation : suite.operations) {
    for (const Case& source : operation.cases) {
      if (quick && without_parameters(source.name) != without_parameters(operation.cases[0].name)) {
        break;
      }
      Sizes sizes = quick ? source.quick_sizes : source.full_sizes;
      if (arguments.has("--check")) sizes = small_sizes(source);
      if (arguments.has("--size")) sizes = arguments.integers("--size");
      add_rows(rows, suite, operation, source, sizes);
    }
  }
  return rows;
}

std::vector<PlannedRow> plan_listed(const Suite& suite, const Arguments& arguments) {
  const std::string& path = arguments.text("--rows");
  std::ifstream file(path);
  require(file.is_open(), "cannot read ", path);
  std::map<std::string, std::size_t> index_of;
  Sizes sizes;
  for (std::string name; std::getline(file >> std::ws, name);) {
    name.erase(name.find_last_not_of(" \t\r") + 1);
    sizes.push_back(std::strtoll(name.c_str() + (name.rfind('/') + 1), nullptr, 10));
    require(sizes.back() > 0, path, ": ", name, " does not end with a size");
    index_of.insert({name, index_of.size()});
  }

  std::vector<PlannedRow> candidates;
  for (const Operation& operation : suite.operations) {
    for (const Case& source : operation.cases) {
      add_rows(candidates, suite, operation, source,
               is_survey(arguments) ? source.full_sizes : sizes);
    }
  }
  // A floor runs before the rows of its case, size and mode, which run in the file's order.
  std::map<std::pair<std::size_t, std::size_t>, PlannedRow> ordered;
  std::size_t floors = 0;
  for (const PlannedRow& row : candidates) {
    const bool is_floor = row.id.kind == Kind::floor;
    if (is_floor) ++floors;
    if (const auto listed = index_of.extract(row.id.name())) {
      ordered.insert({{floors, is_floor ? 0 : 1 + listed.mapped()}, row});
    }
  }
  if (!index_of.empty())
    throw InvalidInput(join(path, ": there is no row ", index_of.begin()->first));
  std::vector<PlannedRow> rows;
  rows.reserve(ordered.size());
  for (const auto& entry : ordered) rows.push_back(entry.second);
  return rows;
}

}  // namespace

Suite with_swept_cases(Suite suite, const Arguments& arguments, std::uint64_t seed) {
  if (!is_survey(arguments)) return suite;
  require(!arguments.has("--size"), "--size does not go with the survey, which draws its sizes");
  for (Operation& operation : suite.operations) {
    operation.cases = draw_survey(operation, seed, runs_on_gpu() ? 1 : host_survey_scale);
  }
  return suite;
}

Sizes given_sizes(const Arguments& arguments) {
  if (!arguments.has("--size")) return {};
  const std::set<std::int64_t> sizes = checked_sizes(arguments.integers("--size"));
  return {sizes.begin(), sizes.end()};
}

std::vector<PlannedRow> plan_rows(const Suite& suite, const Arguments& arguments) {
  if (!arguments.has("--rows")) return plan_sweep(suite, arguments);
  require((!arguments.has("--sweep") || is_survey(arguments)) && !arguments.has("--size"),
          "--rows goes with neither --sweep nor --size, but for --sweep survey");
  return plan_listed(suite, arguments);
}

}  // namespace harness
