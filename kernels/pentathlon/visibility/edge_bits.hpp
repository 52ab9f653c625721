#pragma once

// The variants that look at every pair note the edges as bits, and make their output from those.

#include <cstdint>
#include <pentathlon/support/variants.hpp>
#include <pentathlon/support/wide.hpp>
#include <pentathlon/visibility/csr.hpp>
#include <string>

namespace pentathlon::detail::visibility {

/// A symmetric matrix of bits, in bands of 32 nodes. A band has one word for each node.
struct EdgeBits {
  std::uint32_t* words;
  int count;

  PENTATHLON_INLINE int bands() const { return support::ceil_div(count, 32); }
  PENTATHLON_INLINE std::int64_t size() const { return std::int64_t{bands()} * count; }

  /// The edges between `node` and the nodes of `band`.
  PENTATHLON_INLINE std::uint32_t& word(int band, int node) const {
    return words[std::int64_t{band} * count + node];
  }

  // What write_graph asks for.

  PENTATHLON_INLINE int node(std::int64_t item) const { return static_cast<int>(item); }

  template <int Lanes>
  PENTATHLON_INLINE void list(Warp<Lanes> warp, std::int64_t item, int* columns) const {
    for (int first = 0; first < bands(); first += Lanes) {
      const int band = first + warp.lane;
      std::uint32_t rest = band < bands() ? word(band, node(item)) : 0;
      const int end = warp.running_sum(support::count_ones(rest));
      for (int k = end - support::count_ones(rest); rest != 0; rest &= rest - 1) {
        columns[k++] = band * 32 + support::lowest_one(rest);
      }
      columns += support::warp_shuffle(end, Lanes - 1);
    }
  }
};

template <class Exec>
EdgeBits allocate_edge_bits(const PairsCall<Exec>& call) {
  EdgeBits bits{nullptr, call.count()};
  bits.words =
      call.scene.template temporary<std::uint32_t>("pentathlon::visibility::edges", bits.size());
  return bits;
}

template <class Exec>
void graph_from_bits(const PairsCall<Exec>& call, const EdgeBits& bits) {
  auto* degrees = call.scene.template temporary<int>("pentathlon::visibility::degrees", bits.count);
  launch_warps(
      "pentathlon::visibility::count_edges", call.scene.exec(), bits.count,
      KOKKOS_LAMBDA(WarpOf<Exec> warp, std::int64_t item) {
        int found = 0;
        for (int band = warp.lane; band < bits.bands(); band += warp.lanes) {
          found += support::count_ones(bits.word(band, bits.node(item)));
        }
        found = warp.running_sum(found);
        if (warp.lane == warp.lanes - 1) degrees[item] = found;
      });
  write_graph(call, GivenNodes(call), degrees, bits);
}

/// Writes each element of the dense matrix once. To fill it with zeros and put the distances in
/// afterwards is much slower on a GPU, where a line that was written does not stay in the cache.
///
/// A warp takes some rows of a band, and each lane `Width` neighbouring columns of them.
template <int Width>
struct DenseWriter {
  EdgeBits bits;
  Positions positions;
  support::Strided<double, 2> dense;
  /// A power of two, up to 32.
  int rows;
  int spans;

  template <int Lanes>
  PENTATHLON_INLINE void operator()(Warp<Lanes> warp, std::int64_t item) const {
    const auto top = static_cast<int>(item / spans) * rows;
    const auto column = (static_cast<int>(item % spans) * Lanes + warp.lane) * Width;
    if (column >= bits.count) return;
    std::uint32_t edges[Width];
    Point points[Width];
    PENTATHLON_UNROLL
    for (int k = 0; k < Width; ++k) {
      edges[k] = bits.word(top / 32, column + k) >> (top % 32);
      points[k] = point_at(positions, column + k);
    }
    double* to = &dense(top, column);
    for (int row = 0; row < support::min(rows, bits.count - top); ++row, to += dense.stride[0]) {
      support::Pack<double, Width> entries = {};
      PENTATHLON_UNROLL
      for (int k = 0; k < Width; ++k) {
        if ((edges[k] >> row & 1U) != 0) {
          entries[k] = distance(point_at(positions, top + row), points[k]);
        }
      }
      support::store_pack(to, entries);
    }
  }
};

template <int Width, class Exec>
void launch_dense_writer(const PairsCall<Exec>& call, const EdgeBits& bits) {
  const int spans = support::ceil_div(bits.count, WarpOf<Exec>::lanes * Width);
  const int rows = bits.count > 2048 ? 16 : 4;
  launch_warps("pentathlon::visibility::write_matrix", call.scene.exec(),
               std::int64_t{support::ceil_div(bits.count, rows)} * spans,
               DenseWriter<Width>{bits, call.positions, call.dense, rows, spans});
}

/// On a CPU a thread clears a row, which then stays in its cache for the distances.
template <class Exec>
void launch_row_writer(const PairsCall<Exec>& call, const EdgeBits& bits) {
  const Positions positions = call.positions;
  const support::Strided<double, 2> dense = call.dense;
  support::launch_range(
      "pentathlon::visibility::write_matrix", call.scene.exec(), bits.count,
      KOKKOS_LAMBDA(std::int64_t row) {
        clear_row(Warp<1>{0}, dense, row);
        for (int band = 0; band < bits.bands(); ++band) {
          for (std::uint32_t rest = bits.word(band, bits.node(row)); rest != 0; rest &= rest - 1) {
            const int column = band * 32 + support::lowest_one(rest);
            dense(row, column) = distance(point_at(positions, row), point_at(positions, column));
          }
        }
      });
}

template <class Exec>
void dense_from_bits(const PairsCall<Exec>& call, const EdgeBits& bits) {
  call.confirm();
  if constexpr (!support::is_cuda<Exec>) {
    launch_row_writer(call, bits);
  } else if (call.dense.stride[1] == 1 && call.dense.stride[0] % 2 == 0 && bits.count % 2 == 0 &&
             support::is_aligned(call.dense.data, support::wide_bytes)) {
    launch_dense_writer<2>(call, bits);
  } else {
    launch_dense_writer<1>(call, bits);
  }
}

/// The base of those variants.
struct AllPairsVariant : support::Variant {
  /// The bits then take 2 GiB. Beside a dense matrix they are small at any size.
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

}  // namespace pentathlon::detail::visibility
