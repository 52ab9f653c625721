#include "suites/resolve/device/entry_template.hpp"

namespace resolve_suite {

harness::Summaries variant_summaries() { return pentathlon::resolve_variants::All::summaries(); }

std::vector<std::string> variant_names() { return pentathlon::resolve_variants::All::names(); }

template std::string_view run(const Matrix<std::int32_t>&, const Matrix<double>&, std::int64_t,
                              const Matrix<std::int32_t>&, std::string_view);

}  // namespace resolve_suite
