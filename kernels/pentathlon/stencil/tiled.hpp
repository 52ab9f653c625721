#pragma once

#include <pentathlon/stencil/box_tiles.hpp>
#include <pentathlon/stencil/column_tiles.hpp>
#include <pentathlon/support/variants.hpp>

namespace pentathlon::stencil_variants {

/// A team stages a tile and its halo in scratch, preprocessed once, and makes the tile's outputs
/// from there, in strips.
struct Tiled : support::Variant {
  static constexpr std::string_view name = "tiled";

  template <class Call>
  static void run(const Call& call) {
    using Boxes = detail::stencil::BoxTiles<typename Call::Exec, typename Call::Problem>;
    if (call.problem.extents.product() == 0 || try_to_run(call.exec, call.problem)) return;
    throw NotApplicable(support::join(name,
                                      " does not apply: a window and its margins must fit in ",
                                      "team scratch, which holds ", Boxes::capacity, " elements"));
  }

  /// Returns false if a window does not fit in scratch. The output is not empty.
  template <class Exec, class Problem>
  static bool try_to_run(const Exec& exec, const Problem& problem) {
    using Columns = detail::stencil::ColumnTiles<Exec, Problem>;
    using Boxes = detail::stencil::BoxTiles<Exec, Problem>;
    if constexpr (Columns::exists) {
      if (Columns::serves(problem)) {
        Columns::launch(exec, problem);
        return true;
      }
    }
    const auto tiling = Boxes::plan(exec, problem);
    if (tiling) Boxes::launch(exec, problem, *tiling);
    return tiling.has_value();
  }
};

}  // namespace pentathlon::stencil_variants
