#include "suites/resolve/cases.hpp"

#include <algorithm>
#include <cmath>

#include "harness/runtime/errors.hpp"
#include "harness/suite/random.hpp"
#include "harness/suite/survey.hpp"
#include "suites/resolve/rules.hpp"
#include "suites/resolve/workload.hpp"

namespace resolve_suite {
namespace {

constexpr std::int64_t max_entries = std::int64_t{1} << 25;
constexpr std::int64_t max_swept_groups = std::int64_t{1} << 20;

struct Shape {
  std::int64_t group_size;
  std::int64_t columns;
  double assigned_share = 0.5;
  bool row_major = true;
  /// In place of int32 and double.
  bool has_byte_flags = false;
  bool has_float_gains = false;

  std::int64_t max_groups() const { return max_entries / (group_size * columns); }
};

template <class Flag, class Gain>
std::unique_ptr<harness::Workload> make_typed(const Shape& shape, double rows, std::uint64_t seed) {
  Workload<Flag, Gain>::require_memory(rows * static_cast<double>(shape.columns));
  const std::int64_t entries = std::llround(rows) * shape.columns;
  const auto is_assigned = [&](harness::Random& random) {
    return random.unit() < shape.assigned_share;
  };
  const auto gain = [](harness::Random& random) {
    random.bits();  // The entry's first number decided whether it is assigned.
    return random.unit();
  };
  return std::make_unique<Workload<Flag, Gain>>(
      Input<Flag, Gain>{std::llround(rows), shape.columns, shape.group_size,
                        harness::random_vector<Flag>(entries, seed, is_assigned),
                        harness::random_vector<Gain>(entries, seed, gain), shape.row_major});
}

/// Returns `visit(Flag{}, Gain{})`.
template <class Visit>
auto with_types(const Shape& shape, const Visit& visit) {
  const auto with_flag = [&](auto flag) {
    return shape.has_float_gains ? visit(flag, float{}) : visit(flag, double{});
  };
  return shape.has_byte_flags ? with_flag(std::uint8_t{}) : with_flag(std::int32_t{});
}

/// The rows are a double, since they may be too many for an integer.
std::unique_ptr<harness::Workload> make_workload(const Shape& shape, double rows,
                                                 std::uint64_t seed) {
  return with_types(shape, [&](auto flag, auto gain) {
    return make_typed<decltype(flag), decltype(gain)>(shape, rows, seed);
  });
}

std::string task_of(const Shape& shape) {
  return with_types(shape, [&](auto flag, auto gain) {
    return Workload<decltype(flag), decltype(gain)>::task_name(shape.row_major);
  });
}

/// A case at one size alone, by default its largest.
harness::Case single(const Shape& shape, const std::string& suffix = "", std::int64_t size = 0) {
  const harness::Sizes sizes = {size > 0 ? size : shape.max_groups()};
  // Column-major matrices are the same memory as one long column.
  const auto extents = [shape](std::int64_t groups) {
    return shape.row_major ? harness::Sizes{shape.columns, shape.group_size, groups}
                           : harness::Sizes{1, shape.group_size, groups * shape.columns};
  };
  return {harness::join("j", shape.group_size, "-c", shape.columns, suffix),
          "groups",
          sizes,
          sizes,
          [shape](std::int64_t groups, std::uint64_t seed) {
            return make_workload(
                shape, static_cast<double>(groups) * static_cast<double>(shape.group_size), seed);
          },
          {{{"flag_type", shape.has_byte_flags ? "uint8" : "int32"},
            {"gain_type", shape.has_float_gains ? "float32" : "float64"}},
           {{"assigned_share", {shape.assigned_share}}},
           extents},
          std::nullopt,
          task_of(shape),
          harness::join("Groups of ", shape.group_size, " rows in ", shape.columns,
                        shape.columns == 1 ? " column" : " columns",
                        shape.row_major ? "" : ", column-major",
                        shape.has_byte_flags ? ", with flags of one byte" : "", ", ",
                        100 * shape.assigned_share, "% of the entries assigned")};
}

harness::Case draw_shape(harness::Random& random, double bytes) {
  const auto coin = [&] { return random.between(0, 1) == 0; };
  const Shape shape{harness::draw_magnitude(random, 2, coin() ? 32 : 3000),
                    harness::draw_magnitude(random, 1, coin() ? 16 : 1000),
                    0.1 + 0.8 * random.unit(),
                    coin(),
                    coin(),
                    coin()};
  const double rows =
      std::ceil(bytes / (shape.has_float_gains ? 4 : 8) / static_cast<double>(shape.columns));
  return with_task(
      harness::one_shape(harness::join("j", shape.group_size, "-c", shape.columns,
                                       shape.has_byte_flags ? "-u8" : "-i32",
                                       shape.has_float_gains ? "-f32" : "-f64",
                                       shape.row_major ? "-right" : "-left"),
                         "rows", std::llround(rows),
                         [=](std::uint64_t seed) { return make_workload(shape, rows, seed); }),
      task_of(shape));
}

/// A case from one group up.
harness::Case swept(const Shape& shape, const std::string& suffix = "") {
  harness::Case swept = single(shape, suffix);
  const std::int64_t most = std::min(max_swept_groups, shape.max_groups());
  swept.quick_sizes = harness::powers_of(16, most);
  swept.full_sizes = harness::powers_of(2, most);
  if (swept.full_sizes.back() < most) swept.full_sizes.push_back(most);
  return swept;
}

}  // namespace

harness::Suite make_suite() {
  return {"resolve",
          {{"resolve",
            variant_names(),
            {},
            {swept({3, 10}), swept({3, 10, 0.1}, "-sparse"), swept({350, 10}), single({2, 1}),
             single({8, 1024}), single({32, 10}), single({4096, 1}), single({5, 7}, "", 900'000),
             single({20, 3, 0.5, false, true, true}, "-bytes-left", 1'000'000)},
            {{"resolve", 14, draw_shape}},
            variant_summaries()}},
          "Keep the best assigned entry in each group of rows and each column",
          rules()};
}

}  // namespace resolve_suite

[[gnu::weak]] harness::Suite harness::make_suite() { return resolve_suite::make_suite(); }
