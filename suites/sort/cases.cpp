#include <algorithm>
#include <numeric>

#include "harness/random.hpp"
#include "harness/runtime.hpp"
#include "harness/survey.hpp"
#include "suites/sort/peers.hpp"
#include "suites/sort/workload.hpp"

namespace sort_suite {
namespace {

constexpr std::int64_t most_swept = std::int64_t{1} << 20;
constexpr std::int64_t largest = std::int64_t{1} << 24;
/// The sweep jumps from sizes under the harness's time cap to one that is far over it.
constexpr std::int64_t most_for_naive = std::int64_t{1} << 23;

template <class Key>
class CaseWorkload final : public Workload<Key> {
 public:
  explicit CaseWorkload(Items<Key> input) : Workload<Key>(std::move(input), false) {}

  harness::Trial prepare(const std::string& name) override {
    if (name == "naive" && harness::runs_on_gpu() && this->sorted().keys.size() > most_for_naive) {
      throw harness::NotApplicable(
          "time cap: one GPU thread would take seconds over the last merge");
    }
    const std::vector<std::string> peers = peer_names();
    if (std::find(peers.begin(), peers.end(), name) == peers.end()) {
      return Workload<Key>::prepare(name);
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

/// With values, each is its key's position in the input.
template <class Key>
harness::Case swept(const std::string& name, MakeKeys<Key> make_keys, bool with_values = false) {
  return {name, "keys", harness::powers_of(2, most_swept, {largest}),
          harness::powers_of(16, most_swept), [=](std::int64_t size, std::uint64_t seed) {
            Workload<Key>::require_memory(static_cast<double>(size), with_values);
            Items<Key> input{make_keys(size, seed)};
            if (with_values) {
              std::vector<Value>& values = input.values.emplace(input.keys.size());
              std::iota(values.begin(), values.end(), Value{0});
            }
            return std::make_unique<CaseWorkload<Key>>(std::move(input));
          }};
}

harness::Case with_one_more_key(harness::Case powers) {
  for (std::int64_t& size : powers.full_sizes) ++size;
  for (std::int64_t& size : powers.quick_sizes) ++size;
  return powers;
}

std::vector<harness::Case> cases() {
  return {swept("u32-uniform", uniform),
          swept("u32-sorted", sorted),
          swept("u32-reversed", reversed),
          swept("u32-few", few),
          swept("f64-uniform", uniform_doubles),
          swept("pairs-u32", uniform, true),
          with_one_more_key(swept("u32-odd", uniform))};
}

/// One of the cases but the last, which repeats the first. It has any size, up to where `naive`
/// would take most of the survey's time.
harness::Case draw_shape(harness::Random& random, double bytes) {
  const std::vector<harness::Case> all = cases();
  const harness::Case& source = all[random.between(0, static_cast<std::int64_t>(all.size()) - 2)];
  const std::int64_t size = harness::draw_magnitude(random, bytes / 1e4 + 1, bytes / 200 + 1);
  return harness::one_shape(source.name, "keys", size,
                            [=](std::uint64_t seed) { return source.make(size, seed); });
}

}  // namespace
}  // namespace sort_suite

harness::Suite harness::make_suite() {
  return {"sort",
          {{"sort",
            sort_suite::variant_names(),
            sort_suite::peer_names(),
            sort_suite::cases(),
            {{"sort", 3, sort_suite::draw_shape}}}}};
}
