#include <gtest/gtest.h>

#include <pentathlon/support/brief.hpp>
#include <thread>
#include <vector>

#include "tests/support/citizen.hpp"

#ifdef KOKKOS_ENABLE_OPENMP
namespace {

using ThreadIds = std::vector<std::thread::id>;

/// The thread that did each item.
ThreadIds threads_of(std::int64_t count, bool is_brief) {
  ThreadIds threads(count);
  pentathlon::support::run_or_launch(
      "pentathlon::mine::work", Kokkos::OpenMP(), count, is_brief,
      [&](std::int64_t item) { threads[item] = std::this_thread::get_id(); });
  return threads;
}

TEST(RunOrLaunch, BriefWorkStaysOnTheCallingThread) {
  for (const std::int64_t count : {0, 1, 1000}) {
    EXPECT_EQ(threads_of(count, true), ThreadIds(count, std::this_thread::get_id()));
  }
}

TEST(RunOrLaunch, OtherWorkIsShared) {
  const ThreadIds threads = threads_of(1000, false);
  EXPECT_EQ(threads.front() != threads.back(), Kokkos::OpenMP().concurrency() > 1);
}

TEST(RunOrLaunch, KokkosToolsSeeBriefWork) {
  EXPECT_EQ(testing_support::citizen_faults("other", [] { threads_of(1, true); }),
            std::vector<std::string>{"a kernel is labelled pentathlon::mine::work"});
}

}  // namespace
#endif
