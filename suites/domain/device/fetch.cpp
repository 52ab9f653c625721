#include <pentathlon/domain/fetch.hpp>

#include "suites/domain/device/views.hpp"
#include "suites/domain/entry.hpp"

namespace domain_suite {

harness::Summaries fetch_variant_summaries() {
  return pentathlon::fetch_variants::All::summaries();
}

std::vector<std::string> fetch_variant_names() { return pentathlon::fetch_variants::All::names(); }

std::string_view run_fetch(const FetchArrays& arrays, std::string_view variant) {
  const auto call = [&](const auto&... options) {
    return pentathlon::fetch(harness::exec(), view_of<1>(arrays.data), view_of<1>(arrays.periods),
                             view_of<2>(arrays.output), variant, harness::workspace(), options...);
  };
  if (!arrays.counts) return call();
  return call(pentathlon::BinsAndRepeats{view_of<1>(arrays.counts->bins),
                                         view_of<1>(arrays.counts->repeats)});
}

}  // namespace domain_suite
