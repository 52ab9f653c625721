#pragma once

#include <pentathlon/sort.hpp>

#include "harness/device/execution.hpp"
#include "suites/sort/entry.hpp"

namespace sort_suite {

template <class T>
harness::Borrowed<T*, Kokkos::LayoutStride> view_of(const Array<T>& array) {
  return harness::Borrowed<T*, Kokkos::LayoutStride>(
      array.data, Kokkos::LayoutStride(array.size, array.stride));
}

template <class Key>
std::string_view run(const Arguments<Key>& arguments, std::string_view variant) {
  using pentathlon::SortOrder;
  const auto sort_with = [&](const auto&... values) {
    return pentathlon::sort(harness::exec(), view_of(arguments.keys), values...,
                            arguments.descending ? SortOrder::descending : SortOrder::ascending,
                            variant, harness::workspace());
  };
  return arguments.values ? sort_with(view_of(*arguments.values)) : sort_with();
}

}  // namespace sort_suite
