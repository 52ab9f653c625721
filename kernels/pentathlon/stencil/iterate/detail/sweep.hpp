#pragma once

// One pass over a tile, in the order that a GPU and a host share.
//
// The tile streams along z. Each plane that it loads lets the first step make one plane, which lets
// the second step make one, and so on; the last step's plane is stored. Planes lie in a ring of
// slots, where each step's planes follow those of the next step. A window with no extent along z
// makes that trivial: the tile is one plane, which takes all the steps in turn.

#include <cstdint>
#include <pentathlon/stencil/iterate/detail/fields.hpp>
#include <pentathlon/stencil/iterate/detail/tile_axis.hpp>

namespace pentathlon::detail::steps {

/// A plane of the array, or one of padding.
struct Plane {
  int index;
  bool is_padding;
};

/// One step on one plane.
template <int Radius>
struct Step {
  Plane plane;
  /// The slots of the planes that a window spans, for either kind of field, and of the result.
  int changing[2 * Radius + 1];
  int staying[2 * Radius + 1];
  int target;
  /// The steps that follow in this pass.
  int later;
  bool is_first;
  /// Whether the window reaches ghost planes. It then has its slots in another order.
  bool reads_ghosts = false;
};

/// What the kernels of all passes are given.
template <class Problem>
struct Sweep {
  using Fields = steps::Fields<Problem>;

  Problem problem;
  /// The caller's fields, and the temporary ones. Fields that stay are the same in both.
  Field fields[2][Fields::count];
  TileAxis axes[3];
  int tiles;
  int plane_cells;
  int pitch;
  int changing_slots;
  int staying_slots;
  /// Every pass takes `depth` steps, and the first `deeper_passes` take one more.
  int depth;
  std::int64_t deeper_passes;

  PENTATHLON_INLINE int depth_of(std::int64_t pass) const {
    return depth + (pass < deeper_passes ? 1 : 0);
  }

  /// Field `I` as it is before a pass that `is_odd`, or not.
  template <int I>
  PENTATHLON_INLINE Field field(bool is_odd) const {
    return I < Fields::changing && is_odd ? fields[1][I] : fields[0][I];
  }

  /// Field `I` of a slot in the tile's `memory`, whose planes have `cells`.
  template <int I>
  PENTATHLON_INLINE auto* plane(char* memory, int cells, int slot) const {
    constexpr int changing = Fields::template bytes_before<Fields::changing>();
    constexpr int staying = Fields::template bytes_before<Fields::count>() - changing;
    const int slots =
        I < Fields::changing ? slot * changing : (changing_slots - 1) * changing + slot * staying;
    return reinterpret_cast<typename Fields::template Type<I>*>(
        memory + cells * (slots + Fields::template bytes_before<I>()));
  }

  PENTATHLON_INLINE typename Problem::Position position(int x, int y,
                                                        [[maybe_unused]] int z) const {
    if constexpr (Problem::rank == 2) {
      return {{x, y}};
    } else {
      return {{x, y, z}};
    }
  }
};

/// The plane of a window that `tap` lies in, as an index of a Step's slots.
template <class Problem>
PENTATHLON_INLINE int plane_of([[maybe_unused]] const typename Problem::Offset& tap) {
  if constexpr (radius_of<Problem, 2> == 0) {
    return 0;
  } else {
    return tap[2] - before_of<Problem, 2> + radius_of<Problem, 2>;
  }
}

/// Takes `depth` steps on the tile that has `planes`, and is the `tile`-th along z. `Planes` has
///
///   spare                         the slots that a step needs besides those that it reads
///   fetch(plane)                  begins to load a plane of all fields
///   commit(changing, staying)     puts that plane into these slots
///   advance(step)
///   take_steps_by_lookup(depth)   returns whether it has taken all steps of a single plane
///   store(slot, z)                writes the tile's outputs in a plane
template <class Problem, class Planes>
PENTATHLON_INLINE void sweep_tile(const Sweep<Problem>& sweep, Planes& planes, int tile,
                                  int depth) {
  constexpr int radius = radius_of<Problem, 2>;
  if constexpr (radius == 0) {
    const Plane plane{tile, false};
    planes.fetch(plane);
    planes.commit(0, 0);
    if (planes.take_steps_by_lookup(depth)) depth = 0;
    int slot = 0;
    PENTATHLON_GPU_NO_UNROLL
    for (int done = 0; done < depth; ++done, slot ^= Planes::spare) {
      planes.advance(
          Step<0>{plane, {slot}, {0}, slot ^ Planes::spare, depth - done - 1, done == 0});
    }
    planes.store(slot, tile);
  } else {
    const TileAxis& axis = sweep.axes[2];
    const auto plane_at = [&](int z) {
      if (axis.contains(z)) return Plane{z, false};
      const bool is_periodic = Problem::has_edges && axis.is_periodic();
      return Plane{axis.index(is_periodic ? z % axis.extent : z), axis.is_padding(z)};
    };
    const auto back = [](int slot, int by, int slots) {
      return slot - by + (slot < by ? slots : 0);
    };
    const bool has_ghosts = Problem::has_edges && axis.has_ghosts();
    const int first = axis.begin(tile) - depth * radius;
    const int end = axis.end(tile) + depth * radius;
    int newest = 0;
    int newest_staying = 0;
    PENTATHLON_GPU_NO_UNROLL
    for (int z = first - 1; z < end; ++z) {
      if (z >= first) planes.commit(newest, newest_staying);
      if (z + 1 < end) planes.fetch(plane_at(z + 1));
      if (z < first) continue;
      const int steps = support::min(depth, (z - first) / (2 * radius));
      int slot = newest;
      PENTATHLON_GPU_NO_UNROLL
      for (int done = 0; done < steps; ++done) {
        const int made = z - (done + 1) * radius;
        const int target = back(slot, 2 * radius + Planes::spare, sweep.changing_slots);
        // A plane of ghosts is never made: a step reads the plane that it would copy.
        if (!has_ghosts || axis.contains(made)) {
          Step<radius> step{plane_at(made), {}, {}, target, depth - done - 1, done == 0};
          PENTATHLON_UNROLL
          for (int k = 0; k <= 2 * radius; ++k) {
            int read = made + k - radius;
            if (has_ghosts && !axis.contains(read)) {
              read = sweep.problem.source(2, read);
              step.reads_ghosts = true;
            }
            step.changing[k] = back(slot, made + radius - read, sweep.changing_slots);
            step.staying[k] = back(newest_staying, z - read, sweep.staying_slots);
          }
          planes.advance(step);
        }
        slot = target;
      }
      if (steps == depth) planes.store(slot, z - depth * radius);
      newest = newest + 1 == sweep.changing_slots ? 0 : newest + 1;
      newest_staying = newest_staying + 1 == sweep.staying_slots ? 0 : newest_staying + 1;
    }
  }
}

/// Which tile of each axis the `tile`-th of all is.
template <class Problem>
PENTATHLON_INLINE stencil::Point<int, 3> tile_at(const Sweep<Problem>& sweep, int tile) {
  const int row = tile / sweep.axes[0].tiles;
  return {{tile % sweep.axes[0].tiles, row % sweep.axes[1].tiles, row / sweep.axes[1].tiles}};
}

}  // namespace pentathlon::detail::steps
