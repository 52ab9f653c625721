#pragma once

#include <string>
#include <vector>

#include "harness/solver.hpp"

namespace harness {

/// The whole of a solve_ binary. `words` are its arguments after the program's name.
int run_solve(const std::vector<Solver>& solvers, std::vector<std::string> words);

}  // namespace harness
