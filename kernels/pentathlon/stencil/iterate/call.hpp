#pragma once

// Checks the arguments of `iterate`, lays out its temporary fields, and builds the call that a
// variant gets.

#include <cstddef>
#include <cstdint>
#include <pentathlon/stencil/detail/call/prepare.hpp>
#include <pentathlon/stencil/iterate/variants/auto.hpp>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace pentathlon {

namespace iterate_variants {
using All = support::VariantList<Auto, Naive, Fused, Resident>;
}  // namespace iterate_variants

namespace detail::steps {

/// The arguments that a variant gets. There is at least one step, and one cell.
template <class ExecutionSpace, class ProblemType>
struct Call {
  using Exec = ExecutionSpace;
  using Problem = ProblemType;
  /// The call of `stencil` for one step.
  using Single = stencil::Call<Exec, Problem, stencil::NotLinear>;

  const Exec& exec;
  /// A step from the caller's fields to the temporary ones, and a step back.
  const Problem& forth;
  const Problem& back;
  std::int64_t steps;
  Workspace<Exec>& workspace;
};

template <class... Options>
inline constexpr bool are_known_options =
    sizeof...(Options) == support::count_common_options<Options...> +
                              support::count_options<stencil::IsBoundary, Options...> +
                              support::count_options<stencil::IsPadding, Options...> +
                              support::count_options<stencil::IsPreprocess, Options...>;

/// Throws if one of the first `Changing` fields shares memory with another field.
template <int Changing, class Views>
void check_apart(const Views& views) {
  const auto array = [](const auto& view) {
    using T = typename std::decay_t<decltype(view)>::value_type;
    return support::strided<T, stencil::max_rank>(view);
  };
  for_each_index_on_host<0, Changing>([&](auto first) {
    constexpr int i = decltype(first)::value;
    for_each_index_on_host<i + 1, std::tuple_size<Views>::value>([&](auto second) {
      constexpr int j = decltype(second)::value;
      support::require(!support::overlap(array(std::get<i>(views)), array(std::get<j>(views))),
                       "iterate: field ", i, " changes and overlaps field ", j,
                       "; expected arrays that lie apart");
    });
  });
}

/// A View like `view` in the memory at `next`, which moves on past it.
template <int Flipped, class View>
auto temporary_like(const View& view, char*& next, std::size_t bytes) {
  using Layout = std::conditional_t<(Flipped > 0), Kokkos::LayoutRight, Kokkos::LayoutLeft>;
  Layout layout;
  for (int axis = 0; axis < backend::rank_of<View>; ++axis) {
    layout.dimension[axis] = view.extent(axis);
  }
  auto* data = reinterpret_cast<typename View::non_const_value_type*>(next);
  next += bytes;
  using Data =
      typename stencil::Pointers<typename View::non_const_value_type, backend::rank_of<View>>::type;
  return Kokkos::View<Data, Layout, typename View::memory_space, Kokkos::MemoryUnmanaged>(data,
                                                                                          layout);
}

/// `Changing` lists the fields that change, and `Staying` counts through the others.
template <int Flipped, class Extents, class Exec, class Function, class Input, int... Changing,
          int... Staying, class... Options>
std::string_view run(const Exec& exec, const stencil::Geometry& geometry, const Function& function,
                     const Input& fields, std::int64_t steps,
                     std::integer_sequence<int, Changing...> /*changing*/,
                     std::integer_sequence<int, Staying...> /*staying*/, Options&... options) {
  static_assert(stencil::are_accessible<Exec, stencil::TupleOf<Input>>,
                "the Views must be accessible from the execution space");
  const auto& views = stencil::as_views(fields);
  const auto padding = stencil::padding_of(fields, options...);
  check_apart<sizeof...(Changing)>(views);
  if (steps == 0 || std::get<0>(views).size() == 0) {
    return support::visit_variant<iterate_variants::All>(
        [](auto variant) {
          return variant.name == iterate_variants::Auto::name ? iterate_variants::Naive::name
                                                              : variant.name;
        },
        options...);
  }

  const auto bytes_of = [](const auto& view) {
    return support::ceil_div(view.size() * sizeof *view.data(), 256) * 256;
  };
  const support::CallWorkspace<Exec> workspace(exec, options...);
  char* next = workspace.get().template get<char>(exec, "pentathlon::stencil::fields",
                                                  (... + bytes_of(std::get<Changing>(views))));
  // Braces fix the order in which the Views are made.
  const std::tuple<decltype(temporary_like<Flipped>(std::get<Changing>(views), next, 0))...> copies{
      temporary_like<Flipped>(std::get<Changing>(views), next,
                              bytes_of(std::get<Changing>(views)))...};
  const auto step = [&](const auto& input, const auto& outputs) {
    return stencil::make_problem<Flipped, stencil::names_boundary<Options...>, Extents>(
        geometry, function, stencil::preprocess_of(options...), padding, input,
        std::get<Changing>(outputs)...);
  };
  const auto forth = step(fields, copies);
  const auto back = [&] {
    if constexpr (decltype(forth)::is_zip) {
      return step(std::make_tuple(std::get<Changing>(copies)...,
                                  std::get<sizeof...(Changing) + Staying>(views)...),
                  views);
    } else {
      return step(std::get<0>(copies), views);
    }
  }();
  const Call<Exec, std::decay_t<decltype(forth)>> call{exec, forth, back, steps, workspace.get()};
  return support::dispatch<iterate_variants::All>(call, options...);
}

}  // namespace detail::steps
}  // namespace pentathlon
