#pragma once

// Files for a problem's solver, and a call of it within the test's own process.

#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <string>
#include <vector>

#include "harness/npy.hpp"
#include "harness/runtime.hpp"
#include "harness/solver.hpp"

namespace testing_support {

class SolverTest : public testing::Test {
 protected:
  SolverTest() { std::filesystem::create_directories(folder_); }
  ~SolverTest() override { std::filesystem::remove_all(folder_); }

  /// Writes a .npy file, and returns its path.
  template <class T>
  std::string file(const std::string& name, const std::vector<std::int64_t>& shape,
                   const std::vector<T>& values, bool fortran_order = false) const {
    std::string path = folder_ / name;
    harness::write_npy(path, {harness::element_type_of<T>(), shape, fortran_order},
                       harness::DeviceArray<T>(values));
    return path;
  }

  /// Runs `auto` with the flags `words`, and opens its output.
  harness::NpyFile solve(const std::string& operation, std::vector<std::string> words) const {
    const std::string out = folder_ / "out.npy";
    words.insert(words.end(), {"--out", out});
    for (harness::Solver& solver : harness::make_solvers()) {
      if (solver.operation != operation) continue;
      solver.flags.emplace_back("--out");
      const harness::Arguments arguments(words, solver.flags, solver.switches);
      const harness::Task task = solver.open(arguments);
      task.workload->prepare("auto").run();
      harness::fence();
      task.save();
    }
    return harness::NpyFile(out);
  }

  /// The message of the InvalidInput that `solve` throws.
  std::string refusal(const std::string& operation, const std::vector<std::string>& words) const {
    try {
      solve(operation, words);
    } catch (const harness::InvalidInput& error) {
      return error.what();
    }
    return "no error";
  }

 private:
  std::filesystem::path folder_ = harness::join(testing::TempDir(), "/solver-test-", getpid());
};

}  // namespace testing_support
