#pragma once

// What `tiled` does on a processor: a thread sorts each tile within its cache, and then all threads
// share each pass. Merges have no branch that depends on a key.

#include <pentathlon/sort/call.hpp>
#include <pentathlon/sort/host_lanes.hpp>
#include <pentathlon/sort/merge_path.hpp>
#include <pentathlon/sort/network.hpp>
#include <pentathlon/support/brief.hpp>
#include <pentathlon/support/launch.hpp>
#include <utility>

namespace pentathlon::detail::sort {

/// A tile and its spare copy fit a core's second-level cache.
inline constexpr std::size_t host_tile_bytes = std::size_t{128} * 1024;
/// Fewer items than this do not repay a thread's start.
inline constexpr Index least_host_share = 512;

/// What remains of one run of a merge.
struct Span {
  std::size_t begin;
  std::size_t end;

  PENTATHLON_INLINE std::size_t size() const { return end - begin; }
};

template <class Sequence>
PENTATHLON_INLINE void copy_span(const Sequence& from, Span span, const Sequence& to,
                                 std::size_t out) {
  PENTATHLON_SIMD
  for (std::size_t i = span.begin; i < span.end; ++i)
    to.store(out + (i - span.begin), from.load(i));
}

/// Merges from both ends at once, which gives the processor two chains of loads to overlap.
template <class Sequence>
void merge_spans(const Sequence from, Span a, Span b, const Sequence to, std::size_t out) {
  const auto precedes = [&](std::size_t i, std::size_t j) -> std::size_t {
    return from.order.less(from.code(i), from.code(j));
  };
  const auto pick = [](std::size_t second, std::size_t i, std::size_t j) {
    return i ^ ((i ^ j) & -second);
  };
  constexpr std::size_t stretch = 16;
  const auto copy_stretch = [&](Span& run) {
    copy_span(from, {run.begin, run.begin + stretch}, to, out);
    run.begin += stretch;
    out += stretch;
  };
  while (a.begin < a.end && b.begin < b.end && precedes(b.begin, a.end - 1)) {
    if (precedes(b.end - 1, a.begin)) {
      std::swap(a, b);
      break;
    }
    // Few distinct keys make long stretches that come from one run.
    if (a.size() >= stretch && !precedes(b.begin, a.begin + stretch - 1)) {
      copy_stretch(a);
      continue;
    }
    if (b.size() >= stretch && precedes(b.begin + stretch - 1, a.begin)) {
      copy_stretch(b);
      continue;
    }
    // In this many steps neither end can leave a run, or reach the outputs of the other end.
    const std::size_t steps = support::min(support::min(a.size(), b.size()), stretch);
    std::size_t back = out + a.size() + b.size();
    for (const std::size_t stop = out + steps; out < stop; ++out) {
      const std::size_t b_first = precedes(b.begin, a.begin);
      to.store(out, from.load(pick(b_first, a.begin, b.begin)));
      a.begin += 1 - b_first;
      b.begin += b_first;
      const std::size_t a_last = precedes(b.end - 1, a.end - 1);
      to.store(--back, from.load(pick(a_last, b.end, a.end) - 1));
      a.end -= a_last;
      b.end -= 1 - a_last;
    }
  }
  copy_span(from, a, to, out);
  copy_span(from, b, to, out + a.size());
}

/// One thread makes the outputs from `begin` to `end` of a two-way pass.
template <class Sequence>
void merge_outputs(const Sequence& from, const Sequence& to, const Pass& pass, Index begin,
                   Index end) {
  for (Index group = pass.group_of(begin); begin < end; ++group) {
    const RunPair<Index> pair{pass.bound(group, 0), pass.bound(group, 1), pass.bound(group, 2)};
    const Index stop = support::min(end, pair.end);
    const Index first = merge_path(from.order, from, pair, begin);
    const Index last = merge_path(from.order, from, pair, stop);
    merge_spans(from, {first, last}, {pair.second(begin, first), pair.second(stop, last)}, to,
                begin);
    begin = stop;
  }
}

/// A stable network is too long beyond 4 items.
template <class Sequence>
inline constexpr int host_leaf = Sequence::shows_stability ? 4 : 8;

/// The length of the first runs in a tile of `tile` items.
template <class Sequence>
Index first_run_length(Index tile) {
  if constexpr (Sequence::shows_stability) {
    return host_leaf<Sequence>;
  } else {
    const Index length = support::min(tile / host_lanes, longest_lane<typename Sequence::Code>);
    return support::max<Index>(length, host_leaf<Sequence>);
  }
}

/// Sorts each run of `length` items from `begin` to `end` into `to`, which may be `from`.
template <class Sequence>
void sort_first_runs(const Sequence from, const Sequence to, Index begin, Index end, Index length) {
  constexpr Index leaf = host_leaf<Sequence>;
  if constexpr (!Sequence::shows_stability) {
    if (length > leaf) {
      for (const Index block = length * host_lanes; begin < end; begin += block) {
        sort_in_lanes(from, to, begin, support::min(begin + block, end), length);
      }
      return;
    }
  }
  for (; begin < end; begin += leaf) sort_few<leaf>(from, to, begin, end);
}

template <class Exec, class Sequence>
void sort_host_tiles(const Exec& exec, const Buffers<Sequence>& buffers, Index size) {
  const Index threads = support::min<Index>(support::Backend<Exec>::processors(exec),
                                            support::max<Index>(1, size / least_host_share));
  // Tiles are the nodes of one level of the merge tree, which has leaves for every thread.
  const Index longest = support::min<Index>(host_tile_bytes / sizeof(typename Sequence::Item),
                                            threads == 1 ? 2 * size : size / threads);
  Index tile = host_leaf<Sequence>;
  while (2 * tile <= longest) tile *= 2;
  const Index leaf = first_run_length<Sequence>(tile);

  const int all_passes = count_passes(size, leaf, 2);
  const Index tiles = support::ceil_div(size, tile);
  support::run_or_launch(
      "pentathlon::sort::sort_tiles", exec, tiles, tiles == 1, [=](std::int64_t index) {
        const Index begin = static_cast<Index>(index) * tile;
        const Index end = support::min(begin + tile, size);
        int passes = all_passes;
        sort_first_runs(buffers.data, buffers.before(passes), begin, end, leaf);
        for (Index length = leaf; length < tile && passes > 0; length *= 2, --passes) {
          merge_outputs(buffers.before(passes), buffers.before(passes - 1), Pass{size, length, 2},
                        begin, end);
        }
      });
  int passes = count_passes(size, tile, 2);
  const Index share = support::ceil_div(size, threads);
  for (Index length = tile; passes > 0; --passes, length *= 2) {
    support::launch_range(
        "pentathlon::sort::merge_shares", exec, threads, [=](std::int64_t thread) {
          const Index begin = static_cast<Index>(thread) * share;
          merge_outputs(buffers.before(passes), buffers.before(passes - 1), Pass{size, length, 2},
                        begin, support::min(begin + share, size));
        });
  }
}

template <class Call>
void sort_on_host(const Call& call) {
  using Sequence = typename Call::Sequence;
  const auto buffers = call.buffers(count_passes(call.size, host_leaf<Sequence>, 2));
  if (!call.data.keys.contiguous() || !call.data.values.contiguous()) {
    return sort_host_tiles(call.exec, buffers, call.size);
  }
  // Plain pointers take a multiplication out of each step of a merge.
  using Plain = sort::Sequence<typename Sequence::Order, typename Sequence::Value, Pointer>;
  const auto plain = [](const Sequence& any) {
    return Plain{any.order, any.keys.first, any.values.first};
  };
  sort_host_tiles(call.exec, Buffers<Plain>{plain(buffers.data), plain(buffers.spare)}, call.size);
}

}  // namespace pentathlon::detail::sort
