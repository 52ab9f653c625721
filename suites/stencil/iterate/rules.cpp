#include <array>

#include "suites/stencil/iterate/operation.hpp"
#include "suites/stencil/iterate/workload.hpp"

namespace stencil_suite {
namespace {

using harness::drawn;
using harness::Random;
using Triple = std::array<std::int64_t, 3>;

/// The windows of the cases, after one whose failures are easy to read. A kernel may decline all
/// but stars, so some windows have no weight off their axes.
struct WindowShape {
  Triple extents;
  bool is_star;
};
constexpr std::array<WindowShape, 5> step_windows = {{{{3, 1, 1}, true},
                                                      {{3, 3, 1}, true},
                                                      {{3, 3, 1}, false},
                                                      {{3, 3, 3}, true},
                                                      {{3, 3, 3}, false}}};

template <class T>
struct Steps {
  Geometry geometry;
  std::vector<T> field = {};
  std::vector<T> weights = {};
  T padding = 0;

  /// The weights add up to about 1, so that the field stays in range.
  void fill(Random& random, bool is_star) {
    field = drawn<T>(count_of(geometry.input), [&] { return random.between(1, 9); });
    weights.clear();
    T total = 0;
    for (std::int64_t tap = 0; tap < count_of(geometry.window); ++tap) {
      const Extents at = indices_of(tap, geometry.window);
      int off_centre = 0;
      for (int axis = 0; axis < 3; ++axis) off_centre += at[axis] != geometry.before(axis) ? 1 : 0;
      total += weights.emplace_back(is_star && off_centre > 1 ? 0 : random.between(1, 9));
    }
    for (T& weight : weights) weight /= total;
  }
};

/// The field has `size` cells on one axis, and a few on the window's other axes.
template <class T>
Steps<T> ordinary_steps(std::int64_t size, int shape, Random& random, int long_axis = 0) {
  const WindowShape& window = step_windows.at(shape);
  Steps<T> made;
  for (int axis = 0; axis < 3; ++axis) {
    made.geometry.window[axis] = window.extents[axis];
    const std::int64_t few = window.extents[axis] == 1 ? 1 : random.between(2, 6);
    made.geometry.input[axis] = axis == long_axis ? size : few;
  }
  made.geometry.steps = 2;
  made.fill(random, window.is_star);
  return made;
}

template <class T>
harness::Example example_of(Steps<T> steps) {
  const Geometry& geometry = steps.geometry;
  const auto listed = [](const Extents& all) {
    return harness::listed(Triple{all[0], all[1], all[2]});
  };
  const std::string text = harness::join(
      "field = ", harness::listed(steps.field), " of extents ", listed(geometry.input),
      ", weights = ", harness::listed(steps.weights), " of extents ", listed(geometry.window),
      ", steps = ", geometry.steps.value_or(1),
      ", is_periodic = ", geometry.boundary[0] == Boundary::wrap, ", padding = ", steps.padding);
  const Function<T> function{weigh<T>, {steps.weights}, Reduction::sum, steps.padding};
  return {steps_workload(geometry, function, std::move(steps.field)), text};
}

template <class T>
void add_step_rules(harness::Rules& rules) {
  constexpr int shapes = step_windows.size();
  const std::string task = harness::task_name<T>("IterateTask");
  // `change` turns ordinary steps into some that test the rule.
  const auto add = [&](const char* text, const std::function<void(Steps<T>&, Random&)>& change) {
    rules.push_back({task,
                     text,
                     {1, 4, 16, 37, 150},
                     shapes,
                     [=](std::int64_t size, int shape, Random& random) {
                       Steps<T> steps = ordinary_steps<T>(size, shape, random);
                       change(steps, random);
                       return example_of(std::move(steps));
                     }});
  };

  rules.push_back({task,
                   "each step weighs the field of the step before, for a field of any extents",
                   {0, 1, 2, 17, 33, 65, 129, 257, 1025},
                   3 * shapes,
                   [](std::int64_t size, int shape, Random& random) {
                     return example_of(
                         ordinary_steps<T>(size, shape % shapes, random, shape / shapes));
                   }});
  rules.push_back({task,
                   "the result is in `field` after any number of steps, also 0 or an odd one",
                   {0, 1, 3, 4, 7, 13, 24},
                   shapes,
                   [](std::int64_t size, int shape, Random& random) {
                     Steps<T> steps = ordinary_steps<T>(random.between(5, 40), shape, random);
                     steps.geometry.steps = size;
                     return example_of(std::move(steps));
                   }});
  add("padding stands outside the field at every step", [](Steps<T>& steps, Random& random) {
    steps.padding = harness::one_of<T>(random, {2.5, -3});
    steps.geometry.steps = random.between(2, 9);
  });
  add("a periodic field repeats along every axis, however short",
      [](Steps<T>& steps, Random& random) {
        steps.geometry.boundary.fill(Boundary::wrap);
        steps.geometry.steps = random.between(2, 9);
      });
  add("the window may have any extents, also even ones", [](Steps<T>& steps, Random& random) {
    for (int axis = 0; axis < 3; ++axis) steps.geometry.window[axis] = random.between(1, 6);
    steps.fill(random, false);
  });
  add("cells and weights may be negative", [](Steps<T>& steps, Random& random) {
    for (T& cell : steps.field) cell -= 5;
    for (T& weight : steps.weights) weight *= harness::one_of<T>(random, {-1, 1});
  });
}

}  // namespace

harness::Rules iterate_rules() {
  harness::Rules all;
  add_step_rules<float>(all);
  add_step_rules<double>(all);
  return all;
}

}  // namespace stencil_suite
