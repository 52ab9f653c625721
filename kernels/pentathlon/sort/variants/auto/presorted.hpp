#pragma once

#include <algorithm>
#include <cstddef>
#include <pentathlon/sort/common/call.hpp>
#include <pentathlon/tuning/tables.hpp>

namespace pentathlon::detail::sort {

/// Whether evenly spaced keys nearly all rise, or nearly all fall. A host merges such keys several
/// times as fast as random ones, while `radix` takes as long for both.
template <class Call>
bool is_presorted(const Call& call) {
  using Order = typename Call::Sequence::Order;
  constexpr std::size_t steps = tuning::host.sort.order_samples;
  const auto sample = [&](std::size_t step) {
    return Order::ordinal(call.data.code(step * (call.size - 1) / steps));
  };
  call.exec.fence();
  int rises = 0;
  int falls = 0;
  for (std::size_t step = 0; step < steps; ++step) {
    rises += sample(step) < sample(step + 1) ? 1 : 0;
    falls += sample(step) > sample(step + 1) ? 1 : 0;
  }
  return std::min(rises, falls) <= tuning::host.sort.most_turns;
}

}  // namespace pentathlon::detail::sort
