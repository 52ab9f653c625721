#pragma once

// A tile's planes on a host. They lie in the core's cache, row by row. A step computes only the
// cells that later steps need, in loops that the compiler vectorises.

#include <cstdint>
#include <pentathlon/backend/large_teams.hpp>
#include <pentathlon/stencil/iterate/detail/sweep.hpp>

namespace pentathlon::detail::steps {

template <class Problem>
class HostPlanes {
  using Fields = steps::Fields<Problem>;
  static constexpr int radius_z = radius_of<Problem, 2>;
  static constexpr int wide = stencil::kind_of<Problem>.fixed[0];
  static constexpr int high = stencil::kind_of<Problem>.fixed[1];
  static constexpr int taps = kind_of<Problem>.taps;

 public:
  static constexpr int spare = 1;

  PENTATHLON_INLINE HostPlanes(const Sweep<Problem>& sweep, char* memory,
                               const stencil::Point<int, 3>& tile, bool is_odd, int depth)
      : sweep_(sweep), memory_(memory), tile_(tile), is_odd_(is_odd), depth_(depth) {}

  PENTATHLON_INLINE void fetch(const Plane& plane) { fetched_ = plane; }

  KOKKOS_FUNCTION void commit(int changing, int staying) {
    const Region region = region_for(depth_);
    for_each_index<0, Fields::count>([&](auto field) {
      constexpr int i = decltype(field)::value;
      const int slot = i < Fields::changing ? changing : staying;
      if (fetched_.is_padding) return pad<i>(slot, region);
      move<i>(region, slot, sweep_.template field<i>(is_odd_), fetched_.index,
              [](auto& held, const auto& stored) { held = stored; });
      surround<i>(slot, region);
    });
  }

  KOKKOS_FUNCTION void advance(const Step<radius_z>& step) {
    const Region region = region_for(step.later);
    if (!step.plane.is_padding) compute(step, region);
    for_each_index<0, Fields::changing>([&](auto field) {
      constexpr int i = decltype(field)::value;
      step.plane.is_padding ? pad<i>(step.target, region) : surround<i>(step.target, region);
    });
  }

  static KOKKOS_FUNCTION bool take_steps_by_lookup(int /*depth*/) { return false; }

  KOKKOS_FUNCTION void store(int slot, int z) {
    for_each_index<0, Fields::changing>([&](auto field) {
      constexpr int i = decltype(field)::value;
      move<i>(region_for(0), slot, sweep_.template field<i>(!is_odd_), z,
              [](const auto& held, auto& stored) { stored = held; });
    });
  }

 private:
  /// The cells of an axis that later steps read are those from `first` up to `last`. Those from
  /// `begin` up to `end` are computed, and the rest are padding or ghosts.
  struct Range {
    int first;
    int begin;
    int end;
    int last;
  };
  using Region = stencil::Point<Range, 2>;

  PENTATHLON_INLINE Region region_for(int later) const {
    Region region;
    for (int axis = 0; axis < 2; ++axis) {
      const TileAxis& cut = sweep_.axes[axis];
      const int first = cut.begin(tile_[axis]) - later * cut.radius;
      const int last = cut.end(tile_[axis]) + later * cut.radius;
      region[axis] =
          cut.is_periodic()
              ? Range{first, first, last, last}
              : Range{support::max(first, -cut.radius), support::max(first, 0),
                      support::min(last, cut.extent), support::min(last, cut.extent + cut.radius)};
    }
    return region;
  }

  template <int I>
  PENTATHLON_INLINE auto* cell(int slot, int x, int y) const {
    return sweep_.template plane<I>(memory_, sweep_.plane_cells, slot) +
           ((y - sweep_.axes[1].origin(tile_[1])) * sweep_.pitch + x -
            sweep_.axes[0].origin(tile_[0]));
  }

  /// Calls `visit(x, y, index of x, index of y, count)` for runs of computed cells that are
  /// neighbours in the array too.
  template <class Visit>
  PENTATHLON_INLINE void for_each_run(const Region& region, const Visit& visit) const {
    const TileAxis& along = sweep_.axes[0];
    for (int x = region[0].begin; x < region[0].end;) {
      const int index = along.index(x);
      const int count = support::min(region[0].end - x, along.extent - index);
      for (int y = region[1].begin; y < region[1].end; ++y) {
        visit(x, y, index, sweep_.axes[1].index(y), count);
      }
      x += count;
    }
  }

  /// Calls `assign(in the slot, in the array)` for each computed cell.
  template <int I, class Assign>
  PENTATHLON_INLINE void move(const Region& region, int slot, const Field& field, int z,
                              const Assign& assign) const {
    using T = typename Fields::template Type<I>;
    const std::int64_t stride = field.stride[0] / static_cast<int>(sizeof(T));
    for_each_run(region, [&](int x, int y, int index_x, int index_y, int count) {
      T* held = cell<I>(slot, x, y);
      T* stored = &element_at<T>(field.at(index_x, index_y, z));
      if (stride == 1) {
        PENTATHLON_SIMD
        for (int k = 0; k < count; ++k) assign(held[k], stored[k]);
      } else {
        for (int k = 0; k < count; ++k) assign(held[k], stored[k * stride]);
      }
    });
  }

  template <int I>
  PENTATHLON_INLINE void pad_row(int slot, const Range& range, int y) const {
    const auto padding = Fields::template part<I>(sweep_.problem.padding);
    auto* row = cell<I>(slot, range.first, y);
    for (int k = 0, count = range.last - range.first; k < count; ++k) row[k] = padding;
  }

  template <int I>
  PENTATHLON_INLINE void pad(int slot, const Region& region) const {
    for (int y = region[1].first; y < region[1].last; ++y) pad_row<I>(slot, region[0], y);
  }

  /// Sets the padding and the ghosts around the computed cells.
  template <int I>
  PENTATHLON_INLINE void surround(int slot, const Region& region) const {
    const auto for_each_outside = [](const Range& range, const auto& visit) {
      for (int at = range.first; at < range.begin; ++at) visit(at);
      for (int at = range.end; at < range.last; ++at) visit(at);
    };
    const auto padding = Fields::template part<I>(sweep_.problem.padding);
    const int pitch = sweep_.pitch;
    for_each_outside(region[0], [&](int x) {
      const bool is_padding = sweep_.axes[0].is_padding(x);
      auto* to = cell<I>(slot, x, region[1].begin);
      const auto* from = cell<I>(slot, sweep_.problem.source(0, x), region[1].begin);
      for (int k = 0, end = (region[1].end - region[1].begin) * pitch; k < end; k += pitch) {
        to[k] = is_padding ? padding : from[k];
      }
    });
    for_each_outside(region[1], [&](int y) {
      if (sweep_.axes[1].is_padding(y)) return pad_row<I>(slot, region[0], y);
      auto* to = cell<I>(slot, region[0].first, y);
      const auto* from = cell<I>(slot, region[0].first, sweep_.problem.source(1, y));
      for (int k = 0, count = region[0].last - region[0].first; k < count; ++k) to[k] = from[k];
    });
  }

  /// A loop is vectorised only once the user's function is inlined into it, hence `flatten`. The
  /// problem is a copy, so that the compiler knows that no store changes the function's parameters.
  KOKKOS_FUNCTION __attribute__((flatten, noinline)) void compute(const Step<radius_z>& step,
                                                                  const Region& region) const {
    const Problem problem = sweep_.problem;
    const std::int64_t pitch = sweep_.pitch;
    const int z = step.plane.index;
    for_each_run(region, [&](int x, int y, int index_x, int index_y, int count) {
      const void* from[Fields::count][2 * radius_z + 1];
      void* to[Fields::changing];
      for_each_index<0, Fields::count>([&](auto field) {
        constexpr int i = decltype(field)::value;
        PENTATHLON_UNROLL
        for (int k = 0; k <= 2 * radius_z; ++k) {
          from[i][k] = cell<i>(i < Fields::changing ? step.changing[k] : step.staying[k],
                               x - before_of<Problem, 0>, y - before_of<Problem, 1>);
        }
        if constexpr (i < Fields::changing) to[i] = cell<i>(step.target, x, y);
      });
      PENTATHLON_SIMD
      for (int k = 0; k < count; ++k) {
        // With a plain array behind the window, g++ finds the function's loops short enough to
        // unroll. It drops the elements that are not read.
        typename Problem::Value window[taps];
        for_each_index<0, taps>([&](auto number) {
          constexpr int tap = decltype(number)::value;
          window[tap] = problem.preprocess(Fields::gather([&](auto field) {
            constexpr int i = decltype(field)::value;
            const void* corner = from[i][tap / (wide * high) + radius_z - before_of<Problem, 2>];
            return static_cast<const typename Fields::template Type<i>*>(
                corner)[tap / wide % high * pitch + tap % wide + k];
          }));
        });
        auto made = problem.evaluate(
            sweep_.position(index_x + k, index_y, z), [&](const typename Problem::Offset& tap) {
              return window[tap[0] +
                            wide *
                                (tap[1] + (Problem::rank > 2 ? high * tap[Problem::rank - 1] : 0))];
            });
        for_each_index<0, Fields::changing>([&](auto field) {
          constexpr int i = decltype(field)::value;
          static_cast<typename Fields::template Type<i>*>(to[i])[k] = result<i>(made);
        });
      }
    });
  }

  const Sweep<Problem>& sweep_;
  char* memory_;
  stencil::Point<int, 3> tile_;
  bool is_odd_;
  int depth_;
  Plane fetched_{};
};

template <class Problem>
struct HostPass {
  Sweep<Problem> sweep;
  std::int64_t pass;

  void operator()(const backend::HostTeam& /*team*/, int number, char* memory) const {
    const auto tile = tile_at(sweep, number);
    HostPlanes<Problem> planes(sweep, memory, tile, pass % 2 != 0, sweep.depth_of(pass));
    sweep_tile(sweep, planes, tile[2], sweep.depth_of(pass));
  }
};

}  // namespace pentathlon::detail::steps
