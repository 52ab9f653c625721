#pragma once

// Where a range is sampled, and the sort of the whole array's sample by all the SMs.

#include <pentathlon/sort/tuning.hpp>
#include <pentathlon/sort/variants/radix/gpu/prefixes.hpp>
#include <pentathlon/sort/variants/sample/splitters.hpp>

namespace pentathlon::detail::sort {

/// One key from each of equal parts of a range, so that a stable sort leaves equal keys by
/// position.
class RangeSample {
 public:
  /// How many of the level's ways the range uses, and the keys for each and for all.
  int buckets;
  int per_bucket;
  int count;

  /// It has at most `capacity` keys.
  template <class Sequence>
  PENTATHLON_INLINE RangeSample(const Level<Sequence>& level, Index begin, Index length,
                                int capacity)
      : buckets(static_cast<int>(
            support::min<Index>(support::ceil_div(length, level.bucket_size), level.ways))),
        per_bucket(support::min(support::min(int{max_per_bucket}, capacity / buckets),
                                static_cast<int>(length) / buckets)),
        count(buckets * per_bucket),
        seed_(level.seed),
        begin_(begin),
        spacing_(length / count),
        longer_(length % count) {}

  PENTATHLON_INLINE Index position_of(Index number) const {
    const Index first = begin_ + number * spacing_ + support::min(number, longer_);
    return first + hash_below(seed_ + first, spacing_ + (number < longer_ ? 1 : 0));
  }

  /// Keeps a key of the sorted sample in `ends`, if it is the last of a bucket.
  template <class Code>
  PENTATHLON_INLINE void note(Item<Code, Index>* ends, int place, Code code, int number) const {
    if ((place + 1) % per_bucket == 0) ends[place / per_bucket] = {code, position_of(number)};
  }

 private:
  static constexpr int max_per_bucket = tuning::gpu_sort.sample.samples_per_bucket;

  std::uint64_t seed_;
  Index begin_;
  Index spacing_;
  Index longer_;
};

/// What the splitters need of a sorted sample.
template <class Code>
struct SampleEnds {
  Code least;
  Item<Code, Index> of_buckets[digit_values];
};

/// The first level has one range, whose sample one team would sort while all others wait. So each
/// team takes the keys between two random pivots, and ranks them by comparing all pairs.
template <class Shape, class Sequence>
struct SortFirstSample {
  using Order = typename Sequence::Order;
  using Code = typename Sequence::Code;
  /// A key's ordinal, and its number in the sample.
  using Entry = Item<Code, Index>;
  static constexpr int threads = Shape::threads;
  /// With fewer keys for each team, choosing the pivots would take longest.
  static constexpr int min_per_team = 32;

  struct Scratch {
    Code ordinals[Shape::capacity];
    std::uint16_t numbers[Shape::capacity];
    Entry pivots[2];
    std::uint32_t below;
    std::uint32_t between;
  };

  Level<Sequence> level;
  RangeSample sample;
  SampleEnds<Code>* ends;

  template <class Team>
  PENTATHLON_INLINE void operator()(const Team& team, backend::Grid grid, char* memory) const {
    Scratch& scratch = *reinterpret_cast<Scratch*>(memory);
    backend::PerThread<Code[Shape::items], threads> own;
    backend::for_each_thread<threads>(team, [&](int thread) {
      PENTATHLON_UNROLL
      for (int i = 0; i < Shape::items; ++i) {
        if (thread + i * threads < sample.count) own[thread][i] = code_of(thread + i * threads);
      }
    });
    choose_pivots(team, grid, scratch);
    backend::for_each_thread<threads>(team, [&](int thread) {
      int below = 0;
      PENTATHLON_UNROLL
      for (int i = 0; i < Shape::items; ++i) {
        if (thread + i * threads >= sample.count) break;
        const Entry entry{Order::ordinal(own[thread][i]), static_cast<Index>(thread + i * threads)};
        if (precedes(entry, scratch.pivots[0])) {
          ++below;
        } else if (precedes(entry, scratch.pivots[1])) {
          list(scratch, backend::shared_add(&scratch.between, 1), entry);
        }
      }
      backend::shared_add(&scratch.below, below);
    });
    backend::team_barrier(team);
    rank_listed(team, scratch, scratch.between, [&](int rank, const Entry& entry) {
      const int place = scratch.below + rank;
      const Code code = code_of(entry.value);
      if (place == 0) ends->least = code;
      sample.note(ends->of_buckets, place, code, entry.value);
    });
  }

 private:
  PENTATHLON_INLINE Code code_of(Index number) const {
    return level.from.code(sample.position_of(number));
  }

  PENTATHLON_INLINE static bool precedes(const Entry& a, const Entry& b) {
    return a.value < b.value ? a.code <= b.code : a.code < b.code;
  }

  PENTATHLON_INLINE static void list(Scratch& scratch, int slot, const Entry& entry) {
    scratch.ordinals[slot] = entry.code;
    scratch.numbers[slot] = static_cast<std::uint16_t>(entry.value);
  }

  template <class Team, class Use>
  PENTATHLON_INLINE static void rank_listed(const Team& team, const Scratch& scratch, int count,
                                            const Use& use) {
    const auto entry_at = [&](int slot) {
      return Entry{scratch.ordinals[slot], scratch.numbers[slot]};
    };
    backend::for_each_thread<threads>(team, [&](int thread) {
      for (int slot = thread; slot < count; slot += threads) {
        const Entry entry = entry_at(slot);
        int rank = 0;
        for (int other = 0; other < count; ++other)
          rank += precedes(entry_at(other), entry) ? 1 : 0;
        use(rank, entry);
      }
    });
  }

  /// Every team draws the same keys. Taking every second of them evens out the teams' shares.
  template <class Team>
  PENTATHLON_INLINE void choose_pivots(const Team& team, backend::Grid grid,
                                       Scratch& scratch) const {
    const int drawn = 2 * grid.teams - 1;
    const Index spacing = sample.count / drawn;
    backend::for_each_thread<threads>(team, [&](int thread) {
      for (int k = thread; k < drawn; k += threads) {
        const Index number = k * spacing + hash_below(~level.seed + k, spacing);
        list(scratch, k, {Order::ordinal(code_of(number)), number});
      }
      if (thread > 0) return;
      scratch.pivots[0] = {0, 0};
      scratch.pivots[1] = {static_cast<Code>(~Code{0}), static_cast<Index>(sample.count)};
      scratch.below = scratch.between = 0;
    });
    backend::team_barrier(team);
    rank_listed(team, scratch, drawn, [&](int rank, const Entry& entry) {
      if (rank == 2 * grid.rank - 1) scratch.pivots[0] = entry;
      if (rank == 2 * grid.rank + 1) scratch.pivots[1] = entry;
    });
    backend::team_barrier(team);
  }
};

}  // namespace pentathlon::detail::sort
