#include <gmock/gmock.h>

#include "tests/support/solver_files.hpp"

namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class SolveResolve : public testing_support::SolverTest {
 protected:
  std::vector<std::string> flags(const std::string& assigned, const char* group_size = "3") const {
    const std::string gain = file<float>("gain.npy", {3, 2}, {1, 6, 2, 5, 3, 4});
    return {"--assigned", assigned, "--gain", gain, "--group-size", group_size};
  }
};

TEST_F(SolveResolve, KeepsTheTypeAndShapeOfAssigned) {
  const auto out = solve("resolve", flags(file<std::uint8_t>("a.npy", {3, 2}, {1, 0, 1, 1, 0, 1})));
  EXPECT_THAT(out.shape, ElementsAre(3, 2));
  EXPECT_THAT(out.read<std::uint8_t>(), ElementsAre(0, 0, 1, 1, 0, 0));
}

TEST_F(SolveResolve, NamesTheFirstValueThatIsNeitherZeroNorOne) {
  EXPECT_THAT(refusal("resolve", flags(file<std::int32_t>("a.npy", {3, 2}, {1, 0, 1, 2, -1, 1}))),
              HasSubstr("a.npy: assigned must be 0 or 1, but is 2 at row 1, column 1"));
}

TEST_F(SolveResolve, RefusesOtherShapesAndGroupSizes) {
  const std::string assigned = file<std::int32_t>("a.npy", {3, 1}, {1, 0, 1});
  EXPECT_THAT(refusal("resolve", flags(assigned)), HasSubstr("gain.npy: axis 1 has extent 2"));
  EXPECT_THAT(refusal("resolve", flags(assigned, "0")), HasSubstr("at least 1, not 0"));
}

}  // namespace
