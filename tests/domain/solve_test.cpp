#include <gmock/gmock.h>

#include "tests/support/solver_files.hpp"

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Words = std::vector<std::string>;

class SolveDomain : public testing_support::SolverTest {
 protected:
  Words extract_flags(const char* begin, const char* end, bool fortran_order = false) const {
    const std::string input =
        file<std::uint16_t>("in.npy", {2, 3}, {0, 1, 2, 3, 4, 5}, fortran_order);
    return {"--input", input, "--begin", begin, "--end", end};
  }

  Words fetch_flags(const std::vector<double>& periods) const {
    return {"--data", file<float>("data.npy", {6}, {1, 2, 3, 4, 5, 6}), "--periods",
            file("periods.npy", {2}, periods)};
  }

  Words fetch_flags(const std::vector<std::int32_t>& bins,
                    const std::vector<std::int32_t>& repeats) const {
    Words words = fetch_flags({2, 3});
    words.insert(words.end(), {"--bins", file("bins.npy", {2}, bins), "--repeats",
                               file("repeats.npy", {2}, repeats)});
    return words;
  }
};

TEST_F(SolveDomain, ExtractsFromEitherOrder) {
  EXPECT_THAT(solve("extract", extract_flags("0,1", "2,3")).read<std::uint16_t>(),
              ElementsAre(1, 2, 4, 5));
  const harness::NpyFile out = solve("extract", extract_flags("0,1", "2,3", true));
  EXPECT_TRUE(out.fortran_order);
  EXPECT_THAT(out.read<std::uint16_t>(), ElementsAre(2, 3, 4, 5));
  EXPECT_THAT(solve("extract", extract_flags("2,0", "2,3")).shape, ElementsAre(0, 3));
}

TEST_F(SolveDomain, NamesTheAxisOfABadDomain) {
  EXPECT_THAT(refusal("extract", extract_flags("0,2", "2,1")),
              HasSubstr("axis 1 begin 2 lies past"));
  EXPECT_THAT(refusal("extract", extract_flags("-1,0", "2,1")),
              HasSubstr("axis 0 begin -1 is neg"));
  EXPECT_THAT(refusal("extract", extract_flags("0,0", "3,1")), HasSubstr("axis 0 end 3 lies past"));
  EXPECT_THAT(refusal("extract", extract_flags("0", "2,1")), HasSubstr("--begin must have one"));
}

TEST_F(SolveDomain, FetchesAColumnForEachTrial) {
  const harness::NpyFile out = solve("fetch", fetch_flags({2, 3}));
  EXPECT_THAT(out.shape, ElementsAre(3, 2));
  EXPECT_TRUE(out.fortran_order);
  EXPECT_THAT(out.read<float>(), ElementsAre(9, 12, 0, 5, 7, 9));
  EXPECT_THAT(solve("fetch", fetch_flags({1, 2}, {2, 1})).read<float>(), ElementsAre(4, 0, 1, 2));
}

TEST_F(SolveDomain, NamesABadTrial) {
  EXPECT_THAT(refusal("fetch", fetch_flags({2, 1e18})),
              HasSubstr("periods.npy: trial 1: the period"));
  EXPECT_THAT(refusal("fetch", fetch_flags({1, 7}, {1, 1})),
              HasSubstr("bins.npy: trial 1: 7 bins"));
  EXPECT_THAT(refusal("fetch", fetch_flags({1, 1}, {-1, 1})), HasSubstr("repeats.npy: trial 0"));
  EXPECT_THAT(refusal("fetch", fetch_flags({1, 1}, {1, 3})),
              HasSubstr("trial 1: 1 bins and 3 repeats"));
}

}  // namespace
