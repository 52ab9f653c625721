#pragma once

// `auto`: `radix` for a large array in a built-in order, and otherwise `tiled`. ../plan.hpp
// decides by size and type. A host also looks at a few keys, and merges presorted ones.

#include <pentathlon/sort/variants/auto/presorted.hpp>
#include <pentathlon/sort/variants/radix.hpp>
#include <pentathlon/sort/variants/tiled.hpp>
#include <pentathlon/support/dispatch.hpp>
#include <pentathlon/support/table_of.hpp>

namespace pentathlon::sort_variants {

struct Auto : support::AutoVariant {
  template <class Call>
  static std::string_view run(const Call& call) {
    using namespace detail::sort;
    using Exec = typename Call::Exec;
    // Without a warp's votes, ranking the digits costs more than merging does.
    constexpr bool is_portable = backend::is_gpu<Exec> && !backend::is_native_cuda<Exec>;
    if constexpr (Radix::unsupported<Call>() == nullptr && !is_portable) {
      const InputShape shape{call.size, kind_of<typename Call::Sequence>};
      bool takes_radix = prefers_radix(shape, support::table_of<Exec>().sort);
      if constexpr (!backend::is_gpu<Exec>) takes_radix = takes_radix && !is_presorted(call);
      if (takes_radix) return support::run_variant<Radix>(call);
    }
    return support::run_variant<Tiled>(call);
  }
};

}  // namespace pentathlon::sort_variants
