#include "harness/suite/suite.hpp"

#include <algorithm>
#include <functional>

namespace harness {

Sizes powers_of(std::int64_t base, std::int64_t max_size, const Sizes& extra) {
  Sizes sizes;
  for (std::int64_t size = 1; size <= max_size; size *= base) sizes.push_back(size);
  sizes.insert(sizes.end(), extra.begin(), extra.end());
  return sizes;
}

Suite with_only(Suite suite, const UserKernel& kernel) {
  for (Operation& operation : suite.operations) {
    operation.variants = {kernel.name};
    operation.peers.clear();
    operation.summaries = {{kernel.name, "Your own kernel"}};
    if (kernel.is_peer()) std::swap(operation.variants, operation.peers);
    std::vector<Case> served;
    for (Case& source : operation.cases) {
      source.peers.reset();
      if (kernel.is_peer() || kernel.solves.count(source.task) > 0)
        served.push_back(std::move(source));
    }
    operation.cases = std::move(served);
  }
  suite.user_kernel = kernel;
  return suite;
}

Sizes split_evenly(std::int64_t size, int axes) {
  Sizes factors;
  for (std::int64_t prime = 2; prime <= size / prime; ++prime) {
    for (; size % prime == 0; size /= prime) factors.push_back(prime);
  }
  factors.push_back(size);
  std::sort(factors.begin(), factors.end(), std::greater<>());

  Sizes extents(static_cast<std::size_t>(axes), 1);
  for (const std::int64_t factor : factors) {
    *std::min_element(extents.begin(), extents.end()) *= factor;
  }
  std::sort(extents.begin(), extents.end(), std::greater<>());
  return extents;
}

}  // namespace harness
