#include <algorithm>

#include "harness/random.hpp"
#include "harness/suite.hpp"
#include "suites/domain/extract_workload.hpp"
#include "suites/domain/fetch_workload.hpp"

namespace domain_suite {
namespace {

using WorkloadPointer = std::unique_ptr<harness::Workload>;

constexpr std::int64_t most_swept_elements = std::int64_t{1} << 20;
constexpr std::int64_t square_elements = std::int64_t{8192} * 8192;
constexpr Triple map_extents{1701, 1701, 11};
constexpr std::int64_t most_trials = std::int64_t{1} << 14;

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

WorkloadPointer make_extract(const Triple& extents, const Bounds& domain, std::uint64_t seed) {
  ExtractWorkload<float>::require_memory(extents, domain);
  return std::make_unique<ExtractWorkload<float>>(
      ExtractInput<float>{extents, true, domain, random_floats(product(extents), seed)});
}

WorkloadPointer make_2d(std::int64_t elements, std::uint64_t seed) {
  const Triple extents = split(elements, 2);
  const Bounds inner{{2, 2, 0}, {extents[0] - 1, extents[1] - 1, 1}};
  const Bounds everything{{0, 0, 0}, extents};
  return make_extract(extents, std::min(extents[0], extents[1]) < 4 ? everything : inner, seed);
}

/// An axis too short for a border is kept whole.
WorkloadPointer make_3d(std::int64_t elements, std::uint64_t seed) {
  const Triple extents = elements == product(map_extents) ? map_extents : split(elements, 3);
  Bounds domain;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    domain.begin[axis] = extents[axis] > 2 ? 1 : 0;
    domain.end[axis] = extents[axis] - domain.begin[axis];
  }
  return make_extract(extents, domain, seed);
}

WorkloadPointer make_narrow(std::int64_t elements, std::uint64_t seed) {
  const Triple extents = split(elements, 2);
  const std::int64_t end = std::min<std::int64_t>(extents[0], 6);
  return make_extract(extents, {{std::max<std::int64_t>(end - 4, 0), 0, 0}, {end, extents[1], 1}},
                      seed);
}

/// The periods rise in even steps.
WorkloadPointer make_fetch(std::int64_t trials, std::uint64_t seed) {
  constexpr std::int64_t samples = 65536;
  constexpr double shortest = samples / 273.0;
  constexpr double longest = samples / 137.0;
  harness::require_memory(0, static_cast<double>(trials) * longest * sizeof(float));
  FetchInput input{random_floats(samples, seed), {}};
  const auto steps = static_cast<double>(std::max<std::int64_t>(trials - 1, 1));
  for (std::int64_t trial = 0; trial < trials; ++trial) {
    input.periods.push_back(shortest + (longest - shortest) * (static_cast<double>(trial) / steps));
  }
  const std::int64_t width = input.most_bins();
  return std::make_unique<FetchWorkload>(std::move(input), width);
}

harness::Case extract_case(const char* name, std::int64_t largest, decltype(&make_2d) make) {
  return {name, "elements", harness::powers_of(2, most_swept_elements, {largest}),
          harness::powers_of(16, most_swept_elements), make};
}

}  // namespace
}  // namespace domain_suite

harness::Suite harness::make_suite() {
  using namespace domain_suite;
  return {
      "domain",
      {{"extract",
        extract_variant_names(),
        extract_peer_names(),
        {extract_case("extract-2d", square_elements, make_2d),
         extract_case("extract-3d", product(map_extents), make_3d),
         extract_case("extract-narrow", square_elements, make_narrow)}},
       {"fetch",
        fetch_variant_names(),
        {},
        {{"fetch", "trials", powers_of(2, most_trials), powers_of(16, most_trials), make_fetch}}}}};
}
