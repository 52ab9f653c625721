// Only the library that is linked for a file of `solve --with` has this, and a process of its own
// loads that library.

#include "capi/race.hpp"

/// As pentathlon_race_kernel, for the kernel of that file.
extern "C" int pentathlon_race_user_kernel(const PentathlonCall* given) {
  return capi::race_kernel(given, pentathlon::detail::user_kernel());
}
