#pragma once

// From the bits of the free voxels to those at which the whole footprint is free.

#include <algorithm>
#include <cstdint>
#include <pentathlon/backend/launch.hpp>
#include <pentathlon/tuning/tables.hpp>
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

/// A thread's word of the map.
struct WordPlace {
  std::uint32_t row_words;
  std::uint32_t row;
  std::int64_t x;
  std::uint32_t y;
  std::uint32_t z;

  PENTATHLON_INLINE WordPlace(const Voxel& extent, std::uint32_t word)
      : row_words(support::ceil_div(extent.x, 32)),
        row(word / row_words),
        x(std::int64_t{word % row_words} * 32),
        y(row % extent.y),
        z(row / extent.y) {}

  /// Whether the row that lies `offset` away is in the map. A sum below 0 wraps to one outside it.
  PENTATHLON_INLINE bool has_row(const Voxel& extent, const Voxel& offset) const {
    return y + offset.y < static_cast<std::uint32_t>(extent.y) &&
           z + offset.z < static_cast<std::uint32_t>(extent.z);
  }
};

/// One pass over all offsets, with a thread for each word.
struct ErodeByOffsets {
  RawMap map;
  const std::uint32_t* free;
  std::uint32_t* eroded;

  PENTATHLON_INLINE void operator()(std::int64_t item) const {
    const WordPlace at(map.extent, static_cast<std::uint32_t>(item));
    std::uint32_t clear = ~0U;
    for (int k = 0; k < map.footprint_size && clear != 0; ++k) {
      const Voxel offset{map.footprint[k].x, map.footprint[k].y, map.footprint[k].z};
      const std::uint32_t row =
          at.row + offset.y + offset.z * static_cast<std::uint32_t>(map.extent.y);
      clear &= at.has_row(map.extent, offset)
                   ? bits_from(free + row * at.row_words, at.row_words, at.x + offset.x)
                   : 0;
    }
    eroded[item] = clear;
  }
};

/// An offset, as voxels along a row and words from that row to another, modulo 2^32.
struct Shift {
  int x;
  std::uint32_t words;
};

/// The arguments of an ErosionPass.
struct Runs {
  Voxel extent;
  /// The corners of the footprint's box.
  Voxel least;
  Voxel most;
  const std::uint32_t* free;
  /// The first `runs` of them have no x.
  const Shift* shifts;
  int runs;
  int count;
  /// Null in the first pass.
  const std::uint32_t* before;
  int growth;
  std::uint32_t* eroded;
};

/// A thread takes a word in each of `Layers` layers. A tall footprint reads mostly the same rows
/// for them, which the cache then holds.
template <int Layers>
struct ErodeByRuns : Runs {
  static constexpr int batch = tuning::gpu.visibility.erosion_rows;

  std::int64_t items() const {
    return words_of({extent.x, extent.y, support::ceil_div(extent.z, Layers)});
  }

  PENTATHLON_INLINE void operator()(std::int64_t item) const {
    WordPlace at(extent, static_cast<std::uint32_t>(item));
    const std::uint32_t layer_words = at.row_words * extent.y;
    const std::uint32_t bottom = at.z * Layers;
    const std::uint32_t first = static_cast<std::uint32_t>(item) + (bottom - at.z) * layer_words;
    std::uint32_t clear[Layers];
    std::uint32_t word[Layers];
    std::uint32_t open_word = 0;
    PENTATHLON_UNROLL
    for (int l = 0; l < Layers; ++l) {
      at.z = bottom + l;
      word[l] = first + l * layer_words;
      clear[l] = at.has_row(extent, {0, 0, 0}) ? all_but_runs(at, word[l]) : 0;
      if (clear[l] != 0) open_word = word[l];
    }
    // A blocked word may have rows outside the map, so it loads those of an open one.
    PENTATHLON_UNROLL
    for (int l = 0; l < Layers; ++l) word[l] = clear[l] != 0 ? word[l] : open_word;
    for (int begin = 0; begin < runs && any(clear); begin += batch) {
      PENTATHLON_UNROLL
      for (int k = begin; k < begin + batch; ++k) {
        const std::uint32_t shift = shifts[support::min(k, runs - 1)].words;
        PENTATHLON_UNROLL
        for (int l = 0; l < Layers; ++l) clear[l] &= free[word[l] + shift];
      }
    }
    PENTATHLON_UNROLL
    for (int l = 0; l < Layers; ++l) {
      if (bottom + l < static_cast<std::uint32_t>(extent.z))
        eroded[first + l * layer_words] = clear[l];
    }
  }

 private:
  PENTATHLON_INLINE static bool any(const std::uint32_t (&clear)[Layers]) {
    std::uint32_t bits = 0;
    for (const std::uint32_t layer : clear) bits |= layer;
    return bits != 0;
  }

  /// The pass before, eroded along x, and by the offsets that have an x.
  PENTATHLON_INLINE std::uint32_t all_but_runs(const WordPlace& at, std::uint32_t word) const {
    if (!at.has_row(extent, least) || !at.has_row(extent, most)) return 0;
    const std::uint32_t start = word - static_cast<std::uint32_t>(at.x / 32);
    std::uint32_t clear = before == nullptr ? ~0U : before[word];
    for (int k = 1; k <= growth && clear != 0; ++k) {
      clear &= bits_from(before + start, at.row_words, at.x - k) &
               bits_from(before + start, at.row_words, at.x + k);
    }
    for (int k = runs; k < count && clear != 0; ++k)
      clear &= bits_from(free + (start + shifts[k].words), at.row_words, at.x + shifts[k].x);
    return clear;
  }
};

/// Queues the copy of `offsets`, as shifts in a map of this `extent`.
template <class Exec>
const Shift* upload_shifts(const Exec& exec, const Voxel& extent,
                           const std::vector<std::array<int, 3>>& offsets,
                           Workspace<Exec>& temporary) {
  const char* label = "pentathlon::visibility::runs";
  Shift* const staged = temporary.template pinned<Shift>(exec, label, offsets.size());
  Shift* const copy = temporary.template get<Shift>(exec, label, offsets.size());
  const std::uint32_t row_words = support::ceil_div(extent.x, 32);
  const std::uint32_t layer_words = row_words * extent.y;
  std::transform(offsets.begin(), offsets.end(), staged, [&](const std::array<int, 3>& offset) {
    return Shift{offset[0], offset[1] * row_words + offset[2] * layer_words};
  });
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
  const std::vector<ErosionPass> passes = plan_erosion(footprint);
  if (passes.empty())
    return backend::launch_range(label, exec, words, ErodeByOffsets{map, free, eroded});

  std::vector<std::array<int, 3>> offsets;
  for (const ErosionPass& pass : passes) {
    offsets.insert(offsets.end(), pass.offsets.begin(), pass.offsets.end());
  }
  const Voxel corner{0, offsets[0][1], offsets[0][2]};
  Runs kernel{map.extent, corner, corner, free, nullptr, 0, 0, nullptr, 0, eroded};
  for (const auto& [x, y, z] : offsets) {
    kernel.least = {0, std::min(kernel.least.y, y), std::min(kernel.least.z, z)};
    kernel.most = {0, std::max(kernel.most.y, y), std::max(kernel.most.z, z)};
  }
  kernel.shifts = upload_shifts(exec, map.extent, offsets, temporary);
  auto* other = temporary.template get<std::uint32_t>(exec, label, words);
  if (passes.size() % 2 == 0) std::swap(kernel.eroded, other);
  const auto launch = [&](const auto& pass) {
    backend::launch_range(label, exec, pass.items(), pass);
  };
  for (const ErosionPass& pass : passes) {
    const auto has_x = [](const std::array<int, 3>& offset) { return offset[0] != 0; };
    kernel.runs = static_cast<int>(std::find_if(pass.offsets.begin(), pass.offsets.end(), has_x) -
                                   pass.offsets.begin());
    kernel.count = static_cast<int>(pass.offsets.size());
    kernel.growth = pass.growth;
    if (kernel.least.z < kernel.most.z) {
      launch(ErodeByRuns<tuning::gpu.visibility.erosion_layers>{kernel});
    } else {
      launch(ErodeByRuns<1>{kernel});
    }
    kernel.shifts += kernel.count;
    kernel.before = kernel.eroded;
    std::swap(kernel.eroded, other);
  }
}

}  // namespace pentathlon::detail::visibility
