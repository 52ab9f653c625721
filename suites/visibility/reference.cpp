#include "suites/visibility/reference.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "harness/parallel.hpp"

namespace visibility_suite {
namespace {

/// std::llround for positive numbers. A call of that would take most of the reference's time.
std::int64_t round_positive(double value) {
  const auto whole = static_cast<std::int64_t>(value);
  return whole + (value - static_cast<double>(whole) >= 0.5 ? 1 : 0);
}

/// A segment touches a cube unless they lie apart when seen along one of the three axes. Two of
/// those views bound the other coordinates at each step of the leading axis, and one remains.
template <class Visit>
bool follow_conservative_line(const Index& a, const Index& b, int lead, const Visit& visit) {
  if (a[lead] > b[lead]) return follow_conservative_line(b, a, lead, visit);
  const int second = (lead + 1) % 3;
  const int third = (lead + 2) % 3;
  const std::int64_t length = b[lead] - a[lead];
  const std::int64_t p = std::abs(b[second] - a[second]);
  const std::int64_t q = std::abs(b[third] - a[third]);
  for (std::int64_t t = 0; t <= length; ++t) {
    const auto bounds = [&](std::int64_t span) {
      return std::pair(((2 * t - 1) * span + length - 1) / (2 * length),
                       std::min(((2 * t + 1) * span + length) / (2 * length), span));
    };
    const auto [first_u, last_u] = bounds(p);
    const auto [first_v, last_v] = bounds(q);
    for (std::int64_t u = first_u; u <= last_u; ++u) {
      for (std::int64_t v = first_v; v <= last_v; ++v) {
        Index voxel = a;
        voxel[lead] += t;
        voxel[second] += b[second] < a[second] ? -u : u;
        voxel[third] += b[third] < a[third] ? -v : v;
        if (2 * std::abs(u * q - v * p) <= p + q && !visit(voxel)) return false;
      }
    }
  }
  return true;
}

/// Calls `visit(voxel)` along the line until it returns false. True if it never did.
template <class Visit>
bool follow_line(const Index& a, const Index& b, bool is_conservative, const Visit& visit) {
  if (a == b) return visit(a);
  int lead = 0;
  for (int axis = 1; axis < 3; ++axis) {
    if (std::abs(b[axis] - a[axis]) > std::abs(b[lead] - a[lead])) lead = axis;
  }
  if (is_conservative) return follow_conservative_line(a, b, lead, visit);
  const auto span = static_cast<double>(b[lead] - a[lead]);
  const auto start = static_cast<double>(a[lead]);
  const auto coordinate = [&](int axis, std::int64_t t) {
    if (axis == lead) return t;
    const auto d = static_cast<double>(b[axis] - a[axis]);
    const auto c = static_cast<double>(a[axis]);
    return round_positive(static_cast<double>(t) * d / span - d / span * start + c);
  };
  for (std::int64_t t = std::min(a[lead], b[lead]); t <= std::max(a[lead], b[lead]); ++t) {
    const Index voxel = {coordinate(0, t), coordinate(1, t), coordinate(2, t)};
    if (!visit(voxel)) return false;
  }
  return true;
}

bool footprint_fits(const World& world, const Index& voxel) {
  for (const Offset& offset : world.footprint) {
    Index moved = voxel;
    for (int axis = 0; axis < 3; ++axis) {
      moved[axis] += offset[axis];
      if (moved[axis] < 1 || moved[axis] > world.extent[axis]) return false;
    }
    if (world.free[world.element(moved)] == 0) return false;
  }
  return true;
}

double distance_between(const Position& p, const Position& q) {
  const double dx = p[0] - q[0];
  const double dy = p[1] - q[1];
  const double dz = p[2] - q[2];
  return std::sqrt((dx * dx + dy * dy) + dz * dz);
}

/// The nodes in strips along x, sorted by y within each, to spare a look at every pair.
class Strips {
 public:
  using Key = std::pair<std::int64_t, double>;

  Strips(const World& world, const std::vector<Position>& nodes, double radius)
      : reach_(std::min(radius * 1.001 + world.voxel_size * 0.001, 1e300)), left_(world.origin[0]) {
    for (std::size_t node = 0; node < nodes.size(); ++node) {
      entries_.push_back({key_of(nodes[node]), nodes[node], static_cast<std::int32_t>(node)});
    }
    std::sort(entries_.begin(), entries_.end(),
              [](const Entry& a, const Entry& b) { return a.key < b.key; });
  }

  Key key_of(const Position& position) const {
    return {static_cast<std::int64_t>(std::floor((position[0] - left_) / reach_)), position[1]};
  }

  /// Calls `visit(node, position)` for at least the nodes within the radius of `centre`.
  template <class Visit>
  void near(const Position& centre, const Visit& visit) const {
    for (const std::int64_t side : {-1, 0, 1}) {
      const std::int64_t strip = key_of(centre).first + side;
      auto entry =
          std::lower_bound(entries_.begin(), entries_.end(), Key{strip, centre[1] - reach_},
                           [](const Entry& a, const Key& key) { return a.key < key; });
      const Key last{strip, centre[1] + reach_};
      for (; entry != entries_.end() && entry->key <= last; ++entry) {
        visit(entry->node, entry->position);
      }
    }
  }

 private:
  struct Entry {
    Key key;
    Position position;
    std::int32_t node;
  };

  double reach_;
  double left_;
  std::vector<Entry> entries_;
};

}  // namespace

Index voxel_of(const World& world, const Position& position) {
  const auto on = [&](int axis) {
    return round_positive((position[axis] - world.origin[axis]) / world.voxel_size + 1);
  };
  return {on(0), on(1), on(2)};
}

std::vector<Index> line_between(const Index& a, const Index& b, bool is_conservative) {
  std::vector<Index> voxels;
  follow_line(a, b, is_conservative, [&](const Index& voxel) {
    voxels.push_back(voxel);
    return true;
  });
  return voxels;
}

bool is_visible(const World& world, const Position& from, const Position& to) {
  return follow_line(voxel_of(world, from), voxel_of(world, to), world.is_conservative,
                     [&](const Index& voxel) { return footprint_fits(world, voxel); });
}

Rows reference_rows(const World& world, const std::vector<Position>& nodes, double radius,
                    const std::vector<std::int64_t>& wanted) {
  const Strips strips(world, nodes, radius);
  const auto count = static_cast<std::int64_t>(wanted.size());
  // Rows that follow each other in space read the same part of the map.
  std::vector<std::pair<Strips::Key, std::int64_t>> order(wanted.size());
  for (std::int64_t row = 0; row < count; ++row)
    order[row] = {strips.key_of(nodes[wanted[row]]), row};
  std::sort(order.begin(), order.end());
  std::vector<std::vector<std::int32_t>> neighbours(wanted.size());
  harness::parallel_ranges(count, [&](std::int64_t begin, std::int64_t end) {
    std::vector<std::int32_t> found;
    for (std::int64_t turn = begin; turn < end; ++turn) {
      const std::int64_t row = order[turn].second;
      const Position& own = nodes[wanted[row]];
      found.clear();
      strips.near(own, [&](std::int32_t other, const Position& position) {
        const double distance = distance_between(own, position);
        if (distance == 0 || distance > radius) return;
        if (wanted[row] < other ? is_visible(world, own, position)
                                : is_visible(world, position, own)) {
          found.push_back(other);
        }
      });
      std::sort(found.begin(), found.end());
      neighbours[row] = found;
    }
  });

  Rows rows;
  rows.offsets.push_back(0);
  for (const auto& row : neighbours) {
    rows.offsets.push_back(rows.offsets.back() + static_cast<std::int64_t>(row.size()));
  }
  rows.columns.resize(rows.offsets.back());
  rows.values.resize(rows.offsets.back());
  harness::parallel_for(count, [&](std::int64_t turn) {
    const std::int64_t row = order[turn].second;
    std::int64_t entry = rows.offsets[row];
    for (const std::int32_t other : neighbours[row]) {
      rows.columns[entry] = other;
      rows.values[entry++] = distance_between(nodes[wanted[row]], nodes[other]);
    }
  });
  return rows;
}

Rows reference_graph(const World& world, const std::vector<Position>& nodes, double radius) {
  std::vector<std::int64_t> all(nodes.size());
  std::iota(all.begin(), all.end(), 0);
  return reference_rows(world, nodes, radius, all);
}

}  // namespace visibility_suite
