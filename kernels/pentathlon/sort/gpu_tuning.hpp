#pragma once

// The tiles and passes of `tiled` on a GPU, for each size. They were measured on an H100.

#include <pentathlon/sort/merge_tree.hpp>
#include <vector>

namespace pentathlon::detail::sort {

template <class Sequence>
struct GpuTuning {
  using Item = typename Sequence::Item;
  static constexpr bool by_words = WordsOf<Sequence>::exist;
  static constexpr bool narrow = by_words && sizeof(Item) <= 4 && !WordsOf<Sequence>::need_items;

  template <int Threads, int MostItems, int Teams = 1>
  using Merging = TileShape<Threads, items_within<Item>(36 * 1024, Threads, MostItems), Teams>;

  using Small = std::conditional_t<by_words, BitonicShape<128, 8>, Merging<256, 5>>;
  using Medium = std::conditional_t<narrow, BitonicShape<256, 16, 4>, Merging<256, 9>>;
  using Large = std::conditional_t<narrow, BitonicShape<128, 32, 4>, Merging<256, 17, 3>>;
  using SmallBucket = Merging<256, 11>;
  using LargeBucket = Merging<256, 17, narrow ? 5 : 3>;
  using Search = SearchShape<8, 2, 1>;

  template <class Bucket>
  static constexpr int ways(int sample_bits) {
    return support::min(16, half_way(Bucket::capacity / 3 >> sample_bits));
  }

  static std::vector<Index> thresholds() {
    return {Small::capacity, Small::capacity * 16, Medium::capacity * 16, 1 << 19};
  }

  template <class Call>
  static void sort(const Call& call) {
    const auto wave =
        static_cast<Index>(support::Backend<typename Call::Exec>::processors(call.exec));
    if (call.size <= Small::capacity * 16) {
      sort_by_rank<Small, Search>(call);
    } else if (call.size <= 1 << 19 && sizeof(Item) >= 4) {
      sort_by_buckets<Medium, SmallBucket, Search>(call, {ways<SmallBucket>(5), 5, wave});
    } else {
      sort_by_buckets<Large, LargeBucket, Search>(call, {ways<LargeBucket>(6), 6, wave});
    }
  }
};

}  // namespace pentathlon::detail::sort
