#pragma once

#include <pentathlon/sort/tiled.hpp>

namespace pentathlon::sort_variants {

/// `tiled`, which fits its tiles and passes to the backend and the size.
struct Auto : support::Variant {
  static constexpr std::string_view name = "auto";

  template <class Call>
  static std::string_view run(const Call& call) {
    return support::run_variant<Tiled>(call);
  }
};

}  // namespace pentathlon::sort_variants
