#pragma once

// The two ways in which `tiled` joins its sorted tiles, many at a time.

#include <pentathlon/sort/bucket_merge.hpp>
#include <pentathlon/sort/call.hpp>
#include <pentathlon/sort/rank_merge.hpp>
#include <pentathlon/sort/tile_pass.hpp>

namespace pentathlon::detail::sort {

/// The next of `passes` passes that share the levels above runs of `length` evenly.
inline Pass even_pass(Index size, Index length, int passes) {
  return {size, length, 1 << support::ceil_div(count_passes(size, length, 2), passes)};
}

/// Sorts tiles of `Shape`, and then merges up to `most_ways` runs a pass by rank.
template <class Shape, int LaneWays, class Call>
void sort_by_rank(const Call& call, int most_ways) {
  int passes = count_passes(call.size, Shape::capacity, most_ways);
  const auto buffers = call.buffers(passes);
  sort_tiles<Shape>(call.exec, call.data, buffers.before(passes), call.size);
  for (Index length = Shape::capacity; passes > 0; --passes) {
    const Pass pass = even_pass(call.size, length, passes);
    merge_by_rank<LaneWays>(call.exec, buffers.before(passes), buffers.before(passes - 1), pass);
    length = pass.merged_length();
  }
}

/// Sorts tiles of `Shape`, and then merges them in the buckets that `Limits` describes.
template <class Shape, class Limits, class Call>
void sort_by_buckets(const Call& call) {
  using Code = typename Call::Sequence::Code;
  static_assert(Shape::capacity % Limits::spacing == 0, "a run is whole blocks");
  int passes = count_passes(call.size, Shape::capacity, Limits::ways);
  const auto buffers = call.buffers(passes);
  Code* samples = nullptr;
  Index* cuts = nullptr;
  if (passes > 0) {
    samples =
        call.template temporary<Code>("pentathlon::sort::samples", call.size / Limits::spacing);
    cuts = call.template temporary<Index>("pentathlon::sort::cuts", Limits::most_cuts(call.size));
  }
  sort_tiles<Shape, Limits::spacing>(call.exec, call.data, buffers.before(passes), call.size,
                                     samples);
  for (Index length = Shape::capacity; passes > 0; --passes) {
    const Pass pass = even_pass(call.size, length, passes);
    const Buckets<Limits> buckets(pass, cuts);
    cut_buckets(call.exec, buffers.before(passes), samples, buckets);
    merge_buckets(call.exec, buffers.before(passes), buffers.before(passes - 1), buckets,
                  passes > 1 ? samples : nullptr);
    length = pass.merged_length();
  }
}

}  // namespace pentathlon::detail::sort
