#pragma once

// The passes of a Separable function. A vector that is too long for fused tiles takes the kernel
// of `blocked`.

#include <pentathlon/stencil/detail/filter/weighted_tiles.hpp>
#include <pentathlon/stencil/variants/separable/fused_tiles.hpp>
#include <pentathlon/stencil/weights.hpp>

namespace pentathlon::detail::stencil::filter {

/// The vectors of a Separable function in memory order, as one pass sees them.
template <class Weight, int Rank, class Padding>
struct Vectors : SkipsNoWeight {
  Padding outside;
  /// The axes of this pass, and of the earlier ones.
  Axes axes;
  Axes done;
  /// An axis with no vector has the extent 0.
  support::Strided<const Weight, 1> of[Rank] = {};

  /// The first pass also applies the vectors that have a single weight, along its slowest axis.
  template <class Sum>
  PENTATHLON_INLINE Sum weight(int axis, int tap) const {
    auto product = static_cast<Sum>(of[axis].extent[0] > 1 ? of[axis](tap) : Weight(1));
    if (done.bits != 0 || axis != axes.slowest()) return product;
    PENTATHLON_UNROLL
    for (int other = 0; other < Rank; ++other) {
      if (of[other].extent[0] == 1) product *= static_cast<Sum>(of[other](0));
    }
    return product;
  }

  template <class Sum>
  PENTATHLON_INLINE Sum weight(const Point<int, Rank>& tap) const {
    return weight<Sum>(axes.slowest(), pick(tap, axes.slowest()));
  }

  /// What the earlier passes make of the padding.
  template <class Sum>
  PENTATHLON_INLINE Sum padding() const {
    auto value = static_cast<Sum>(outside());
    if (done.bits == 0 || value == 0) return value;
    PENTATHLON_GPU_NO_UNROLL
    for (int axis = 0; axis < Rank; ++axis) {
      if (!done.has(axis) && of[axis].extent[0] != 1) continue;
      taps::TotalOf<Sum> total(0);
      PENTATHLON_GPU_NO_UNROLL
      for (int tap = 0; tap < of[axis].extent[0]; ++tap) {
        total = taps::plus(total, value * static_cast<Sum>(of[axis](tap)));
      }
      value = taps::value_of(total);
    }
    return value;
  }
};

/// The Filter of FusedTiles for a Separable function. The spare memory holds the vectors.
template <class Form, class Sum, int Rank, class AnyVectors>
struct WeightFilter {
  using T = Sum;
  static constexpr int strip = strip_length<Form, T>;

  AnyVectors vectors;
  Point<int, Rank> window;
  /// Where each axis's weights begin. Zeros come before them, which a host's last strip reads.
  int begin[Rank + 1] = {};

  WeightFilter(const AnyVectors& given, const Point<int, Rank>& its_window, int tile_elements)
      : vectors(given), window(its_window) {
    begin[0] =
        round_up(tile_elements + (Form::is_gpu ? 0 : strip), weights_together) - tile_elements;
    for (int axis = 0; axis < Rank; ++axis) {
      begin[axis + 1] = begin[axis] + (window[axis] > 1 ? padded_weights(window[axis]) : 0);
    }
  }

  PENTATHLON_INLINE T padding() const { return vectors.template padding<T>(); }

  template <int Threads>
  PENTATHLON_INLINE void prepare(int thread, T* spare) const {
    for (int i = 0; !Form::is_gpu && i < begin[0]; ++i) spare[i] = 0;
    PENTATHLON_GPU_NO_UNROLL
    for (int k = begin[0] + thread; k < begin[Rank]; k += Threads) {
      int axis = 0;
      while (k >= begin[axis + 1]) ++axis;
      if (k - begin[axis] < window[axis])
        spare[k] = vectors.template weight<T>(axis, k - begin[axis]);
    }
  }

  template <class Team>
  PENTATHLON_INLINE void along(const Team& team, const Tiles<Rank>& tiles,
                               const Strips<Rank>& strips, int axis, T* tile,
                               const T* spare) const {
    const int pitch = tiles.pitch[axis];
    replace_strips<Form>(team, strips, pitch, tile, [&](int k, T(&sums)[strip]) {
      PENTATHLON_UNROLL
      for (int i = 0; i < strip; ++i) sums[i] = 0;
      correlate<Form>(tile + strips.offset(k), pitch, spare + begin[axis],
                      tiles.sliding.window[axis], sums);
    });
  }
};

template <class AnyForm, class Exec, class Problem>
struct WeightKernels {
  using Form = WithTeam<AnyForm, &tuning::Filter::vectors>;
  static constexpr int rank = Problem::rank;
  using Function = typename Problem::Function;
  using Result = typename Function::template Result<typename Problem::Value>;
  using Temporary = taps::Accumulator<Result>;
  static_assert(std::extent_v<decltype(Function::vectors)> <= rank,
                "Separable has more vectors than the window has axes");

  const Exec& exec;
  const Problem& problem;

  bool can_fuse(const Sliding<rank>& sliding) const {
    const auto size = plan(sliding);
    return size && reads_per_element(sliding, *size, units(), Form::table) <=
                       Form::table.max_reads_when_fused;
  }

  template <class From, class To>
  void launch(const Pass<rank>& pass, const From& from, const To& to) const {
    Vectors<typename Function::Weight, rank, decltype(padding_of(problem))> vectors{
        {}, padding_of(problem), pass.axes, pass.done};
    int given = 0;
    for (const auto& vector : problem.function.vectors) {
      vectors.of[Problem::swap_order(given++)] =
          support::strided<const typename Function::Weight, 1>(vector);
    }
    const auto size = plan(pass.sliding);
    if (!size) {
      return launch_weighted<AnyForm, Temporary>("pentathlon::stencil::separable_axis", exec,
                                                 pass.sliding, simplified(from), simplified(to),
                                                 vectors);
    }
    const WeightFilter<Form, Temporary, rank, decltype(vectors)> filter(
        vectors, pass.sliding.window, size->elements);
    launch_fused<Form>(exec, pass, *size, filter.begin[rank], simplified(from), simplified(to),
                       filter);
  }

 private:
  int units() const { return backend::device_of(exec).compute_units; }

  std::optional<TileSize<rank>> plan(const Sliding<rank>& sliding) const {
    const int longest = *std::max_element(sliding.window.at, sliding.window.at + rank);
    if (longest == 1 || longest > max_line_taps) return std::nullopt;
    int room = Form::table.tile_bytes / static_cast<int>(sizeof(Temporary)) -
               strip_length<Form, Temporary>;
    for (const int taps : sliding.window.at) room -= padded_weights(taps) + weights_together;
    return plan_fused<Form, Temporary>(sliding, room, units(), product_cost);
  }
};

}  // namespace pentathlon::detail::stencil::filter
