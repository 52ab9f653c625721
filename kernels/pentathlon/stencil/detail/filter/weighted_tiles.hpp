#pragma once

// A weighted sum over a window of any size. Each thread keeps the sums of one strip in registers,
// while the team stages the tile for one piece of the window after another.

#include <pentathlon/stencil/detail/filter/copies.hpp>
#include <pentathlon/stencil/detail/filter/strips.hpp>
#include <pentathlon/stencil/detail/function/compensated_sum.hpp>

namespace pentathlon::detail::stencil::filter {

/// A plain sum has at most this many terms, so that even three passes keep the bound of a sum.
inline constexpr int max_line_taps = 128;

/// The axis that a window is best taken along. It is long and wastes few of a GPU's outputs, and
/// along axis 0 a GPU has no addresses to work out.
template <int Rank>
int line_axis(const Sliding<Rank>& sliding, int strip) {
  int best = 0;
  double lowest = refused;
  for (int axis = 0; axis < Rank; ++axis) {
    const std::int64_t span = (sliding.extents[axis] - 1) * sliding.step[axis] + 1;
    const double waste = static_cast<double>(round_up(span, strip)) / static_cast<double>(span);
    const double cost = waste * (1 + 2.0 / sliding.window[axis]) * (axis == 0 ? 0.9 : 1);
    if (cost > lowest) continue;
    best = axis;
    lowest = cost;
  }
  return best;
}

/// `Weights` has `weight<Sum>(tap)`, `padding<Sum>()` and `skips(weight)`.
template <class Form, class Sum, int Rank, class From, class To, class Weights>
struct WeightedTiles {
  static constexpr int threads = Form::team.threads;
  static constexpr int copiers = copying_threads<Form>;
  static constexpr int strip = strip_length<Form, Sum>;
  /// The weights of a piece take a tenth of the memory at most.
  static constexpr int max_piece = Form::table.tile_bytes / 10 / sizeof(Sum);
  using Position = Point<std::int64_t, Rank>;

  Tiles<Rank> tiles;
  Strips<Rank> strips;
  From from;
  To to;
  Weights weights;
  int axis;
  /// The extents of a piece, the pieces of the window, and a piece's lines along `axis`.
  Point<int, Rank> piece;
  Box<Rank> pieces;
  SmallBox<Rank> lines;

  template <class Exec>
  static void launch(const char* label, const Exec& exec, const Sliding<Rank>& sliding,
                     const From& from, const To& to, const Weights& weights) {
    const int axis = line_axis(sliding, Form::is_gpu ? strip : 1);
    const int units = backend::device_of(exec).compute_units;
    Plan best = plan(sliding, axis, piece_of(sliding.window, axis), units);
    // The halo of a deep piece may leave little room for outputs.
    Point<int, Rank> flatter = best.piece;
    for (int slow = Rank - 1; slow > 0; --slow) {
      if (slow == axis || flatter[slow] == 1) continue;
      flatter[slow] = 1;
      if (flatter.product() == flatter[axis]) break;
      const Plan other = plan(sliding, axis, flatter, units);
      if (other.size.cost < best.size.cost) best = other;
    }
    filter::launch<Form>(label, exec, best.bytes,
                         WeightedTiles{{sliding, best.size, copiers},
                                       strips_of(best.size, axis),
                                       from,
                                       to,
                                       weights,
                                       axis,
                                       best.piece,
                                       Box<Rank>(best.pieces),
                                       SmallBox<Rank>(best.lines)});
  }

  template <class Team>
  PENTATHLON_INLINE void operator()(const Team& team, int index, char* memory) const {
    Sum* const tile = reinterpret_cast<Sum*>(memory);
    Sum* const staged_weights = tile + round_up(tiles.elements + strip, weights_together);
    int* const line_offsets =
        reinterpret_cast<int*>(staged_weights + lines.size() * padded_weights(piece[axis]));
    // A host's last strip reads past the tile.
    for (int i = 0; !Form::is_gpu && i < strip; ++i) tile[tiles.elements + i] = 0;
    backend::PerThread<Sums, threads> totals;
    const auto for_each_strip = [&](const auto& step) {
      backend::for_each_thread<threads>(team, [&](int thread) {
        if (thread < strips.count()) step(thread, totals[thread]);
      });
    };
    for_each_strip([](int /*thread*/, Sums& own) { own = {}; });
    PENTATHLON_GPU_NO_UNROLL
    for (std::int64_t k = 0; k < pieces.size(); ++k) {
      Position corner = tiles.sliding.corner(tiles.first_output(index));
      const Position place = pieces.point(k);
      Point<int, Rank> first_tap;
      PENTATHLON_UNROLL
      for (int a = 0; a < Rank; ++a) {
        first_tap[a] = static_cast<int>(place[a]) * piece[a];
        corner[a] += first_tap[a];
      }
      const int count =
          support::min(piece[axis], tiles.sliding.window[axis] - pick(first_tap, axis));
      backend::for_each_thread<copiers>(team, [&](int thread) {
        from.template stage<copiers>(thread, tiles, corner, weights.template padding<Sum>(),
                                     CastTo<Sum>(), tile);
        stage_weights(thread, first_tap, count, staged_weights, line_offsets);
        backend::finish_copies();
      });
      backend::team_barrier(team);
      for_each_strip([&](int thread, Sums& own) {
        add_piece(tile + strips.offset(thread), staged_weights, line_offsets, count, own);
      });
      backend::team_barrier(team);
    }
    for_each_strip([&](int thread, Sums& own) {
      PENTATHLON_UNROLL
      for (int i = 0; i < strip; ++i) own.total[i] += own.partial[i];
      strips.template write<Form>(thread, own.total, tiles.pitch[axis], tile);
    });
    backend::team_barrier(team);
    backend::for_each_thread<copiers>(team, [&](int thread) {
      to.template drain<copiers>(thread, tiles, tiles.first_output(index), tile);
    });
  }

 private:
  /// As in Kahan's summation, what a total loses by rounding begins the next partial sum.
  struct Sums {
    Sum total[strip];
    Sum partial[strip];
    /// The terms that each partial sum has.
    int terms;

    PENTATHLON_INLINE void make_room(int count) {
      terms += count;
      if (!taps::is_real<Sum> || terms <= max_line_taps) return;
      terms = count;
      PENTATHLON_UNROLL
      for (int i = 0; i < strip; ++i) {
        const Sum after = total[i] + partial[i];
        const Sum lost = partial[i] - (after - total[i]);
        partial[i] =
            lost - lost == 0 ? lost : 0;  // NOLINT(misc-redundant-expression): it is finite.
        total[i] = after;
      }
    }
  };

  struct Plan {
    Point<int, Rank> piece;
    Point<int, Rank> lines;
    Position pieces = {};
    TileSize<Rank> size = {};
    std::size_t bytes = 0;
  };

  static Strips<Rank> strips_of(const TileSize<Rank>& tile, int axis) {
    return Strips<Rank>::template in_form<Form>(axis, strip, tile.span, tile.pitch);
  }

  static Plan plan(const Sliding<Rank>& sliding, int axis, const Point<int, Rank>& piece,
                   int compute_units) {
    Plan made{piece, piece};
    made.lines[axis] = 1;
    for (int k = 0; k < Rank; ++k)
      made.pieces[k] = support::ceil_div<std::int64_t>(sliding.window[k], piece[k]);
    const int lines = made.lines.product();
    made.bytes = (strip + weights_together + lines * padded_weights(piece[axis])) * sizeof(Sum) +
                 lines * sizeof(int);
    TileRules<Rank> rules{piece,
                          static_cast<int>((Form::table.tile_bytes - made.bytes) / sizeof(Sum))};
    if constexpr (Form::is_gpu) {
      rules.unit[axis] = strip;
      rules.row_unit = axis == 0 ? 1 : Form::table.row_unit;
      rules.bank_elements = axis + 1 < Rank ? 1 : 0;
    } else if (sliding.extents[0] >= strip &&
               (strip + piece[0]) * (piece.product() / piece[0]) < rules.max_elements / 2) {
      rules.unit[0] = strip;
    }
    made.size =
        *plan_tile(sliding, rules, compute_units, Form::table, [&](const TileSize<Rank>& tile) {
          const double each = product_cost * piece.product();
          if constexpr (Form::is_gpu) {
            const int count = tile.span.product() / strip;
            return count > threads ? Work{refused} : work_in_rounds(count, threads, strip * each);
          } else {
            return Work{strips_of(tile, axis).count() > threads ? refused
                                                                : tile.span.product() * each};
          }
        });
    made.size.cost *= made.pieces.template product<double>();
    made.bytes += made.size.elements * sizeof(Sum);
    return made;
  }

  /// Halves the longest extents but that of the lines, until the weights fit.
  static Point<int, Rank> piece_of(Point<int, Rank> window, int axis) {
    window[axis] = static_cast<int>(even_part<std::int64_t>(window[axis], max_line_taps));
    const auto volume = [&] {
      // Short lines count as longer: each is padded, and has a strip's halo in a GPU's tile.
      return window.template product<double>() / window[axis] * support::max(window[axis], 12);
    };
    while (volume() > max_piece) {
      int longest = axis == 0 ? 1 : 0;
      for (int other = 0; other < Rank; ++other) {
        if (other != axis && window[other] > window[longest]) longest = other;
      }
      window[longest] -= window[longest] / 2;
    }
    return window;
  }

  /// Stages the first `count` weights of each line, and where the line lies in a tile. That is -1
  /// for a line past the end of the window.
  PENTATHLON_INLINE void stage_weights(int thread, const Point<int, Rank>& first_tap, int count,
                                       Sum* staged, int* line_offsets) const {
    constexpr int lanes = Form::is_gpu ? 16 : 1;
    for (int line = thread / lanes; line < lines.size(); line += copiers / lanes) {
      const Point<int, Rank> start = lines.point(line);
      bool exists = true;
      PENTATHLON_UNROLL
      for (int a = 0; a < Rank; ++a)
        exists = exists && start[a] < tiles.sliding.window[a] - first_tap[a];
      if (thread % lanes == 0) line_offsets[line] = exists ? offset_of(tiles.pitch.at, start) : -1;
      PENTATHLON_GPU_NO_UNROLL
      for (int k = thread % lanes; exists && k < count; k += lanes) {
        Point<int, Rank> tap;
        PENTATHLON_UNROLL
        for (int a = 0; a < Rank; ++a) tap[a] = first_tap[a] + (a == axis ? k : start[a]);
        staged[line * padded_weights(piece[axis]) + k] = weights.template weight<Sum>(tap);
      }
    }
  }

  PENTATHLON_INLINE void add_piece(const Sum* corner, const Sum* staged, const int* line_offsets,
                                   int count, Sums& kept) const {
    Sums sums = kept;  // A host's compiler can see that the tile does not overlap this copy.
    const int pitch = tiles.pitch[axis];
    const int room = padded_weights(piece[axis]);
    PENTATHLON_GPU_NO_UNROLL
    for (int line = 0; line < lines.size(); ++line, staged += room) {
      const int offset = line_offsets[line];
      if (offset < 0) continue;
      sums.make_room(count);
      correlate<Form>(corner + offset, pitch, staged, count, sums.partial, weights);
    }
    kept = sums;
  }
};

template <class Form, class Sum, int Rank, class Exec, class From, class To, class Weights>
void launch_weighted(const char* label, const Exec& exec, const Sliding<Rank>& sliding,
                     const From& from, const To& to, const Weights& weights) {
  WeightedTiles<WithTeam<Form, &tuning::Filter::weights>, Sum, Rank, From, To, Weights>::launch(
      label, exec, sliding, from, to, weights);
}

}  // namespace pentathlon::detail::stencil::filter
