#pragma once

#include <pentathlon/domain/fetch/call.hpp>
#include <pentathlon/support/launch.hpp>
#include <pentathlon/support/variants.hpp>

namespace pentathlon::fetch_variants {

/// One work item an output element, which sums only if it lies in its trial's domain.
struct Fused : support::Variant {
  static constexpr std::string_view name = "fused";

  template <class Exec>
  static void run(const detail::fetch::Call<Exec>& call) {
    const detail::fetch::Folds folds = call.folds;
    support::launch_range(
        "pentathlon::domain::fetch::fused", call.exec, folds.output.size(),
        KOKKOS_LAMBDA(std::int64_t i) {
          if (*folds.refused != 0) return;
          const std::int64_t trial = i / folds.width();
          const auto bin = static_cast<int>(i % folds.width());
          const detail::fetch::Fold fold = folds.fold(trial);
          float sum = 0;
          if (bin < fold.bins) {
            for (int k = 0; k < fold.repeats; ++k) sum += folds.data(fold.offset(k) + bin);
          }
          folds.output(bin, trial) = sum;
        });
  }
};

}  // namespace pentathlon::fetch_variants
