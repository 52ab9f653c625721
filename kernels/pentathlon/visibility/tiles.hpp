#pragma once

// The kernel of `tiled` and `bitmap`. A team finds the edges in one square tile of the matrix, and
// then writes the tile and its mirror image. Some teams write while others walk lines, so for a
// large matrix the walks hide behind the writes.

#include <cstdint>
#include <pentathlon/support/wide.hpp>
#include <pentathlon/visibility/all_pairs.hpp>
#include <pentathlon/visibility/edge_search.hpp>

namespace pentathlon::detail::visibility {

/// Consecutive rows and columns of the matrix, of which the part above the diagonal counts.
struct Patch {
  int first_row;
  int rows;
  int first_column;
  int columns;

  PENTATHLON_INLINE int row_node(int row) const { return first_row + row; }
  PENTATHLON_INLINE int column_node(int column) const { return first_column + column; }
  PENTATHLON_INLINE std::uint32_t wanted_rows(int column) const {
    const int above = support::max(column_node(column) - first_row, 0);
    return above >= 32 ? ~0U : (1U << above) - 1;
  }
};

template <class Exec, class Map>
struct TileKernel {
  static constexpr int lanes = WarpOf<Exec>::lanes;
  static constexpr int threads = support::team_size<Exec, threads_per_team>;
  static constexpr int warps = threads / lanes;
  static constexpr int widest = warps_per_team * SearchScratch::most_rows;

  struct Scratch {
    SearchScratch search[warps];
    /// A tile is searched in bands of rows, one for each warp of a GPU's team.
    std::uint32_t edges[warps_per_team][widest];
  };

  Map map;
  Nodes nodes;
  Range range;
  Sink sink;
  /// A power of two.
  int side;
  int tiles_across;
  /// Whether rows are contiguous, and begin and end on a wide boundary.
  bool wide_rows;

  /// Tile row r takes the tiles from the diagonal to half a row further, wrapping around, which
  /// covers one of each tile and its mirror image.
  PENTATHLON_INLINE int tiles_per_row() const { return tiles_across / 2 + 1; }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const support::Team<Exec>& team) const {
    const int own = team.league_rank() / tiles_per_row();
    const int offset = team.league_rank() % tiles_per_row();
    if (2 * offset == tiles_across && own >= offset) return;
    const int other = own + offset - (own + offset >= tiles_across ? tiles_across : 0);
    const int top = support::min(own, other) * side;
    const int left = support::max(own, other) * side;
    const Patch tile{top, support::min(side, nodes.count - top), left,
                     support::min(side, nodes.count - left)};

    Scratch& scratch = *support::team_scratch<Scratch>(team);
    const int own_warp = team.team_rank() / lanes;
    const WarpOf<Exec> warp{team.team_rank() % lanes};
    for (int number = own_warp; number < warps_per_team; number += warps) {
      const Patch part = band(tile, number);
      if (part.rows > 0) {
        find_edges(map, nodes, range, warp, part, scratch.search[own_warp], scratch.edges[number]);
      }
    }
    if (sink.bits == nullptr) {
      clear(tile, team.team_rank());
      if (top != left) clear({left, tile.columns, top, tile.rows}, team.team_rank());
      team.team_barrier();
    }
    for (int number = own_warp; number < warps_per_team; number += warps) {
      const Patch part = band(tile, number);
      if (part.rows > 0) write_edges(part, warp.lane, scratch.edges[number]);
    }
  }

  PENTATHLON_INLINE Patch band(const Patch& tile, int number) const {
    const int height = side / warps_per_team;
    return {tile.first_row + number * height, support::min(height, tile.rows - number * height),
            tile.first_column, tile.columns};
  }

  PENTATHLON_INLINE void clear(const Patch& tile, int thread) const {
    // Each thread keeps to one pair of columns on a GPU, and a host thread takes them all.
    const int across = support::min(side / 2, int{threads});
    const int down = threads / across;
    const std::int64_t pitch = sink.dense.stride[0];
    double* row = &sink.dense(tile.first_row, tile.first_column);
    if (wide_rows && threads > 1) {
      const int column = thread % across * 2;
      if (column >= tile.columns) return;
      for (int r = thread / across; r < tile.rows; r += down) {
        support::store_pack(row + r * pitch + column, support::Pack<double, 2>{});
      }
      return;
    }
    for (int r = thread / lanes; r < tile.rows; r += warps) {
      for (int column = thread % lanes; column < tile.columns; column += lanes) {
        row[r * pitch + column * sink.dense.stride[1]] = 0;
      }
    }
  }

  PENTATHLON_INLINE void write_edges(const Patch& part, int lane,
                                     const std::uint32_t* edges) const {
    for (int column = lane; column < part.columns; column += lanes) {
      for (std::uint32_t rest = edges[column]; rest != 0; rest &= rest - 1) {
        const int i = part.row_node(support::lowest_one(rest));
        const int j = part.column_node(column);
        const double length = distance(nodes.points[i], nodes.points[j]);
        sink.put(i, j, length);
        sink.put(j, i, length);
      }
    }
  }
};

/// The widest tiles of which there are enough to keep every processor busy.
template <class Exec>
int tile_side(const Exec& exec, int count, int widest) {
  constexpr int narrowest = 16;
  const std::int64_t enough =
      std::int64_t{support::Backend<Exec>::processors(exec)} * teams_per_processor / 4;
  int side = widest;
  while (side > narrowest && std::int64_t{count / side} * (count / side) / 2 < enough) side /= 2;
  return side;
}

template <class Exec, class Map>
void run_tiles(const char* label, const PairsCall<Exec>& call, const Map& map) {
  using Kernel = TileKernel<Exec, Map>;
  const Exec& exec = call.scene.exec();
  run_all_pairs(call, [&](const Nodes& nodes, const Sink& sink) {
    const int side = tile_side(exec, nodes.count, Kernel::widest);
    const bool wide_rows = sink.dense.stride[1] == 1 && sink.dense.stride[0] % 2 == 0 &&
                           nodes.count % 2 == 0 &&
                           support::is_aligned(sink.dense.data, support::wide_bytes);
    const Kernel kernel{
        map, nodes, call.range, sink, side, support::ceil_div(nodes.count, side), wide_rows};
    support::launch_teams<threads_per_team, teams_per_processor>(
        label, exec, std::int64_t{kernel.tiles_across} * kernel.tiles_per_row(),
        support::aligned_scratch_bytes(sizeof(typename Kernel::Scratch)), kernel);
  });
}

}  // namespace pentathlon::detail::visibility
