#pragma once

#include <optional>
#include <vector>

#include "suites/sort/entry.hpp"

namespace sort_suite {

/// A dense matrix whose lines are sorted, each of `length` keys that lie `stride` apart.
struct Matrix {
  std::int64_t length;
  std::int64_t stride;
  Lines lines;
};

/// Keys and any values in host memory, with their offsets or their matrix if they have one.
template <class Key>
struct Items {
  std::vector<Key> keys;
  std::optional<std::vector<Value>> values = std::nullopt;
  std::optional<std::vector<Offset>> offsets = std::nullopt;
  std::optional<Matrix> matrix = std::nullopt;
};

/// The right answer, by the standard library's stable sort and merge.
template <class Key>
Items<Key> reference(const Items<Key>& input, bool descending);

}  // namespace sort_suite
