#pragma once

// Decides how many steps one pass over memory takes, and how the array is cut into tiles.
//
// A tile loads a halo of `radius` cells for each step of the pass, and computes those cells again
// although its neighbours do too. So a deeper pass moves fewer bytes and does more arithmetic. The
// planner prices each depth and each cut, and takes the cheapest.
//
// Axes are x, y and z, in memory order. A tile is a rectangle of x and y, and streams along z.

#include <cstdint>
#include <limits>
#include <pentathlon/stencil/tuning.hpp>
#include <pentathlon/support/arithmetic.hpp>

namespace pentathlon::detail::steps {

/// What is known of a call at compile time.
struct StepKind {
  /// How far a window reaches from its output, on the side where it reaches further.
  int radius[3] = {};
  int taps = 1;
  /// The bytes of one cell in the fields that change, and in those that stay.
  int changing_bytes = 0;
  int staying_bytes = 0;
  /// The registers that a cell of the changing fields takes, and the widest element's bytes.
  int words = 0;
  int widest = 0;
  bool is_line = false;
  /// Whether the function seems to read its whole window.
  bool is_dense = false;

  constexpr bool is_deep() const { return radius[2] > 0; }

  /// The planes that a tile keeps of the changing fields. Each step needs the last few planes of
  /// the step before. A GPU holds results in registers until it can overwrite the oldest of those,
  /// while a host needs a `spare` plane for them.
  constexpr int changing_slots(int depth, int spare) const {
    return (is_deep() ? depth * (2 * radius[2] + spare) : spare) + 1;
  }
  constexpr int staying_slots(int depth) const { return (depth + 1) * radius[2] + 1; }

  /// The bytes that a tile needs for each cell of a plane.
  constexpr int cell_bytes(int depth, int spare) const {
    return changing_slots(depth, spare) * changing_bytes + staying_slots(depth) * staying_bytes;
  }
};

/// A GPU's plane has a slab for each cell of a patch, with that cell of every thread. Slabs are
/// padded so that the cells of a row lie in different banks of shared memory.
constexpr int slab_of(const tuning::Patches& shape, const StepKind& kind) {
  return shape.threads() + (kind.widest > 4 ? 16 : 32) / shape.columns;
}

/// The shared memory of one of the teams on an SM. Where a team may have little, several such fit.
constexpr int share_of(const tuning::Patches& shape, int team_bytes) {
  return support::max(team_bytes / shape.teams - 1024 * (shape.teams - 1),
                      support::min(team_bytes, 40 * 1024));
}

/// The tile for a GPU whose teams may have `team_bytes`. It has no threads if none fits.
constexpr tuning::Patches patches_for(const StepKind& kind, int team_bytes,
                                      const tuning::GpuSteps& table) {
  tuning::Patches smallest{};
  const tuning::Patches* const shapes = kind.is_line     ? table.lines
                                        : kind.is_deep() ? table.deep
                                                         : table.flat;
  const int bytes = kind.changing_bytes + kind.staying_bytes;
  for (int k = 0; k < tuning::GpuSteps::max_shapes && shapes[k].threads() > 0; ++k) {
    const tuning::Patches& shape = shapes[k];
    // A plane of bytes leaves room for an automaton's lookups.
    const int cells =
        shape.cells() * slab_of(shape, kind) * (bytes == 1 && !kind.is_deep() ? 3 : 1);
    if (shape.width() <= 2 * kind.radius[0] || shape.height() <= 2 * kind.radius[1] ||
        shape.cells() * kind.words > table.patch_words ||
        shape.cells() * kind.taps > table.patch_taps ||
        kind.taps * kind.words > shape.max_window_words || bytes > shape.max_cell_bytes ||
        cells * kind.cell_bytes(1, 0) > team_bytes) {
      continue;
    }
    if (cells * kind.cell_bytes(table.deep_steps, 0) <= share_of(shape, team_bytes)) return shape;
    smallest = shape;
  }
  return smallest;
}

/// How one axis is cut. It has no tiles if the halo leaves no room for outputs.
struct Cut {
  int tiles = 0;
  int outputs = 0;
  int halo = 0;
  /// One tile holds the whole axis and what one step reads beyond it, and so serves any depth.
  bool is_whole = false;

  int cells() const { return outputs + 2 * halo; }
};

struct Plan {
  std::int64_t steps = 0;
  /// Passes go from the caller's fields to the temporary ones and back, so their number is even.
  /// It is 0 if no tile fits.
  std::int64_t passes = 0;
  /// The most steps in a pass.
  int depth = 0;
  Cut cuts[3];
  /// The cells of a tile's plane in its memory, and on a host of one row.
  int plane_cells = 0;
  int pitch = 0;
  /// In nanoseconds.
  double cost = std::numeric_limits<double>::infinity();

  std::int64_t tiles() const { return std::int64_t{cuts[0].tiles} * cuts[1].tiles * cuts[2].tiles; }
};

/// What a planner needs to know of a call and its device.
struct Job {
  StepKind kind;
  int extents[3];
  std::int64_t steps;
  int compute_units;
  /// The memory of a tile.
  int tile_bytes;
  tuning::StepCosts costs;
  bool has_ghosts = false;

  double cells() const { return static_cast<double>(extents[0]) * extents[1] * extents[2]; }

  double byte_cost() const {
    const double bytes = cells() * (2 * kind.changing_bytes + kind.staying_bytes);
    if (bytes <= costs.cache_bytes) return costs.cached_byte;
    return support::max(costs.byte, costs.shared_byte * compute_units);
  }

  /// Nothing tells which taps the function reads. Unless it is dense, it is most often a star.
  double arithmetic_cost() const {
    const int star = 1 + 2 * (kind.radius[0] + kind.radius[1] + kind.radius[2]);
    const double taps = kind.is_dense ? kind.taps : star + (kind.taps - star) / 6.0;
    return costs.tap * taps * support::max(kind.widest, 4);
  }

  /// What a call of `stencil` for each step would cost, with the copy after an odd number.
  double cost_of_single_steps() const {
    const double moves = (2 * kind.changing_bytes + kind.staying_bytes) * byte_cost();
    const double work = arithmetic_cost() + costs.single_cell[kind.is_deep() ? 1 : 0] +
                        costs.single_row / extents[0];
    const double cell = support::max(moves, work) + costs.exposed * support::min(moves, work);
    return (static_cast<double>(steps) + static_cast<double>(steps % 2)) *
           (costs.launch + cells() * cell / compute_units);
  }
};

/// Cuts `axis` into at least `min_tiles` tiles of at most `room` cells.
inline Cut cut_axis(const Job& job, int axis, int depth, int room, int min_tiles) {
  const int extent = job.extents[axis];
  const int radius = job.kind.radius[axis];
  if (axis == 2 && radius == 0) return {extent, 1, 0, false};
  if (axis < 2 && min_tiles == 1 && extent + 2 * radius <= room) return {1, extent, radius, true};
  const int halo = depth * radius;
  const int most = support::min(room - 2 * halo, extent);
  if (most < 1 || (axis < 2 && halo > extent)) return {};
  const int tiles = support::max(support::ceil_div(extent, most), min_tiles);
  int outputs = support::ceil_div(extent, tiles);
  if (axis == 0) {
    // Tiles that end within a sector of memory write it twice.
    const int sector = support::max(32 / job.kind.widest, 1);
    const int aligned = support::min(support::ceil_div(outputs, sector), most / sector) * sector;
    if (aligned > 0 && support::ceil_div(extent, aligned) <= tiles + tiles / 24) outputs = aligned;
  }
  return {support::ceil_div(extent, outputs), outputs, halo, false};
}

/// Sets the plan's cost. Each step of a tile computes `width` x `height` cells of a plane.
/// Where several `teams` share a compute unit, one computes while another waits for memory.
inline void price(const Job& job, Plan& plan, double width, double height, int teams = 1) {
  const StepKind& kind = job.kind;
  const Cut(&cuts)[3] = plan.cuts;
  if (plan.tiles() == 0 || plan.tiles() > std::numeric_limits<int>::max()) return;
  const double read = static_cast<double>(cuts[0].cells()) * cuts[1].cells() * cuts[2].cells();
  const double written = static_cast<double>(cuts[0].outputs) * cuts[1].outputs * cuts[2].outputs;
  const int changing = support::max(kind.changing_bytes, job.costs.min_staged_bytes);
  const double moves = (read * (changing + kind.staying_bytes) + written * changing) *
                       (job.byte_cost() + job.costs.staging);
  const double cell = job.arithmetic_cost() + job.costs.exchange * 4 * kind.words;
  const double plane = job.costs.plane + height * (job.costs.row + width * cell);
  const double step = plane * (cuts[2].outputs + cuts[2].halo) *
                      (kind.is_deep() && job.has_ghosts ? job.costs.ghosts : 1);
  const auto passes = static_cast<double>(plan.passes);
  const double steps = step * static_cast<double>(plan.steps) / passes;
  const std::int64_t waves = support::ceil_div(plan.tiles(), job.compute_units);
  const auto together = static_cast<double>(support::min<std::int64_t>(teams, waves));
  const double hidden = support::min(moves, steps) * (1 - 1 / together);
  plan.cost = passes * (job.costs.launch + static_cast<double>(waves) * (moves + steps - hidden));
}

/// The cheapest plan that `try_depth(plan, keep)` passes to `keep`. It gets a plan with the passes
/// and the depth set, and returns whether any tile fits that depth.
template <class TryDepth>
Plan cheapest_plan(const Job& job, const TryDepth& try_depth) {
  constexpr int max_depth = 4096;
  Plan best;
  const auto keep = [&](const Plan& plan) {
    if (plan.cost < best.cost) best = plan;
  };
  Plan plan;
  plan.steps = job.steps;
  for (int most = 1; most <= max_depth && plan.passes != 2; most += 1 + most / 8) {
    plan.passes = 2 * ((job.steps - 1) / most / 2 + 1);
    plan.depth = static_cast<int>((job.steps - 1) / plan.passes + 1);
    if (!try_depth(plan, keep)) break;
  }
  return best;
}

/// Calls `visit` with some numbers of parts to split `tiles` tiles into: 1, and those that give
/// each compute unit one tile, two, and so on.
template <class Visit>
void for_each_split(const Job& job, std::int64_t tiles, const Visit& visit) {
  constexpr int max_waves = 12;
  int last = 1;
  visit(last);
  for (int waves = 1; waves <= max_waves && tiles > 0; ++waves) {
    const auto parts = static_cast<int>(waves * job.compute_units / tiles);
    if (parts > last) visit(last = parts);
  }
}

inline Plan plan_for_gpu(const Job& job, const tuning::Patches& shape) {
  return cheapest_plan(job, [&](Plan plan, const auto& keep) {
    const bool has_choice = job.kind.is_deep() && plan.depth > 1;
    const int room = has_choice ? share_of(shape, job.tile_bytes) : job.tile_bytes;
    plan.plane_cells = shape.cells() * slab_of(shape, job.kind);
    if (plan.plane_cells * job.kind.cell_bytes(plan.depth, 0) > room) return false;
    plan.cuts[0] = cut_axis(job, 0, plan.depth, shape.width(), 1);
    plan.cuts[1] = cut_axis(job, 1, plan.depth, shape.height(), 1);
    const std::int64_t columns = std::int64_t{plan.cuts[0].tiles} * plan.cuts[1].tiles;
    for_each_split(job, job.kind.is_deep() ? columns : 0, [&](int parts) {
      plan.cuts[2] = cut_axis(job, 2, plan.depth, std::numeric_limits<int>::max(), parts);
      price(job, plan, shape.width(), shape.height(), shape.teams);
      keep(plan);
    });
    return columns > 0;
  });
}

inline Plan plan_for_host(const Job& job, const tuning::HostSteps& table) {
  // Rows begin on a cache line, and their pitch is no power of two.
  const auto pitch_for = [](int width) { return (support::ceil_div(width, 16) | 1) * 16; };
  const int split_axis = job.kind.is_deep() ? 2 : job.extents[1] > 1 ? 1 : 0;
  return cheapest_plan(job, [&](Plan plan, const auto& keep) {
    const int cells = job.tile_bytes / job.kind.cell_bytes(plan.depth, 1);
    bool fits = false;
    for (int width = table.min_width; pitch_for(width) <= cells; width *= 2) {
      const int rooms[3] = {width, cells / pitch_for(width), std::numeric_limits<int>::max()};
      for (int axis = 0; axis < 3; ++axis) {
        plan.cuts[axis] = cut_axis(job, axis, plan.depth, rooms[axis], 1);
      }
      const bool is_widest = plan.cuts[0].is_whole;
      const int fewest = plan.cuts[split_axis].tiles;
      fits = fits || plan.tiles() > 0;
      for_each_split(job, plan.tiles() / support::max(fewest, 1), [&](int parts) {
        if (parts > 1 && parts <= fewest) return;
        Plan split = plan;
        split.cuts[split_axis] = cut_axis(job, split_axis, plan.depth, rooms[split_axis], parts);
        const Cut(&cuts)[3] = split.cuts;
        split.pitch = pitch_for(cuts[0].cells());
        split.plane_cells = split.pitch * cuts[1].cells();
        // The cells that a step computes shrink by the radius on each side, from step to step.
        price(job, split, cuts[0].outputs + cuts[0].halo, cuts[1].outputs + cuts[1].halo);
        keep(split);
      });
      if (is_widest) break;
    }
    return fits;
  });
}

}  // namespace pentathlon::detail::steps
