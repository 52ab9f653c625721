// The cases of `iterate`. A size counts the cells of one field.

#include "harness/suite/random.hpp"
#include "harness/suite/survey.hpp"
#include "suites/stencil/fixed_windows.hpp"
#include "suites/stencil/iterate/operation.hpp"
#include "suites/stencil/iterate/step_functions.hpp"
#include "suites/stencil/iterate/workload.hpp"

namespace stencil_suite {
namespace {

using harness::Random;
using harness::Sizes;

/// A window of 3 along each axis of the `largest` array.
struct Grid {
  Sizes largest;
  Boundary boundary = Boundary::constant;
  std::int64_t steps = 96;

  std::int64_t size() const { return count_of(extents_of(largest)); }
  Sizes window() const { return Sizes(largest.size(), 3); }

  Sizes extents(std::int64_t cells) const {
    return cells == size() ? largest
                           : harness::split_evenly(cells, static_cast<int>(largest.size()));
  }

  Geometry geometry(std::int64_t cells) const {
    Geometry made{extents_of(extents(cells)), extents_of(window())};
    made.boundary.fill(boundary);
    made.steps = steps;
    return made;
  }
};

/// Weights for explicit steps of the heat equation, which differ from axis to axis and add up to 1.
template <class T>
Function<T> heat_function(Entry<T> entry, const Grid& grid, bool is_star) {
  const Extents window = extents_of(grid.window());
  Function<T> function{entry, {{}}};
  std::vector<T>& weights = function.weights[0];
  T total = 0;
  for (std::int64_t tap = 0; tap < count_of(window); ++tap) {
    const Extents at = indices_of(tap, window);
    T weight = 1;
    int off_centre = 0;
    for (int axis = 0; axis < static_cast<int>(grid.largest.size()); ++axis) {
      if (at[axis] == 1) continue;
      weight *= static_cast<T>(0.1 + 0.025 * axis);
      ++off_centre;
    }
    function.unread.push_back(is_star && off_centre > 1);
    weights.push_back(off_centre == 0 || function.unread.back() ? 0 : weight);
    total += weights.back();
  }
  weights[weights.size() / 2] = 1 - total;
  return function;
}

template <class T>
std::vector<T> uniform(std::int64_t cells, std::uint64_t seed, double most = 1) {
  return harness::random_vector<T>(cells, seed,
                                   [=](Random& random) { return most * random.unit(); });
}

template <class T>
harness::Case heat_case(const std::string& name, const std::string& summary, Entry<T> entry,
                        const Grid& grid, bool is_star = true) {
  const Function<T> function = heat_function(entry, grid, is_star);
  const Sizes window = grid.window();
  const auto make = [=](std::int64_t size, std::uint64_t seed) {
    StepsWorkload<T>::require_memory(grid.geometry(size), 1);
    return steps_workload(grid.geometry(size), function, uniform<T>(size, seed));
  };
  const harness::Definition definition{
      {{"element_type", harness::join("float", 8 * sizeof(T))},
       {"boundary", grid.boundary == Boundary::wrap ? "wrap" : "constant"}},
      {{"window", {window.begin(), window.end()}},
       {"weights", {function.weights[0].begin(), function.weights[0].end()}},
       {"steps", {static_cast<double>(grid.steps)}}},
      [=](std::int64_t size) { return grid.extents(size); }};
  return {name,   "cells",    {grid.size()}, {grid.size()},
          make,   definition, std::nullopt,  harness::task_name<T>("IterateTask"),
          summary};
}

/// A case of one of step_functions.hpp. `draw(cells, seed)` gives its fields, and `update(fields,
/// position, window)` is as for `step_cells`. Results may be off by `bound`.
template <class T, class Draw, class Update>
harness::Case function_case(const std::string& name, const std::string& summary, Entry<T> entry,
                            const Grid& grid, int changing, const Draw& draw, const Update& update,
                            double bound = 0) {
  const auto make = [=](std::int64_t size, std::uint64_t seed) {
    const Geometry geometry = grid.geometry(size);
    const auto reference = [=](typename StepsWorkload<T>::Fields fields) {
      step_cells(geometry, fields, changing, [&](std::int64_t position, const auto& window) {
        update(fields, position, window);
      });
      std::vector<Answer<T>> answers(changing);
      for (int k = 0; k < changing; ++k) {
        answers[k].values = std::move(fields[k]);
        if (bound > 0) answers[k].bounds.assign(size, static_cast<T>(bound));
      }
      return answers;
    };
    StepsWorkload<T>::require_memory(geometry, changing + 1);
    return std::make_unique<StepsWorkload<T>>(geometry, Function<T>{entry}, draw(size, seed),
                                              changing, reference);
  };
  return {name, "cells", {grid.size()}, {grid.size()}, make, {}, {}, {}, summary};
}

/// The medium holds powers of two. Every product is then exact, and so is the check.
harness::Case wave_case(const Grid& grid) {
  const auto draw = [](std::int64_t cells, std::uint64_t seed) {
    const auto medium = [](Random& random) { return 0.5 / (2 << random.between(0, 2)); };
    return std::vector{uniform<float>(cells, seed), uniform<float>(cells, seed),
                       harness::random_vector<float>(cells, ~seed, medium)};
  };
  const auto update = [](auto& fields, std::int64_t position, const auto& window) {
    const auto made = Leapfrog()(window(0), window(1), window(2));
    fields[0][position] = made.first;
    fields[1][position] = made.rest.first;
  };
  return function_case<float>("wave-f32", "96 steps of a wave, with two time levels and a medium",
                              iterate_wave, grid, 2, draw, update);
}

harness::Case life_case(const Grid& grid) {
  const auto draw = [](std::int64_t cells, std::uint64_t seed) {
    return std::vector<std::vector<std::uint8_t>>{uniform<std::uint8_t>(cells, seed, 1.5)};
  };
  const auto update = [](auto& fields, std::int64_t position, const auto& window) {
    fields[0][position] = Life()(window(0));
  };
  return function_case<std::uint8_t>("life-u8", "96 generations of the game of life, on a torus",
                                     iterate_life, grid, 1, draw, update);
}

/// A step averages numbers below 1, so it adds a few roundings and enlarges no earlier error.
harness::Case conduction_case(const Grid& grid) {
  const auto draw = [](std::int64_t cells, std::uint64_t seed) {
    return std::vector{uniform<double>(cells, seed), uniform<double>(cells, ~seed, 1.0 / 6)};
  };
  const auto update = [](auto& fields, std::int64_t position, const auto& window) {
    fields[0][position] = Conduction()(window(0), window(1));
  };
  const double bound = static_cast<double>(8 * grid.steps) * std::numeric_limits<double>::epsilon();
  return function_case<double>("conduction7-f64",
                               "96 periodic 7-point steps, with a conductivity for each cell",
                               iterate_conduction, grid, 1, draw, update, bound);
}

/// A star on a plane or a block of any extents, for some number of steps.
harness::Case draw_steps(Random& random, double bytes) {
  const auto draw = [&](auto zero) {
    using T = decltype(zero);
    const int rank = static_cast<int>(random.between(2, 3));
    const Grid grid{harness::draw_extents(random, bytes / sizeof(T), rank), Boundary::constant,
                    random.between(8, 40)};
    const std::string name =
        harness::join("heat", 2 * rank + 1, "-f", 8 * sizeof(T), '-',
                      harness::name_of(grid.largest), '-', grid.steps, "steps");
    const harness::Case whole =
        heat_case<T>(name, "", rank == 2 ? iterate_star5<T> : iterate_star7<T>, grid);
    const auto make = [=](std::uint64_t seed) { return whole.make(grid.size(), seed); };
    return with_task(harness::one_shape(name, "cells", grid.size(), make), whole.task);
  };
  return random.between(0, 1) == 0 ? draw(float{}) : draw(double{});
}

}  // namespace

harness::Operation iterate_operation() {
  const Grid plane{{8192, 8192}};
  const Grid torus{plane.largest, Boundary::wrap};
  const Grid block{{512, 512, 512}};
  harness::Case first = heat_case<float>("heat5-f32", "96 5-point steps on a plane of floats",
                                         iterate_star5<float>, plane);
  first.full_sizes = {1 << 10, 1 << 14, 1 << 18, 1 << 22, plane.size()};
  first.quick_sizes = {1 << 14, 1 << 22};
  return {
      "iterate",
      iterate_variant_names(),
      {},
      {first,
       heat_case<double>("heat5-f64", "96 5-point steps on a plane of doubles",
                         iterate_star5<double>, plane),
       heat_case<double>("heat5-f64-small", "1,000 5-point steps on a plane that fits the chip",
                         iterate_star5<double>, {{512, 512}, Boundary::constant, 1000}),
       heat_case<float>("heat9-f32-wrap", "96 9-point steps on a periodic plane of floats",
                        entry_for(fixed_weighted_sums<float>(), extents_of({3, 3})), torus, false),
       wave_case(plane), life_case(torus),
       heat_case<float>("heat7-f32", "96 7-point steps on a block of floats", iterate_star7<float>,
                        block),
       heat_case<double>("heat7-f64", "96 7-point steps on a block of doubles",
                         iterate_star7<double>, block),
       conduction_case({{400, 400, 400}, Boundary::wrap})},
      {{"iterate", 4, draw_steps}},
      iterate_variant_summaries()};
}

}  // namespace stencil_suite
