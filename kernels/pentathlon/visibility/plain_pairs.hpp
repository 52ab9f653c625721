#pragma once

// What `naive` and `pairwise` share: each entry comes straight from the definition.

#include <cstdint>
#include <pentathlon/visibility/edge_bits.hpp>

namespace pentathlon::detail::visibility {

struct PlainPairs {
  RawMap map;
  StoredNodes nodes;
  Range range;
  support::Strided<double, 2> dense;
  /// For a graph, and zeros at first. Its words are null for a dense matrix.
  EdgeBits bits;

  PENTATHLON_INLINE int count() const { return bits.count; }

  /// The entry for nodes i <= j.
  PENTATHLON_INLINE double entry(int i, int j) const {
    const Point a = nodes.point(i);
    const Point b = nodes.point(j);
    const bool edge = range.holds(a, b) && walk_by_formula(map, nodes.voxel(i), nodes.voxel(j));
    return edge ? distance(a, b) : 0;
  }

  PENTATHLON_INLINE void put(int row, int column, double value) const {
    if (bits.words == nullptr) {
      dense(row, column) = value;
    } else if (value != 0) {
      Kokkos::atomic_fetch_or(&bits.word(column / 32, row), 1U << (column % 32));
    }
  }
};

/// Runs a variant whose `launch(exec, pairs)` queues the putting of every entry.
template <class Exec>
void run_plain_pairs(const PairsCall<Exec>& call, void (*launch)(const Exec&, const PlainPairs&)) {
  const Exec& exec = call.scene.exec();
  PlainPairs pairs{call.scene.raw_map(), store_nodes(call), call.range, call.dense,
                   EdgeBits{nullptr, call.count()}};
  if (call.graph == nullptr) {
    call.confirm();
    return launch(exec, pairs);
  }
  pairs.bits = allocate_edge_bits(call);
  launch_clear(exec, pairs.bits.words, pairs.bits.size());
  launch(exec, pairs);
  graph_from_bits(call, pairs.bits);
}

}  // namespace pentathlon::detail::visibility
