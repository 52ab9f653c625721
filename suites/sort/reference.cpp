#include "suites/sort/reference.hpp"

#include <algorithm>
#include <cmath>
#include <future>

namespace sort_suite {
namespace {

/// std::stable_sort, with the halves of a long range on two threads.
template <class Iterator, class Less>
void stable_sort_halves(Iterator begin, Iterator end, const Less& less, int depth) {
  constexpr std::ptrdiff_t short_range = 1 << 17;
  if (depth == 0 || end - begin <= short_range) return std::stable_sort(begin, end, less);
  const Iterator middle = begin + (end - begin) / 2;
  auto first_half = std::async([&] { stable_sort_halves(begin, middle, less, depth - 1); });
  stable_sort_halves(middle, end, less, depth - 1);
  first_half.get();
  std::inplace_merge(begin, middle, end, less);
}

}  // namespace

template <class Key>
Items<Key> reference(const Items<Key>& input, bool descending) {
  struct Entry {
    Key key;
    Value value;
  };
  std::vector<Entry> entries(input.keys.size());
  for (std::size_t i = 0; i < entries.size(); ++i) {
    entries[i] = {input.keys[i], input.values ? (*input.values)[i] : 0};
  }
  const auto precedes = [descending](const Entry& a, const Entry& b) {
    if (std::isnan(a.key) || std::isnan(b.key)) return !std::isnan(a.key);
    return descending ? b.key < a.key : a.key < b.key;
  };
  stable_sort_halves(entries.data(), entries.data() + entries.size(), precedes, 4);

  Items<Key> sorted = input;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    sorted.keys[i] = entries[i].key;
    if (sorted.values) (*sorted.values)[i] = entries[i].value;
  }
  return sorted;
}

template Items<std::uint32_t> reference(const Items<std::uint32_t>&, bool);
template Items<std::int32_t> reference(const Items<std::int32_t>&, bool);
template Items<std::uint64_t> reference(const Items<std::uint64_t>&, bool);
template Items<std::int64_t> reference(const Items<std::int64_t>&, bool);
template Items<float> reference(const Items<float>&, bool);
template Items<double> reference(const Items<double>&, bool);

}  // namespace sort_suite
