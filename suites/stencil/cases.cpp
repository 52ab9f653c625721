// Every case has the shape `same` and, unless its name has a boundary, a padding of 0.
// Extents and weights are column-major.

#include "suites/stencil/cases.hpp"

#include <algorithm>

#include "harness/runtime/errors.hpp"
#include "harness/suite/random.hpp"
#include "harness/suite/survey.hpp"
#include "suites/stencil/diffusion.hpp"
#include "suites/stencil/filters.hpp"
#include "suites/stencil/fixed_windows.hpp"
#include "suites/stencil/iterate/operation.hpp"
#include "suites/stencil/large_windows.hpp"
#include "suites/stencil/random_workload.hpp"
#include "suites/stencil/rules.hpp"
#include "suites/stencil/workload.hpp"

namespace stencil_suite {
namespace {

constexpr std::int64_t map_side = 1701;
constexpr std::int64_t map_depth = 11;
constexpr std::int64_t map_size = map_side * map_side * map_depth;
constexpr std::int64_t max_swept = std::int64_t{1} << 20;

/// 1/325 to 25/325. All differ and none is 0 or 1, so that a flipped window shows and no product
/// can be left out.
template <class T>
std::vector<T> weights5x5() {
  std::vector<T> weights(25);
  for (int tap = 0; tap < 25; ++tap) weights[tap] = static_cast<T>((tap + 1) / 325.0);
  return weights;
}

/// The weights of all outputs follow each other. A function that has none is the maximum.
template <class T>
harness::Definition define(const harness::Sizes& window, const harness::Sizes& stride,
                           const Function<T>& function,
                           const std::function<harness::Sizes(std::int64_t)>& extents) {
  std::vector<double> weights;
  for (const std::vector<T>& each : function.weights)
    weights.insert(weights.end(), each.begin(), each.end());
  if (std::is_integral_v<T>) {
    for (double& weight : weights) weight /= byte_weight_parts;
  }
  if (weights.empty() && function.reduction == Reduction::sum)
    weights.assign(count_of(extents_of(window)), 1);
  return {
      {{"element_type", harness::join(std::is_integral_v<T> ? "uint" : "float", 8 * sizeof(T))}},
      {{"window", {window.begin(), window.end()}},
       {"stride", {stride.begin(), stride.end()}},
       {"weights", weights}},
      extents};
}

/// A size other than the map's is split over as many axes as the window has.
template <class T>
harness::Case make_case(const std::string& name, const harness::Sizes& window,
                        const Function<T>& function, Entry<T> plain,
                        const harness::Sizes& stride = {}) {
  const auto input_at = [axes = static_cast<int>(window.size())](std::int64_t size) {
    return size == map_size ? harness::Sizes{map_side, map_side, map_depth}
                            : harness::split_evenly(size, axes);
  };
  const auto make = [=](std::int64_t size, std::uint64_t seed) {
    const Geometry geometry{extents_of(input_at(size)), extents_of(window), Shape::same,
                            extents_of(stride)};
    return make_workload(geometry, function, plain, seed);
  };
  return {name,
          "elements",
          harness::powers_of(2, max_swept, {map_size}),
          harness::powers_of(16, max_swept, {map_size}),
          make,
          define(window, stride, function, input_at),
          std::nullopt,
          function.task_name()};
}

/// A case that no peer serves. `largest` is the array at its largest size; others are split evenly.
template <class T>
harness::Case own_case(const std::string& name, const harness::Sizes& window,
                       const Function<T>& function, const harness::Sizes& largest,
                       harness::Sizes sizes, Boundary boundary = Boundary::constant) {
  sizes.push_back(count_of(extents_of(largest)));
  const auto make = [=](std::int64_t size, std::uint64_t seed) {
    Geometry geometry{extents_of(size == sizes.back() ? largest : harness::split_evenly(size, 2)),
                      extents_of(window)};
    geometry.boundary.fill(boundary);
    return make_workload<T>(geometry, function, nullptr, seed);
  };
  return {name, "elements", sizes, sizes, make, {}, std::vector<std::string>()};
}

harness::Case boundary_case(const std::string& name, Boundary boundary) {
  const Entry<float> entry = entry_for(fixed_weighted_sums<float>(), extents_of({5, 5}));
  return described("A 5x5 weighted sum of floats, with the boundary " + name,
                   own_case<float>("conv5x5-f32-" + name, {5, 5}, {entry, {weights5x5<float>()}},
                                   {map_side, map_side, map_depth}, {}, boundary));
}

/// The taps that are read weigh 1, 2, 3 and so on, scaled to a sum of 1 or less.
template <class T>
Function<T> function_of(const Filter<T>& filter) {
  Function<T> function{filter.entry, {{}}};
  function.offers_matrix = false;
  std::vector<T>& weights = function.weights[0];
  int read = 0;
  for (std::int64_t tap = 0; tap < count_of(filter.window); ++tap) {
    const Extents at = indices_of(tap, filter.window);
    const auto centred = std::count(at.begin(), at.begin() + 3, filter.window[0] / 2);
    function.unread.push_back(filter.is_star && centred < 2);
    weights.push_back(static_cast<T>(function.unread.back() ? 0 : ++read));
  }
  if constexpr (!std::is_integral_v<T>) {
    for (T& weight : weights) weight /= static_cast<T>(read * (read + 1.0) / 2);
  }
  return function;
}

/// A filter on the given arrays. Any other size is split over its axes.
template <class T>
harness::Case filter_case(const std::string& name, const std::string& filter_name,
                          const std::vector<harness::Sizes>& arrays) {
  const std::vector<Filter<T>> all = filters<T>();
  const Filter<T> filter = *std::find_if(
      all.begin(), all.end(), [&](const auto& each) { return each.name == filter_name; });
  harness::Sizes sizes;
  for (const harness::Sizes& array : arrays) sizes.push_back(count_of(extents_of(array)));
  const auto input_at = [=](std::int64_t size) {
    const auto found = std::find(sizes.begin(), sizes.end(), size);
    return found == sizes.end() ? harness::split_evenly(size, filter.rank)
                                : arrays[found - sizes.begin()];
  };
  const Function<T> function = function_of(filter);
  const auto make = [=](std::int64_t size, std::uint64_t seed) {
    return make_workload({extents_of(input_at(size)), filter.window}, function, filter.plain, seed);
  };
  return {name,
          "elements",
          sizes,
          sizes,
          make,
          define({filter.window.begin(), filter.window.begin() + 3}, {}, function, input_at),
          std::nullopt,
          function.task_name()};
}

/// The names have the extents in the caller's order.
template <class T>
harness::Case draw_array(const Filter<T>& filter, harness::Random& random, double bytes) {
  harness::Sizes extents = harness::draw_extents(random, bytes / sizeof(T), filter.rank);
  const Geometry geometry{extents_of(extents), filter.window};
  if (filter.is_right) std::reverse(extents.begin(), extents.end());
  return with_task(harness::one_shape(filter.name + '-' + harness::name_of(extents), "elements",
                                      count_of(geometry.input),
                                      [=](std::uint64_t seed) {
                                        return make_workload(geometry, function_of(filter),
                                                             filter.plain, seed);
                                      }),
                   function_of(filter).task_name());
}

/// Sums of floats or doubles with few taps are bound by memory, and the others by arithmetic.
harness::Case draw_shape(bool is_heavy, harness::Random& random, double bytes) {
  std::vector<std::function<harness::Case()>> choices;
  const auto offer = [&](auto zero) {
    using T = decltype(zero);
    for (const Filter<T>& filter : filters<T>()) {
      const bool has_many_taps = !filter.is_star && count_of(filter.window) > 27;
      if ((std::is_integral_v<T> || has_many_taps) != is_heavy) continue;
      choices.emplace_back([filter, &random, bytes] { return draw_array(filter, random, bytes); });
    }
  };
  offer(float{});
  offer(double{});
  offer(std::uint8_t{});
  return choices[random.between(0, static_cast<std::int64_t>(choices.size()) - 1)]();
}

std::vector<harness::Draws> make_survey() {
  return {{"stencil", 20,
           [](harness::Random& random, double bytes) { return draw_shape(false, random, bytes); }},
          {"heavy_stencil", 3,
           [](harness::Random& random, double bytes) { return draw_shape(true, random, bytes); }},
          {"large_window", 6, draw_large_window}};
}

std::vector<harness::Case> small_window_cases() {
  const std::vector<float> weights = weights5x5<float>();
  const std::vector<float> along_x = {-1, 0, 1, -2, 0, 2, -1, 0, 1};
  const std::vector<float> along_y = {-1, -2, -1, 0, 0, 0, 1, 2, 1};
  return {
      described(
          "A 5x5 weighted sum of floats",
          make_case<float>("conv5x5-f32", {5, 5}, {conv5x5<float>, {weights}}, plain::conv5x5)),
      described("A 5x5 weighted sum of doubles",
                make_case<double>("conv5x5-f64", {5, 5}, {conv5x5<double>, {weights5x5<double>()}},
                                  plain::conv5x5)),
      described("A 5x5 weighted sum whose window is known only at run time",
                make_case<float>("conv5x5-f32-runtime", {5, 5}, {conv5x5_runtime, {weights}},
                                 plain::conv5x5_runtime)),
      // The stride keeps every slice of the map, so that all of the input is read.
      described("A 5x5 weighted sum that keeps every other row and column",
                make_case<float>("conv5x5-f32-stride2", {5, 5}, {conv5x5<float>, {weights}},
                                 plain::conv5x5, {2, 2})),
      // With its axes mirrored too, the array is the same memory, and so has the same loop.
      described("A 5x5 weighted sum over the fastest axes of a row-major array",
                make_case<float>("conv5x5-f32-right", {5, 5}, {conv5x5_right, {weights}},
                                 plain::conv5x5)),
      described("The sum of 3x3x3 floats",
                make_case<float>("box3x3x3-f32", {3, 3, 3}, {box3x3x3, {}, Reduction::sum},
                                 plain::box3x3x3)),
      described("The largest of 3x3 bytes",
                make_case<std::uint8_t>("max3x3-u8", {3, 3}, {max3x3, {}, Reduction::max},
                                        plain::max3x3)),
      described("Both gradients of an image, as two outputs",
                make_case<float>("sobel-f32", {3, 3}, {sobel, {along_x, along_y}}, plain::sobel)),
      described("A 5x5 weighted sum over the slowest axes, as NumPy stores a map",
                filter_case<float>("conv5x5-f32-numpy", "conv5x5-f32-right",
                                   {{map_depth, map_side, map_side}})),
      described("A 5x5 blur of an RGB image of bytes",
                filter_case<std::uint8_t>("conv5x5-rgb8", "conv5x5-u8-right", {{3, 7680, 4320}})),
      described("A 5x5 weighted sum over many small images",
                filter_case<float>("conv5x5-f32-slices", "conv5x5-f32", {{32, 32, 30'000}})),
      described("A 9x9 weighted sum of floats",
                filter_case<float>("conv9x9-f32", "conv9x9-f32", {{6000, 6000}})),
      described("A weighted sum of 9 neighbours in a vector",
                filter_case<float>("line9-f32", "line9-f32", {{50'000'000}})),
      described("A 7-point star on a block of doubles",
                filter_case<double>("star7-f64", "star7-f64", {{128, 128, 2048}, {400, 400, 400}})),
      described("A 25-point star on a block of floats",
                filter_case<float>("star25-f32", "star25-f32", {{400, 400, 400}})),
      boundary_case("nearest", Boundary::nearest),
      boundary_case("wrap", Boundary::wrap),
      boundary_case("reflect", Boundary::reflect),
      boundary_case("mirror", Boundary::mirror),
      diffusion_case(),
      described(
          "The median of 3x3 bytes",
          own_case<std::uint8_t>(
              "median3x3-u8", {3, 3},
              {entry_for(fixed_medians<std::uint8_t>(), extents_of({3, 3})), {}, Reduction::median},
              {8000, 8000}, {})),
  };
}

std::vector<harness::Case> make_cases() {
  std::vector<harness::Case> cases = small_window_cases();
  for (const harness::Case& each : large_window_cases()) cases.push_back(each);
  return cases;
}

}  // namespace

harness::Suite make_suite() {
  harness::Rules all_rules = rules();
  for (const harness::Rule& rule : iterate_rules()) all_rules.push_back(rule);
  return {"stencil",
          {{"stencil",
            variant_names(),
            {std::string(plain::name)},
            make_cases(),
            make_survey(),
            harness::joined(variant_summaries(), {{std::string(plain::name), plain::summary}})},
           iterate_operation()},
          "Call a function on each sliding window of an array, once or for many time steps",
          all_rules};
}

}  // namespace stencil_suite

[[gnu::weak]] harness::Suite harness::make_suite() { return stencil_suite::make_suite(); }
