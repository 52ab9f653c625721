#pragma once

#include <array>
#include <pentathlon/support/errors.hpp>
#include <type_traits>
#include <vector>

namespace pentathlon {

/// The longest edge, in metres. It may be infinite.
struct Radius {
  double metres = 25;
};

/// The side of a voxel, in metres.
struct VoxelSize {
  double metres = 0.3;
};

/// The centre of the first voxel, in metres.
struct Origin {
  double x = 0;
  double y = 0;
  double z = 0;
};

/// Which voxels a line has.
enum class Lines {
  /// One for each step along its leading axis. It can slip through a diagonal wall.
  formula,
  /// Each whose closed cube it touches, on its way from one voxel's centre to the other's.
  conservative
};

/// The voxels, relative to each voxel of a line, that must be inside the map and free.
struct Footprint {
  std::vector<std::array<int, 3>> offsets = {{0, 0, 0}};
};

namespace detail::visibility {

template <class Option>
using IsRadius = std::is_same<Option, Radius>;
template <class Option>
using IsVoxelSize = std::is_same<Option, VoxelSize>;
template <class Option>
using IsOrigin = std::is_same<Option, Origin>;
template <class Option>
using IsLines = std::is_same<Option, Lines>;
template <class Option>
using IsFootprint = std::is_same<Option, Footprint>;
template <class Option>
using IsMapOption =
    std::disjunction<IsVoxelSize<Option>, IsOrigin<Option>, IsLines<Option>, IsFootprint<Option>>;

inline Footprint round_footprint(double radius, VoxelSize voxel_size, bool is_flat) {
  const double voxels = radius / voxel_size.metres;
  const int most = is_flat ? 1 << 13 : 1 << 8;
  support::require(radius >= 0 && voxel_size.metres > 0 && voxels <= most,
                   "visibility: a robot's radius must be from 0 to ", most, " voxels, not ", radius,
                   " m at ", voxel_size.metres, " m a voxel");
  // The margin keeps the offsets on the rim, where the quotient falls just short of a whole number.
  const double limit = voxels * voxels * (1 + 1e-9);
  const int reach = static_cast<int>(voxels) + 1;
  const int height = is_flat ? 0 : reach;
  Footprint footprint;
  footprint.offsets.clear();
  for (int k = -height; k <= height; ++k) {
    for (int j = -reach; j <= reach; ++j) {
      for (int i = -reach; i <= reach; ++i) {
        if (i * i + j * j + k * k <= limit) footprint.offsets.push_back({i, j, k});
      }
    }
  }
  return footprint;
}

}  // namespace detail::visibility

/// The footprint of a robot of this radius, in metres, on a map that is one voxel high.
inline Footprint disc_footprint(double radius, VoxelSize voxel_size = {}) {
  return detail::visibility::round_footprint(radius, voxel_size, true);
}

/// The same on a higher map.
inline Footprint ball_footprint(double radius, VoxelSize voxel_size = {}) {
  return detail::visibility::round_footprint(radius, voxel_size, false);
}

}  // namespace pentathlon
