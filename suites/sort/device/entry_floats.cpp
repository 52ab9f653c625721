#include "suites/sort/device/entry_template.hpp"

namespace sort_suite {

template std::string_view run(const Arguments<float>&, std::string_view);
template std::string_view run(const Arguments<double>&, std::string_view);
template std::string_view run_argsort(const Arguments<double>&, std::string_view);
template std::string_view run_argsort(const Arguments<float>&, std::int64_t*, std::string_view);
template std::string_view run_argsort(const Arguments<double>&, std::int64_t*, std::string_view);

}  // namespace sort_suite
