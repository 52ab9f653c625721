#pragma once

// Plans the fused passes of a call, and launches them.

#include <cstdint>
#include <limits>
#include <pentathlon/backend/large_teams.hpp>
#include <pentathlon/stencil/iterate/detail/gpu_planes.hpp>
#include <pentathlon/stencil/iterate/detail/host_planes.hpp>
#include <pentathlon/support/table_of.hpp>
#include <string>

namespace pentathlon::detail::steps {

template <class Exec, class Problem>
struct PatchesFor {
  static constexpr tuning::Patches value =
      patches_for(kind_of<Problem>, backend::large_team_bytes<Exec>(), tuning::gpu_stencil.steps);
};

/// Why steps cannot be fused for these types, or null.
template <class Exec, class Problem>
constexpr const char* refusal_to_fuse() {
  if constexpr (!Problem::Extents::is_fixed) {
    return "this window is known only at run time, and fused steps are compiled for a fixed one";
  } else if constexpr (Problem::rank > 3) {
    return "it serves arrays of up to three axes";
  } else if constexpr (alignof(typename Problem::Element) > 16) {
    return "it serves elements that are aligned to 16 bytes at most";
  } else if constexpr (!backend::is_gpu<Exec>) {
    constexpr int max_taps = 7 * 7 * 7;
    return kind_of<Problem>.taps <= max_taps ? nullptr : "the window has over 343 elements";
  } else if constexpr (!backend::fits_kernel_arguments<Sweep<Problem>>) {
    return "the function is too large for a kernel's arguments";
  } else {
    return PatchesFor<Exec, Problem>::value.threads() > 0
               ? nullptr
               : "the window's elements do not fit a thread's registers or the shared memory";
  }
}

/// Whether an int has room for the positions of cells, and for the strides within a plane.
template <class Problem>
bool has_short_axes(const Problem& problem) {
  bool fits = true;
  for_each_index_on_host<0, Problem::input_count>([&](auto field) {
    const auto array = Fields<Problem>::template array<decltype(field)::value>(problem);
    for (int axis = 0; axis < Problem::rank; ++axis) {
      const std::int64_t bytes = array.stride[axis] * std::int64_t{sizeof *array.data};
      fits = fits && array.extent[axis] <= 1 << 30 &&
             (axis == 2 || array.extent[axis] == 1 || bytes <= std::numeric_limits<int>::max());
    }
  });
  return fits;
}

/// It describes the call only if that has short axes.
template <class Call>
Job job_of(const Call& call) {
  using Problem = typename Call::Problem;
  const auto& table = support::table_of(call.exec, tuning::gpu_stencil, tuning::host_stencil).steps;
  Job job{kind_of<Problem>,
          {1, 1, 1},
          call.steps,
          backend::device_of(call.exec).compute_units,
          backend::is_gpu<typename Call::Exec> ? backend::large_team_bytes(call.exec)
                                               : tuning::host_stencil.steps.tile_bytes,
          table.costs};
  for (int axis = 0; axis < Problem::rank; ++axis) {
    job.extents[axis] = static_cast<int>(call.forth.extents[axis]);
    const Boundary mode = call.forth.edges[axis].mode();
    job.has_ghosts = job.has_ghosts || (mode != Boundary::constant && mode != Boundary::wrap);
  }
  return job;
}

/// A plan with a launch for each pass, or for teams that stay resident.
template <class Call>
Plan plan_of(const Call& call, [[maybe_unused]] bool is_resident) {
  if (!has_short_axes(call.forth)) return {};
  Job job = job_of(call);
  if constexpr (backend::is_gpu<typename Call::Exec>) {
    if (is_resident) job.costs.launch = tuning::gpu_stencil.steps.grid_barrier;
    return plan_for_gpu(job, PatchesFor<typename Call::Exec, typename Call::Problem>::value);
  } else {
    return plan_for_host(job, tuning::host_stencil.steps);
  }
}

inline std::string reason_against(const Plan& plan) {
  return plan.passes > 0 ? "" : "the window is too large for a tile, or an axis is too long";
}

template <class Call>
auto sweep_of(const Call& call, const Plan& plan, int spare) {
  using Problem = typename Call::Problem;
  constexpr StepKind kind = kind_of<Problem>;
  Sweep<Problem> sweep{call.forth,
                       {},
                       {},
                       static_cast<int>(plan.tiles()),
                       plan.plane_cells,
                       plan.pitch,
                       kind.changing_slots(plan.depth, spare),
                       kind.staying_slots(plan.depth),
                       static_cast<int>(plan.steps / plan.passes),
                       plan.steps % plan.passes};
  for (int axis = 0; axis < 3; ++axis) {
    const bool exists = axis < Problem::rank;
    sweep.axes[axis] = {plan.cuts[axis], exists ? static_cast<int>(call.forth.extents[axis]) : 1,
                        kind.radius[axis],
                        exists ? call.forth.edges[axis].mode() : Boundary::constant};
  }
  for_each_index_on_host<0, Problem::input_count>([&](auto field) {
    constexpr int i = decltype(field)::value;
    for (int copy = 0; copy < 2; ++copy) {
      const auto array = Fields<Problem>::template array<i>(copy == 0 ? call.forth : call.back);
      const auto bytes = [&](int axis) {
        const bool moves = axis < Problem::rank && array.extent[axis] > 1;
        return moves ? array.stride[axis] * std::int64_t{sizeof *array.data} : 0;
      };
      sweep.fields[copy][i] = {reinterpret_cast<char*>(array.data),
                               {static_cast<int>(bytes(0)), static_cast<int>(bytes(1))},
                               bytes(2)};
    }
  });
  return sweep;
}

/// A launch for each pass of the GPU's kernel. A host can run it too, and emulates the threads.
template <class Shape, class Call>
void launch_gpu_passes(const Call& call, const Plan& plan, std::int64_t passes,
                       std::int64_t tiles) {
  using Problem = typename Call::Problem;
  constexpr tuning::Patches shape = Shape::value;
  GpuPasses<Problem, Shape> body{sweep_of(call, plan, 0), 0, 1};
  body.sweep.tiles = static_cast<int>(tiles);
  for (; body.first < passes; ++body.first) {
    backend::launch_large_teams<shape.threads(), shape.teams,
                                tuning::host_stencil.steps.tile_bytes>(
        "pentathlon::stencil::fused_steps", call.exec, body.sweep.tiles, body.shared_bytes(plan),
        body);
  }
}

/// The plan's first `passes`, on its first `tiles`.
template <class Call>
void launch_passes(const Call& call, const Plan& plan, std::int64_t passes, std::int64_t tiles) {
  using Problem = typename Call::Problem;
  if constexpr (backend::is_gpu<typename Call::Exec>) {
    launch_gpu_passes<PatchesFor<typename Call::Exec, Problem>>(call, plan, passes, tiles);
  } else {
    HostPass<Problem> body{sweep_of(call, plan, HostPlanes<Problem>::spare), 0};
    for (; body.pass < passes; ++body.pass) {
      backend::launch_tiles<1, 0, 0, tuning::host_stencil.steps.tile_bytes>(
          "pentathlon::stencil::fused_steps", call.exec, tiles, 0, false, body);
    }
  }
}

template <class Call>
void launch_passes(const Call& call, const Plan& plan) {
  launch_passes(call, plan, plan.passes, plan.tiles());
}

/// Many passes in each launch. A display's driver would end a kernel that ran for seconds.
template <class Shape, class Call>
void launch_resident_passes(const Call& call, const Plan& plan) {
  using Problem = typename Call::Problem;
  constexpr tuning::Patches shape = Shape::value;
  constexpr double max_nanoseconds = 2e7;
  const auto most =
      static_cast<std::int64_t>(1 + max_nanoseconds * static_cast<double>(plan.passes) / plan.cost);
  auto* arrivals =
      call.workspace.template get<unsigned>(call.exec, "pentathlon::stencil::arrivals", 1);
  GpuPasses<Problem, Shape> body{sweep_of(call, plan, 0), 0, 0};
  for (; body.first < plan.passes; body.first += body.count) {
    body.count = static_cast<int>(support::min(most, plan.passes - body.first));
    backend::launch_resident_teams<shape.threads(), shape.teams>(
        "pentathlon::stencil::resident_steps", call.exec, body.sweep.tiles, body.shared_bytes(plan),
        arrivals, body);
  }
}

}  // namespace pentathlon::detail::steps
