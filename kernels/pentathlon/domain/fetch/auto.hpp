#pragma once

#include <pentathlon/domain/fetch/fused.hpp>
#include <pentathlon/domain/fetch/tiled.hpp>

namespace pentathlon::fetch_variants {

struct Auto : support::Variant {
  static constexpr std::string_view name = "auto";

  template <class Exec>
  static std::string_view run(const detail::fetch::Call<Exec>& call) {
    return support::run_variant<Tiled>(call);
  }
};

}  // namespace pentathlon::fetch_variants
