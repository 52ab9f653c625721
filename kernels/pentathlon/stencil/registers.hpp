#pragma once

#include <cstdint>
#include <pentathlon/stencil/host_blocks.hpp>
#include <pentathlon/stencil/strips.hpp>
#include <pentathlon/support/arithmetic.hpp>
#include <pentathlon/support/brief.hpp>
#include <pentathlon/support/variants.hpp>

namespace pentathlon {
namespace detail::stencil {

/// Strips that read the input directly. A work item makes one on a GPU, and on a host a run of
/// them side by side.
template <class Exec, class Problem, int GpuHeight = can_share<Problem> ? 4 : 1>
class DirectStrips {
 public:
  static void launch(const Exec& exec, const Problem& problem) {
    Position items = problem.extents;
    items[0] = support::ceil_div(items[0], width);
    items[1] = support::ceil_div(items[1], height);
    support::run_or_launch("pentathlon::stencil::registers", exec, items.product(),
                           is_brief(problem, false), DirectStrips(problem, items));
  }

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    Position first = items_.point(item);
    first[0] *= width;
    first[1] *= height;
    const auto rows =
        static_cast<int>(support::min<std::int64_t>(problem_.extents[1] - first[1], height));
    if constexpr (support::is_cuda<Exec>) {
      make_one(first, rows);
    } else {
#ifndef __CUDA_ARCH__
      make_run(first, rows);
#endif
    }
  }

 private:
  using Position = typename Problem::Position;
  using Input =
      Source<typename Problem::Element, std::int64_t, Problem::rank, typename Problem::Map>;
  static constexpr int width = support::is_cuda<Exec> ? 1 : 2048;
  static constexpr int height = support::is_cuda<Exec> ? GpuHeight : host_height;

  DirectStrips(const Problem& problem, const Position& items) : problem_(problem), items_(items) {
    for (int axis = 0; axis < Problem::rank; ++axis) {
      const std::int64_t last_corner = problem.input.extent[axis] - problem.window[axis];
      const std::int64_t before = problem.before[axis];
      inner_begin_[axis] = support::ceil_div(before, problem.step[axis]);
      inner_end_[axis] = last_corner < 0 ? 0 : (last_corner + before) / problem.step[axis] + 1;
    }
  }

  /// Whether the windows of a strip lie inside the array, from `first_axis` on.
  PENTATHLON_INLINE bool is_inner(const Position& first, int rows, int first_axis) const {
    bool inner = true;
    PENTATHLON_UNROLL
    for (int axis = first_axis; axis < Problem::rank; ++axis) {
      inner &= first[axis] >= inner_begin_[axis] &&
               first[axis] + (axis == 1 ? rows : 1) <= inner_end_[axis];
    }
    return inner;
  }

  PENTATHLON_INLINE Input input_for(const Position& output) const {
    const auto& input = problem_.input;
    Position strides;
    PENTATHLON_UNROLL
    for (int axis = 0; axis < Problem::rank; ++axis) strides[axis] = input.stride[axis];
    return {input.data + offset_of(input.stride, problem_.corner(output)), strides,
            problem_.preprocess};
  }

  PENTATHLON_INLINE void make_one(Position first, int rows) const {
    if (is_inner(first, rows, 0)) {
      if (rows == height && (height == 1 || problem_.step[1] == 1) &&
          problem_.input.stride[0] == 1) {
        make_strip<height, true, false>(problem_, first, input_for(first));
      } else {
        make_each<false>(problem_, first, rows, input_for(first), problem_.window);
      }
    } else {
      for (const std::int64_t end = first[1] + rows; first[1] < end; ++first[1]) {
        problem_.make_checked(first);
      }
    }
  }

  void make_run(Position first, int rows) const {
    const std::int64_t end = support::min(first[0] + width, problem_.extents[0]);
    Position inner = first;
    inner[0] = support::max(first[0], inner_begin_[0]);
    inner[1] = support::max(first[1], inner_begin_[1]);
    const std::int64_t inner_columns = support::min(end, inner_end_[0]) - inner[0];
    const std::int64_t inner_rows = support::min(first[1] + rows, inner_end_[1]) - inner[1];
    const bool has_inner = inner_columns > 0 && inner_rows > 0 && is_inner(first, rows, 2);
    if (has_inner) {
      make_block(problem_, inner, inner_columns, static_cast<int>(inner_rows), input_for(inner));
    }
    for (int row = 0; row < rows; ++row, ++first[1]) {
      const bool skips = has_inner && within(first[1] - inner[1], inner_rows);
      for (Position output = first; output[0] < end; ++output[0]) {
        if (skips && output[0] == inner[0]) {
          output[0] += inner_columns - 1;
        } else {
          problem_.make_checked(output);
        }
      }
    }
  }

  Problem problem_;
  Box<Problem::rank> items_;
  /// On each axis, the outputs whose windows lie inside the array.
  Position inner_begin_;
  Position inner_end_;
};

}  // namespace detail::stencil

namespace stencil_variants {

/// Each work item makes a strip of outputs, and keeps the elements that they share in registers.
/// Only windows at the array's edge check bounds.
struct Registers : support::Variant {
  static constexpr std::string_view name = "registers";

  template <class Call>
  static void run(const Call& call) {
    using Strips = detail::stencil::DirectStrips<typename Call::Exec, typename Call::Problem>;
    if (call.problem.extents.product() > 0) Strips::launch(call.exec, call.problem);
  }
};

}  // namespace stencil_variants
}  // namespace pentathlon
