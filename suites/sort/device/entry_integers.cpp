// Signed and unsigned keys of one size share their kernels.

#include "suites/sort/device/entry_template.hpp"

namespace sort_suite {

harness::Summaries variant_summaries() { return pentathlon::sort_variants::All::summaries(); }

std::vector<std::string> variant_names() { return pentathlon::sort_variants::All::names(); }

bool has_serial_step(std::string_view variant) {
  bool declared = false;
  pentathlon::sort_variants::All::visit_named(variant, [&](auto named) {
    declared = decltype(named)::has_serial_step;
    return variant;
  });
  return declared;
}

template std::string_view run(const Arguments<std::uint32_t>&, std::string_view);
template std::string_view run(const Arguments<std::int32_t>&, std::string_view);
template std::string_view run(const Arguments<std::uint64_t>&, std::string_view);
template std::string_view run(const Arguments<std::int64_t>&, std::string_view);
template std::string_view run_argsort(const Arguments<std::int32_t>&, std::string_view);
template std::string_view run_argsort(const Arguments<std::uint32_t>&, std::int64_t*,
                                      std::string_view);
template std::string_view run_argsort(const Arguments<std::int32_t>&, std::int64_t*,
                                      std::string_view);
template std::string_view run_argsort(const Arguments<std::uint64_t>&, std::int64_t*,
                                      std::string_view);
template std::string_view run_argsort(const Arguments<std::int64_t>&, std::int64_t*,
                                      std::string_view);

}  // namespace sort_suite
