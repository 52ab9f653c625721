// The operations "visibility" and "robot_footprint" of the C interface.

#include <algorithm>
#include <cmath>

#include "capi/operation.hpp"
#include "suites/visibility/cases.hpp"
#include "suites/visibility/graph_memory.hpp"
#include "suites/visibility/workloads.hpp"

namespace visibility_suite {
namespace {

using capi::Call;
using capi::Tensor;
using harness::require;
using Voxels = capi::Types<std::uint8_t, double>;

template <class T>
std::vector<std::array<T, 3>> triples_of(const Call& call, const char* name) {
  const Tensor& given = call.tensor(name, 2, 2);
  require(given.extents[1] == 3, '`', name, "`: has ", given.extents[1], " columns, not 3");
  std::vector<std::array<T, 3>> rows(given.extents[0]);
  copy_elements(given, Tensor::dense(rows.data(), given.type, given.extents, capi::row_major(2)));
  return rows;
}

pentathlon::VoxelSize voxel_size_of(const Call& call) {
  const double metres = call.real("voxel", pentathlon::VoxelSize{}.metres);
  require(metres > 0 && std::isfinite(metres), "`voxel` must be above 0 and finite, not ", metres);
  return {metres};
}

pentathlon::Lines lines_of(const Call& call) {
  return static_cast<pentathlon::Lines>(call.choice("lines", {"formula", "conservative"}));
}

double radius_of(const Call& call) {
  const double metres = call.real("radius", pentathlon::Radius{}.metres);
  require(metres >= 0, "`radius` must be at least 0, not ", metres);
  return metres;
}

/// The map as the reference takes it, with the strides of `order`.
std::shared_ptr<const World> world_of(const Tensor& voxels, const capi::AxisOrder& order,
                                      const Map& map) {
  World world{map.extent,
              {},
              {},
              map.voxel_size.metres,
              map.footprint.offsets,
              {map.origin.x, map.origin.y, map.origin.z},
              map.lines == pentathlon::Lines::conservative,
              map.origin.is_corner};
  const Tensor dense = Tensor::dense(nullptr, voxels.type, voxels.extents, order);
  std::copy_n(dense.strides.begin(), 3, world.stride.begin());
  world.free = Voxels::with_type_of(voxels, [&](auto zero) {
    const auto values = capi::to_vector<decltype(zero)>(voxels, order);
    std::vector<std::uint8_t> free(values.size());
    std::transform(values.begin(), values.end(), free.begin(),
                   [](auto voxel) { return voxel != 0; });
    return free;
  });
  return std::make_shared<const World>(std::move(world));
}

/// A user's kernel gets a dense map, whose first or last axis is contiguous.
Terrain terrain_of(const Call& call, bool is_dense) {
  const Tensor& voxels = call.tensor("map", 3, 3);
  const capi::AxisOrder order =
      voxels.is_dense_in(capi::column_major(3)) ? capi::column_major(3) : capi::row_major(3);
  const capi::DeviceTensor device =
      on_device(voxels, is_dense ? capi::Layout(order) : std::nullopt);
  Map map{device.memory, voxels.type.kind == 'f' ? VoxelType::real : VoxelType::byte};
  std::copy_n(device.extents.begin(), 3, map.extent.begin());
  std::copy_n(device.strides.begin(), 3, map.stride.begin());
  map.voxel_size = voxel_size_of(call);
  map.lines = lines_of(call);
  require(!call.has("origin") || !call.has("corner"), "`origin` and `corner` exclude each other");
  std::vector<double> origin = call.reals(call.has("corner") ? "corner" : "origin", 3);
  origin.resize(3);
  map.origin = {origin[0], origin[1], origin[2], call.has("corner")};
  if (call.has("footprint")) {
    map.footprint.offsets = triples_of<std::int32_t>(call, "footprint");
    require(!map.footprint.offsets.empty(), "`footprint`: is empty; it needs at least one offset");
  }
  return {map, [voxels, order, map] { return world_of(voxels, order, map); }};
}

template <class T>
void deliver_vector(Call& call, const char* name, const harness::DeviceBuffer& values) {
  const auto size = static_cast<std::int64_t>(values.bytes() / sizeof(T));
  values.read(call.result(name, harness::element_type_of<T>(), {size}, {0}).data, values.bytes());
}

std::string_view find_graph(Call& call, const Terrain& terrain, const Points& nodes) {
  require(!call.has("out"), "`out` is for the dense matrix, and does not go with `sparse`");
  require_room_for_graph(terrain, nodes.host, radius_of(call));
  Graph graph;
  const std::string_view picked =
      run_graph(terrain.map, nodes.matrix(), radius_of(call), graph, call.variant());
  deliver_vector<std::int64_t>(call, "offsets", graph.offsets);
  deliver_vector<std::int32_t>(call, "columns", graph.columns);
  deliver_vector<double>(call, "values", graph.values);
  return picked;
}

std::string_view visibility(Call& call) {
  const double radius = radius_of(call);
  const Terrain terrain = terrain_of(call, false);
  const Points nodes(triples_of<double>(call, "positions"));
  if (call.has("sparse")) return find_graph(call, terrain, nodes);
  capi::DeviceTensor distances;
  try {
    distances = call.output("out", harness::element_type_of<double>(),
                            {nodes.count(), nodes.count()}, capi::row_major(2));
  } catch (const harness::OutOfMemory& error) {
    throw harness::OutOfMemory(harness::join(error.what(), "; `sparse` gives the graph instead"));
  }
  return run_dense(terrain.map, nodes.matrix(), radius,
                   {distances.as<double>(), nodes.count(), nodes.count()}, call.variant());
}

std::unique_ptr<harness::Workload> make_workload(const Call& call) {
  std::vector<Position> nodes = triples_of<double>(call, "positions");
  if (call.has("sparse")) {
    return std::make_unique<GraphWorkload>(terrain_of(call, true), std::move(nodes),
                                           radius_of(call));
  }
  return std::make_unique<DenseWorkload>(terrain_of(call, true), std::move(nodes), radius_of(call));
}

/// The offsets of a disc on a map of the given extents that is one voxel high, and else of a ball.
std::string_view robot_footprint(Call& call) {
  const capi::Numbers extents = call.integers("extents", 3);
  require(extents.size() == 3, "`extents`: must be three numbers");
  const pentathlon::RoundRobot robot{call.real("robot_radius", 0), extents[2] == 1};
  require(robot.radius >= 0 && std::isfinite(robot.radius),
          "`robot_radius` must be at least 0 and finite, not ", robot.radius);
  const std::int64_t narrowest = *std::min_element(extents.begin(), extents.end() - robot.is_flat);
  // A robot that is wider than the map fits nowhere. Neither does this cheaper footprint.
  std::vector<Offset> offsets = {{0, 0, 0}, {static_cast<int>(extents[0]), 0, 0}};
  if (2 * (robot.radius / voxel_size_of(call).metres - 1) < static_cast<double>(narrowest)) {
    offsets = pentathlon::detail::visibility::RoundShape(robot, voxel_size_of(call), lines_of(call))
                  .offsets();
  }
  const capi::Numbers shape = {static_cast<std::int64_t>(offsets.size()), 3};
  const auto type = harness::element_type_of<std::int32_t>();
  copy_elements(Tensor::dense(offsets.data(), type, shape, capi::row_major(2)),
                call.result("out", type, shape, capi::row_major(2)));
  return "auto";
}

}  // namespace

extern "C" const bool pentathlon_visibility_operations = capi::add_operations(
    "visibility", make_suite,
    {{"visibility",
      variant_names,
      {{"map", Voxels::names()}, {"positions", {"float64"}}, {"footprint", {"int32"}}},
      {"voxel", "radius", "origin", "corner", "lines", "sparse", "out"},
      visibility,
      make_workload,
      "positions"},
     {"robot_footprint",
      [] { return std::vector<std::string>{"auto"}; },
      {},
      {"robot_radius", "voxel", "lines", "extents"},
      robot_footprint}});

}  // namespace visibility_suite
