#include "tests/domain/for_each_entry.hpp"

#include <pentathlon/domain/extract.hpp>

#include "suites/domain/device/views.hpp"

namespace domain_suite {
namespace {

struct UpdateElement {
  template <class T>
  KOKKOS_FUNCTION void operator()(T& element, std::int64_t x, std::int64_t y,
                                  std::int64_t z) const {
    element = updated(element, x, y, z);
  }
};

struct UpdateAtIndex {
  harness::Borrowed<std::uint32_t***, Kokkos::LayoutStride> view;

  KOKKOS_FUNCTION void operator()(std::int64_t x, std::int64_t y, std::int64_t z) const {
    view(x, y, z) = updated(view(x, y, z), x, y, z);
  }
};

}  // namespace

template <class T>
std::string_view run_update(const Array<T>& array, const Bounds& domain, std::string_view variant) {
  return pentathlon::for_each(harness::exec(), view_of<3>(array), domain_of(domain),
                              UpdateElement{}, variant);
}

template std::string_view run_update(const Array<std::uint8_t>&, const Bounds&, std::string_view);
template std::string_view run_update(const Array<std::uint16_t>&, const Bounds&, std::string_view);
template std::string_view run_update(const Array<std::uint32_t>&, const Bounds&, std::string_view);
template std::string_view run_update(const Array<std::uint64_t>&, const Bounds&, std::string_view);

std::string_view run_visit(const Array<std::uint32_t>& array, const Bounds& domain, bool left,
                           std::string_view variant) {
  const auto call = [&](auto layout) {
    return pentathlon::for_each(harness::exec(), domain_of(domain),
                                UpdateAtIndex{view_of<3>(array)}, layout, variant);
  };
  return left ? call(Kokkos::LayoutLeft{}) : call(Kokkos::LayoutRight{});
}

}  // namespace domain_suite
