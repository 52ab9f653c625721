#pragma once

#include <cstdint>
#include <pentathlon/visibility/bitmap.hpp>
#include <pentathlon/visibility/cells.hpp>
#include <pentathlon/visibility/edge_search.hpp>

namespace pentathlon {
namespace detail::visibility {

/// Some members of a cell as rows, and the cell's candidates as columns.
struct Group {
  const int* members;
  int rows;
  const int* candidates;
  int columns;
  std::uint32_t* edges;

  PENTATHLON_INLINE int row_node(int row) const { return members[row]; }
  PENTATHLON_INLINE int column_node(int column) const { return candidates[column]; }
  PENTATHLON_INLINE std::uint32_t wanted_rows(int /*column*/) const { return ~0U; }
};

/// The edges that the groups found. Its items are the nodes in the order of the cells.
struct CellRows {
  CellLists lists;
  std::uint32_t* edges;

  PENTATHLON_INLINE Group group(int cell, int number) const {
    const CellTable& table = lists.table;
    const int skipped = number * table.group_size;
    const int columns = table.size(CellTable::candidates, cell);
    return {lists.members + table.first(CellTable::members, cell) + skipped,
            support::min(table.group_size, table.sizes[cell] - skipped),
            lists.candidates + table.first(CellTable::candidates, cell), columns,
            edges + table.first(CellTable::words, cell) + std::int64_t{number} * columns};
  }

  PENTATHLON_INLINE int node(std::int64_t item) const { return lists.members[item]; }

  /// Calls `visit(is_edge, candidate)` on all lanes, for the item's candidates in order.
  template <int Lanes, class Visit>
  PENTATHLON_INLINE void scan(Warp<Lanes> warp, std::int64_t item, const Visit& visit) const {
    const int cell = lists.node_cells[node(item)];
    const auto rank = static_cast<int>(item - lists.table.first(CellTable::members, cell));
    const Group own = group(cell, rank / lists.table.group_size);
    const std::uint32_t bit = 1U << (rank % lists.table.group_size);
    constexpr int depth = 4;  // Loads in flight.
    for (int first = warp.lane; first - warp.lane < own.columns; first += depth * Lanes) {
      bool is_edge[depth];
      int candidates[depth];
      PENTATHLON_UNROLL
      for (int k = 0; k < depth; ++k) {
        const int column = support::min(first + k * Lanes, own.columns - 1);
        is_edge[k] = (own.edges[column] & bit) != 0 && first + k * Lanes < own.columns;
        candidates[k] = own.candidates[column];
      }
      PENTATHLON_UNROLL
      for (int k = 0; k < depth; ++k) visit(is_edge[k], candidates[k]);
    }
  }

  template <int Lanes>
  PENTATHLON_INLINE void list(Warp<Lanes> warp, std::int64_t item, int* columns) const {
    scan(warp, item, [&](bool is_edge, int candidate) {
      const std::uint32_t votes = support::warp_ballot(is_edge);
      if (is_edge) columns[warp.rank_in(votes)] = candidate;
      columns += support::count_ones(votes);
    });
  }
};

/// Larger groups share each load of a candidate among more rows, and smaller ones fill a GPU.
template <class Exec>
int choose_group_size(const Exec& exec, int nodes) {
  const std::int64_t enough = 4 * walking_warps(exec);
  int size = SearchScratch::most_rows;
  while (support::is_cuda<Exec> && size > 1 && nodes / size < enough) size /= 2;
  return size;
}

template <class Exec>
void launch_cell_search(const Exec& exec, const PackedMap& map, const StoredNodes& nodes,
                        const Range& range, const CellRows& rows, int* degrees) {
  launch_warps<walking_teams, SearchScratch>(
      "pentathlon::visibility::cell_list", exec, rows.lists.groups,
      KOKKOS_LAMBDA(WarpOf<Exec> warp, std::int64_t item, SearchScratch & scratch) {
        const int cell = rows.lists.group_cells[item];
        const Group group = rows.group(
            cell, static_cast<int>(item - rows.lists.table.first(CellTable::groups, cell)));
        find_edges(map, nodes, range, warp, group, scratch, group.edges);
        for (int row = warp.lane; row < group.rows; row += warp.lanes) {
          degrees[scratch.nodes[row]] = scratch.degrees[row];
        }
      });
}

template <class Exec>
void launch_write_rows(const Exec& exec, const StoredNodes& nodes, const CellRows& rows,
                       const support::Strided<double, 2>& dense) {
  launch_warps(
      "pentathlon::visibility::write_rows", exec, dense.extent[0],
      KOKKOS_LAMBDA(WarpOf<Exec> warp, std::int64_t item) {
        const int node = rows.node(item);
        clear_row(warp, dense, node);
        support::warp_barrier();
        const Point own = nodes.point(node);
        rows.scan(warp, item, [&](bool is_edge, int other) {
          if (is_edge) dense(node, other) = distance(own, nodes.point(other));
        });
      });
}

}  // namespace detail::visibility

namespace visibility_variants {

/// Nodes are binned at the radius, so that the work follows the pairs in range and not n². It walks
/// the packed map, as `bitmap` does.
struct CellList : support::Variant {
  static constexpr std::string_view name = "cell_list";

  template <class Exec>
  static void run(const detail::visibility::PairsCall<Exec>& call) {
    namespace inner = detail::visibility;
    const inner::Scene<Exec>& scene = call.scene;
    const inner::PackedMap map = scene.packed_map();
    const inner::StoredNodes nodes = store_nodes(call);
    const inner::CellLists lists =
        bin_nodes(call, nodes, inner::choose_group_size(scene.exec(), call.count()));
    const inner::CellRows rows{lists, scene.template temporary<std::uint32_t>(
                                          "pentathlon::visibility::edges", lists.words)};
    auto* degrees = scene.template temporary<int>("pentathlon::visibility::degrees", call.count());
    launch_cell_search(scene.exec(), map, nodes, call.range, rows, degrees);
    if (call.graph == nullptr) {
      launch_write_rows(scene.exec(), nodes, rows, call.dense);
    } else {
      write_graph(call, nodes, degrees, rows);
    }
  }

  /// Segments need no search for neighbours.
  template <class Exec>
  static std::string_view run(const detail::visibility::SegmentsCall<Exec>& call) {
    return support::run_variant<Bitmap>(call);
  }
};

}  // namespace visibility_variants
}  // namespace pentathlon
