#include <algorithm>

#include "harness/npy.hpp"
#include "harness/solver.hpp"
#include "suites/domain/extract_workload.hpp"
#include "suites/domain/fetch_workload.hpp"

namespace domain_suite {
namespace {

using harness::require;

/// The output is sized from the domain, so the library's own checks would come too late.
Bounds read_domain(const harness::Arguments& arguments, const harness::NpyFile& file) {
  const auto read_corner = [&](const char* flag) {
    std::vector<std::int64_t> corner = arguments.integers(flag);
    require(corner.size() == file.shape.size(), flag, " must have one number for each axis of ",
            file.path(), ": ", file.shape.size(), ", not ", corner.size());
    return corner;
  };
  const std::vector<std::int64_t> begin = read_corner("--begin");
  const std::vector<std::int64_t> end = read_corner("--end");
  Bounds domain;
  for (std::size_t axis = 0; axis < begin.size(); ++axis) {
    const std::string place = harness::join(file.path(), ": on axis ", axis);
    require(begin[axis] >= 0, place, " begin ", begin[axis], " is negative");
    require(end[axis] >= 0, place, " end ", end[axis], " is negative");
    require(begin[axis] <= end[axis], place, " begin ", begin[axis], " lies past end ", end[axis]);
    require(end[axis] <= file.shape[axis], place, " end ", end[axis], " lies past the extent ",
            file.shape[axis]);
    domain.begin.at(axis) = begin[axis];
    domain.end.at(axis) = end[axis];
  }
  return domain;
}

harness::Task open_extract(const harness::Arguments& arguments) {
  const harness::NpyFile file(arguments.text("--input"));
  file.require_rank(1, 3);
  const Bounds domain = read_domain(arguments, file);
  Triple extents{1, 1, 1};
  std::copy(file.shape.begin(), file.shape.end(), extents.begin());
  harness::NpyLayout layout = file;
  std::copy_n(domain.extents().begin(), layout.shape.size(), layout.shape.begin());

  return file.with_type<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>([&](auto zero) {
    using T = decltype(zero);
    ExtractWorkload<T>::require_memory(extents, domain, harness::purpose_of(arguments));
    const auto workload = std::make_shared<ExtractWorkload<T>>(
        ExtractInput<T>{extents, file.fortran_order, domain, file.read<T>()});
    const std::string out = arguments.text("--out");
    return harness::Task{workload, [=] { harness::write_npy(out, layout, workload->output()); }};
  });
}

template <class T>
std::vector<T> read_vector(const std::string& path) {
  const harness::NpyFile file(path);
  file.require_rank(1, 1);
  return file.read<T>();
}

std::vector<std::int32_t> read_counts(const std::string& path, std::size_t trials) {
  std::vector<std::int32_t> counts = read_vector<std::int32_t>(path);
  require(counts.size() == trials, path, ": has ", counts.size(), " elements, but there are ",
          trials, " periods");
  return counts;
}

/// The output is sized from the bins, so those are checked here. The library checks the rest.
void require_bins_within_data(const FetchInput& input, const harness::Arguments& arguments) {
  const auto samples = static_cast<std::int64_t>(input.data.size());
  for (std::int64_t trial = 0; trial < input.trials(); ++trial) {
    const double period = input.periods[trial];
    require(period >= 1 && period <= static_cast<double>(samples), arguments.text("--periods"),
            ": trial ", trial, ": the period ", period, " does not lie within 1 to ", samples,
            ", the number of samples");
    if (input.bins.empty()) continue;
    require(input.bins[trial] >= 0 && input.bins[trial] <= samples, arguments.text("--bins"),
            ": trial ", trial, ": ", input.bins[trial], " bins do not lie within 0 to ", samples,
            ", the number of samples");
    require(input.repeats[trial] >= 0, arguments.text("--repeats"), ": trial ", trial, ": ",
            input.repeats[trial], " repeats is negative");
  }
}

harness::Task open_fetch(const harness::Arguments& arguments) {
  require(arguments.has("--bins") == arguments.has("--repeats"),
          "--bins and --repeats go together");
  FetchInput input{read_vector<float>(arguments.text("--data")),
                   read_vector<double>(arguments.text("--periods"))};
  if (arguments.has("--bins")) {
    input.bins = read_counts(arguments.text("--bins"), input.periods.size());
    input.repeats = read_counts(arguments.text("--repeats"), input.periods.size());
  }
  require_bins_within_data(input, arguments);

  const harness::NpyLayout layout{
      harness::element_type_of<float>(), {input.most_bins(), input.trials()}, true};
  const auto workload = std::make_shared<FetchWorkload>(std::move(input), layout.shape[0],
                                                        harness::purpose_of(arguments));
  const std::string out = arguments.text("--out");
  return {workload, [=] { harness::write_npy(out, layout, workload->output()); }};
}

}  // namespace
}  // namespace domain_suite

std::vector<harness::Solver> harness::make_solvers() {
  using namespace domain_suite;
  return {{"extract",
           extract_variant_names(),
           {"--input", "--begin", "--end"},
           {},
           open_extract,
           "--input"},
          {"fetch",
           fetch_variant_names(),
           {"--data", "--periods", "--bins", "--repeats"},
           {},
           open_fetch,
           "--data"}};
}
