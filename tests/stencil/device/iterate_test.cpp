// `iterate` against single steps, on seeded random arrays, boundaries and numbers of steps.

#include <gtest/gtest.h>

#include <pentathlon/stencil.hpp>

#include "harness/runtime/device/execution.hpp"
#include "harness/runtime/runtime.hpp"
#include "harness/suite/random.hpp"

namespace stencil_suite::stepping {

namespace steps = pentathlon::detail::steps;
namespace variants = pentathlon::iterate_variants;
using harness::Exec;
using Kokkos::LayoutLeft;
using Kokkos::LayoutRight;
using pentathlon::Boundary;
using pentathlon::Steps;
using pentathlon::window;
using Sizes = std::array<std::size_t, 3>;

/// The kernel of an H100 or of the portable code, whose threads a host emulates. On a GPU it is
/// `resident` or `fused`.
template <int TeamBytes>
struct GpuKernel : variants::Fused {
  template <class Call>
  static void run(const Call& call) {
    if constexpr (variants::Resident::unavailable<Call>() == nullptr) {
      variants::Resident::run(call);
    } else if constexpr (pentathlon::backend::is_gpu<Exec>) {
      Fused::run(call);
    } else {
      steps::Job job = steps::job_of(call);
      job.tile_bytes = TeamBytes;
      job.compute_units = 5;
      job.costs = pentathlon::tuning::gpu_stencil.steps.costs;
      using Tile = Shape<typename Call::Problem>;
      const steps::Plan plan = steps::plan_for_gpu(job, Tile::value);
      steps::launch_gpu_passes<Tile>(call, plan, plan.passes, plan.tiles());
    }
  }

  template <class Problem>
  struct Shape {
    static constexpr auto value = steps::patches_for(steps::kind_of<Problem>, TeamBytes,
                                                     pentathlon::tuning::gpu_stencil.steps);
  };
};

/// `fused`, which on a host gets small tiles and a reason for deep passes.
struct SmallTiles : variants::Fused {
  template <class Call>
  static void run(const Call& call) {
    if constexpr (pentathlon::backend::is_gpu<Exec>) {
      Fused::run(call);
    } else {
      steps::Job job = steps::job_of(call);
      job.tile_bytes = (steps::kind_of<typename Call::Problem>.is_deep() ? 96 : 24) * 1024;
      job.compute_units = 7;
      job.costs.launch = 1e6;
      steps::launch_passes(call, steps::plan_for_host(job, pentathlon::tuning::host_stencil.steps));
    }
  }
};

/// A sum modulo 2^32 in which each element of a window has a weight of its own.
template <class Window>
KOKKOS_INLINE_FUNCTION std::uint32_t mixed(const Window& x) {
  std::uint32_t sum = 0;
  for (int k = 0; k < x.extent(2); ++k) {
    for (int j = 0; j < x.extent(1); ++j) {
      for (int i = 0; i < x.extent(0); ++i) sum = 3 * sum + static_cast<std::uint32_t>(x(i, j, k));
    }
  }
  return sum ^ sum >> 7;
}

struct Mix {
  template <class Window>
  KOKKOS_INLINE_FUNCTION std::uint32_t operator()(const Window& x) const {
    return mixed(x);
  }
};

struct MixWithIndices {
  template <class Window>
  KOKKOS_INLINE_FUNCTION std::uint32_t operator()(const Window& x, int i, int j, int k) const {
    return mixed(x) + i + 1000 * j + 1000000 * k;
  }
};

/// Two time levels, and a field that stays.
struct Leapfrog {
  template <class Now, class Before, class Medium>
  KOKKOS_INLINE_FUNCTION auto operator()(const Now& u, const Before& before,
                                         const Medium& c) const {
    return pentathlon::results(mixed(u) - before(0, 1) + mixed(c), u(1, 0));
  }
};

/// A rule with no symmetry. Its results are 0 and 1, but for `rare` under a window of ones.
struct TwoStates {
  std::uint8_t rare;

  template <class Window>
  KOKKOS_INLINE_FUNCTION std::uint8_t operator()(const Window& x) const {
    return mixed(x) == (9841 ^ 9841 >> 7) ? rare : mixed(x) * 2654435761U >> 31;
  }
};

struct Flipped {
  template <class T>
  KOKKOS_INLINE_FUNCTION std::uint32_t operator()(T value) const {
    return ~static_cast<std::uint32_t>(value);
  }
};

template <class View>
View random_view(const Sizes& sizes, harness::Random& random, int greatest = 255) {
  typename View::array_layout layout;
  for (int axis = 0; axis < pentathlon::backend::rank_of<View>; ++axis) {
    layout.dimension[axis] = sizes[axis];
  }
  View view("field", layout);
  const auto mirror = Kokkos::create_mirror_view(view);
  for (std::size_t i = 0; i < view.size(); ++i) {
    mirror.data()[i] = static_cast<typename View::value_type>(random.between(0, greatest));
  }
  Kokkos::deep_copy(view, mirror);
  return view;
}

template <class View>
View copy_of(const View& view) {
  View copy("copy", view.layout());
  Kokkos::deep_copy(copy, view);
  return copy;
}

template <class View>
auto values_of(const View& view) {
  harness::fence();
  const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return std::vector<typename View::value_type>(host.data(), host.data() + host.size());
}

/// Compares each of `variants` with single steps. The first `Changing` of `Views` change, and their
/// extents go up to `largest`.
template <int Changing, class... Views>
struct Trials {
  Sizes largest;
  int count = 24;
  int greatest = 255;

  template <class Variants, class Function, class Window, class... Options>
  void run(const Variants& each_variant, const Function& function, const Window& taps,
           const Options&... options) const {
    harness::Random random(largest[0]);
    constexpr int rank = pentathlon::backend::rank_of<std::tuple_element_t<0, Fields>>;
    for (int trial = 0; trial < count; ++trial) {
      Sizes sizes = largest;
      pentathlon::Boundaries boundaries;
      std::string name;
      for (int axis = 0; axis < rank; ++axis) {
        const auto most = static_cast<std::int64_t>(largest[axis]);
        sizes[axis] = random.between(0, 4) == 0 ? random.between(1, 4) : random.between(1, most);
        const auto mode = trial < 5 ? trial : random.between(0, 4);
        boundaries.modes.push_back(static_cast<Boundary>(mode));
        name += pentathlon::support::join(sizes[axis], " (boundary ", mode, ") ");
      }
      const std::int64_t taken = random.between(1, trial % 3 == 0 ? 4 : rank == 3 ? 9 : 30);
      SCOPED_TRACE(pentathlon::support::join(name, taken, " steps"));
      const pentathlon::Padding padding(random.between(0, std::min(greatest, 9)));
      const Fields start{random_view<Views>(sizes, random, greatest)...};
      const Fields expected = single_steps(start, taken, std::make_index_sequence<Changing>(),
                                           function, taps, boundaries, padding, options...);
      const auto check = [&](const auto& variant) {
        const Fields fields = copies(start);
        SCOPED_TRACE(iterate(harness::exec(), function, unwrapped(fields), taps, Steps{taken},
                             boundaries, padding, variant, options...));
        ASSERT_TRUE(contents(fields) == contents(expected));
      };
      std::apply([&](const auto&... variant) { (check(variant), ...); }, each_variant);
    }
  }

 private:
  using Fields = std::tuple<Views...>;

  static Fields copies(const Fields& fields) {
    return std::apply([](const auto&... each) { return Fields{copy_of(each)...}; }, fields);
  }

  static auto contents(const Fields& fields) {
    return std::apply([](const auto&... each) { return std::make_tuple(values_of(each)...); },
                      fields);
  }

  static auto unwrapped(const Fields& fields) {
    if constexpr (sizeof...(Views) == 1) {
      return std::get<0>(fields);
    } else {
      return fields;
    }
  }

  template <std::size_t... Is, class Function, class Window, class... Options>
  static Fields single_steps(const Fields& start, std::int64_t taken,
                             std::index_sequence<Is...> /*changing*/, const Function& function,
                             const Window& taps, const Options&... options) {
    Fields now = copies(start);
    Fields next = copies(start);
    for (; taken > 0; --taken, std::swap(now, next)) {
      stencil(harness::exec(), function, unwrapped(now), taps, std::tie(std::get<Is>(next)...),
              pentathlon::Shape::same, pentathlon::stencil_variants::Naive(), options...);
    }
    harness::fence();
    return now;
  }
};

template <class Data, class Layout = LayoutLeft>
using Field = Kokkos::View<Data, Layout>;

const std::tuple<variants::Fused, SmallTiles, GpuKernel<227 * 1024>> fused;
const std::tuple<SmallTiles, GpuKernel<38 * 1024>> portable;

TEST(Iterate, Lines) {
  Trials<1, Field<std::uint32_t*>>{{10000}}.run(fused, MixWithIndices{}, window<6>());
}

TEST(Iterate, EveryVariantOnPlanes) {
  const auto all = std::tuple_cat(fused, std::tuple("auto", "naive"));
  Trials<1, Field<std::uint32_t**, LayoutRight>>{{150, 300}}.run(all, MixWithIndices{},
                                                                 window<3, 3>());
}

TEST(Iterate, BytesUnderAWindowWiderThanAPatch) {
  Trials<1, Field<std::uint8_t**>>{{150, 100}, 10}.run(portable, Mix{}, window<4, 11>(),
                                                       pentathlon::Preprocess(Flipped{}));
}

TEST(Iterate, AutomataAndFieldsThatAreNone) {
  using Board = Trials<1, Field<std::uint8_t**, LayoutRight>>;
  const std::tuple<GpuKernel<227 * 1024>> gpu;
  Board{{300, 500}, 24, 1}.run(gpu, TwoStates{1}, window<3, 3>());
  Board{{301, 500}, 12, 1}.run(gpu, TwoStates{2}, window<3, 3>());
  Board{{302, 500}, 12, 2}.run(gpu, TwoStates{1}, window<3, 3>());
}

TEST(Iterate, Volumes) {
  Trials<1, Field<std::uint32_t***>>{{90, 90, 24}}.run(fused, MixWithIndices{}, window<3, 3, 3>());
}

TEST(Iterate, VolumesUnderAnUnevenWindow) {
  Trials<1, Field<std::uint16_t***, LayoutRight>>{{20, 40, 80}}.run(portable, MixWithIndices{},
                                                                    window<4, 1, 2>());
}

TEST(Iterate, SeveralFieldsInAStackOfPlanes) {
  Trials<2, Field<std::uint64_t***>, Field<std::uint16_t***, LayoutRight>, Field<float***>>{
      {100, 80, 3}, 12}
      .run(fused, Leapfrog{}, window<3, 3>());
}

TEST(Iterate, SeveralFieldsInAVolume) {
  Trials<2, Field<std::uint32_t***>, Field<std::uint32_t***>, Field<std::uint8_t***>>{{80, 50, 20}}
      .run(fused, Leapfrog{}, window<2, 3, 3>());
}

using Grid = Field<std::uint32_t**, LayoutRight>;

template <class View, class... Options>
std::string_view mix(const View& view, std::int64_t taken, Options&&... options) {
  return iterate(harness::exec(), MixWithIndices{}, view, window<3, 3>(), Steps{taken},
                 Boundary::wrap, options...);
}

TEST(Iterate, ARunTimeWindowTakesSingleSteps) {
  Trials<1, Grid>{{30, 30}, 5}.run(std::tuple("auto"), MixWithIndices{}, window(3, 2));
  EXPECT_THROW(iterate(harness::exec(), MixWithIndices{}, Grid("u", 4, 4), window(3, 2), Steps{2},
                       Boundary::wrap, "fused"),
               pentathlon::NotApplicable);
}

TEST(Iterate, ASubviewChangesAndItsSurroundingsDoNot) {
  harness::Random random(1);
  const Grid start = random_view<Grid>({60, 200}, random);
  const auto inside = [](const Grid& whole) {
    return Kokkos::subview(whole, std::pair(3, 50), std::pair(5, 190));
  };
  for (const char* variant : {"naive", "fused"}) {
    const Grid expected = copy_of(start);
    const Grid dense("dense", 47, 185);
    Kokkos::deep_copy(dense, inside(start));
    mix(dense, 7, "naive");
    harness::fence();
    Kokkos::deep_copy(inside(expected), dense);
    const Grid whole = copy_of(start);
    mix(inside(whole), 7, variant);
    EXPECT_EQ(values_of(whole), values_of(expected)) << variant;
  }
}

TEST(Iterate, NoStepsAndNoCellsNeedNoMemoryAndOthersOneCopy) {
  harness::Random random(2);
  const Grid start = random_view<Grid>({100, 100}, random);
  const Grid u = copy_of(start);
  pentathlon::Workspace<Exec> workspace;
  mix(u, 0, workspace);
  mix(Grid("empty", 0, 5), 3, workspace);
  EXPECT_EQ(values_of(u), values_of(start));
  EXPECT_EQ(workspace.bytes(), 0);
  mix(u, 50, workspace);
  harness::fence();
  EXPECT_LE(workspace.bytes(), u.size() * sizeof(std::uint32_t) + 512);
}

TEST(Iterate, BadArgumentsAreRefused) {
  const Grid u("u", 8, 8);
  EXPECT_THROW(mix(u, -1), pentathlon::InvalidInput);
  EXPECT_THROW(mix(u, 0, "no such variant"), pentathlon::InvalidInput);
  const auto leap = [](const Grid& now, const Grid& before, const Grid& medium) {
    iterate(harness::exec(), Leapfrog{}, std::tie(now, before, medium), window<3, 3>(), Steps{2},
            variants::Fused());
  };
  EXPECT_THROW(leap(u, Grid("before", 8, 8), u), pentathlon::InvalidInput);
  EXPECT_THROW(leap(u, Grid("before", 8, 7), Grid("c", 8, 8)), pentathlon::InvalidInput);
}

}  // namespace stencil_suite::stepping
