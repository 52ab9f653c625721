#pragma once

#include <optional>
#include <vector>

#include "suites/sort/entry.hpp"

namespace sort_suite {

/// Keys and any values in host memory.
template <class Key>
struct Items {
  std::vector<Key> keys;
  std::optional<std::vector<Value>> values = std::nullopt;
};

/// The right answer, by the standard library's stable sort and merge.
template <class Key>
Items<Key> reference(const Items<Key>& input, bool descending);

}  // namespace sort_suite
