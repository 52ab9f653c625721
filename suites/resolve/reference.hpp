#pragma once

#include <cstdint>
#include <vector>

namespace resolve_suite {

/// Dense matrices on the host.
template <class Flag, class Gain>
struct Input {
  std::int64_t rows = 0;
  std::int64_t columns = 0;
  std::int64_t group_size = 1;
  std::vector<Flag> assigned;
  std::vector<Gain> gain;
  bool row_major = true;

  std::int64_t row_stride() const { return row_major ? columns : 1; }
  std::int64_t column_stride() const { return row_major ? 1 : rows; }
};

/// The right output. `Flag` is int32_t or uint8_t, and `Gain` is double or float.
template <class Flag, class Gain>
std::vector<Flag> reference(const Input<Flag, Gain>& input);

}  // namespace resolve_suite
