#pragma once

// Strips, which are the outputs that a thread keeps in registers. On a GPU a strip runs along the
// window, so that its outputs share their loads. On a host it runs along memory, for vectors.
//
// Results replace the elements where their windows begin. A window reads only from there on, so
// that is safe if the strips take their turns in order.

#include <pentathlon/backend/team.hpp>
#include <pentathlon/stencil/detail/filter/tile.hpp>

namespace pentathlon::detail::stencil::filter {

template <int Rank>
class Strips {
 public:
  Strips() = default;

  /// Strips of `length` along `axis`, which cover a box. Those that begin at one index on that axis
  /// are consecutive.
  static Strips along(int axis, int length, const Point<int, Rank>& box,
                      const Point<int, Rank>& pitch) {
    Strips strips;
    Point<int, Rank> counts;
    for (int k = 0; k < Rank; ++k) {
      const int from = k == Rank - 1 ? axis : k < axis ? k : k + 1;
      counts[k] = from == axis ? box[from] / length : box[from];
      strips.advance_[k] = from == axis ? pitch[from] * length : pitch[from];
    }
    strips.items_ = SmallBox<Rank>(counts);
    return strips;
  }

  /// Strips of `length` neighbours in memory. Short rows are joined, along with the halos between
  /// them, on up to `max_axes` axes.
  static Strips flat(int length, Point<int, Rank> box, const Point<int, Rank>& pitch,
                     int max_axes = Rank) {
    Strips strips;
    strips.run_ = box[0];
    for (int axis = 1; axis < max_axes && strips.run_ < 4 * length; ++axis) {
      const int joined = strips.run_ + (box[axis] - 1) * pitch[axis];
      if (joined > round_up(strips.run_, length) * box[axis]) break;
      strips.run_ = joined;
      box[axis] = 1;
    }
    box[0] = support::ceil_div(strips.run_, length);
    strips.items_ = SmallBox<Rank>(box);
    strips.advance_ = pitch;
    strips.advance_[0] = length;
    return strips;
  }

  template <class Form>
  static Strips in_form(int axis, int length, const Point<int, Rank>& box,
                        const Point<int, Rank>& pitch) {
    return Form::is_gpu ? along(axis, length, box, pitch) : flat(length, box, pitch);
  }

  PENTATHLON_INLINE int count() const { return items_.size(); }
  PENTATHLON_INLINE int offset(int strip) const {
    return offset_of(advance_.at, items_.point(strip));
  }

  /// Writes a strip's results, which were made from the elements along `pitch`, into `tile`.
  template <class Form, class T, int Length>
  PENTATHLON_INLINE void write(int strip, const T (&results)[Length], int pitch, T* tile) const {
    T* const to = tile + offset(strip);
    if constexpr (Form::is_gpu) {
      PENTATHLON_UNROLL
      for (int i = 0; i < Length; ++i) to[i * pitch] = results[i];
    } else {
      const int count = support::min(run_ - items_.point(strip)[0] * Length, Length);
      for (int i = 0; i < count; ++i) to[i] = results[i];
    }
  }

 private:
  SmallBox<Rank> items_;
  Point<int, Rank> advance_;
  int run_ = 0;
};

/// Replaces each strip of a tile with what `compute(strip, results)` makes. It ends with a barrier.
template <class Form, class T, int Rank, class Team, class Compute>
PENTATHLON_INLINE void replace_strips(const Team& team, const Strips<Rank>& strips, int pitch,
                                      T* tile, const Compute& compute) {
  constexpr int threads = copying_threads<Form>;
  backend::PerThread<T[strip_length<Form, T>], threads> results;
  PENTATHLON_GPU_NO_UNROLL
  for (int first = 0; first < strips.count(); first += threads) {
    backend::for_each_thread<threads>(team, [&](int thread) {
      if (first + thread < strips.count()) compute(first + thread, results[thread]);
    });
    backend::team_barrier(team);
    backend::for_each_thread<threads>(team, [&](int thread) {
      if (first + thread >= strips.count()) return;
      strips.template write<Form>(first + thread, results[thread], pitch, tile);
    });
  }
  backend::team_barrier(team);
}

/// What a product costs in a plan.
inline constexpr double product_cost = 0.2;

/// A GPU loads this many weights at once, so a line of them is aligned.
inline constexpr int weights_together = 4;

/// The room for a line of weights, whose last load may be of padding alone.
PENTATHLON_INLINE constexpr int padded_weights(int count) {
  return (count / weights_together + 1) * weights_together;
}

/// Calls `add(tap, weight)` for the taps from `First` to before `End`, and says whether all of them
/// were among the `count`. It is no loop, so that each `tap` is a constant also in the last group.
template <int First, int End, class Sum, class Add>
PENTATHLON_INLINE bool add_taps(const Sum* weights, int count, const Add& add) {
  static_assert(weights_together == 4 && End % weights_together == 0);
  if constexpr (First == End) {
    return true;
  } else {
    const auto pack = backend::load_pack<weights_together>(weights + First);
    if (count < First + weights_together) {
      if (count > First) add(First, pack[0]);
      if (count > First + 1) add(First + 1, pack[1]);
      if (count > First + 2) add(First + 2, pack[2]);
      return false;
    }
    PENTATHLON_UNROLL
    for (int k = 0; k < weights_together; ++k) add(First + k, pack[k]);
    return add_taps<First + weights_together, End>(weights, count, add);
  }
}

/// The elements go round a ring of registers, so a weight takes one load for `Length` products.
/// `pitch` may be a constant.
template <class Sum, class Pitch, int Length, class Rule>
PENTATHLON_INLINE void correlate_in_ring(const Sum* line, Pitch pitch, const Sum* weights,
                                         int count, Sum (&sums)[Length], const Rule& rule) {
  constexpr int size = Length + 1;
  Sum ring[size];
  PENTATHLON_UNROLL
  for (int i = 0; i < Length - 1; ++i, line += pitch) ring[i] = *line;
  const auto add = [&](int tap, Sum weight) {
    ring[(tap + Length - 1) % size] = *line;
    line += pitch;
    if (rule.skips(weight)) return;
    PENTATHLON_UNROLL
    for (int i = 0; i < Length; ++i) sums[i] += weight * ring[(tap + i) % size];
  };
  PENTATHLON_GPU_NO_UNROLL
  for (; add_taps<0, size>(weights, count, add); weights += size) count -= size;
}

struct UnitPitch {
  PENTATHLON_INLINE constexpr operator int() const { return 1; }
};

struct SkipsNoWeight {
  template <class Sum>
  static PENTATHLON_INLINE constexpr bool skips(Sum /*weight*/) {
    return false;
  }
};

/// Adds to each sum of a strip the products of `count` weights with the elements that lie `pitch`
/// apart from its own on. The strip begins at `line`, and the weights are followed by padding.
template <class Form, class Sum, int Length, class Rule = SkipsNoWeight>
PENTATHLON_INLINE void correlate(const Sum* line, int pitch, const Sum* weights, int count,
                                 Sum (&sums)[Length], const Rule& rule = {}) {
  if constexpr (Form::is_gpu) {
    if (pitch == 1) return correlate_in_ring(line, UnitPitch(), weights, count, sums, rule);
    correlate_in_ring(line, pitch, weights, count, sums, rule);
  } else {
    PENTATHLON_NO_UNROLL
    for (int tap = 0; tap < count; ++tap, line += pitch) {
      const Sum weight = weights[tap];
      if (rule.skips(weight)) continue;
      PENTATHLON_SIMD
      for (int i = 0; i < Length; ++i) sums[i] += weight * line[i];
    }
  }
}

}  // namespace pentathlon::detail::stencil::filter
