#pragma once

// `auto`: `radix` for a large array in a built-in order, and otherwise `tiled`. ../plan.hpp
// decides.

#include <pentathlon/sort/variants/radix.hpp>
#include <pentathlon/sort/variants/tiled.hpp>
#include <pentathlon/support/dispatch.hpp>

namespace pentathlon::sort_variants {

struct Auto : support::Variant {
  static constexpr std::string_view name = "auto";

  template <class Call>
  static std::string_view run(const Call& call) {
    using namespace detail::sort;
    if constexpr (Radix::unsupported<Call>() == nullptr) {
      const InputShape shape{call.size, kind_of<typename Call::Sequence>};
      if (backend::is_gpu<typename Call::Exec> ? prefers_radix(shape, tuning::gpu.sort)
                                               : prefers_radix(shape, tuning::host.sort)) {
        return support::run_variant<Radix>(call);
      }
    }
    return support::run_variant<Tiled>(call);
  }
};

}  // namespace pentathlon::sort_variants
