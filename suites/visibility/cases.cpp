#include "suites/visibility/cases.hpp"

#include <algorithm>
#include <cmath>
#include <memory>

#include "harness/runtime/errors.hpp"
#include "harness/suite/survey.hpp"
#include "suites/visibility/rules.hpp"
#include "suites/visibility/worlds.hpp"

namespace visibility_suite {
namespace {

constexpr std::array<std::int64_t, 3> extent = {1701, 1701, 11};
constexpr Layout boxes{extent, 1500};
constexpr Layout safe_boxes{extent, boxes.boxes, 0, true};
constexpr Layout rooms{extent, 0, 40};
constexpr Layout floor_plan{{1024, 1024, 1}, 0, 40};
constexpr double longest_edge = 25;
constexpr double graph_neighbours = 256;
constexpr double pi = 3.141592653589793;

/// A point of the map, anywhere within `longest_edge` of `start`, as a roadmap's neighbours are.
Position position_near(const World& world, const Position& start, harness::Random& random) {
  while (true) {
    const double dx = (2 * random.unit() - 1) * longest_edge;
    const double dy = (2 * random.unit() - 1) * longest_edge;
    const Position end = {start[0] + dx, start[1] + dy,
                          random.unit() * (extent[2] - 1) * world.voxel_size};
    const Index voxel = voxel_of(world, end);
    const double dz = end[2] - start[2];
    if (dx * dx + dy * dy + dz * dz <= longest_edge * longest_edge && voxel[0] >= 1 &&
        voxel[0] <= extent[0] && voxel[1] >= 1 && voxel[1] <= extent[1]) {
      return end;
    }
  }
}

std::unique_ptr<harness::Workload> make_dense(const Layout& layout, bool is_prepared,
                                              std::int64_t nodes, std::uint64_t seed) {
  // The floor fills a second matrix.
  harness::require_memory(2 * sizeof(double) * std::pow(static_cast<double>(nodes), 2));
  const Terrain terrain =
      is_prepared ? prepared_terrain_of(layout, seed) : terrain_of(layout, seed);
  return std::make_unique<DenseWorkload>(terrain, spread_nodes(*terrain.world(), nodes, seed),
                                         longest_edge);
}

void require_graph_memory(std::int64_t nodes) {
  const double matrix =
      static_cast<double>(nodes) * graph_neighbours * (sizeof(double) + sizeof(std::int32_t));
  // Besides the output there is the floor's, and a full reference on either side.
  const bool sampled = GraphWorkload::is_sampled(nodes);
  harness::require_memory((sampled ? 2 : 3) * matrix, sampled ? 0 : 1.4 * matrix);
}

std::unique_ptr<harness::Workload> make_graph(const Layout& layout, std::int64_t nodes,
                                              std::uint64_t seed) {
  require_graph_memory(nodes);
  const double radius = std::min(
      longest_edge, std::sqrt(graph_neighbours * 510 * 510 / (pi * static_cast<double>(nodes))));
  const Terrain terrain = prepared_terrain_of(layout, seed);
  return std::make_unique<GraphWorkload>(terrain, spread_nodes(*terrain.world(), nodes, seed),
                                         radius);
}

/// The radius is 0.5 m at 2^17 nodes, and keeps as many neighbours in range at other sizes.
std::unique_ptr<harness::Workload> make_crowded(std::int64_t nodes, std::uint64_t seed) {
  require_graph_memory(nodes);
  const double radius = 0.5 * std::cbrt(0x1p17 / static_cast<double>(nodes));
  const Terrain terrain = prepared_terrain_of(rooms, seed);
  return std::make_unique<GraphWorkload>(
      terrain, crowded_nodes(*terrain.world(), 0.02, nodes, seed), radius);
}

std::unique_ptr<harness::Workload> make_segments(std::int64_t count, std::uint64_t seed) {
  const double bytes = 2 * sizeof(Position) * static_cast<double>(count);
  harness::require_memory(2 * bytes, bytes);
  const Terrain terrain = prepared_terrain_of(boxes, seed);
  const std::shared_ptr<const World> world = terrain.world();
  return std::make_unique<SegmentsWorkload>(
      terrain, spread_nodes(*world, count, seed),
      harness::random_vector<Position>(count, seed, [&](harness::Random& random) {
        const Position start = free_position(*world, random);  // The same as spread_nodes drew.
        return position_near(*world, start, random);
      }));
}

/// A floor plan, a low map or a block, with boxes or with rooms.
Layout draw_layout(harness::Random& random, double bytes) {
  const std::int64_t height =
      random.between(0, 2) == 0 ? 1 : harness::draw_magnitude(random, 4, 64);
  const double side = std::clamp(std::sqrt(bytes / 8 / static_cast<double>(height)), 64.0, 2000.0);
  Layout layout{{harness::draw_magnitude(random, side / 2, side),
                 harness::draw_magnitude(random, side / 2, side), height}};
  if (random.between(0, 1) == 0) {
    layout.room = harness::draw_magnitude(random, 20, 100);
  } else {
    layout.boxes =
        layout.extent[0] * layout.extent[1] / harness::draw_magnitude(random, 1000, 8000);
  }
  return layout;
}

std::string name_of(const Layout& layout) {
  return harness::join(harness::name_of({layout.extent.begin(), layout.extent.end()}),
                       layout.room > 0 ? "-rooms" : "-boxes", layout.room + layout.boxes);
}

harness::Case with_dense_task(harness::Case source) {
  return with_task(std::move(source), harness::task_name<double>(DenseWorkload::task_stem));
}

harness::Case draw_dense(harness::Random& random, double bytes) {
  const Layout layout = draw_layout(random, bytes);
  const std::int64_t nodes = std::llround(std::sqrt(bytes / sizeof(double)));
  return with_dense_task(harness::one_shape(
      name_of(layout), "nodes", nodes,
      [=](std::uint64_t seed) { return make_dense(layout, true, nodes, seed); }));
}

/// The radius puts `graph_neighbours` in range, or fewer where it is lower than the map.
harness::Case draw_graph(harness::Random& random, double bytes) {
  const Layout layout = draw_layout(random, bytes);
  const std::int64_t percent = harness::draw_magnitude(random, 2, 100);
  const double share = static_cast<double>(percent) / 100;
  const std::int64_t nodes = std::llround(bytes / 32 / graph_neighbours) + 1;
  return harness::one_shape(
      harness::join(name_of(layout), "-in", percent, "percent"), "nodes", nodes,
      [=](std::uint64_t seed) {
        require_graph_memory(nodes);
        const Terrain terrain = prepared_terrain_of(layout, seed);
        const auto area = static_cast<double>(layout.extent[0] * layout.extent[1]);
        const double radius =
            share * terrain.world()->voxel_size *
            std::sqrt(graph_neighbours * area / (pi * static_cast<double>(nodes)));
        return std::make_unique<GraphWorkload>(
            terrain, crowded_nodes(*terrain.world(), share, nodes, seed), radius);
      });
}

std::vector<harness::Draws> make_survey() {
  std::vector<harness::Draws> survey = {{"dense", 3, draw_dense}};
  if (has_graph) survey.push_back({"graph", 2, draw_graph});
  return survey;
}

std::vector<harness::Case> make_cases() {
  using harness::described;
  using harness::powers_of;
  const auto dense_on = [](const Layout& layout, bool is_prepared = true) {
    return [=](std::int64_t nodes, std::uint64_t seed) {
      return make_dense(layout, is_prepared, nodes, seed);
    };
  };
  const auto graph_on = [](const Layout& layout) {
    return [=](std::int64_t nodes, std::uint64_t seed) { return make_graph(layout, nodes, seed); };
  };
  std::vector<harness::Case> cases = {
      described("The matrix of distances on a prepared map with boxes",
                {"dense", "nodes", powers_of(2, 1 << 15), powers_of(16, 1 << 12), dense_on(boxes)}),
      described("The matrix of distances, with the map's preparation",
                {"dense-oneshot", "nodes", powers_of(2, 1 << 15), powers_of(16, 1 << 12),
                 dense_on(boxes, false)}),
      described("The matrix of distances on a map with walls and doors",
                {"dense-rooms", "nodes", {1 << 14}, {1 << 14}, dense_on(rooms)}),
      described("The matrix of distances on a flat floor plan",
                {"dense-floor-plan", "nodes", {1 << 14}, {1 << 14}, dense_on(floor_plan)})};
  for (harness::Case& dense : cases) dense = with_dense_task(dense);
  cases.push_back(
      described("The matrix of distances, with lines that cut no corner",
                {"dense-conservative", "nodes", {1 << 14}, {1 << 14}, dense_on(safe_boxes)}));
  // Sizes grow at most fourfold, so that the time cap stops a quadratic variant before it would
  // count as hung.
  if (has_graph) {
    cases.push_back(described(
        "The sparse graph, with about 256 neighbours in range",
        {"graph", "nodes", powers_of(2, 1 << 20), powers_of(16, 1 << 20), graph_on(boxes)}));
    cases.push_back(described("The sparse graph, with lines that cut no corner",
                              {"graph-conservative",
                               "nodes",
                               {1 << 14, 1 << 16, 1 << 17, 1 << 18, 1 << 20},
                               {1 << 14},
                               graph_on(safe_boxes)}));
    cases.push_back(
        described("The sparse graph of nodes that crowd in one place",
                  {"graph-crowded", "nodes", {1 << 15, 1 << 17}, {1 << 15}, make_crowded}));
  }
  cases.push_back(described(
      "Whether each of a list of lines is clear",
      {"segments", "segments", powers_of(2, 1 << 20), powers_of(16, 1 << 20), make_segments}));
  cases.back().task = harness::task_name<double>(SegmentsWorkload::task_stem);
  return cases;
}

}  // namespace

harness::Suite make_suite() {
  return {"visibility",
          {{"visibility", variant_names(), {}, make_cases(), make_survey(), variant_summaries()}},
          "Find which points see each other through a map of voxels",
          rules()};
}

}  // namespace visibility_suite

[[gnu::weak]] harness::Suite harness::make_suite() { return visibility_suite::make_suite(); }
