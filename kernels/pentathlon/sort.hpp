#pragma once

#include <pentathlon/sort/detail/call/argsort.hpp>
#include <pentathlon/sort/detail/call/arguments.hpp>
#include <pentathlon/sort/options.hpp>
#include <pentathlon/sort/variants/auto.hpp>
#include <pentathlon/sort/variants/dynamic.hpp>
#include <pentathlon/sort/variants/iterative.hpp>
#include <pentathlon/sort/variants/naive.hpp>
#include <pentathlon/sort/variants/radix.hpp>
#include <pentathlon/sort/variants/sample.hpp>
#include <pentathlon/sort/variants/tiled.hpp>
#include <string_view>
#include <type_traits>

namespace pentathlon {

namespace sort_variants {
using All = support::VariantList<Auto, Naive, Iterative, Dynamic, Tiled, Radix, Sample>;
}

/// Sorts `keys` in place, stably. `keys` is a View in any layout, with fewer than 2^31 elements: a
/// vector, or with an Axis a matrix. `options`, in any order, are:
///
/// - a View of values with the same extents, which move with their keys;
/// - a SortOrder (ascending by default) for integers, floats and doubles, or for any keys a
///   comparator `bool(const Key&, const Key&)` that is a strict weak order and that `exec` can
///   call;
/// - Segments or an Axis;
/// - a variant, and a Workspace.
///
/// Keys and values are trivially copyable, and have 96 bytes at most together.
///
/// Queues its work on `exec`, and returns the name of the variant that does it. With Segments it
/// first waits for `exec` to check the offsets. Throws InvalidInput or NotApplicable with nothing
/// written.
template <class Exec, class KeysView, class... Options>
std::string_view sort(const Exec& exec, const KeysView& keys, Options&&... options) {
  namespace inner = detail::sort;
  const inner::NoValue no_values;
  const inner::Whole whole;
  const auto& values = support::find_option<inner::IsValues>(no_values, options...);
  const auto& split = support::find_option<inner::IsSplit>(whole, options...);
  const auto order = inner::order_among<typename KeysView::non_const_value_type>(options...);

  const auto key_matrix = inner::matrix_of<Exec>(keys, split);
  inner::require_writable(key_matrix, "keys", split);
  const auto value_matrix = inner::values_beside<Exec>(keys, values, split, "values");
  using Value = std::remove_pointer_t<decltype(value_matrix.data)>;
  const support::CallWorkspace<Exec> workspace(exec, options...);
  return support::dispatch<sort_variants::All>(
      inner::make_call<Value>(exec, workspace.get(), order, key_matrix, value_matrix, split),
      options...);
}

/// Leaves `keys` as they are, and writes to `order` the indices that would sort them. An index
/// counts within its line for an Axis, and otherwise within the whole vector. `order` has the keys'
/// extents, and integers of 32 or 64 bits. It takes the options of `sort`, but no values.
template <class Exec, class KeysView, class OrderView, class... Options>
std::string_view argsort(const Exec& exec, const KeysView& keys, const OrderView& order,
                         Options&&... options) {
  namespace inner = detail::sort;
  using Key = typename KeysView::non_const_value_type;
  using Place = typename OrderView::value_type;
  static_assert(std::is_integral_v<Place> && (sizeof(Place) == 4 || sizeof(Place) == 8),
                "the order must be a View of integers of 32 or 64 bits");
  static_assert(support::count_options<inner::IsValues, Options...> == 0,
                "argsort takes no values");
  const inner::Whole whole;
  const auto& split = support::find_option<inner::IsSplit>(whole, options...);
  const auto key_order = inner::order_among<Key>(options...);

  const auto given = inner::matrix_of<Exec>(typename KeysView::const_type(keys), split);
  const auto result = inner::values_beside<Exec>(keys, order, split, "places of the order");
  const support::CallWorkspace<Exec> workspace(exec, options...);
  const auto copy =
      inner::temporary_like<Key>(exec, workspace.get(), "pentathlon::sort::copy", given);
  const auto places = inner::narrow_places(exec, workspace.get(), result);
  const auto call =
      inner::make_call<inner::Index>(exec, workspace.get(), key_order, copy, places, split);
  return support::visit_variant<sort_variants::All>(
      [&](auto variant) {
        support::require_applicable<decltype(variant)>(call);
        inner::copy_and_number(exec, given, copy, places);
        const std::string_view ran = support::run_variant<decltype(variant)>(call);
        inner::finish_order(exec, places, result);
        return ran;
      },
      options...);
}

}  // namespace pentathlon
