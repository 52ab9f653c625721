#include <algorithm>

#include "harness/npy.hpp"
#include "harness/solver.hpp"
#include "suites/resolve/workload.hpp"

namespace resolve_suite {
namespace {

harness::NpyFile open_matrix(const std::string& path) {
  harness::NpyFile file(path);
  file.require_rank(2, 2);
  harness::require(!file.fortran_order || file.shape[0] == 1 || file.shape[1] == 1, path,
                   ": is in Fortran order, not C order");
  return file;
}

/// The library takes any value but 0 as assigned. In a file, such a value is more likely a mistake.
template <class Flag>
void require_zeros_and_ones(const harness::NpyFile& file, const std::vector<Flag>& values) {
  const auto bad =
      std::find_if(values.begin(), values.end(), [](Flag flag) { return flag != 0 && flag != 1; });
  if (bad == values.end()) return;
  const std::int64_t entry = bad - values.begin();
  throw harness::InvalidInput(harness::join(
      file.path(), ": assigned must be 0 or 1, but is ", std::int64_t{*bad}, " at row ",
      entry / file.shape[1], ", column ", entry % file.shape[1], " (counted from 0)"));
}

template <class Flag, class Gain>
harness::Task make_task(const harness::NpyFile& assigned, const harness::NpyFile& gain,
                        std::int64_t group_size, const harness::Arguments& arguments) {
  Workload<Flag, Gain>::require_memory(static_cast<double>(assigned.size()),
                                       harness::purpose_of(arguments));
  Input<Flag, Gain> input{assigned.shape[0], assigned.shape[1], group_size, assigned.read<Flag>(),
                          gain.read<Gain>()};
  require_zeros_and_ones(assigned, input.assigned);
  const auto workload = std::make_shared<Workload<Flag, Gain>>(std::move(input));
  const harness::NpyLayout layout{assigned.type, assigned.shape};
  const std::string& out = arguments.text("--out");
  return {workload, [=] { harness::write_npy(out, layout, workload->output()); }};
}

harness::Task open(const harness::Arguments& arguments) {
  const std::int64_t group_size = arguments.integer("--group-size");
  harness::require(group_size >= 1, "--group-size must be at least 1, not ", group_size);
  const harness::NpyFile assigned = open_matrix(arguments.text("--assigned"));
  const harness::NpyFile gain = open_matrix(arguments.text("--gain"));
  for (int axis = 0; axis < 2; ++axis) {
    harness::require(gain.shape[axis] == assigned.shape[axis], gain.path(), ": axis ", axis,
                     " has extent ", gain.shape[axis], ", but that of ", assigned.path(), " has ",
                     assigned.shape[axis]);
  }
  return assigned.with_type<std::int32_t, std::uint8_t>([&](auto flag) {
    return gain.with_type<double, float>([&](auto value) {
      return make_task<decltype(flag), decltype(value)>(assigned, gain, group_size, arguments);
    });
  });
}

}  // namespace
}  // namespace resolve_suite

std::vector<harness::Solver> harness::make_solvers() {
  return {{"resolve",
           resolve_suite::variant_names(),
           {"--assigned", "--gain", "--group-size"},
           {},
           resolve_suite::open,
           "--gain"}};
}
