#pragma once

#include <string>

#include "harness/errors.hpp"

namespace harness {

/// The message of the InvalidInput that `call` throws.
template <class Call>
std::string message_of(const Call& call) {
  try {
    call();
  } catch (const InvalidInput& error) {
    return error.what();
  }
  return "(no error)";
}

}  // namespace harness
