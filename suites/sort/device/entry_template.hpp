#pragma once

#include <pentathlon/sort.hpp>

#include "harness/runtime/device/execution.hpp"
#include "suites/sort/entry.hpp"

namespace sort_suite {

template <class T>
harness::Borrowed<T*, Kokkos::LayoutStride> view_of(const Array<T>& array) {
  return harness::Borrowed<T*, Kokkos::LayoutStride>(
      array.data, Kokkos::LayoutStride(array.size, array.stride));
}

template <class T>
harness::Borrowed<T**, Kokkos::LayoutStride> view_of(const Array<T>& line, const Lines& lines) {
  return harness::Borrowed<T**, Kokkos::LayoutStride>(
      line.data, Kokkos::LayoutStride(line.size, line.stride, lines.count, lines.step));
}

/// Returns `call(exec, keys, values..., options...)`.
template <class Key, class Call, class... Values>
std::string_view call_with(const Arguments<Key>& arguments, std::string_view variant,
                           const Call& call, const Values&... values) {
  using pentathlon::SortOrder;
  const SortOrder order = arguments.descending ? SortOrder::descending : SortOrder::ascending;
  const auto with = [&](const auto&... given) {
    return call(harness::exec(), given..., order, variant, harness::workspace());
  };
  if (const auto& lines = arguments.lines) {
    return with(view_of(arguments.keys, *lines), view_of(values, *lines)..., pentathlon::Axis{0});
  }
  if (const auto& offsets = arguments.offsets) {
    return with(view_of(arguments.keys), view_of(values)...,
                pentathlon::Segments{view_of(*offsets)});
  }
  return with(view_of(arguments.keys), view_of(values)...);
}

template <class Key>
std::string_view run(const Arguments<Key>& arguments, std::string_view variant) {
  const auto sort = [](auto&&... all) { return pentathlon::sort(all...); };
  return arguments.values ? call_with(arguments, variant, sort, *arguments.values)
                          : call_with(arguments, variant, sort);
}

template <class Key>
std::string_view run_argsort(const Arguments<Key>& arguments, std::string_view variant) {
  const auto argsort = [](auto&&... all) { return pentathlon::argsort(all...); };
  return call_with(arguments, variant, argsort, arguments.values.value());
}

template <class Key>
std::string_view run_argsort(const Arguments<Key>& arguments, std::int64_t* order,
                             std::string_view variant) {
  const auto argsort = [](auto&&... all) { return pentathlon::argsort(all...); };
  return call_with(arguments, variant, argsort,
                   Array<std::int64_t>{order, arguments.keys.size, arguments.keys.stride});
}

}  // namespace sort_suite
