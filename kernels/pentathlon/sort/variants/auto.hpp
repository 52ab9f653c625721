#pragma once

// `auto`: `sample` or `radix` for a large array in a built-in order, and otherwise `tiled`.
// ../plan.hpp decides by size and type, and on a host by a sample of the keys too.

#include <pentathlon/sort/tuning.hpp>
#include <pentathlon/sort/variants/auto/host.hpp>
#include <pentathlon/sort/variants/radix.hpp>
#include <pentathlon/sort/variants/sample.hpp>
#include <pentathlon/sort/variants/tiled.hpp>
#include <pentathlon/support/dispatch.hpp>
#include <pentathlon/support/table_of.hpp>

namespace pentathlon::sort_variants {

struct Auto : support::AutoVariant {
  template <class Call>
  static std::string_view run(const Call& call) {
    using namespace detail::sort;
    using Exec = typename Call::Exec;
    constexpr ItemKind kind = kind_of<typename Call::Sequence>;
    constexpr bool has_sample = Sample::unavailable<Call>() == nullptr &&
                                Sample::unsupported<Call>() == nullptr && may_prefer_sample(kind);
    constexpr bool has_radix = Radix::unsupported<Call>() == nullptr;
    // The portable code has no warp votes, and without them ranking digits costs more than merging.
    if constexpr (has_radix && backend::is_native_cuda<Exec>) {
      const auto& table = support::table_of(call.exec, tuning::gpu_sort, tuning::host_sort);
      if constexpr (has_sample) {
        if (prefers_sample({call.size, kind}, table) && Sample::skip_reason(call).empty())
          return support::run_variant<Sample>(call);
      }
      if constexpr (!has_sample || kind.radix_bytes < 8) {
        if (prefers_radix({call.size, kind}, table)) return support::run_variant<Radix>(call);
      }
    } else if constexpr (has_radix && !backend::is_gpu<Exec>) {
      if (host_prefers_radix(call)) return support::run_variant<Radix>(call);
    }
    return support::run_variant<Tiled>(call);
  }
};

}  // namespace pentathlon::sort_variants
