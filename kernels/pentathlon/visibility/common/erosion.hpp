#pragma once

// From the bits of the free voxels to those at which the whole footprint is free.

#include <cstdint>
#include <pentathlon/backend/launch.hpp>
#include <pentathlon/visibility/common/erosion_plan.hpp>
#include <pentathlon/visibility/common/packed_map.hpp>
#include <pentathlon/visibility/common/raw_map.hpp>
#include <pentathlon/workspace.hpp>
#include <utility>
#include <vector>

namespace pentathlon::detail::visibility {

/// The 32 bits of a row from voxel `x` on, with zeros outside the row.
PENTATHLON_INLINE std::uint32_t bits_from(const std::uint32_t* row, std::int64_t row_words,
                                          std::int64_t x) {
  const std::int64_t word = x >> 5;
  const std::uint64_t low = word >= 0 && word < row_words ? row[word] : 0;
  const std::uint64_t high = word >= -1 && word + 1 < row_words ? row[word + 1] : 0;
  return static_cast<std::uint32_t>((high << 32U | low) >> (x & 31));
}

/// An ErosionPass, with a thread for each word.
struct ErodeKernel {
  Voxel extent;
  const std::uint32_t* free;
  const Voxel* offsets;
  int count;
  /// Null in the first pass.
  const std::uint32_t* before;
  int growth;
  std::uint32_t* eroded;

  PENTATHLON_INLINE void operator()(std::int64_t item) const {
    const auto row_words = static_cast<std::uint32_t>(support::ceil_div(extent.x, 32));
    const auto depth = static_cast<std::uint32_t>(extent.y);
    const std::uint32_t row = static_cast<std::uint32_t>(item) / row_words;
    const std::uint32_t word = static_cast<std::uint32_t>(item) % row_words;
    const std::int64_t x = std::int64_t{word} * 32;
    std::uint32_t clear = before == nullptr ? ~0U : before[item];
    for (int k = 1; k <= growth && clear != 0; ++k) {
      clear &= bits_from(before + row * row_words, row_words, x - k) &
               bits_from(before + row * row_words, row_words, x + k);
    }
    for (int k = 0; k < count && clear != 0; ++k) {
      const Voxel offset = offsets[k];
      // A sum below 0 wraps to one outside the map.
      const std::uint32_t y = row % depth + offset.y;
      const std::uint32_t z = row / depth + offset.z;
      if (y >= depth || z >= static_cast<std::uint32_t>(extent.z)) {
        clear = 0;
      } else {
        const std::uint32_t* const other = free + (z * depth + y) * row_words;
        clear &= offset.x == 0 ? other[word] : bits_from(other, row_words, x + offset.x);
      }
    }
    eroded[item] = clear;
  }
};

/// Queues the copy of `offsets` to memory of `home`.
template <class Exec>
const Voxel* upload_offsets(const Exec& exec, const char* label,
                            const std::vector<std::array<int, 3>>& offsets, Workspace<Exec>& home,
                            Workspace<Exec>& temporary) {
  auto* staged = temporary.template pinned<Voxel>(exec, label, offsets.size());
  auto* copy = home.template get<Voxel>(exec, label, offsets.size());
  for (std::size_t k = 0; k < offsets.size(); ++k) {
    staged[k] = {offsets[k][0], offsets[k][1], offsets[k][2]};
  }
  backend::launch_range(
      label, exec, static_cast<std::int64_t>(offsets.size()),
      KOKKOS_LAMBDA(std::int64_t k) { copy[k] = staged[k]; });
  return copy;
}

/// `map` has `footprint` attached.
template <class Exec>
void erode(const Exec& exec, const RawMap& map, const Footprint& footprint,
           Workspace<Exec>& temporary, const std::uint32_t* free, std::uint32_t* eroded) {
  const char* label = "pentathlon::visibility::erode";
  const std::int64_t words = words_of(map.extent);
  ErodeKernel kernel{map.extent, free, map.footprint, map.footprint_size, nullptr, 0, eroded};
  const std::vector<ErosionPass> passes = plan_erosion(footprint);
  if (passes.empty()) return backend::launch_range(label, exec, words, kernel);

  std::vector<std::array<int, 3>> offsets;
  for (const ErosionPass& pass : passes) {
    offsets.insert(offsets.end(), pass.offsets.begin(), pass.offsets.end());
  }
  kernel.offsets =
      upload_offsets(exec, "pentathlon::visibility::runs", offsets, temporary, temporary);
  auto* other = temporary.template get<std::uint32_t>(exec, label, words);
  if (passes.size() % 2 == 0) std::swap(kernel.eroded, other);
  for (const ErosionPass& pass : passes) {
    kernel.count = static_cast<int>(pass.offsets.size());
    kernel.growth = pass.growth;
    backend::launch_range(label, exec, words, kernel);
    kernel.offsets += kernel.count;
    kernel.before = kernel.eroded;
    std::swap(kernel.eroded, other);
  }
}

}  // namespace pentathlon::detail::visibility
