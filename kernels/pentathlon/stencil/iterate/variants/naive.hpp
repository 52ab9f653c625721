#pragma once

// `naive`: one call of `stencil` for each step, from the caller's fields to the temporary ones and
// back. After an odd number of steps, a copy brings the result home.

#include <cstdint>
#include <pentathlon/stencil/iterate/detail/fields.hpp>
#include <pentathlon/stencil/variants/auto.hpp>

namespace pentathlon {
namespace detail::steps {

/// A work item copies a run of up to `Run` elements along axis 0.
template <class T, int Rank, int Run>
struct CopyRuns {
  support::Strided<T, Rank> from;
  support::Strided<T, Rank> to;
  stencil::Box<Rank> runs;

  KOKKOS_FUNCTION void operator()(std::int64_t run) const {
    auto first = runs.point(run);
    first[0] *= Run;
    const T* source = from.data + offset_of(from.stride, first);
    T* target = to.data + offset_of(to.stride, first);
    const std::int64_t count = support::min<std::int64_t>(Run, to.extent[0] - first[0]);
    for (std::int64_t k = 0; k < count; ++k) target[k * to.stride[0]] = source[k * from.stride[0]];
  }
};

template <class Exec, class T, int Rank>
void copy_field(const Exec& exec, const support::Strided<T, Rank>& from,
                const support::Strided<T, Rank>& to) {
  constexpr int run = backend::is_gpu<Exec> ? 1 : 4096;
  stencil::Point<std::int64_t, Rank> extents;
  for (int axis = 0; axis < Rank; ++axis) {
    extents[axis] = support::ceil_div(to.extent[axis], axis == 0 ? run : 1);
  }
  const stencil::Box<Rank> runs(extents);
  backend::run_or_launch("pentathlon::stencil::copy_back", exec, runs.size(), to.size() <= run,
                         CopyRuns<T, Rank, run>{from, to, runs});
}

}  // namespace detail::steps

namespace iterate_variants {

struct Naive : support::Variant {
  static constexpr std::string_view name = "naive";
  static constexpr std::string_view summary = "One call of `stencil` for each step";

  template <class Call>
  static void run(const Call& call) {
    using Fields = detail::steps::Fields<typename Call::Problem>;
    for (std::int64_t done = 0; done < call.steps; ++done) {
      step(call, done % 2 == 0 ? call.forth : call.back);
    }
    if (call.steps % 2 == 0) return;
    detail::steps::for_each_index_on_host<0, Fields::changing>([&](auto field) {
      constexpr int i = decltype(field)::value;
      detail::steps::copy_field(call.exec, Fields::template array<i>(call.back),
                                Fields::template array<i>(call.forth));
    });
  }

  template <class Call>
  static void step(const Call& call, const typename Call::Problem& problem) {
    detail::stencil::NotLinear not_linear;
    stencil_variants::Auto::run(
        typename Call::Single{call.exec, problem, not_linear, call.workspace});
  }
};

}  // namespace iterate_variants
}  // namespace pentathlon
