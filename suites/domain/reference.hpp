#pragma once

#include <cstdint>
#include <vector>

#include "harness/parallel.hpp"
#include "suites/domain/array.hpp"

namespace domain_suite {

/// A dense array on the host, and a domain within it.
template <class T>
struct ExtractInput {
  Triple extents;
  /// Whether the first axis is the contiguous one, and not the last.
  bool left = true;
  Bounds domain;
  std::vector<T> source;
};

/// The right output, in the layout of the source.
template <class T>
std::vector<T> reference(const ExtractInput<T>& input) {
  const Triple extents = input.domain.extents();
  const Triple from = dense_strides(input.extents, input.left);
  const Triple to = dense_strides(extents, input.left);
  const Triple& begin = input.domain.begin;
  std::vector<T> output(static_cast<std::size_t>(product(extents)));
  if (output.empty()) return output;
  harness::parallel_for(extents[1], [&](std::int64_t y) {
    for (std::int64_t z = 0; z < extents[2]; ++z) {
      for (std::int64_t x = 0; x < extents[0]; ++x) {
        output[x * to[0] + y * to[1] + z * to[2]] =
            input.source[(begin[0] + x) * from[0] + (begin[1] + y) * from[1] +
                         (begin[2] + z) * from[2]];
      }
    }
  });
  return output;
}

/// Samples and right trials on the host.
struct FetchInput {
  std::vector<float> data;
  std::vector<double> periods;
  /// Both are empty if they follow from the periods.
  std::vector<std::int32_t> bins = {};
  std::vector<std::int32_t> repeats = {};

  std::int64_t trials() const { return static_cast<std::int64_t>(periods.size()); }
  std::int64_t bins_of(std::int64_t trial) const;
  std::int64_t repeats_of(std::int64_t trial) const;
  std::int64_t most_bins() const;
};

/// The right output, with `width` bins for each trial in turn. Sums run in float, in the order of
/// the repeats, as the library promises.
std::vector<float> reference(const FetchInput& input, std::int64_t width);

}  // namespace domain_suite
