#include "suites/domain/cases.hpp"

#include <algorithm>

#include "harness/runtime/errors.hpp"
#include "harness/suite/random.hpp"
#include "harness/suite/survey.hpp"
#include "suites/domain/extract_workload.hpp"
#include "suites/domain/fetch_workload.hpp"
#include "suites/domain/rules.hpp"
#include "suites/domain/update_workload.hpp"

namespace domain_suite {
namespace {

using WorkloadPointer = std::unique_ptr<harness::Workload>;

constexpr std::int64_t max_swept_elements = std::int64_t{1} << 20;
constexpr std::int64_t square_elements = std::int64_t{8192} * 8192;
constexpr Triple map_extents{1701, 1701, 11};
constexpr std::int64_t max_trials = std::int64_t{1} << 14;

std::vector<float> random_floats(std::int64_t count, std::uint64_t seed) {
  return harness::random_vector<float>(count, seed,
                                       [](harness::Random& random) { return random.unit() - 0.5; });
}

Triple split(std::int64_t elements, int axes) {
  const harness::Sizes sides = harness::split_evenly(elements, axes);
  Triple extents{1, 1, 1};
  std::copy(sides.begin(), sides.end(), extents.begin());
  return extents;
}

enum class Action { extract, insert, for_each };

struct Shape {
  Triple extents;
  Bounds domain;
  bool left = true;
  bool changes_layout = false;
};

template <class T>
WorkloadPointer make_workload(Action action, const Shape& shape, std::uint64_t seed) {
  const Bounds all{{0, 0, 0}, shape.extents};
  ExtractWorkload<T>::require_memory(shape.extents, action == Action::extract ? shape.domain : all);
  ExtractInput<T> input{shape.extents, shape.left, shape.domain, {}, shape.changes_layout};
  if constexpr (std::is_same_v<T, float>) {
    input.source = random_floats(product(shape.extents), seed);
    if (action == Action::for_each) return std::make_unique<RampWorkload>(std::move(input));
  } else {
    input.source = harness::random_vector<T>(product(shape.extents), seed,
                                             [](harness::Random& random) { return random.bits(); });
  }
  if (action == Action::insert) return std::make_unique<InsertWorkload<T>>(std::move(input));
  return std::make_unique<ExtractWorkload<T>>(std::move(input));
}

template <class T>
std::string task_of(Action action) {
  if (action == Action::for_each) return {};
  return harness::task_name<Moved<T>>(action == Action::extract ? "ExtractTask" : "InsertTask");
}

Shape shape_2d(std::int64_t elements) {
  const Triple extents = split(elements, 2);
  const Bounds inner{{2, 2, 0}, {extents[0] - 1, extents[1] - 1, 1}};
  const Bounds everything{{0, 0, 0}, extents};
  return {extents, std::min(extents[0], extents[1]) < 4 ? everything : inner};
}

/// An axis too short for a border is kept whole.
Shape shape_3d(std::int64_t elements) {
  const Triple extents = elements == product(map_extents) ? map_extents : split(elements, 3);
  Bounds domain;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    domain.begin[axis] = extents[axis] > 2 ? 1 : 0;
    domain.end[axis] = extents[axis] - domain.begin[axis];
  }
  return {extents, domain};
}

Shape shape_transposed(std::int64_t elements) {
  const Shape block = shape_3d(elements);
  return {block.extents, block.domain, false, true};
}

Shape shape_narrow(std::int64_t elements) {
  const Triple extents = split(elements, 2);
  const std::int64_t end = std::min<std::int64_t>(extents[0], 6);
  return {extents, {{std::max<std::int64_t>(end - 4, 0), 0, 0}, {end, extents[1], 1}}};
}

/// The periods rise in even steps.
WorkloadPointer make_folds(std::int64_t samples, double shortest, double longest,
                           std::int64_t trials, std::uint64_t seed) {
  harness::require_memory(
      0, (static_cast<double>(trials) * longest + static_cast<double>(samples)) * sizeof(float));
  FetchInput input{random_floats(samples, seed), {}};
  const auto steps = static_cast<double>(std::max<std::int64_t>(trials - 1, 1));
  for (std::int64_t trial = 0; trial < trials; ++trial) {
    input.periods.push_back(shortest + (longest - shortest) * (static_cast<double>(trial) / steps));
  }
  const std::int64_t width = input.max_bins();
  return std::make_unique<FetchWorkload>(std::move(input), width);
}

WorkloadPointer make_fetch(std::int64_t trials, std::uint64_t seed) {
  constexpr std::int64_t samples = 65536;
  return make_folds(samples, samples / 273.0, samples / 137.0, trials, seed);
}

/// A short input has shorter periods.
WorkloadPointer make_long_fetch(std::int64_t samples, std::uint64_t seed) {
  harness::require_memory(static_cast<double>(samples) * sizeof(float));
  const double longest = std::min(1010.0, static_cast<double>(samples));
  return make_folds(samples, std::max(longest - 20, 1.0), longest, 16, seed);
}

harness::Case with_fetch_task(harness::Case source) {
  return with_task(std::move(source), FetchWorkload::task_name);
}

harness::Case draw_fetch(harness::Random& random, double bytes) {
  const std::int64_t samples =
      harness::draw_magnitude(random, bytes / 2000 + 100, bytes / 16 + 100);
  const auto count = static_cast<double>(samples);
  const auto shortest =
      static_cast<double>(harness::draw_magnitude(random, 20, std::min(count / 20, 2e4)));
  const std::int64_t trials =
      harness::draw_magnitude(random, 4, std::min(4 * bytes / count, 4096.0));
  return with_fetch_task(harness::one_shape(
      harness::join("n", samples, "-p", shortest), "trials", trials, [=](std::uint64_t seed) {
        return make_folds(samples, shortest, 1.3 * shortest, trials, seed);
      }));
}

/// Each axis is whole, lacks a border, or is cut anywhere. The array grows around the domain.
harness::Case draw_domain(Action action, harness::Random& random, double bytes) {
  using Make = WorkloadPointer (*)(Action, const Shape&, std::uint64_t);
  struct Type {
    const char* name;
    double bytes;
    Make make;
    std::string (*task)(Action);
  };
  constexpr Type types[] = {{"f32", 4, make_workload<float>, task_of<float>},
                            {"u64", 8, make_workload<std::uint64_t>, task_of<std::uint64_t>},
                            {"u16", 2, make_workload<std::uint16_t>, task_of<std::uint16_t>},
                            {"u8", 1, make_workload<std::uint8_t>, task_of<std::uint8_t>}};
  const Type type = types[action == Action::for_each ? 0 : random.between(0, 5) % 4];
  Shape shape{{1, 1, 1},
              {},
              random.between(0, 1) == 0,
              action != Action::for_each && random.between(0, 2) == 0};
  harness::Sizes sides =
      harness::draw_extents(random, bytes / type.bytes, random.between(0, 2) == 0 ? 2 : 3);
  if (!shape.left) std::reverse(sides.begin(), sides.end());
  harness::Sizes extents;
  for (std::size_t axis = 0; axis < sides.size(); ++axis) {
    const std::int64_t kind = sides[axis] < 16 ? 0 : random.between(0, 4);
    const std::int64_t most = kind < 2 ? 0 : kind < 4 ? 4 : sides[axis] / 4;
    shape.domain.begin[axis] = random.between(0, most);
    shape.domain.end[axis] = shape.domain.begin[axis] + sides[axis];
    shape.extents[axis] = shape.domain.end[axis] + random.between(0, most);
    extents.push_back(shape.extents[axis]);
  }
  harness::Case drawn =
      harness::one_shape(harness::join(type.name, shape.left ? "-left" : "-right",
                                       shape.changes_layout ? "-transposed-" : "-",
                                       harness::name_of(sides), "-of-", harness::name_of(extents)),
                         "elements", product(shape.domain.extents()),
                         [=](std::uint64_t seed) { return type.make(action, shape, seed); });
  drawn.peers.emplace();
  drawn.task = type.task(action);
  return drawn;
}

harness::Draws domain_draws(const char* group, Action action, int count) {
  return {group, count, [action](harness::Random& random, double bytes) {
            return draw_domain(action, random, bytes);
          }};
}

harness::Case swept(const char* name, Action action, std::int64_t largest,
                    Shape (*shape_at)(std::int64_t)) {
  return harness::with_task({name, "elements", harness::powers_of(2, max_swept_elements, {largest}),
                             harness::powers_of(16, max_swept_elements),
                             [=](std::int64_t elements, std::uint64_t seed) {
                               return make_workload<float>(action, shape_at(elements), seed);
                             }},
                            task_of<float>(action));
}

/// A case at one size, which the peers do not serve.
harness::Case single(const char* name, Action action, std::int64_t size,
                     Shape (*shape_at)(std::int64_t)) {
  harness::Case single = swept(name, action, size, shape_at);
  single.full_sizes = single.quick_sizes = {size};
  single.peers.emplace();
  return single;
}

}  // namespace

harness::Suite make_suite() {
  return {
      "domain",
      {{"extract",
        extract_variant_names(),
        extract_peer_names(),
        {harness::described("Copy all but a narrow border of a matrix of floats",
                            swept("extract-2d", Action::extract, square_elements, shape_2d)),
         harness::described("Copy all but the outer layer of a block of floats",
                            swept("extract-3d", Action::extract, product(map_extents), shape_3d)),
         harness::described(
             "Copy 4 floats of each line of a matrix",
             swept("extract-narrow", Action::extract, square_elements, shape_narrow)),
         harness::described(
             "Copy a block of floats from row-major to column-major order",
             single("extract-transposed", Action::extract, 64'000'000, shape_transposed)),
         harness::described("Copy a matrix of floats into a larger one",
                            single("insert-2d", Action::insert, square_elements, shape_2d)),
         harness::described("Call a function on all but a narrow border of a matrix",
                            single("for_each-2d", Action::for_each, square_elements, shape_2d))},
        {domain_draws("extract", Action::extract, 12), domain_draws("insert", Action::insert, 3),
         domain_draws("for_each", Action::for_each, 2)},
        harness::joined(extract_variant_summaries(), extract_peer_summaries())},
       {"fetch",
        fetch_variant_names(),
        {},
        {harness::described("Fold 65,536 samples at many trial periods",
                            with_fetch_task({"fetch", "trials", harness::powers_of(2, max_trials),
                                             harness::powers_of(16, max_trials), make_fetch})),
         harness::described(
             "Fold millions of samples at 16 trial periods",
             with_fetch_task({"fetch-long", "samples", {1 << 23}, {1 << 23}, make_long_fetch}))},
        {{"fetch", 3, draw_fetch}},
        fetch_variant_summaries()}},
      "Copy or visit a box of an array, and fold a signal at trial periods",
      rules()};
}

}  // namespace domain_suite

[[gnu::weak]] harness::Suite harness::make_suite() { return domain_suite::make_suite(); }
