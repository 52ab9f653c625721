#include <gtest/gtest.h>

#include <pentathlon/sort/segment_plan.hpp>
#include <pentathlon/tuning/tables.hpp>
#include <utility>

#include "tests/support/devices.hpp"

namespace pentathlon::detail::sort {
namespace {

using testing_support::eight_cores;
using testing_support::h100;

constexpr ItemKind words = kind_of<Sequence<IntegerOrder<std::uint32_t>, NoValue>>;
constexpr ItemKind pairs = kind_of<Sequence<IntegerOrder<std::uint32_t>, std::uint32_t>>;

std::pair<TileSize, Merge> steps(Index size, const ItemKind& kind,
                                 const tuning::GpuSort& table = tuning::sm_90.sort) {
  const GpuPlan chosen = plan({size, kind}, h100, table);
  return {chosen.tile, chosen.merge};
}

TEST(SortPlan, AGpusTilesAndMergesGrowWithTheSize) {
  EXPECT_EQ(steps(512, words), std::pair(TileSize::tiny, Merge::none));
  EXPECT_EQ(steps(2048, words), std::pair(TileSize::medium, Merge::none));
  EXPECT_EQ(steps(2048, pairs), std::pair(TileSize::tiny, Merge::by_rank));
  EXPECT_EQ(steps(1 << 14, words), std::pair(TileSize::small, Merge::by_rank));
  EXPECT_EQ(steps(1 << 15, words), std::pair(TileSize::medium, Merge::by_rank));
  EXPECT_EQ(steps(1 << 16, words), std::pair(TileSize::medium, Merge::in_small_buckets));
  EXPECT_EQ(steps(1 << 17, words), std::pair(TileSize::large, Merge::in_small_buckets));
  EXPECT_EQ(steps(1 << 20, words), std::pair(TileSize::large, Merge::in_large_buckets));
}

TEST(SortPlan, FollowsItsTable) {
  tuning::GpuSort table;
  table.max_items_for_small_buckets = 1 << 20;
  EXPECT_EQ(steps(1 << 20, words, table).second, Merge::in_small_buckets);
}

TEST(SortPlan, EveryItemsTilesFitSharedMemory) {
  for (std::size_t bytes = 1; bytes <= max_item_bytes; ++bytes) {
    const GpuShapes shapes =
        gpu_shapes({bytes, bytes, true, false, true}, tuning::generic_gpu.sort);
    for (const GpuTile& tile :
         {shapes.tile(TileSize::large), shapes.small_bucket, shapes.large_bucket}) {
      EXPECT_EQ(tile.items % 2, 1);
      EXPECT_LT(tile.capacity() * bytes, h100.shared_bytes) << bytes;
    }
  }
}

TEST(SortPlan, RadixIsForLargeArraysInABuiltInOrder) {
  constexpr ItemKind compared = kind_of<Sequence<CustomOrder<int, std::less<>>, NoValue>>;
  const tuning::HostSort& host = tuning::generic_host.sort;
  EXPECT_TRUE(prefers_radix({1 << 22, pairs}, tuning::sm_90.sort));
  EXPECT_FALSE(prefers_radix({1 << 20, pairs}, tuning::sm_90.sort));
  EXPECT_FALSE(prefers_radix({1 << 28, compared}, tuning::sm_90.sort));
  EXPECT_TRUE(prefers_radix({1 << 22, pairs}, {}, eight_cores, host));
  EXPECT_FALSE(prefers_radix({1 << 28, compared}, {}, eight_cores, host));
  EXPECT_FALSE(prefers_radix({1 << 13, pairs}, {}, {1, 0}, host));
  EXPECT_TRUE(prefers_radix({1 << 14, pairs}, {}, {1, 0}, host));
}

TEST(SortPlan, SampleIsForWideKeysAndForManyFloatsWithValues) {
  using Wide = IntegerOrder<std::uint64_t>;
  const auto prefers = [](Index size, const ItemKind& kind) {
    return prefers_sample({size, kind}, tuning::sm_90.sort);
  };
  EXPECT_TRUE(prefers(1 << 19, kind_of<Sequence<Wide, Index>>));
  EXPECT_FALSE(prefers(1 << 19, kind_of<Sequence<Wide, NoValue>>));
  EXPECT_TRUE(prefers(1 << 21, kind_of<Sequence<Wide, NoValue>>));
  EXPECT_TRUE(prefers(1 << 25, kind_of<Sequence<FloatOrder<float>, Index>>));
  EXPECT_FALSE(prefers(1 << 21, kind_of<Sequence<FloatOrder<float>, Index>>));
  EXPECT_FALSE(prefers(1 << 25, kind_of<Sequence<IntegerOrder<std::uint32_t>, Index>>));
}

TEST(SortPlan, AHostsRadixNeedsWorkForItsThreadsAndKeysThatMergeSlowly) {
  const auto prefers = [](Index size, const KeySample& sample) {
    return prefers_radix({size, pairs}, sample, eight_cores, tuning::generic_host.sort);
  };
  constexpr KeySample narrow{true, false, false};
  constexpr KeySample presorted{true, true, false};
  constexpr KeySample few_and_wide{false, false, true};
  EXPECT_TRUE(prefers(1 << 16, {}));
  EXPECT_FALSE(prefers(1 << 15, {}));
  EXPECT_TRUE(prefers(1 << 15, narrow));
  EXPECT_FALSE(prefers(1 << 14, narrow));
  EXPECT_FALSE(prefers(1 << 22, presorted));
  EXPECT_FALSE(prefers(1 << 22, few_and_wide));
}

TEST(SortPlan, SegmentsAreListedUnlessTheyAreOfLikeLength) {
  const tuning::GpuSort& table = tuning::sm_90.sort;
  const SizeClasses classes = segment_shapes(words, table).classes;
  ClassHistogram histogram = uniform_histogram(classes, 1000, 100);
  histogram.entries[classes.of(10)] = 50;
  const SegmentPlan even = plan_segments(1050, histogram, classes, table);
  EXPECT_FALSE(even.is_listed);
  EXPECT_EQ(even.work.entries[classes.of(100)], 1050U);
  histogram.entries[classes.of(10)] = 1000;
  EXPECT_TRUE(plan_segments(2000, histogram, classes, table).is_listed);
}

TEST(SortPlan, AHostHasATileForEachThreadThatItWakes) {
  EXPECT_EQ(plan({1000, words}, eight_cores, tuning::generic_host.sort).threads, 1U);
  const HostPlan middling = plan({1 << 13, words}, eight_cores, tuning::generic_host.sort);
  EXPECT_EQ(middling.threads * middling.tile, 1U << 13U);
  const HostPlan large = plan({1 << 24, pairs}, eight_cores, tuning::generic_host.sort);
  EXPECT_EQ(large.tile * pairs.bytes, tuning::generic_host.sort.tile_bytes);
  EXPECT_EQ(large.first_run, 4U);
}

}  // namespace
}  // namespace pentathlon::detail::sort
