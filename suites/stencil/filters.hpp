#pragma once

// Weighted sums over everyday windows, each compiled for one type, rank and layout. The survey
// draws from them, and some are cases.

#include <cstdint>
#include <string>
#include <vector>

#include "suites/stencil/entry.hpp"

namespace stencil_suite {

template <class T>
struct Filter {
  /// As in "star7-f64".
  std::string name;
  int rank;
  bool is_right;
  /// In memory order, as a Request has it.
  Extents window;
  /// Whether only the taps on the axes through the centre are read.
  bool is_star;
  Entry<T> entry;
  Entry<T> plain;
};

template <class T>
std::vector<Filter<T>> filters();
template <>
std::vector<Filter<float>> filters();
template <>
std::vector<Filter<double>> filters();
template <>
std::vector<Filter<std::uint8_t>> filters();

}  // namespace stencil_suite
