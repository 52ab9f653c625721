#pragma once

// The inputs of `iterate`, one by one. The leading ones change, and the others stay.

#include <cstdint>
#include <pentathlon/stencil/detail/function/kind_of.hpp>
#include <pentathlon/stencil/iterate/plan.hpp>
#include <type_traits>
#include <utility>

namespace pentathlon::detail::steps {

template <int I>
using Index = std::integral_constant<int, I>;

template <int First, class Visit, int... Offsets>
PENTATHLON_INLINE void for_each_index([[maybe_unused]] const Visit& visit,
                                      std::integer_sequence<int, Offsets...> /*offsets*/) {
  (visit(Index<First + Offsets>()), ...);
}

/// Calls `visit(Index<I>())` for each I from `First` up to `End`.
template <int First, int End, class Visit>
PENTATHLON_INLINE void for_each_index(const Visit& visit) {
  for_each_index<First>(visit, std::make_integer_sequence<int, End - First>());
}

/// The same for a `visit` that only a host can call.
template <int First, int End, class Visit>
void for_each_index_on_host([[maybe_unused]] const Visit& visit) {
  if constexpr (First < End) {
    visit(Index<First>());
    for_each_index_on_host<First + 1, End>(visit);
  }
}

/// Item `I` of a function's results.
template <int I, class Results>
PENTATHLON_INLINE auto& result(Results& results) {
  if constexpr (I == 0) {
    return results.first;
  } else {
    return result<I - 1>(results.rest);
  }
}

template <class Problem>
struct Fields {
  using Element = typename Problem::Element;
  static constexpr int count = Problem::input_count;
  static constexpr int changing = Problem::output_count;

  /// Field `I`'s part of an element, or of the input's address.
  template <int I, class Zipped>
  static PENTATHLON_INLINE auto part(const Zipped& zipped) {
    if constexpr (Problem::is_zip) {
      return stencil::item<I>(zipped);
    } else {
      return zipped;
    }
  }

  template <int I>
  using Type = decltype(part<I>(std::declval<Element>()));

  template <int I>
  static PENTATHLON_INLINE void set_part(Element& element, const Type<I>& value) {
    if constexpr (Problem::is_zip) {
      static_cast<stencil::Item<I, Type<I>>&>(element).value = value;
    } else {
      element = value;
    }
  }

  /// The element whose parts are `read(Index<I>())`.
  template <class Read>
  static PENTATHLON_INLINE Element gather(const Read& read) {
    return gather(read, std::make_integer_sequence<int, count>());
  }

  /// Field `I` of the problem's input.
  template <int I>
  static support::Strided<Type<I>, Problem::rank> array(const Problem& problem) {
    support::Strided<Type<I>, Problem::rank> made;
    made.data = const_cast<Type<I>*>(part<I>(problem.input.data));
    for (int axis = 0; axis < Problem::rank; ++axis) {
      made.extent[axis] = problem.input.extent[axis];
      if constexpr (Problem::is_zip) {
        made.stride[axis] = problem.input.stride[axis].of[I];
      } else {
        made.stride[axis] = problem.input.stride[axis];
      }
    }
    return made;
  }

  /// The bytes of one cell in the fields before `I`.
  template <int I>
  static PENTATHLON_INLINE constexpr int bytes_before() {
    if constexpr (I == 0) {
      return 0;
    } else {
      return bytes_before<I - 1>() + static_cast<int>(sizeof(Type<I - 1>));
    }
  }

  template <int... Is>
  static constexpr StepKind make_kind(std::integer_sequence<int, Is...> /*fields*/) {
    constexpr stencil::FunctionKind function = stencil::kind_of<Problem>;
    StepKind kind;
    for (int axis = 0; axis < 3; ++axis) kind.radius[axis] = function.fixed[axis] / 2;
    kind.taps = static_cast<int>(support::min<std::int64_t>(function.taps, 1 << 20));
    kind.changing_bytes = bytes_before<changing>();
    kind.staying_bytes = bytes_before<count>() - kind.changing_bytes;
    kind.words = (... + (Is < changing ? support::ceil_div<int>(sizeof(Type<Is>), 4) : 0));
    ((kind.widest = support::max<int>(kind.widest, sizeof(Type<Is>))), ...);
    kind.is_line = Problem::caller_rank == 1;
    // A function with a View, or with room for a weight for each tap, is taken to use them all.
    using Function = typename Problem::Function;
    kind.is_dense = !std::is_trivially_copyable_v<Function> ||
                    static_cast<std::int64_t>(sizeof(Function)) >= 4 * function.taps;
    return kind;
  }

 private:
  template <class Read, int... Is>
  static PENTATHLON_INLINE Element gather(const Read& read,
                                          std::integer_sequence<int, Is...> /*fields*/) {
    if constexpr (Problem::is_zip) {
      return {{read(Index<Is>())}...};
    } else {
      return read(Index<0>());
    }
  }
};

template <class Problem>
inline constexpr StepKind kind_of =
    Fields<Problem>::make_kind(std::make_integer_sequence<int, Problem::input_count>());

/// How far a window reaches on `Axis`, and how many of its elements lie before its output.
template <class Problem, int Axis>
inline constexpr int radius_of = kind_of<Problem>.radius[Axis];
template <class Problem, int Axis>
inline constexpr int before_of = (stencil::kind_of<Problem>.fixed[Axis] - 1) / 2;

/// Where a field lies in memory. Strides count bytes.
struct Field {
  char* data;
  int stride[2];
  std::int64_t plane_stride;

  PENTATHLON_INLINE char* at(int x, int y, int z) const {
    return data + std::int64_t{x} * stride[0] + std::int64_t{y} * stride[1] + z * plane_stride;
  }
};

template <class T>
PENTATHLON_INLINE T& element_at(char* address) {
  return *reinterpret_cast<T*>(backend::as_global(address));
}

}  // namespace pentathlon::detail::steps
