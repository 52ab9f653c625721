#pragma once

// The host queues all levels at once. It knows how many buckets each has, and the device their
// sizes.

#include <cmath>
#include <pentathlon/sort/detail/call/call.hpp>
#include <pentathlon/sort/variants/sample/buckets.hpp>
#include <pentathlon/sort/variants/sample/choose_splitters.hpp>
#include <pentathlon/sort/variants/sample/partition.hpp>
#include <random>

namespace pentathlon::detail::sort {

template <class Shape, class Exec, class Kernel>
void launch_shaped(const char* label, const Exec& exec, std::int64_t teams, const Kernel& kernel) {
  constexpr int bytes = sizeof(typename Kernel::Scratch);
  backend::launch_large_teams<Shape::threads, Shape::teams, bytes>(
      label, exec, static_cast<int>(teams), bytes, kernel);
}

/// With less shared memory the samples are too small, and many buckets overflow.
inline constexpr int min_sample_team_bytes = 163 * 1024;

/// The tiles for a GPU whose teams may have `TeamBytes` of shared memory.
template <class Sequence, int TeamBytes>
struct SampleShapes {
  static constexpr tuning::SampleSort table = tuning::gpu_sort.sample;
  static constexpr bool is_narrow = sizeof(typename Sequence::Code) == 4 && Sequence::bytes <= 8;
  static constexpr tuning::Tile count = is_narrow ? table.narrow_count : table.count;
  static constexpr tuning::Tile move = is_narrow ? table.narrow_move : table.move;
  static constexpr tuning::Tile bucket = is_narrow ? table.narrow_bucket : table.bucket;

  /// With as many of its items as fit, at `bytes` each besides what CellSort needs.
  static constexpr int items_of(const tuning::Tile& tile, int bytes) {
    constexpr int others = 10 * 1024;
    const int room = (TeamBytes - others) / tile.threads - 4 * cell_words_per_thread;
    return support::min(tile.items, room / (bytes + 4) / cell_batch * cell_batch);
  }

  using Sample =
      TileShape<table.sample.threads, items_of(table.sample, sizeof(typename Sequence::Code))>;
  using Count = TileShape<count.threads, count.items, count.min_teams>;
  using Move = TileShape<move.threads, move.items, move.min_teams>;
  using Bucket = TileShape<bucket.threads, items_of(bucket, Sequence::bytes), bucket.min_teams>;
  using Long = TileShape<table.long_bucket.threads, table.long_bucket.items>;
};

/// `Shapes` has a TileShape for each kernel: Sample, Count, Move, Bucket and Long.
template <class Shapes, class Call>
void sample_sort(const Call& call, const tuning::SampleSort& table) {
  using Sequence = typename Call::Sequence;
  using Code = typename Sequence::Code;
  static const std::uint64_t seed = std::uint64_t{std::random_device()()} << 32U;
  const int units = backend::device_of(call.exec).compute_units;
  const auto bucket_size = static_cast<Index>(table.bucket_fill * Shapes::Bucket::capacity);
  const double buckets = std::ceil(static_cast<double>(call.size) / bucket_size);
  int levels = 1;
  while (std::pow(digit_values / table.slack, levels) * table.slack < buckets) ++levels;
  const double ways = std::pow(buckets, 1.0 / levels);

  const auto buffers = call.buffers(levels);
  Level<Sequence> level{};
  level.seed = seed;
  level.buckets = {1, call.size};
  level.is_unsorted = call.template temporary<Index>("pentathlon::sort::long_buckets",
                                                     2 + call.size / Shapes::Bucket::capacity);
  Index* const long_ones = level.is_unsorted + 1;
  auto* const ends = call.template temporary<SampleEnds<Code>>("pentathlon::sort::sample", 1);
  for (int done = 0; done < levels; ++done) {
    level.from = buffers.before(done);
    level.to = buffers.before(done + 1);
    level.ranges = level.buckets;
    // Ranges differ in length, so the later levels have ways to spare for the longer ones.
    level.ways = support::min(
        2 * static_cast<int>(std::ceil(ways * (done > 0 ? table.slack : 1) / 2)), digit_values);
    level.bucket_size = static_cast<Index>(bucket_size * std::pow(ways, levels - 1 - done));
    const Index count = level.ranges.count * level.ways;
    const std::string name = "pentathlon::sort::level" + std::to_string(done);
    auto* const bounds = call.template temporary<Code>(name + "_bounds", 2 * std::size_t{count});
    auto* const begins = call.template temporary<Index>(name + "_begins", count);
    level.buckets = {count, call.size, begins, bounds, bounds + count};
    const double tiles = std::ceil(static_cast<double>(call.size) / Shapes::Move::capacity);
    const double each = std::ceil(tiles / (table.parts_per_sm * units));
    level.parts = static_cast<int>(
        std::ceil(tiles / each / std::pow(ways, done) * (done > 0 ? table.slack : 1)));
    const std::int64_t teams = std::int64_t{level.ranges.count} * level.parts;
    level.splitters = call.template temporary<Splitters<typename Sequence::Order>>(
        name + "_splitters", level.ranges.count);
    level.counts = call.template temporary<Index>(name + "_counts",
                                                  (teams + level.ranges.count) * level.width());

    if (done == 0) {
      using Sort = SortFirstSample<typename Shapes::Sample, Sequence>;
      const RangeSample sample(level, 0, call.size, Shapes::Sample::capacity);
      launch_shaped<typename Shapes::Sample>(
          "pentathlon::sort::sort_sample", call.exec,
          support::min(support::ceil_div(sample.count, Sort::min_per_team), units),
          Sort{level, sample, ends});
    }
    launch_shaped<typename Shapes::Sample>(
        "pentathlon::sort::choose_splitters", call.exec, level.ranges.count,
        ChooseSplitters<typename Shapes::Sample, Sequence>{level, ends, long_ones});
    launch_shaped<typename Shapes::Count>(
        "pentathlon::sort::count_buckets", call.exec, teams,
        CountBuckets<typename Shapes::Count, Shapes::Move::capacity, Sequence>{level});
    if (level.parts > max_unscanned_parts) {
      backend::launch_teams<ColumnScan::threads>(
          "pentathlon::sort::scan_parts", call.exec,
          level.ranges.count * (level.width() / ColumnScan::columns),
          backend::aligned_scratch_bytes(ColumnScan::threads * sizeof(Index)),
          ScanParts<Sequence>{level});
    }
    launch_shaped<typename Shapes::Move>("pentathlon::sort::move_to_buckets", call.exec, teams,
                                         MoveToBuckets<typename Shapes::Move, Sequence>{level});
  }
  const BucketWork<Sequence> work{buffers, levels, level.buckets, long_ones};
  launch_shaped<typename Shapes::Bucket>("pentathlon::sort::sort_buckets", call.exec,
                                         work.buckets.count,
                                         SortBuckets<typename Shapes::Bucket, Sequence>{work});
  launch_shaped<typename Shapes::Long>("pentathlon::sort::sort_long_buckets", call.exec,
                                       Shapes::Long::teams * units,
                                       SortLongBuckets<typename Shapes::Long, Sequence>{work});
}

}  // namespace pentathlon::detail::sort
