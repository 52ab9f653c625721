#pragma once

#include <pentathlon/backend/traits.hpp>
#include <pentathlon/tuning/tables.hpp>

namespace pentathlon::support {

/// The tuning table of the kernels that run on `Exec`.
template <class Exec>
constexpr const auto& table_of() {
  if constexpr (backend::is_gpu<Exec>) {
    return tuning::gpu;
  } else {
    return tuning::host;
  }
}

}  // namespace pentathlon::support
