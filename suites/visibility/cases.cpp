#include <algorithm>
#include <cmath>
#include <memory>

#include "harness/random.hpp"
#include "harness/suite.hpp"
#include "suites/visibility/workloads.hpp"

namespace visibility_suite {
namespace {

constexpr std::array<std::int64_t, 3> extent = {1701, 1701, 11};
constexpr double longest_edge = 25;
constexpr double graph_neighbours = 256;
constexpr double pi = 3.141592653589793;

/// 1,500 boxes that stand on the ground.
World make_world(std::uint64_t seed) {
  World world{extent};
  world.free.assign(extent[0] * extent[1] * extent[2], 1);
  harness::Random random(seed, ~std::uint64_t{0});
  for (int box = 0; box < 1500; ++box) {
    const Index size = {random.between(5, 29), random.between(5, 29), random.between(1, extent[2])};
    const std::int64_t x = random.between(1, extent[0] - size[0] + 1);
    const std::int64_t y = random.between(1, extent[1] - size[1] + 1);
    for (std::int64_t z = 1; z <= size[2]; ++z) {
      for (std::int64_t row = y; row < y + size[1]; ++row) {
        std::fill_n(&world.free[world.element({x, row, z})], size[0], 0);
      }
    }
  }
  return world;
}

/// Every case and size has the same map, which is made once.
const Terrain& shared_terrain(std::uint64_t seed) {
  static Terrain terrain;
  static std::uint64_t made_for = 0;
  if (terrain.world && made_for == seed) return terrain;
  const auto world = std::make_shared<World>(make_world(seed));
  const harness::DeviceArray<double> voxels(static_cast<std::int64_t>(world->free.size()));
  std::vector<double> layer;
  for (std::int64_t z = 0; z < extent[2]; ++z) {
    const std::uint8_t* const first = &world->free[world->element({1, 1, z + 1})];
    layer.assign(first, first + world->stride[2]);
    voxels.write(layer.data(), layer.size() * sizeof(double), z * layer.size() * sizeof(double));
  }
  terrain = {{voxels, VoxelType::real, extent, world->stride},
             [world] { return std::shared_ptr<const World>(world); }};
  made_for = seed;
  return terrain;
}

Terrain prepared_terrain(std::uint64_t seed) {
  const Terrain& terrain = shared_terrain(seed);
  return {prepared(terrain.map), terrain.world};
}

/// The centre of a random free voxel.
Position free_position(const World& world, harness::Random& random) {
  while (true) {
    const Index voxel = {random.between(1, extent[0]), random.between(1, extent[1]),
                         random.between(1, extent[2])};
    if (world.free[world.element(voxel)] == 0) continue;
    const auto metres = [&](int axis) {
      return static_cast<double>(voxel[axis] - 1) * world.voxel_size;
    };
    return {metres(0), metres(1), metres(2)};
  }
}

std::vector<Position> make_nodes(std::int64_t count, std::uint64_t seed) {
  const std::shared_ptr<const World> world = shared_terrain(seed).world();
  return harness::random_vector<Position>(
      count, seed, [&](harness::Random& random) { return free_position(*world, random); });
}

/// A point of the map, anywhere within `longest_edge` of `start`, as a roadmap's neighbours are.
Position position_near(const World& world, const Position& start, harness::Random& random) {
  while (true) {
    const double dx = (2 * random.unit() - 1) * longest_edge;
    const double dy = (2 * random.unit() - 1) * longest_edge;
    const Position end = {start[0] + dx, start[1] + dy,
                          random.unit() * (extent[2] - 1) * world.voxel_size};
    const Index voxel = voxel_of(end, world.voxel_size);
    const double dz = end[2] - start[2];
    if (dx * dx + dy * dy + dz * dz <= longest_edge * longest_edge && voxel[0] >= 1 &&
        voxel[0] <= extent[0] && voxel[1] >= 1 && voxel[1] <= extent[1]) {
      return end;
    }
  }
}

std::unique_ptr<harness::Workload> make_dense(Terrain terrain, std::int64_t nodes,
                                              std::uint64_t seed) {
  // The floor fills a second matrix.
  harness::require_memory(2 * sizeof(double) * std::pow(static_cast<double>(nodes), 2));
  return std::make_unique<DenseWorkload>(std::move(terrain), make_nodes(nodes, seed), longest_edge);
}

std::unique_ptr<harness::Workload> make_graph(std::int64_t nodes, std::uint64_t seed) {
  const auto count = static_cast<double>(nodes);
  const double matrix = count * graph_neighbours * (sizeof(double) + sizeof(std::int32_t));
  // Besides the output there is the floor's, and a full reference on either side.
  const bool sampled = GraphWorkload::is_sampled(nodes);
  harness::require_memory((sampled ? 2 : 3) * matrix, sampled ? 0 : 1.4 * matrix);
  const double radius =
      std::min(longest_edge, std::sqrt(graph_neighbours * 510 * 510 / (pi * count)));
  return std::make_unique<GraphWorkload>(prepared_terrain(seed), make_nodes(nodes, seed), radius);
}

std::unique_ptr<harness::Workload> make_segments(std::int64_t count, std::uint64_t seed) {
  const double bytes = 2 * sizeof(Position) * static_cast<double>(count);
  harness::require_memory(2 * bytes, bytes);
  const std::shared_ptr<const World> world = shared_terrain(seed).world();
  return std::make_unique<SegmentsWorkload>(
      prepared_terrain(seed), make_nodes(count, seed),
      harness::random_vector<Position>(count, seed, [&](harness::Random& random) {
        const Position start = free_position(*world, random);  // The same as make_nodes drew.
        return position_near(*world, start, random);
      }));
}

std::vector<harness::Case> make_cases() {
  using harness::powers_of;
  std::vector<harness::Case> cases = {
      {"dense", "nodes", powers_of(2, 1 << 15), powers_of(16, 1 << 12),
       [](std::int64_t nodes, std::uint64_t seed) {
         return make_dense(prepared_terrain(seed), nodes, seed);
       }},
      {"dense-oneshot", "nodes", powers_of(2, 1 << 15), powers_of(16, 1 << 12),
       [](std::int64_t nodes, std::uint64_t seed) {
         return make_dense(shared_terrain(seed), nodes, seed);
       }}};
  if (has_graph) {
    cases.push_back({"graph", "nodes", powers_of(2, 1 << 20), powers_of(16, 1 << 20), make_graph});
  }
  cases.push_back(
      {"segments", "segments", powers_of(2, 1 << 20), powers_of(16, 1 << 20), make_segments});
  return cases;
}

}  // namespace
}  // namespace visibility_suite

harness::Suite harness::make_suite() {
  return {"visibility",
          {{"visibility", visibility_suite::variant_names(), {}, visibility_suite::make_cases()}}};
}
