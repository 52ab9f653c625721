#pragma once

// A GPU sorts segments of like length together. Class c holds the lengths up to `unit` x 2^c.

#include <pentathlon/sort/common/sequence.hpp>

namespace pentathlon::detail::sort {

inline constexpr int class_count = 32;

struct SizeClasses {
  Index unit;
  /// The class whose longest segments fill a tile. Those of later classes are "long".
  int tile_class;

  PENTATHLON_INLINE constexpr Index tile() const { return unit << tile_class; }
  PENTATHLON_INLINE int of(Index length) const { return count_passes(length, unit, 2); }

  /// The entries of a segment in its class's list: itself, or its tiles if it is long.
  PENTATHLON_INLINE Index entries(Index length) const {
    if (length <= tile()) return length > 1 ? 1 : 0;
    return support::ceil_div(length, tile());
  }
};

/// How many entries each class has, among some segments.
struct Census {
  Index entries[class_count] = {};
  Index longest = 0;

  /// The sum over the classes from `first` on.
  Index entries_from(int first) const {
    Index sum = 0;
    for (int size_class = first; size_class < class_count; ++size_class) sum += entries[size_class];
    return sum;
  }
};

/// The census of `count` segments of one length.
inline Census even_census(const SizeClasses& classes, Index count, Index length) {
  Census census;
  census.entries[classes.of(length)] = count * classes.entries(length);
  census.longest = count > 0 ? length : 0;
  return census;
}

}  // namespace pentathlon::detail::sort
