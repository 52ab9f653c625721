#include <pentathlon/domain/extract.hpp>

#include "suites/domain/device/views.hpp"
#include "suites/domain/entry.hpp"

namespace domain_suite {

harness::Summaries extract_variant_summaries() {
  return pentathlon::extract_variants::All::summaries();
}

std::vector<std::string> extract_variant_names() {
  return pentathlon::extract_variants::All::names();
}

template <class T>
std::string_view run_extract(const Array<T>& source, const Bounds& domain, const Array<T>& output,
                             std::string_view variant) {
  return pentathlon::extract(harness::exec(), view_of<3>(source), domain_of(domain),
                             view_of<3>(output), variant);
}

template <class T>
std::string_view run_insert(const Array<T>& input, const Bounds& domain, const Array<T>& target,
                            std::string_view variant) {
  return pentathlon::insert(harness::exec(), view_of<3>(input), domain_of(domain),
                            view_of<3>(target), variant);
}

std::string_view run_ramp(const Array<float>& array, const Bounds& domain,
                          std::string_view variant) {
  return pentathlon::for_each(
      harness::exec(), view_of<3>(array), domain_of(domain),
      KOKKOS_LAMBDA(float& element, std::int64_t x, std::int64_t y, std::int64_t z) {
        element = element / 2 + static_cast<float>(static_cast<int>(x + y + z));
      },
      variant);
}

#define INSTANTIATE(T)                                                                   \
  template std::string_view run_extract(const Array<T>&, const Bounds&, const Array<T>&, \
                                        std::string_view);                               \
  template std::string_view run_insert(const Array<T>&, const Bounds&, const Array<T>&,  \
                                       std::string_view)

INSTANTIATE(float);
INSTANTIATE(std::uint8_t);
INSTANTIATE(std::uint16_t);
INSTANTIATE(std::uint32_t);
INSTANTIATE(std::uint64_t);

}  // namespace domain_suite
