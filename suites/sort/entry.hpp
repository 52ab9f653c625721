#pragma once

// The library's call, for code that does not include Kokkos.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/suite/summaries.hpp"

namespace sort_suite {

using Value = std::uint32_t;
using Offset = std::int32_t;

/// An array in device memory. The stride is in elements.
template <class T>
struct Array {
  T* data = nullptr;
  std::int64_t size = 0;
  std::int64_t stride = 1;
};

/// The lines of a matrix, of which an Array is the first. Each begins `step` elements further on.
struct Lines {
  std::int64_t count;
  std::int64_t step;
};

/// It has offsets, or lines, or neither.
template <class Key>
struct Arguments {
  Array<Key> keys;
  std::optional<Array<Value>> values = std::nullopt;
  bool descending = false;
  std::optional<Array<Offset>> offsets = std::nullopt;
  std::optional<Lines> lines = std::nullopt;
};

std::vector<std::string> variant_names();
harness::Summaries variant_summaries();
harness::Summaries peer_summaries();

/// What the variant of that name declares. See pentathlon::support::Variant.
bool has_serial_step(std::string_view variant);

/// Queues pentathlon::sort on the harness's instance, for 32- and 64-bit integers and floats.
template <class Key>
std::string_view run(const Arguments<Key>& arguments, std::string_view variant);

/// The same for pentathlon::argsort, of std::int32_t or double. The order goes to the values.
template <class Key>
std::string_view run_argsort(const Arguments<Key>& arguments, std::string_view variant);

/// For all types of `run`, with an `order` of 64 bits in the layout of the keys.
template <class Key>
std::string_view run_argsort(const Arguments<Key>& arguments, std::int64_t* order,
                             std::string_view variant);

}  // namespace sort_suite
