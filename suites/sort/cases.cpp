#include "suites/sort/cases.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "harness/runtime/runtime.hpp"
#include "harness/suite/random.hpp"
#include "harness/suite/survey.hpp"
#include "suites/sort/peers.hpp"
#include "suites/sort/rules.hpp"
#include "suites/sort/workload.hpp"

namespace sort_suite {
namespace {

constexpr std::int64_t max_swept = std::int64_t{1} << 20;
constexpr std::int64_t largest = std::int64_t{1} << 24;
constexpr std::int64_t max_of_long_sweeps = std::int64_t{1} << 28;
/// The sweep jumps from sizes under the harness's time cap to one that is far over it.
constexpr std::int64_t max_serial_keys = std::int64_t{1} << 23;
constexpr std::int64_t max_serial_segment = std::int64_t{1} << 17;

Offset longest_segment(const std::vector<Offset>& offsets) {
  return std::transform_reduce(
      offsets.begin() + 1, offsets.end(), offsets.begin(), 0,
      [](Offset a, Offset b) { return std::max(a, b); }, std::minus<>());
}

template <class Key>
class CaseWorkload final : public Workload<Key> {
 public:
  explicit CaseWorkload(Items<Key> input) : Workload<Key>(std::move(input), false) {}

  harness::Trial prepare(const std::string& name) override {
    const auto& offsets = this->input().offsets;
    const std::vector<std::string> peers = offsets ? segment_peer_names() : peer_names();
    if (std::find(peers.begin(), peers.end(), name) == peers.end()) {
      if (harness::runs_on_gpu() && has_serial_step(name) &&
          (offsets ? longest_segment(*offsets) > max_serial_segment
                   : this->sorted().keys.size() > max_serial_keys)) {
        throw harness::NotApplicable("time cap: one GPU thread would take seconds over its merges");
      }
      return Workload<Key>::prepare(name);
    }
    if constexpr (std::is_same_v<Key, std::uint32_t>) {
      if (offsets) {
        return prepare_segment_peer(this->original().arguments(false),
                                    this->sorted().arguments(false));
      }
    }
    const std::vector<Key>& keys = this->input().keys;
    return prepare_peer<Key>(name,
                             {this->sorted().arguments(false), this->original().arguments(false),
                              std::count(keys.begin(), keys.end(), keys.front())});
  }
};

template <class Key>
using MakeKeys = std::vector<Key> (*)(std::int64_t size, std::uint64_t seed);

std::vector<std::uint32_t> uniform(std::int64_t size, std::uint64_t seed) {
  return harness::random_vector<std::uint32_t>(
      size, seed, [](harness::Random& random) { return random.bits(); });
}

/// One random key from each of `size` equal parts of the range.
std::vector<std::uint32_t> sorted(std::int64_t size, std::uint64_t seed) {
  std::vector<std::uint32_t> keys = uniform(size, seed);
  for (std::uint64_t i = 0; i < keys.size(); ++i) {
    keys[i] = static_cast<std::uint32_t>(((i << 32U) + keys[i]) / keys.size());
  }
  return keys;
}

std::vector<std::uint32_t> reversed(std::int64_t size, std::uint64_t seed) {
  std::vector<std::uint32_t> keys = sorted(size, seed);
  std::reverse(keys.begin(), keys.end());
  return keys;
}

/// 16 distinct keys, spread over the range.
std::vector<std::uint32_t> few(std::int64_t size, std::uint64_t seed) {
  return harness::random_vector<std::uint32_t>(
      size, seed, [](harness::Random& random) { return random.between(0, 15) * 0x11111111; });
}

std::vector<double> uniform_doubles(std::int64_t size, std::uint64_t seed) {
  return harness::random_vector<double>(
      size, seed, [](harness::Random& random) { return 2 * random.unit() - 1; });
}

/// The cells of particles in a grid of 100,000.
std::vector<std::uint32_t> cells(std::int64_t size, std::uint64_t seed) {
  return harness::random_vector<std::uint32_t>(
      size, seed, [](harness::Random& random) { return random.between(0, 99'999); });
}

/// Points spread evenly over a cube have 21 random bits on each axis, so their codes have 63.
std::vector<std::uint64_t> morton_codes(std::int64_t size, std::uint64_t seed) {
  return harness::random_vector<std::uint64_t>(
      size, seed, [](harness::Random& random) { return random.bits() >> 1U; });
}

/// With values, each is its key's position in the input.
template <class Key>
harness::Case swept(const std::string& name, MakeKeys<Key> make_keys, bool with_values = false) {
  harness::Case made{name, "keys", harness::powers_of(2, max_swept, {largest}),
                     harness::powers_of(16, max_swept), [=](std::int64_t size, std::uint64_t seed) {
                       Workload<Key>::require_memory(static_cast<double>(size), with_values);
                       Items<Key> input{make_keys(size, seed)};
                       if (with_values) {
                         std::vector<Value>& values = input.values.emplace(input.keys.size());
                         std::iota(values.begin(), values.end(), Value{0});
                       }
                       return std::make_unique<CaseWorkload<Key>>(std::move(input));
                     }};
  made.task = Workload<Key>::task_name(with_values, false);
  return made;
}

harness::Case with_one_more_key(harness::Case powers) {
  for (std::int64_t& size : powers.full_sizes) ++size;
  for (std::int64_t& size : powers.quick_sizes) ++size;
  return powers;
}

harness::Case with_full_sizes(harness::Case source, harness::Sizes sizes) {
  source.full_sizes = std::move(sizes);
  return source;
}

using DrawLength = std::function<std::int64_t(harness::Random&)>;

/// Random keys in segments, of which the last is cut short.
harness::Case rows(const std::string& name, const DrawLength& draw_length) {
  harness::Case segmented{
      "rows-" + name, "keys", harness::powers_of(4, largest), harness::powers_of(16, max_swept),
      [=](std::int64_t size, std::uint64_t seed) {
        harness::require(size <= std::numeric_limits<Offset>::max(),
                         "a sort takes fewer than 2^31 keys");
        Workload<std::uint32_t>::require_memory(1.125 * static_cast<double>(size), false);
        Items<std::uint32_t> input{uniform(size, seed)};
        std::vector<Offset>& offsets = input.offsets.emplace(1, 0);
        for (harness::Random random(seed + 1); offsets.back() < size;) {
          offsets.push_back(
              static_cast<Offset>(std::min(offsets.back() + draw_length(random), size)));
        }
        return std::make_unique<CaseWorkload<std::uint32_t>>(std::move(input));
      }};
  segmented.peers = segment_peer_names();
  segmented.task = Workload<std::uint32_t>::task_name(false, true);
  return segmented;
}

harness::Case rows(std::int64_t length) {
  return described(
      harness::join("Random keys in segments of ", length, ", each sorted by itself"),
      rows(std::to_string(length), [=](harness::Random& /*random*/) { return length; }));
}

/// A power law, as the degrees of a graph have.
std::int64_t mixed_length(harness::Random& random) {
  return static_cast<std::int64_t>(std::min(8 / std::pow(1 - random.unit(), 1 / 1.1), 1e6));
}

std::vector<harness::Case> cases() {
  const harness::Sizes long_sweep = harness::powers_of(2, max_of_long_sweeps);
  const harness::Sizes decades = harness::powers_of(10, 10'000'000);
  return {described("Random keys of 32 bits",
                    with_full_sizes(swept("u32-uniform", uniform), long_sweep)),
          described("Keys of 32 bits that are in order already", swept("u32-sorted", sorted)),
          described("Keys of 32 bits in falling order", swept("u32-reversed", reversed)),
          described("Keys of 32 bits with 16 distinct values", swept("u32-few", few)),
          described("Random doubles", swept("f64-uniform", uniform_doubles)),
          described("Random keys of 32 bits, each with a value",
                    with_full_sizes(swept("pairs-u32", uniform, true), long_sweep)),
          described("Random keys of 32 bits, one more than a power of two",
                    with_one_more_key(swept("u32-odd", uniform))),
          described("Cell numbers below 100,000, each with a value",
                    with_full_sizes(swept("pairs-cells", cells, true), decades)),
          described("Morton codes of 63 bits, each with a value",
                    with_full_sizes(swept("pairs-morton", morton_codes, true), decades)),
          rows(8),
          rows(32),
          rows(100),
          rows(1000),
          rows(10000),
          described("Random keys in segments whose lengths follow a power law",
                    rows("mixed", mixed_length))};
}

/// One of the first six cases. It has any size, up to where `naive` would take most of the survey's
/// time.
harness::Case draw_shape(harness::Random& random, double bytes) {
  const harness::Case source = cases()[random.between(0, 5)];
  const std::int64_t size = harness::draw_magnitude(random, bytes / 1e4 + 1, bytes / 200 + 1);
  return with_task(harness::one_shape(source.name, "keys", size,
                                      [=](std::uint64_t seed) { return source.make(size, seed); }),
                   source.task);
}

}  // namespace

harness::Suite make_suite() {
  return {"sort",
          {{"sort",
            variant_names(),
            peer_names(),
            cases(),
            {{"sort", 3, draw_shape}},
            harness::joined(variant_summaries(), peer_summaries())}},
          "Sort keys stably, alone, with values or in segments",
          rules()};
}

}  // namespace sort_suite

[[gnu::weak]] harness::Suite harness::make_suite() { return sort_suite::make_suite(); }
