#include <filesystem>

#include "harness/npy.hpp"
#include "harness/solver.hpp"
#include "harness/whole_file.hpp"
#include "suites/sort/workload.hpp"

namespace sort_suite {
namespace {

harness::NpyFile open_array(const std::string& path, std::size_t rank) {
  harness::NpyFile file(path);
  file.require_rank(rank, rank);
  return file;
}

Matrix matrix_of(const harness::NpyFile& keys, std::int64_t axis) {
  harness::require(axis == 0 || axis == 1, "--axis must be 0 or 1, not ", axis);
  const std::vector<std::int64_t> strides = keys.strides();
  return {keys.shape[axis], strides[axis], {keys.shape[1 - axis], strides[1 - axis]}};
}

std::optional<harness::NpyFile> open_values(const harness::Arguments& arguments,
                                            const harness::NpyFile& keys) {
  harness::require(arguments.has("--values") == arguments.has("--values-out"),
                   "--values and --values-out go together");
  if (!arguments.has("--values")) return std::nullopt;
  const std::string& out = arguments.text("--values-out");
  harness::require_writable(out);
  const auto resolved = [](const std::string& path) {
    return std::filesystem::weakly_canonical(std::filesystem::absolute(path));
  };
  harness::require(resolved(out) != resolved(arguments.text("--out")),
                   "--out and --values-out are the same file, ", out);
  const harness::NpyFile values = open_array(arguments.text("--values"), keys.shape.size());
  harness::require(values.size() == keys.size(), values.path(), ": has ", values.size(),
                   " values, but ", keys.path(), " has ", keys.size(), " keys");
  harness::require(keys.shape.size() == 1 ||
                       (values.shape == keys.shape && values.fortran_order == keys.fortran_order),
                   values.path(), ": must have the shape and the memory order of ", keys.path());
  return values;
}

template <class Key>
harness::Task make_task(const harness::Arguments& arguments, const harness::NpyFile& keys) {
  const std::optional<harness::NpyFile> values = open_values(arguments, keys);
  const harness::Purpose purpose = harness::purpose_of(arguments);
  Workload<Key>::require_memory(static_cast<double>(keys.size()), values.has_value(), purpose);
  Items<Key> input{keys.read<Key>()};
  if (values) input.values = values->read<Value>();
  if (arguments.has("--axis")) input.matrix = matrix_of(keys, arguments.integer("--axis"));
  if (arguments.has("--offsets")) {
    input.offsets = open_array(arguments.text("--offsets"), 1).read<Offset>();
  }
  const auto workload =
      std::make_shared<Workload<Key>>(std::move(input), arguments.has("--descending"), purpose);
  return {workload, [&arguments, workload, shape = keys.shape, is_fortran = keys.fortran_order] {
            const DeviceItems<Key>& sorted = workload->sorted();
            harness::write_npy(arguments.text("--out"),
                               {harness::element_type_of<Key>(), shape, is_fortran}, sorted.keys);
            if (sorted.has_values) {
              harness::write_npy(arguments.text("--values-out"),
                                 {harness::element_type_of<Value>(), shape, is_fortran},
                                 sorted.values);
            }
          }};
}

harness::Task open(const harness::Arguments& arguments) {
  harness::require(!arguments.has("--axis") || !arguments.has("--offsets"),
                   "--axis and --offsets exclude each other");
  const harness::NpyFile keys =
      open_array(arguments.text("--keys"), arguments.has("--axis") ? 2 : 1);
  return keys.with_type<std::uint32_t, std::int32_t, std::uint64_t, std::int64_t, float, double>(
      [&](auto key) { return make_task<decltype(key)>(arguments, keys); });
}

}  // namespace
}  // namespace sort_suite

std::vector<harness::Solver> harness::make_solvers() {
  return {{"sort",
           sort_suite::variant_names(),
           {"--keys", "--values", "--values-out", "--axis", "--offsets"},
           {"--descending"},
           sort_suite::open,
           "--keys"}};
}
