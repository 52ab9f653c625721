#pragma once

// A tile's planes on a GPU. They lie in shared memory, and each thread also holds a patch of the
// newest one in its registers. In two dimensions a step thus moves only the patches' rims.
//
// Every step computes the whole plane. Cells that the halo no longer covers get wrong values, which
// spread inwards no faster than the halo allows.

#include <cstdint>
#include <pentathlon/backend/large_teams.hpp>
#include <pentathlon/stencil/iterate/detail/automaton.hpp>
#include <pentathlon/stencil/iterate/detail/sweep.hpp>

namespace pentathlon::detail::steps {

/// `Shape::value` is a tuning::Patches.
template <class Problem, class Shape, class Team>
class GpuPlanes {
  using Fields = steps::Fields<Problem>;
  using Results = typename Problem::Results;
  using Corner = stencil::Point<int, 2>;
  static constexpr int across = Shape::value.across;
  static constexpr int down = Shape::value.down;
  static constexpr int columns = Shape::value.columns;
  static constexpr int rows = Shape::value.rows;
  static constexpr int threads = across * down;
  static constexpr int cells = columns * rows;
  static constexpr int width = across * columns;
  static constexpr int height = down * rows;
  static constexpr int slab = slab_of(Shape::value, kind_of<Problem>);
  static constexpr int radius_x = radius_of<Problem, 0>;
  static constexpr int radius_y = radius_of<Problem, 1>;
  static constexpr int radius_z = radius_of<Problem, 2>;
  static constexpr int newest = 2 * radius_z;
  /// To load and store, a thread takes a run of `cells` cells along this axis, this far apart.
  static constexpr int run_axis = height > 1 ? 1 : 0;
  static constexpr int run_step = height > 1 ? 1 : threads;
  static constexpr int ghost_rows = 2 * radius_y * width;
  static constexpr int ghosts = ghost_rows + 2 * radius_x * height;
  static constexpr int ghosts_each = Problem::has_edges ? (ghosts + threads - 1) / threads : 0;
  static_assert(cells <= 32 && cells * slab < 1 << 16 && (height == 1 || threads % width == 0));

 public:
  static constexpr int spare = 0;

  PENTATHLON_INLINE GpuPlanes(const Sweep<Problem>& sweep, const Team& team, char* memory,
                              const stencil::Point<int, 3>& tile, bool is_odd)
      : sweep_(sweep), team_(team), memory_(memory), tile_(tile), is_odd_(is_odd) {
    const auto crosses_an_edge = [&](int axis, int length) {
      return origin(axis) < 0 || origin(axis) + length > sweep.axes[axis].extent;
    };
    const bool crosses[2] = {crosses_an_edge(0, width), crosses_an_edge(1, height)};
    has_ghosts_ = Problem::has_edges && ((crosses[0] && sweep.axes[0].has_ghosts()) ||
                                         (crosses[1] && sweep.axes[1].has_ghosts()));
    each_thread([&](int thread, Own& own) {
      own.padded = crosses[0] || crosses[1] ? find_padding(thread) : 0;
      if (!has_ghosts_) return;
      PENTATHLON_UNROLL
      for (int k = 0; k < ghosts_each; ++k) own.ghosts[k] = find_ghost(thread + k * threads);
    });
  }

  /// A tile that streams loads its next plane into registers, while it takes steps on the others.
  PENTATHLON_INLINE void fetch(const Plane& plane) {
    fetched_ = plane;
    if constexpr (radius_z > 0) {
      each_thread([&](int thread, Own& own) {
        for_each_index<0, Fields::count>([&](auto field) {
          constexpr int i = decltype(field)::value;
          load<i>(thread,
                  [&](int k, auto value) { Fields::template set_part<i>(own.fetched[k], value); });
        });
      });
    }
  }

  /// Only this thread's `store` may still have read these cells. The plane shows to the team after
  /// the next barrier, which must come before it is one of a step's older planes.
  PENTATHLON_INLINE void commit(int changing, int staying) {
    if (has_hidden_plane_) barrier();
    each_thread([&](int thread, Own& own) {
      for_each_index<0, Fields::count>([&](auto field) {
        constexpr int i = decltype(field)::value;
        auto* run = run_in<i>(i < Fields::changing ? changing : staying, thread);
        if constexpr (radius_z == 0) {
          load<i>(thread, [&](int k, auto value) { run[run_offset(k)] = value; });
        } else {
          PENTATHLON_UNROLL
          for (int k = 0; k < cells; ++k)
            run[run_offset(k)] = Fields::template part<i>(own.fetched[k]);
        }
      });
    });
    if (has_ghosts_) copy_ghosts<Fields::count>(changing, staying);
    has_hidden_plane_ = true;
  }

  /// The table's windows hold 0s. A field may lack those, so they must be the padding.
  PENTATHLON_INLINE bool take_steps_by_lookup([[maybe_unused]] int depth) {
    if constexpr (Automaton<Problem, Shape>::may_serve) {
      auto* automaton = reinterpret_cast<Automaton<Problem, Shape>*>(memory_ + cells * slab);
      return !has_ghosts_ && sweep_.problem.padding == 0 &&
             automaton->take_steps(sweep_.problem, team_, plane<0>(0), depth,
                                   [&](int thread) { return own_[thread].padded; });
    } else {
      return false;
    }
  }

  /// The result overwrites the window's oldest plane. So that one barrier serves, the older planes
  /// are read before it, and the newest, which other threads have just written, after it.
  PENTATHLON_INLINE void advance(const Step<radius_z>& step) {
    const bool is_out_of_order = Problem::has_edges && step.reads_ghosts;
    backend::PerThread<Around, threads> around;
    if (is_out_of_order) barrier();
    each_thread([&](int thread, Own& own) { read<0, newest>(thread, own, step, around[thread]); });
    barrier();
    each_thread([&](int thread, Own& own) {
      if (step.is_first || is_out_of_order || has_ghosts_) {
        for_each_value(thread, own, step.changing[newest],
                       [](auto& held, const auto& shared, bool /*is_rim*/) { held = shared; });
      }
      read<newest, newest + 1>(thread, own, step, around[thread]);
      compute(thread, own, step.plane, around[thread]);
    });
    if (radius_z == 0 || is_out_of_order) barrier();
    each_thread([&](int thread, Own& own) {
      for_each_value(thread, own, step.target, [](const auto& held, auto& shared, bool is_rim) {
        if (is_rim || radius_z > 0) shared = held;
      });
      if (radius_z > 0 || (step.later > 0 && !has_ghosts_)) return;
      for_each_value(thread, own, step.target, [](const auto& held, auto& shared, bool is_rim) {
        if (!is_rim) shared = held;
      });
    });
    if (has_ghosts_ && step.later > 0) copy_ghosts<Fields::changing>(step.target, 0);
  }

  PENTATHLON_INLINE void store(int slot, int z) {
    barrier();
    each_thread([&](int thread, Own& /*own*/) {
      const auto at = run_start(thread);
      const TileAxis(&axes)[3] = sweep_.axes;
      const std::uint32_t stored =
          run_within(at, {{axes[0].begin(tile_[0]), axes[1].begin(tile_[1])}},
                     {{axes[0].end(tile_[0]), axes[1].end(tile_[1])}});
      for_each_index<0, Fields::changing>([&](auto field) {
        constexpr int i = decltype(field)::value;
        const Field to = sweep_.template field<i>(!is_odd_);
        const auto* run = run_in<i>(slot, thread);
        typename Fields::template Type<i> values[cells];
        PENTATHLON_UNROLL
        for (int k = 0; k < cells; ++k) values[k] = run[run_offset(k)];
        for_each_address(to, at, z, stored, [&](int k, char* address) {
          element_at<typename Fields::template Type<i>>(address) = values[k];
        });
      });
    });
  }

 private:
  struct Own {
    Results patch[cells];
    typename Problem::Element fetched[cells];
    /// A bit for each cell of the patch that is padding.
    std::uint32_t padded;
    /// The offset of a ghost in the upper half, and of its source in the lower; or 0.
    std::uint32_t ghosts[ghosts_each > 0 ? ghosts_each : 1];
  };

  /// A patch and the cells that its windows reach. The compiler drops those that none reads. With a
  /// plain array behind the windows, it also finds the function's loops short enough to unroll.
  struct Around {
    typename Problem::Value at[newest + 1][rows + 2 * radius_y][columns + 2 * radius_x];
  };

  PENTATHLON_INLINE void barrier() {
    backend::team_barrier(team_);
    has_hidden_plane_ = false;
  }

  template <class Visit>
  PENTATHLON_INLINE void each_thread(const Visit& visit) {
    backend::for_each_thread<threads>(team_, [&](int thread) { visit(thread, own_[thread]); });
  }

  PENTATHLON_INLINE int origin(int axis) const { return sweep_.axes[axis].origin(tile_[axis]); }

  template <int I>
  PENTATHLON_INLINE auto* plane(int slot) const {
    return sweep_.template plane<I>(memory_, cells * slab, slot);
  }

  /// Where a cell of the tile lies in a plane.
  static PENTATHLON_INLINE int offset(int x, int y) {
    return (y % rows * columns + x % columns) * slab + y / rows * across + x / columns;
  }

  /// The position in the array of the first cell of a thread's run.
  PENTATHLON_INLINE Corner run_start(int thread) const {
    return {{origin(0) + thread % width, origin(1) + thread / width * cells}};
  }

  template <int I>
  PENTATHLON_INLINE auto* run_in(int slot, int thread) const {
    return plane<I>(slot) + offset(thread % width, thread / width * cells);
  }

  static PENTATHLON_INLINE int run_offset(int k) {
    return run_axis == 1 ? offset(0, k) : offset(k * run_step, 0);
  }

  /// A bit for each cell of the run from `at` that lies in the rectangle from `begin` up to `end`.
  static PENTATHLON_INLINE std::uint32_t run_within(const Corner& at, const Corner& begin,
                                                    const Corner& end) {
    const auto before = [&](int limit) {
      const int count = support::ceil_div(support::max(limit - at[run_axis], 0), run_step);
      return count >= cells ? ~0U : (1U << count) - 1;
    };
    constexpr int other = 1 - run_axis;
    const bool is_beside = !stencil::within(at[other] - begin[other], end[other] - begin[other]);
    return is_beside ? 0 : before(end[run_axis]) & ~before(begin[run_axis]);
  }

  /// Calls `visit(k, address)` for each cell of the run from `at` that has a bit in `wanted`.
  template <class Visit>
  static PENTATHLON_INLINE void for_each_address(const Field& field, const Corner& at, int z,
                                                 std::uint32_t wanted, const Visit& visit) {
    char* first = backend::opaque(field.at(at[0], at[1], z));
    const std::uint64_t stride = opaque_bits(field.stride[run_axis]);
    wanted = opaque_bits(wanted);
    PENTATHLON_UNROLL
    for (int k = 0; k < cells; ++k) {
      char* address = backend::opaque(first + stride * (k * run_step));
      if ((wanted >> k & 1U) != 0) visit(k, address);
    }
  }

  /// Otherwise the compiler would keep a register for each bit of a mask, or each multiple of a
  /// stride.
  static PENTATHLON_INLINE std::uint32_t opaque_bits(std::uint32_t bits) {
    return static_cast<std::uint32_t>(backend::opaque(static_cast<int>(bits)));
  }

  /// Calls `take(k, value)` for each cell of a thread's run in field `I` of the fetched plane. Any
  /// cell outside the array gets the padding, unless its axis is periodic.
  template <int I, class Take>
  PENTATHLON_INLINE void load(int thread, const Take& take) const {
    using T = typename Fields::template Type<I>;
    const Field from = sweep_.template field<I>(is_odd_);
    const TileAxis& along = sweep_.axes[run_axis];
    const TileAxis& beside = sweep_.axes[1 - run_axis];
    const Corner extents{{sweep_.axes[0].extent, sweep_.axes[1].extent}};
    Corner at = run_start(thread);
    if (Problem::has_edges && beside.is_periodic())
      at[1 - run_axis] = beside.index(at[1 - run_axis]);
    const T padding = Fields::template part<I>(sweep_.problem.padding);
    T values[cells];
    PENTATHLON_UNROLL
    for (int k = 0; k < cells; ++k) values[k] = padding;
    const auto load_from = [&](int shift, const auto& keep) {
      Corner first = at;
      first[run_axis] += shift;
      const std::uint32_t inside = run_within(first, Corner(), extents);
      for_each_address(from, first, fetched_.index, fetched_.is_padding ? 0 : inside,
                       [&](int k, char* address) { keep(k, element_at<T>(address)); });
    };
    load_from(0, [&](int k, const T& value) { values[k] = value; });
    // Neighbouring threads ask for different rows, which together cover the next plane.
    if (const int k = thread % cells; radius_z > 0 && fetched_.index + 1 < sweep_.axes[2].extent &&
                                      (run_within(at, Corner(), extents) >> k & 1U) != 0) {
      backend::prefetch_to_l2(from.at(at[0], at[1] + k, fetched_.index + 1));
    }
    PENTATHLON_UNROLL
    for (int k = 0; k < cells; ++k) take(k, values[k]);
    if (Problem::has_edges && along.is_periodic()) {
      if (at[run_axis] < 0) load_from(along.extent, take);
      if (at[run_axis] + (cells - 1) * run_step >= along.extent) load_from(-along.extent, take);
    }
  }

  /// Calls `visit(in registers, in the slot, is_rim)` for each cell of a patch's changing fields.
  template <class Visit>
  PENTATHLON_INLINE void for_each_value(int thread, Own& own, int slot, const Visit& visit) const {
    for_each_index<0, Fields::changing>([&](auto field) {
      constexpr int i = decltype(field)::value;
      auto* shared = plane<i>(slot) + thread;
      PENTATHLON_UNROLL
      for (int cell = 0; cell < cells; ++cell) {
        const int x = cell % columns;
        const int y = cell / columns;
        visit(result<i>(own.patch[cell]), shared[cell * slab],
              support::min(x, columns - 1 - x) < radius_x ||
                  support::min(y, rows - 1 - y) < radius_y);
      }
    });
  }

  /// The element at `x` and `y` from the corner of a thread's patch, in plane `z` of the window.
  /// Past the tile's edge it is some other cell's, so that the function sees only values that
  /// belong to the field.
  PENTATHLON_INLINE auto value_at(int thread, const Own& own, const Step<radius_z>& step, int x,
                                  int y, int z) const {
    const int right = (x + radius_x * columns) / columns - radius_x;
    const int below = (y + radius_y * rows) / rows - radius_y;
    const int cell = (y - below * rows) * columns + x - right * columns;
    const auto clamped = [](int at, int by, int count) {
      return by < 0 ? support::max(at + by, 0) : by > 0 ? support::min(at + by, count - 1) : at;
    };
    const int owner =
        clamped(thread / across, below, down) * across + clamped(thread % across, right, across);
    return sweep_.problem.preprocess(Fields::gather([&](auto field) {
      constexpr int i = decltype(field)::value;
      if constexpr (i < Fields::changing) {
        if (z == newest && right == 0 && below == 0) return result<i>(own.patch[cell]);
      }
      return plane<i>(i < Fields::changing ? step.changing[z]
                                           : step.staying[z])[cell * slab + owner];
    }));
  }

  /// Fills the planes of `around` from `First` up to `End`.
  template <int First, int End>
  PENTATHLON_INLINE void read(int thread, const Own& own, const Step<radius_z>& step,
                              Around& around) const {
    PENTATHLON_UNROLL
    for (int z = First; z < End; ++z) {
      PENTATHLON_UNROLL
      for (int y = 0; y < rows + 2 * radius_y; ++y) {
        PENTATHLON_UNROLL
        for (int x = 0; x < columns + 2 * radius_x; ++x) {
          around.at[z][y][x] = value_at(thread, own, step, x - radius_x, y - radius_y, z);
        }
      }
    }
  }

  PENTATHLON_INLINE void compute(int thread, Own& own, const Plane& plane,
                                 const Around& around) const {
    PENTATHLON_UNROLL
    for (int cell = 0; cell < cells; ++cell) {
      const int x = cell % columns;
      const int y = cell / columns;
      const auto position = sweep_.position(
          sweep_.axes[0].index(origin(0) + thread % across * columns + x),
          sweep_.axes[1].index(origin(1) + thread / across * rows + y), plane.index);
      own.patch[cell] = sweep_.problem.evaluate(position, [&](const typename Problem::Offset& tap) {
        return around.at[plane_of<Problem>(tap)][y + tap[1] + radius_y - before_of<Problem, 1>]
                        [x + tap[0] + radius_x - before_of<Problem, 0>];
      });
    }
    const std::uint32_t padded = plane.is_padding ? ~0U : own.padded;
    if (padded == 0) return;
    const std::uint32_t bits = opaque_bits(padded);
    for_each_index<0, Fields::changing>([&](auto field) {
      constexpr int i = decltype(field)::value;
      PENTATHLON_UNROLL
      for (int cell = 0; cell < cells; ++cell) {
        if ((bits >> cell & 1U) == 0) continue;
        result<i>(own.patch[cell]) = Fields::template part<i>(sweep_.problem.padding);
      }
    });
  }

  PENTATHLON_INLINE std::uint32_t find_padding(int thread) const {
    constexpr std::uint32_t whole_row = (1U << columns) - 1;
    std::uint32_t row = 0;
    PENTATHLON_UNROLL
    for (int x = 0; x < columns; ++x) {
      if (sweep_.axes[0].is_padding(origin(0) + thread % across * columns + x)) row |= 1U << x;
    }
    std::uint32_t bits = 0;
    PENTATHLON_UNROLL
    for (int y = 0; y < rows; ++y) {
      const bool is_padding = sweep_.axes[1].is_padding(origin(1) + thread / across * rows + y);
      bits |= (is_padding ? whole_row : row) << y * columns;
    }
    return bits;
  }

  /// Numbers the cells that may be ghosts: first whole rows beside the array, and then columns.
  PENTATHLON_INLINE std::uint32_t find_ghost(int number) const {
    const auto beside = [&](int axis, int line) {
      const TileAxis& cut = sweep_.axes[axis];
      return line - cut.radius + (line < cut.radius ? 0 : cut.extent);
    };
    const bool in_row = number < ghost_rows;
    const int x = in_row ? origin(0) + number % width : beside(0, (number - ghost_rows) / height);
    const int y = in_row ? beside(1, number / width) : origin(1) + (number - ghost_rows) % height;
    const bool is_ghost[2] = {sweep_.axes[0].is_ghost(x), sweep_.axes[1].is_ghost(y)};
    if (number >= ghosts || (in_row ? !is_ghost[1] : !is_ghost[0] || is_ghost[1]) ||
        !stencil::within(x - origin(0), width) || !stencil::within(y - origin(1), height)) {
      return 0;
    }
    const int from = offset((is_ghost[0] ? sweep_.problem.source(0, x) : x) - origin(0),
                            (is_ghost[1] ? sweep_.problem.source(1, y) : y) - origin(1));
    return static_cast<std::uint32_t>(offset(x - origin(0), y - origin(1))) << 16 | from;
  }

  /// For the first `Count` fields.
  template <int Count>
  PENTATHLON_INLINE void copy_ghosts(int changing, int staying) {
    barrier();
    each_thread([&](int /*thread*/, Own& own) {
      for_each_index<0, Count>([&](auto field) {
        constexpr int i = decltype(field)::value;
        auto* shared = plane<i>(i < Fields::changing ? changing : staying);
        PENTATHLON_UNROLL
        for (int k = 0; k < ghosts_each; ++k) {
          if (own.ghosts[k] != 0) shared[own.ghosts[k] >> 16] = shared[own.ghosts[k] & 0xffff];
        }
      });
    });
  }

  const Sweep<Problem>& sweep_;
  const Team& team_;
  char* memory_;
  stencil::Point<int, 3> tile_;
  bool is_odd_;
  bool has_ghosts_;
  bool has_hidden_plane_ = false;
  Plane fetched_{};
  backend::PerThread<Own, threads> own_;
};

/// Takes the passes from `first` up to `end`. More than one needs teams that are all resident.
template <class Problem, class Shape>
struct GpuPasses {
  Sweep<Problem> sweep;
  std::int64_t first;
  int count;

  static int shared_bytes(const Plan& plan) {
    using Lookup = Automaton<Problem, Shape>;
    return plan.plane_cells * kind_of<Problem>.cell_bytes(plan.depth, 0) +
           (Lookup::may_serve ? static_cast<int>(sizeof(Lookup)) : 0);
  }

  template <class Team>
  PENTATHLON_INLINE void operator()(const Team& team, backend::Grid grid, char* memory) const {
    PENTATHLON_NO_UNROLL
    for (int done = 0; done < count; ++done) {
      if (done > 0) grid.barrier(team);
      PENTATHLON_NO_UNROLL
      for (int number = grid.rank; number < sweep.tiles; number += grid.teams) {
        const auto tile = tile_at(sweep, number);
        GpuPlanes<Problem, Shape, Team> planes(sweep, team, memory, tile, (first + done) % 2 != 0);
        sweep_tile(sweep, planes, tile[2], sweep.depth_of(first + done));
      }
    }
  }
};

}  // namespace pentathlon::detail::steps
