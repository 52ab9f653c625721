#pragma once

// Runs of strips side by side, in loops that a host compiler can vectorise.

#include <cstdint>
#include <pentathlon/stencil/strips.hpp>
#include <utility>

namespace pentathlon::detail::stencil {

/// The height of a strip on a host, which has 16 vector registers.
inline constexpr int host_height = 4;

/// A copy of the elements under a strip of fixed windows, which the compiler turns into registers.
/// Reading it takes so little code that g++ unrolls the user's loops, as it must to vectorise.
template <class Problem, int Height>
struct Preloaded {
  using Offset = typename Problem::Offset;
  static constexpr int rank = Problem::rank;

  static constexpr int extent(int axis) {
    return fixed_extent<Problem>(axis) + (axis == 1 ? Height - 1 : 0);
  }

  static constexpr int stride(int axis) {
    return axis == 0 ? 1 : stride(axis - 1) * extent(axis - 1);
  }

  static constexpr Offset point(int position) {
    Offset found;
    for (int axis = 0; axis < rank; ++axis) found[axis] = position / stride(axis) % extent(axis);
    return found;
  }

  template <class Source, int... Positions>
  Preloaded(const Source& source, std::integer_sequence<int, Positions...> /*positions*/)
      : values{source.template read<true>(constant_point<Positions>)...} {}

  template <bool Unit>
  PENTATHLON_INLINE typename Problem::Value read(const Offset& tap) const {
    return values[position_of(tap, std::make_integer_sequence<int, rank>())];
  }

  static constexpr int size = stride(rank);
  typename Problem::Value values[size];

 private:
  template <int Position>
  static constexpr Offset constant_point = point(Position);

  template <int... Axes>
  static PENTATHLON_INLINE int position_of(const Offset& tap,
                                           std::integer_sequence<int, Axes...> /*axes*/) {
    return (... + (tap[Axes] * std::integral_constant<int, stride(Axes)>::value));
  }
};

/// Makes `columns` strips side by side, where every stride and step on axis 0 is 1.
template <int Height, class Problem, class Source>
void make_dense_strips(const Problem& problem, const typename Problem::Position& first,
                       std::int64_t columns, const Source& source) {
  PENTATHLON_SIMD
  for (std::int64_t column = 0; column < columns; ++column) {
    typename Problem::Position output = first;
    output[0] += column;
    const Source moved{source.corner + column, source.strides, source.map};
    if constexpr (can_share<Problem>) {
      using Elements = Preloaded<Problem, Height>;
      const Elements elements(moved, std::make_integer_sequence<int, Elements::size>());
      make_strip<Height, true, true>(problem, output, elements);
    } else {
      make_strip<Height, true, true>(problem, output, moved);
    }
  }
}

/// Makes `columns` x `rows` outputs on a host, where `rows` is at most `host_height`.
///
/// A loop is vectorised only once the user's function is inlined into it, hence `flatten`. The
/// problem is a copy, so that the compiler knows that no store changes the function's parameters.
template <class Problem, class Source>
__attribute__((flatten, noinline)) void make_block(const Problem& shared,
                                                   typename Problem::Position first,
                                                   std::int64_t columns, int rows,
                                                   const Source& given) {
  const Problem problem = shared;  // NOLINT(performance-unnecessary-copy-initialization)
  const Source source = given;
  const bool dense = source.strides[0] == 1 && problem.step[0] == 1 && problem.has_dense_outputs();
  if constexpr (can_share<Problem>) {
    if (dense && rows == host_height && problem.step[1] == 1) {
      make_dense_strips<host_height>(problem, first, columns, source);
      return;
    }
  }
  for (int row = 0; row < rows; ++row, ++first[1]) {
    const auto* const corner = source.corner + row * source.strides[1] * problem.step[1];
    if (dense) {
      make_dense_strips<1>(problem, first, columns, Source{corner, source.strides, source.map});
      continue;
    }
    typename Problem::Position output = first;
    for (std::int64_t column = 0; column < columns; ++column, ++output[0]) {
      const auto* const window = corner + column * source.strides[0] * problem.step[0];
      make_strip<1, false, false>(problem, output, Source{window, source.strides, source.map});
    }
  }
}

}  // namespace pentathlon::detail::stencil
