#pragma once

// Splits a merge of many runs into buckets that each fit a tile, whatever the keys.
//
// The pass before leaves a sample of every `spacing`-th key. Samples are ranked among the samples
// of their group, and every `samples`-th in that order starts a bucket. Besides the blocks of its
// own samples, a bucket holds less than one block of each run, which bounds its size.

#include <pentathlon/sort/run_search.hpp>

namespace pentathlon::detail::sort {

/// `Ways` is the most runs in a group.
template <class AnyShape, int Ways, int Spacing, int LaneWays>
struct BucketShape {
  using Shape = AnyShape;
  static constexpr int ways = Ways;
  static constexpr int spacing = Spacing;
  static constexpr int lane_ways = LaneWays;

  /// The most samples in a bucket. Each pair of runs may leave one thread part empty.
  static constexpr int max_samples(int pass_ways) {
    return (Shape::capacity - (pass_ways + 1) / 2 * Shape::items) / Spacing - pass_ways;
  }

  /// Room for the cuts of any pass. A group's first bucket needs none, which makes up for its last
  /// being part empty.
  static std::size_t most_cuts(Index size) {
    return std::size_t{size / Spacing / max_samples(Ways) + 1} * Ways;
  }
};

template <class Limits>
struct Buckets {
  Pass pass;
  /// The same pass over the samples.
  Pass sampled;
  /// Samples in a bucket.
  Index samples;
  Index per_group;
  /// For each bucket but the first of a group, where it begins in each run.
  Index* cuts;

  Buckets(const Pass& whole, Index* cut_memory)
      : pass(whole),
        sampled{whole.size / Limits::spacing, whole.length / Limits::spacing, whole.ways},
        samples(Limits::max_samples(whole.ways)),
        per_group(support::ceil_div(sampled.merged_length(), samples)),
        cuts(cut_memory) {}

  Index count() const {
    const Index last = pass.group_of(pass.size - 1);
    return last * per_group + support::max<Index>(1, support::ceil_div(samples_of(last), samples));
  }

  PENTATHLON_INLINE Index samples_of(Index group) const {
    return sampled.bound(group, pass.ways) - sampled.bound(group, 0);
  }

  PENTATHLON_INLINE Index& cut(Index group, Index bucket, int way) const {
    return cuts[(group * (per_group - 1) + bucket - 1) * Limits::ways + way];
  }

  /// Where `bucket` of `group` begins in run `way`. The bucket after the last begins at the end.
  PENTATHLON_INLINE Index begin(Index group, Index bucket, int way) const {
    if (bucket == 0 || way >= pass.ways) return pass.bound(group, way);
    if (bucket * samples >= samples_of(group)) return pass.bound(group, way + 1);
    return cut(group, bucket, way);
  }
};

template <class Order>
struct Samples {
  Order order;
  const typename Order::Code* codes;

  PENTATHLON_INLINE typename Order::Code code(Index i) const { return codes[i]; }
};

/// If a sample starts a bucket, finds its exact place in the block of each run that it falls in.
template <class Limits, class Sequence>
struct CutAtSample {
  Sequence from;
  const typename Sequence::Code* samples;
  Buckets<Limits> buckets;

  PENTATHLON_INLINE void operator()(Index sample, int /*lane*/, RunSearch<Limits::lane_ways> search,
                                    Index rank) const {
    constexpr Index spacing = Limits::spacing;
    const Index bucket = rank / buckets.samples;
    if (bucket == 0 || bucket * buckets.samples != rank) return;
    PENTATHLON_UNROLL
    for (int i = 0; i < Limits::lane_ways; ++i) {
      const int way = search.first_way + i;
      const Index block = search.at[i] * spacing;
      search.end[i] = support::min(block + spacing - 1, buckets.pass.bound(search.group, way + 1));
      search.at[i] = way == search.own_way
                         ? search.end[i]
                         : support::max(block, buckets.pass.bound(search.group, way));
    }
    search.narrow(
        from.order, [&](Index i) { return from.code(i); }, samples[sample], spacing / 2);
    PENTATHLON_UNROLL
    for (int i = 0; i < Limits::lane_ways; ++i) {
      buckets.cut(search.group, bucket, search.first_way + i) = search.at[i];
    }
  }
};

/// Queues the kernel that fills `buckets.cuts`.
template <class Limits, class Exec, class Sequence>
void cut_buckets(const Exec& exec, const Sequence& from, const typename Sequence::Code* samples,
                 const Buckets<Limits>& buckets) {
  search_runs<Limits::lane_ways>(
      "pentathlon::sort::cut_buckets", exec, Samples<typename Sequence::Order>{from.order, samples},
      buckets.sampled, CutAtSample<Limits, Sequence>{from, samples, buckets});
}

}  // namespace pentathlon::detail::sort
