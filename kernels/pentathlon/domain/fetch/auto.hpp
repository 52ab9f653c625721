#pragma once

#include <algorithm>
#include <pentathlon/domain/fetch/fused.hpp>
#include <pentathlon/domain/fetch/tiled.hpp>

namespace pentathlon::fetch_variants {

/// `tiled`, except on a GPU for long periods.
struct Auto : support::Variant {
  static constexpr std::string_view name = "auto";

  template <class Exec>
  static std::string_view run(const detail::fetch::Call<Exec>& call) {
    if constexpr (support::is_cuda<Exec>) {
      // Each team passes all samples through its scratch, however few of them its bins need.
      const std::int64_t widest = std::clamp<std::int64_t>(8 * call.folds.trials(), 512, 8192);
      if (call.folds.width() > widest) return support::run_variant<Fused>(call);
    }
    return support::run_variant<Tiled>(call);
  }
};

}  // namespace pentathlon::fetch_variants
