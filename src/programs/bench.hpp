#pragma once

#include <string>
#include <vector>

#include "harness/suite.hpp"

namespace harness {

/// The whole of a bench_ binary. `words` are its arguments after the program's name.
int run_bench(const Suite& given, std::vector<std::string> words);

}  // namespace harness
