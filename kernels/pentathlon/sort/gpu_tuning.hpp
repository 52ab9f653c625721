#pragma once

// The tiles and passes of `tiled` on a GPU, for each size. They were measured on an H100.

#include <pentathlon/sort/merge_tree.hpp>
#include <vector>

namespace pentathlon::detail::sort {

template <class Sequence>
class GpuTuning {
  using Item = typename Sequence::Item;
  static constexpr bool by_words = WordsOf<Sequence>::exist;
  static constexpr bool by_short_words = by_words && sizeof(Item) <= 4 && !Sequence::has_values;

  template <int Threads, int MostItems, int Teams = 1>
  using Merging = TileShape<Threads, items_within<Item>(36 * 1024, Threads, MostItems), Teams>;

  // A small tile has a short latency and spreads over more multiprocessors; a large one leaves
  // fewer runs to merge.
  using TinyTile = std::conditional_t<by_words, BitonicShape<128, 4>, Merging<256, 3>>;
  using SmallTile = std::conditional_t<by_words, BitonicShape<128, 8>, Merging<256, 5>>;
  using MediumTile = std::conditional_t<by_words, BitonicShape<128, 16>, Merging<256, 9>>;
  using LargeTile =
      std::conditional_t<by_short_words, BitonicShape<128, 32, 4>, Merging<256, 17, 3>>;
  using SmallBucket = Merging<sizeof(Item) <= 64 ? 448 : 256, 7>;
  using LargeBucket = Merging<sizeof(Item) <= 64 ? 384 : 256, 15, 3>;

  // The first of each pair waits less, and the second works less.
  using QuickRanks = SearchShape<16, 1, 3>;
  using LeanRanks = SearchShape<8, 4, 1>;
  using QuickCuts = SearchShape<16, 2, sizeof(Item) <= 4 ? 3 : 1>;
  using LeanCuts = SearchShape<8, 4, 1>;

  static constexpr Index most_in_one_tile =
      by_short_words ? MediumTile::capacity : SmallTile::capacity;
  static constexpr Index most_for_tiny_tiles = TinyTile::capacity * QuickRanks::ways;
  static constexpr Index most_for_small_tiles = SmallTile::capacity * 20;
  static constexpr Index most_for_ranks = MediumTile::capacity * 20;
  /// The samples and cuts of small buckets would be over 5% of the shortest items.
  static constexpr Index most_for_small_buckets = Sequence::bytes < 4 ? most_for_ranks : 3 << 17;

  /// At most half of a bucket's room is to be kept for the runs' part blocks.
  template <class Bucket>
  static constexpr int ways(int most, int sample_bits) {
    return support::min(most, half_way((Bucket::capacity >> sample_bits) / 2 + 1));
  }
  static constexpr int small_ways = ways<SmallBucket>(QuickCuts::ways, 5);
  static constexpr int large_bits = sizeof(Item) <= 8 ? 6 : 5;
  static constexpr int large_ways = ways<LargeBucket>(16, large_bits);

 public:
  template <class Call>
  static void sort(const Call& call) {
    const Index size = call.size;
    const auto wave =
        static_cast<Index>(support::Backend<typename Call::Exec>::processors(call.exec));
    if (size <= TinyTile::capacity) {
      sort_tiles<TinyTile>(call.exec, call.data, call.data, size);
    } else if (size <= SmallTile::capacity) {
      sort_tiles<SmallTile>(call.exec, call.data, call.data, size);
    } else if (size <= most_in_one_tile) {
      sort_tiles<MediumTile>(call.exec, call.data, call.data, size);
    } else if (size <= most_for_tiny_tiles) {
      sort_by_rank<TinyTile, QuickRanks>(call);
    } else if (size <= most_for_small_tiles) {
      sort_by_rank<SmallTile, LeanRanks>(call);
    } else if (size <= most_for_ranks) {
      sort_by_rank<MediumTile, LeanRanks>(call);
    } else if (size <= most_for_small_buckets) {
      const BucketPlan plan{small_ways, 5, wave};
      if (count_passes(size, MediumTile::capacity, small_ways) ==
          count_passes(size, LargeTile::capacity, small_ways)) {
        sort_by_buckets<MediumTile, SmallBucket, QuickCuts>(call, plan);
      } else {
        sort_by_buckets<LargeTile, SmallBucket, QuickCuts>(call, plan);
      }
    } else {
      sort_by_buckets<LargeTile, LargeBucket, LeanCuts>(call, {large_ways, large_bits, wave});
    }
  }

  /// The last size before each change of tile or of the number of passes, for tests.
  static std::vector<Index> thresholds() {
    return {TinyTile::capacity,
            SmallTile::capacity,
            most_in_one_tile,
            most_for_tiny_tiles,
            most_for_small_tiles,
            most_for_ranks,
            MediumTile::capacity * small_ways,
            LargeTile::capacity * small_ways,
            most_for_small_buckets,
            LargeTile::capacity * large_ways * large_ways};
  }
};

}  // namespace pentathlon::detail::sort
