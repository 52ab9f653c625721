#include "suites/domain/reference.hpp"

#include <algorithm>
#include <cmath>

namespace domain_suite {

std::int64_t FetchInput::bins_of(std::int64_t trial) const {
  return bins.empty() ? static_cast<std::int64_t>(std::floor(periods[trial])) : bins[trial];
}

std::int64_t FetchInput::repeats_of(std::int64_t trial) const {
  if (!repeats.empty()) return repeats[trial];
  return static_cast<std::int64_t>(std::floor(static_cast<double>(data.size()) / periods[trial]));
}

std::int64_t FetchInput::most_bins() const {
  std::int64_t most = 0;
  for (std::int64_t trial = 0; trial < trials(); ++trial) most = std::max(most, bins_of(trial));
  return most;
}

std::vector<float> reference(const FetchInput& input, std::int64_t width) {
  std::vector<float> output(static_cast<std::size_t>(width * input.trials()), 0.0F);
  harness::parallel_for(input.trials(), [&](std::int64_t trial) {
    const std::int64_t bins = input.bins_of(trial);
    const std::int64_t repeats = bins > 0 ? input.repeats_of(trial) : 0;
    for (std::int64_t k = 0; k < repeats; ++k) {
      const auto offset = static_cast<std::int64_t>(
          std::floor(static_cast<double>(k) * input.periods[trial] + 0.5));
      for (std::int64_t j = 0; j < bins; ++j) output[trial * width + j] += input.data[offset + j];
    }
  });
  return output;
}

}  // namespace domain_suite
