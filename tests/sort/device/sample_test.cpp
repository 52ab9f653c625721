// The kernels of `sample` with tiny tiles, so that short inputs need two levels, on every backend.

#include <gmock/gmock.h>

#include <algorithm>
#include <pentathlon/sort.hpp>

#include "harness/runtime/device/execution.hpp"
#include "harness/suite/random.hpp"
#include "suites/sort/workload.hpp"
#include "tests/sort/awkward_keys.hpp"

namespace sort_suite {
namespace {

namespace inner = pentathlon::detail::sort;
using Keys = std::vector<std::uint64_t>;

struct TinyShapes {
  using Sample = inner::TileShape<256, 4>;
  using Count = inner::TileShape<64, 2>;
  using Move = inner::TileShape<256, 2>;
  using Bucket = inner::TileShape<64, 4>;
  using Long = inner::TileShape<64, 3>;
};

/// Its buckets are so full that many overflow.
template <class Key>
void expect_sorts(const std::vector<Key>& keys, bool descending = false) {
  const auto order = inner::make_order<Key>(descending ? pentathlon::SortOrder::descending
                                                       : pentathlon::SortOrder::ascending);
  using Sequence = inner::Sequence<std::remove_const_t<decltype(order)>, Value>;
  const DeviceItems<Key> items({keys, positions(keys.size())});
  pentathlon::tuning::SampleSort table;
  table.bucket_fill = 0.7;
  harness::release_workspace();
  inner::sample_sort<TinyShapes>(
      inner::Call<harness::Exec, Sequence>{harness::exec(),
                                           harness::workspace(),
                                           {order, {items.keys.data()}, {items.values.data()}},
                                           static_cast<inner::Index>(keys.size())},
      table);
  const std::vector<Value> expected = expected_order(keys, descending);
  EXPECT_TRUE(same_bits(items.keys.to_host(), permuted(keys, expected))) << keys.size();
  EXPECT_TRUE(same_bits(items.values.to_host(), expected)) << keys.size();
}

constexpr int one_level = 15'001;
constexpr int two_levels = 100'003;

TEST(SortSample, AwkwardKeysInBothDirections) {
  for (const int size : {2, 90, 513, one_level, two_levels}) {
    expect_sorts(awkward_keys<std::uint64_t>(size, size), size % 2 == 0);
    expect_sorts(awkward_keys<double>(size, size), size % 3 == 0);
    expect_sorts(awkward_keys<std::uint32_t>(size, size), size % 3 == 0);
    expect_sorts(awkward_keys<float>(size, size), size % 2 == 0);
  }
}

TEST(SortSample, KeysThatCrowdACell) {
  using Draw = std::uint64_t (*)(harness::Random&);
  const Draw draws[] = {
      [](harness::Random& r) { return r.bits() >> r.between(0, 63); },
      [](harness::Random& r) { return r.bits() % 300 * 0x9e3779b97f4a7c15U; },
      [](harness::Random& r) { return r.bits() & 0x8000100000070003U; },
      [](harness::Random& r) { return r.between(0, 99) > 0 ? ~std::uint64_t{0} : r.bits(); }};
  for (const Draw draw : draws) {
    for (const int size : {one_level, two_levels}) {
      Keys keys = harness::random_vector<std::uint64_t>(size, size, draw);
      expect_sorts(keys);
      std::sort(keys.rbegin(), keys.rend());
      expect_sorts(keys);
    }
  }
}

TEST(SortSample, SortedKeysAndThoseWithOneDescent) {
  for (const int size : {one_level, two_levels}) {
    Keys sorted(size);
    for (int i = 0; i < size; ++i) sorted[i] = 1 + i / 3;
    expect_sorts(sorted);
    for (const int at : {1, 512, size - 1}) {
      Keys keys = sorted;
      keys[at] = keys[at - 1] - 1;
      expect_sorts(keys);
    }
  }
}

TEST(SortSample, IsAutosChoiceForLargeInputsWithinOneCopyAndTenPercent) {
  if (pentathlon::backend::large_team_bytes<harness::Exec>() < inner::min_sample_team_bytes) {
    GTEST_SKIP() << "This build lacks the variant";
  }
  for (const int size : {pentathlon::tuning::gpu_sort.min_sample_pairs + 77, 5'000'001}) {
    const Items<double> input{awkward_keys<double>(size, 2), positions(size)};
    const DeviceItems<double> items(input);
    harness::release_workspace();
    EXPECT_EQ(run(items.arguments(true), "auto"), "sample");
    EXPECT_LE(harness::workspace_bytes(), (items.keys.bytes() + items.values.bytes()) * 11 / 10);
    EXPECT_TRUE(same_bits(items.values.to_host(), reference(input, true).values.value()));
  }
}

}  // namespace
}  // namespace sort_suite
