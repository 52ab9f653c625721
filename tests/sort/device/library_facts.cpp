#include <pentathlon/sort.hpp>
#include <set>

#include "harness/device/execution.hpp"
#include "tests/sort/expect_sorted.hpp"

namespace sort_suite {
namespace {

namespace inner = pentathlon::detail::sort;

template <class Sequence>
std::vector<std::int64_t> thresholds_of() {
  using Item = typename Sequence::Item;
  std::set<std::int64_t> sizes;
  const auto add_doublings = [&](std::int64_t first, std::int64_t most) {
    for (std::int64_t size = first; size <= most; size *= 2) sizes.insert(size);
  };
  add_doublings(inner::TwoWayTile<Item>::capacity, 1 << 14);
  if constexpr (pentathlon::support::is_cuda<harness::Exec>) {
    for (const inner::Index size : inner::GpuTuning<Sequence>::thresholds()) sizes.insert(size);
  } else {
    add_doublings(inner::host_lanes * inner::host_leaf<Sequence>,
                  2 * inner::host_tile_bytes / sizeof(Item));
  }
  return {sizes.begin(), sizes.end()};
}

}  // namespace

std::vector<std::string> usable_variants() {
  std::vector<std::string> names = variant_names();
  if (!inner::has_dynamic || under_racecheck())
    names.erase(std::find(names.begin(), names.end(), "dynamic"));
  return names;
}

template <class Key>
std::vector<std::int64_t> thresholds(bool with_values) {
  using Order = decltype(inner::make_order<Key>(pentathlon::SortOrder::ascending));
  return with_values ? thresholds_of<inner::Sequence<Order, Value>>()
                     : thresholds_of<inner::Sequence<Order, inner::NoValue>>();
}

template std::vector<std::int64_t> thresholds<std::uint32_t>(bool);
template std::vector<std::int64_t> thresholds<std::int32_t>(bool);
template std::vector<std::int64_t> thresholds<std::uint64_t>(bool);
template std::vector<std::int64_t> thresholds<std::int64_t>(bool);
template std::vector<std::int64_t> thresholds<float>(bool);
template std::vector<std::int64_t> thresholds<double>(bool);

}  // namespace sort_suite
