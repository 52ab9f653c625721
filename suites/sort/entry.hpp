#pragma once

// The library's call, for code that does not include Kokkos.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sort_suite {

using Value = std::uint32_t;

/// An array in device memory. The stride is in elements.
template <class T>
struct Array {
  T* data = nullptr;
  std::int64_t size = 0;
  std::int64_t stride = 1;
};

template <class Key>
struct Arguments {
  Array<Key> keys;
  std::optional<Array<Value>> values = std::nullopt;
  bool descending = false;
};

std::vector<std::string> variant_names();

/// Queues pentathlon::sort on the harness's instance, for 32- and 64-bit integers and floats.
template <class Key>
std::string_view run(const Arguments<Key>& arguments, std::string_view variant);

}  // namespace sort_suite
