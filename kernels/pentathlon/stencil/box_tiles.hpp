#pragma once

// Tiles whose shape is chosen at run time. They serve any rank, step and window that fits.

#include <cstddef>
#include <optional>
#include <pentathlon/stencil/host_blocks.hpp>
#include <pentathlon/stencil/staging.hpp>
#include <pentathlon/stencil/strips.hpp>
#include <pentathlon/support/brief.hpp>
#include <pentathlon/support/streaming.hpp>

namespace pentathlon::detail::stencil {

template <class Problem>
struct BoxTuning {
  static constexpr int threads = 128;
  static constexpr int height = 8;
  static constexpr int registers = strip_registers<Problem>();
  /// Copies to scratch bypass the cache.
  static constexpr int scratch_percent = 100;
  static constexpr int preferred_bytes = 24 * 1024;
};

template <class Exec, class Problem, class Tuning = BoxTuning<Problem>>
struct BoxTiles {
  using Value = typename Problem::Value;
  using Position = typename Problem::Position;
  using Offset = typename Problem::Offset;
  static constexpr int rank = Problem::rank;
  static constexpr bool on_gpu = support::is_cuda<Exec>;
  static constexpr int height = on_gpu ? Tuning::height : host_height;
  static constexpr int chunk = on_gpu ? Staging<Problem>::chunk : 1;
  static constexpr int capacity =
      (support::Backend<Exec>::scratch_bytes - support::aligned_scratch_bytes(64)) / sizeof(Value);

  Problem problem;
  Tiling<rank> tiling;

  /// The output is not empty.
  static std::optional<Tiling<rank>> plan(const Exec& exec, const Problem& problem) {
    // Small arrays get small tiles, so that every processor has work.
    const int parts = needs_no_teams(problem) ? 1 : 4 * support::Backend<Exec>::processors(exec);
    const std::int64_t share = problem.extents.product() / parts;
    const int preferred = on_gpu ? Tuning::preferred_bytes / sizeof(Value) : capacity;
    return plan_tiles<rank>(
        problem, problem.input.stride,
        {chunk, height, preferred, capacity, Tuning::threads * height, share, on_gpu ? 8 : 256});
  }

  static void launch(const Exec& exec, const Problem& problem, const Tiling<rank>& tiling) {
    const char* const label = "pentathlon::stencil::tiled_boxes";
    if constexpr (!on_gpu) {
      if (needs_no_teams(problem)) {
        const BoxTiles tiles{problem, tiling};
        support::run_or_launch(label, exec, tiling.tiles.size(), true, [&](std::int64_t number) {
          alignas(64) std::byte scratch[capacity * sizeof(Value)];
          tiles.make_on_host(static_cast<int>(number), reinterpret_cast<Value*>(scratch));
        });
        return;
      }
    }
    support::launch_streaming_teams<Tuning::threads, Tuning::registers, Tuning::scratch_percent>(
        label, exec, tiling.tiles.size(),
        support::aligned_scratch_bytes(sizeof(Value) * tiling.scratch), BoxTiles{problem, tiling});
  }

  KOKKOS_FUNCTION void operator()(const support::Team<Exec>& team) const {
    Value* const scratch = support::team_scratch<Value>(team);
    if constexpr (on_gpu) {
      const Position first = first_output_of(team.league_rank());
      const Staging<Problem> staging(problem, tiling, first);
      const Value* const tile =
          staging.template by_chunks<Tuning::threads>(team.team_rank(), scratch);
      team.team_barrier();
      make_strips(first, team.team_rank(), tile);
      team.team_barrier();  // A team may go on to another tile.
    } else {
#ifndef __CUDA_ARCH__
      make_on_host(team.league_rank(), scratch);
#endif
    }
  }

 private:
  /// Brief work on a host is left to one thread, which keeps the tile on its stack.
  static bool needs_no_teams(const Problem& problem) {
    return !on_gpu && is_brief(problem, can_share<Problem>);
  }

  PENTATHLON_INLINE Position first_output_of(int number) const {
    const Offset index = tiling.tiles.index_of(number);
    Position first;
    PENTATHLON_UNROLL
    for (int axis = 0; axis < rank; ++axis) {
      first[axis] = std::int64_t{index[axis]} * tiling.outputs[axis];
    }
    return first;
  }

  /// The outputs of a tile, which has fewer at the array's far edges.
  PENTATHLON_INLINE Offset outputs_from(const Position& first) const {
    Offset count;
    PENTATHLON_UNROLL
    for (int axis = 0; axis < rank; ++axis) {
      count[axis] = support::opaque(static_cast<int>(
          support::min<std::int64_t>(problem.extents[axis] - first[axis], tiling.outputs[axis])));
    }
    return count;
  }

  struct Strip {
    Position first;
    /// Of its first window in the tile.
    int offset;
    /// 0 or less if the strip lies past the array.
    int rows;
  };

  PENTATHLON_INLINE Strip strip_at(const Position& first, const Offset& count, int item) const {
    Offset at = tiling.strips.point(item);
    at[1] *= height;
    Strip strip{first, 0, support::min(count[1] - at[1], height)};
    PENTATHLON_UNROLL
    for (int axis = 0; axis < rank; ++axis) {
      if (axis != 1 && at[axis] >= count[axis]) strip.rows = 0;
      strip.first[axis] += at[axis];
      at[axis] *= problem.step[axis];
    }
    strip.offset = offset_of<true>(tiling.pitch.at, at);
    return strip;
  }

  PENTATHLON_INLINE void make_strips(const Position& first, int thread, const Value* tile) const {
    constexpr int unrolled_widths = Problem::Extents::is_fixed ? 0 : 7;
    const Offset count = outputs_from(first);
    const Identity unchanged;
    Offset pitch = tiling.pitch;
    Offset taps = problem.window;
    if constexpr (!Problem::Extents::is_fixed) {
      // Loads from constant memory bound a function that looks up its weights. The compiler would
      // add to them by loading these again for each output, unless they seem to vary by thread.
      const int zero = thread / Tuning::threads;
      PENTATHLON_UNROLL
      for (int axis = 1; axis < rank; ++axis) {
        pitch[axis] += zero;
        taps[axis] += zero;
      }
    }
    PENTATHLON_NO_UNROLL
    for (int item = thread; item < tiling.strips.size(); item += Tuning::threads) {
      const Strip strip = strip_at(first, count, item);
      const Source<Value, int, rank, Identity> source{tile + strip.offset, pitch, unchanged};
      if constexpr (can_share<Problem>) {
        if (strip.rows == height && problem.step[1] == 1) {
          make_strip<height, true, false>(problem, strip.first, source);
          continue;
        }
      }
      make_each_by_width<unrolled_widths>(problem, strip.first, strip.rows, source, taps);
    }
  }

  void make_on_host(int number, Value* tile) const {
    const Position first = first_output_of(number);
    Staging<Problem>(problem, tiling, first).by_rows(tile);
    const Offset count = outputs_from(first);
    const Identity unchanged;
    // With the input's type of strides, this variant and `registers` share one make_block.
    Position pitch;
    for (int axis = 0; axis < rank; ++axis) pitch[axis] = tiling.pitch[axis];
    for (int item = 0; item < tiling.strips.size(); item += tiling.outputs[0]) {
      const Strip strip = strip_at(first, count, item);
      if (strip.rows <= 0) continue;
      make_block(
          problem, strip.first, count[0], strip.rows,
          Source<Value, std::int64_t, rank, Identity>{tile + strip.offset, pitch, unchanged});
    }
  }
};

}  // namespace pentathlon::detail::stencil
