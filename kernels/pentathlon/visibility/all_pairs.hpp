#pragma once

// What the variants that look at every pair share. For a graph they fill a matrix of bits, from
// which the rows are then read off in order.

#include <cstdint>
#include <pentathlon/support/variants.hpp>
#include <pentathlon/visibility/csr.hpp>
#include <string>

namespace pentathlon::detail::visibility {

/// Where a variant puts the entries of the matrix.
struct Sink {
  support::Strided<double, 2> dense;
  /// For a graph: rows of bits that begin as zeros. Null for a dense matrix.
  std::uint32_t* bits;
  std::int64_t row_words;

  PENTATHLON_INLINE void put(int row, int column, double value) const {
    if (bits == nullptr) {
      dense(row, column) = value;
    } else if (value != 0) {
      Kokkos::atomic_fetch_or(bits + row * row_words + column / 32, 1U << (column % 32));
    }
  }
};

struct BitRows {
  const std::uint32_t* bits;
  int row_words;

  PENTATHLON_INLINE int node(std::int64_t item) const { return static_cast<int>(item); }

  template <int Lanes>
  PENTATHLON_INLINE void list(Warp<Lanes> warp, std::int64_t row, int* columns) const {
    for (int first = 0; first < row_words; first += Lanes) {
      const int word = first + warp.lane;
      std::uint32_t rest = word < row_words ? bits[row * row_words + word] : 0;
      const int end = warp.running_sum(support::count_ones(rest));
      for (int k = end - support::count_ones(rest); rest != 0; rest &= rest - 1) {
        columns[k++] = word * 32 + support::lowest_one(rest);
      }
      columns += support::warp_shuffle(end, Lanes - 1);
    }
  }
};

template <class Exec>
void launch_count_bits(const Exec& exec, const BitRows& rows, int count, int* degrees) {
  launch_warps(
      "pentathlon::visibility::count_edges", exec, count,
      KOKKOS_LAMBDA(WarpOf<Exec> warp, std::int64_t row) {
        int found = 0;
        for (int word = warp.lane; word < rows.row_words; word += warp.lanes) {
          found += support::count_ones(rows.bits[row * rows.row_words + word]);
        }
        found = warp.running_sum(found);
        if (warp.lane == warp.lanes - 1) degrees[row] = found;
      });
}

/// Runs a variant whose `launch(nodes, sink)` queues the work on all pairs.
template <class Exec, class Launch>
void run_all_pairs(const PairsCall<Exec>& call, const Launch& launch) {
  const Scene<Exec>& scene = call.scene;
  const Nodes nodes = locate_nodes(call);
  if (call.graph == nullptr) {
    call.confirm();
    if (nodes.count > 0) launch(nodes, Sink{call.dense, nullptr, 0});
    return;
  }
  const int row_words = support::ceil_div(nodes.count, 32);
  const std::int64_t words = std::int64_t{row_words} * nodes.count;
  auto* bits = scene.template temporary<std::uint32_t>("pentathlon::visibility::edges", words);
  auto* degrees = scene.template temporary<int>("pentathlon::visibility::degrees", nodes.count);
  launch_clear(scene.exec(), bits, words);
  if (nodes.count > 0) launch(nodes, Sink{{}, bits, row_words});
  const BitRows rows{bits, row_words};
  launch_count_bits(scene.exec(), rows, nodes.count, degrees);
  write_graph(call, nodes, degrees, rows);
}

/// The base of those variants.
struct AllPairsVariant : support::Variant {
  /// Its matrix of bits then takes 2 GiB.
  static constexpr int most_graph_nodes = 1 << 17;

  template <class Exec>
  static std::string obstacle(const PairsCall<Exec>& call) {
    if (call.graph == nullptr || call.count() <= most_graph_nodes) return {};
    return support::join("it keeps a bit for every pair, and takes graphs of ", most_graph_nodes,
                         " nodes at most");
  }

  template <class Exec>
  static std::string obstacle(const SegmentsCall<Exec>& /*call*/) {
    return {};
  }
};

/// The entry of the matrix for nodes i <= j, straight from the definition.
PENTATHLON_INLINE double plain_entry(const RawMap& map, const Nodes& nodes, const Range& range,
                                     int i, int j) {
  const Point a = nodes.points[i];
  const Point b = nodes.points[j];
  const bool edge = range.holds(a, b) && walk_by_formula(map, nodes.voxels[i], nodes.voxels[j]);
  return edge ? distance(a, b) : 0;
}

}  // namespace pentathlon::detail::visibility
