#pragma once

#include <cstdlib>
#include <string_view>

namespace testing_support {

/// Whether the run is under compute-sanitizer's racecheck, which cannot follow device launches.
inline bool under_racecheck() {
  const char* tool = std::getenv("PENTATHLON_SANITIZER");
  return tool != nullptr && std::string_view(tool) == "racecheck";
}

}  // namespace testing_support
