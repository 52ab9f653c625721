#include "suites/resolve/device/entry_template.hpp"

namespace resolve_suite {

template std::string_view run(const Matrix<std::int32_t>&, const Matrix<float>&, std::int64_t,
                              const Matrix<std::int32_t>&, std::string_view);
template std::string_view run(const Matrix<std::uint8_t>&, const Matrix<double>&, std::int64_t,
                              const Matrix<std::uint8_t>&, std::string_view);
template std::string_view run(const Matrix<std::uint8_t>&, const Matrix<float>&, std::int64_t,
                              const Matrix<std::uint8_t>&, std::string_view);

}  // namespace resolve_suite
