#include <pentathlon/sort.hpp>
#include <set>
#include <tuple>

#include "harness/runtime/device/execution.hpp"
#include "tests/sort/expect_sorted.hpp"

namespace sort_suite {
namespace {

namespace inner = pentathlon::detail::sort;

/// The last size before each change of a GPU's tile or merge, or of up to three passes of buckets.
[[maybe_unused]] std::vector<inner::Index> last_sizes_of_plans(const inner::ItemKind& kind) {
  const auto& table = pentathlon::tuning::gpu_sort;
  const auto steps_for = [&](inner::Index size) {
    const inner::GpuPlan plan = inner::plan({size, kind}, {1, 0}, table);
    const inner::Index tile = gpu_shapes(kind, table).tile(plan.tile).capacity();
    const int passes =
        plan.buckets.ways > 0 ? inner::count_passes(size, tile, plan.buckets.ways) : 0;
    return std::make_tuple(plan.tile, plan.merge, passes);
  };
  std::vector<inner::Index> sizes;
  constexpr inner::Index tile_multiple = 128;
  for (inner::Index size = tile_multiple; std::get<2>(steps_for(size)) < 3; size += tile_multiple) {
    if (steps_for(size) != steps_for(size + 1)) sizes.push_back(size);
  }
  return sizes;
}

template <class Sequence>
std::vector<std::int64_t> thresholds_of() {
  using Item = typename Sequence::Item;
  std::set<std::int64_t> sizes;
  const auto add_doublings = [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t size = first; size <= last; size *= 2) sizes.insert(size);
  };
  add_doublings(inner::TwoWayTile<Item>::capacity, 1 << 14);
  constexpr inner::ItemKind kind = inner::kind_of<Sequence>;
  if constexpr (pentathlon::backend::is_gpu<harness::Exec>) {
    for (const inner::Index size : last_sizes_of_plans(kind)) sizes.insert(size);
  } else {
    const auto& table = pentathlon::tuning::host_sort;
    add_doublings(table.lanes * host_leaf(kind, table), 2 * table.tile_bytes / sizeof(Item));
  }
  return {sizes.begin(), sizes.end()};
}

}  // namespace

std::vector<std::string> usable_variants() {
  std::vector<std::string> names = variant_names();
  // racecheck is slow, and cannot follow device launches. `auto` only repeats the kernels of
  // others, and `radix` and `sample` have tests of their own.
  if (under_racecheck()) {
    for (const char* name : {"auto", "dynamic", "radix", "sample"})
      names.erase(std::find(names.begin(), names.end(), name));
  }
  return names;
}

std::vector<std::string> segment_variants() {
  if (under_racecheck()) return {"tiled"};
  return variant_names();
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
