#pragma once

#include <pentathlon/domain/flat.hpp>
#include <pentathlon/domain/tiled.hpp>

namespace pentathlon::extract_variants {

/// `tiled`, except on a GPU for small domains and short lines, where `flat` does less work.
struct Auto : support::Variant {
  static constexpr std::string_view name = "auto";

  template <class Exec, class Action>
  static std::string_view run(const detail::domain::Call<Exec, Action>& call) {
    if constexpr (support::is_cuda<Exec>) {
      constexpr std::int64_t fewest_elements = 1 << 16;
      if (call.size() < fewest_elements || call.action.extent(0) < Action::shortest_line) {
        return support::run_variant<Flat>(call);
      }
    }
    return support::run_variant<Tiled>(call);
  }
};

}  // namespace pentathlon::extract_variants
