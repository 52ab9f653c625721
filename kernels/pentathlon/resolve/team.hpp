#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <pentathlon/resolve/candidate.hpp>
#include <pentathlon/support/launch.hpp>
#include <pentathlon/support/variants.hpp>

namespace pentathlon::detail::resolve {

/// How teams share the work. A tile is `width` neighbouring columns of one group, or of one of its
/// `parts`. `slices` threads take turns at the rows of each of its columns, so that the tile's
/// threads together read one stretch of memory. A team takes as many tiles as it has threads for.
struct TeamPlan {
  int width = 1;
  int slices = 1;
  int tiles_per_team = 1;
  int parts = 1;
  int part_rows = 1;
  std::int64_t strips = 1;
  std::int64_t tiles = 0;

  std::int64_t teams() const { return support::ceil_div(tiles, tiles_per_team); }
};

/// A plan for teams of `threads`, in which a thread has about `thread_rows` rows or more.
template <class Flag, class Gain>
TeamPlan plan_teams(const Groups<Flag, Gain>& groups, int threads, int thread_rows,
                    int processors) {
  // Where it can, a tile takes whole rows, since teams that share a cache line both fetch it.
  const int widest_tile = groups.columns() <= 128 ? 128 : 64;
  constexpr int sector_flags = 8;
  constexpr int teams_per_processor = 8;
  // Below this many rows a thread, a second launch costs more than the idle processors do.
  const int rows_worth_a_part = threads > 1 ? 32 : 4096;

  TeamPlan plan;
  if (groups.contests() == 0) return plan;
  const int widest = groups.row_major ? std::min(widest_tile, threads) : 1;
  plan.strips = support::ceil_div(groups.columns(), widest);
  plan.width = static_cast<int>(support::ceil_div(groups.columns(), plan.strips));
  const int most_slices = threads / plan.width;
  // A narrow tile takes more slices, since stores that fill only part of a sector are slow.
  const bool narrow =
      support::ceil_div(groups.size, thread_rows) <= (sector_flags - 1) / plan.width;
  plan.slices =
      std::min(most_slices, support::ceil_div(groups.size, narrow ? thread_rows / 2 : thread_rows));
  plan.tiles_per_team = most_slices / plan.slices;
  plan.tiles = groups.count * plan.strips;

  // Each part reads the candidates of all parts, so they must be few beside its rows.
  const auto affordable = static_cast<int>(std::sqrt(groups.size) / 2);
  const int worthwhile = groups.size / (plan.slices * rows_worth_a_part);
  const auto wanted = static_cast<int>(std::int64_t{processors} * teams_per_processor / plan.tiles);
  plan.part_rows =
      support::ceil_div(groups.size, std::max(1, std::min({wanted, worthwhile, affordable})));
  plan.parts = support::ceil_div(groups.size, plan.part_rows);
  plan.tiles *= plan.parts;
  return plan;
}

/// Groups of one part need only `whole`. Otherwise one launch finds each part's candidate, and a
/// second one compares them and writes.
enum class Pass { whole, find, write };

template <int Batch, class Flag, class Gain>
struct TeamKernel {
  Groups<Flag, Gain> groups;
  TeamPlan plan;
  Pass pass;
  /// By group, column and part.
  Candidate<Gain>* part_candidates;
  Numbering whole_tiles{groups.count, plan.strips, groups.row_major};
  support::SmallDivisor by_width{plan.width};
  support::SmallDivisor by_slices{plan.slices};

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    const int thread = team.team_rank();
    const int line = by_width.quotient(thread);
    const int local_tile = by_slices.quotient(line);
    const int slice = line - local_tile * plan.slices;
    const std::int64_t tile = std::int64_t{team.league_rank()} * plan.tiles_per_team + local_tile;

    const std::int64_t whole_tile = plan.parts > 1 ? tile / plan.parts : tile;
    const auto part = static_cast<int>(tile - whole_tile * plan.parts);
    const Place place = whole_tiles[whole_tile];
    const std::int64_t column = place.column * plan.width + (thread - line * plan.width);
    const bool active =
        local_tile < plan.tiles_per_team && tile < plan.tiles && column < groups.columns();

    const auto contest = groups.contest(active ? place.group : 0, active ? column : 0);
    const int begin = part * plan.part_rows + slice;
    const int end = active ? support::min(contest.rows, (part + 1) * plan.part_rows) : 0;
    const std::int64_t first_part = (place.group * groups.columns() + column) * plan.parts;

    Candidate<Gain> best;
    if (pass != Pass::write) {
      best = best_of<Batch>(contest, begin, end, plan.slices);
    } else if (active) {
      for (int i = slice; i < plan.parts; i += plan.slices) {
        best.merge(part_candidates[first_part + i]);
      }
    }
    best = best_of_slices(team, best, slice, active);
    if (pass != Pass::find) {
      keep_only<Batch>(best.row, contest, begin, end, plan.slices);
    } else if (active && slice == 0) {
      part_candidates[first_part + part] = best;
    }
  }

  /// Gives each thread the best candidate of its column. Kokkos's own team reductions would join
  /// all the team's columns.
  template <class Member>
  PENTATHLON_INLINE Candidate<Gain> best_of_slices(const Member& team, Candidate<Gain> best,
                                                   int slice, bool active) const {
    constexpr int fan_in = 4;
    if (plan.slices == 1) return best;
    Candidate<Gain>* column =
        support::team_scratch<Candidate<Gain>>(team) + (team.team_rank() - slice * plan.width);
    column[slice * plan.width] = best;
    team.team_barrier();
    int left = plan.slices;
    for (; left > fan_in; left = support::ceil_div(left, fan_in)) {
      const int kept = support::ceil_div(left, fan_in);
      if (active && slice < kept) {
        for (int i = slice + kept; i < left; i += kept) best.merge(column[i * plan.width]);
        column[slice * plan.width] = best;
      }
      team.team_barrier();
    }
    if (active) {
      for (int i = 0; i < left; ++i) best.merge(column[i * plan.width]);
    }
    return best;
  }
};

template <int Threads, int MinTeams, int Batch, class Exec, class Flag, class Gain>
void run_teams(const Call<Exec, Flag, Gain>& call, const TeamPlan& plan) {
  const auto launch = [&](Pass pass, Candidate<Gain>* part_candidates) {
    support::launch_teams<Threads, MinTeams>(
        "pentathlon::resolve::team", call.exec, plan.teams(),
        support::aligned_scratch_bytes(support::team_size<Exec, Threads> * sizeof(Candidate<Gain>)),
        TeamKernel<Batch, Flag, Gain>{call.groups, plan, pass, part_candidates});
  };
  if (plan.parts == 1) return launch(Pass::whole, nullptr);
  auto* part_candidates = call.workspace.template get<Candidate<Gain>>(
      call.exec, "pentathlon::resolve::part_candidates",
      static_cast<std::size_t>(call.groups.contests() * plan.parts));
  launch(Pass::find, part_candidates);
  launch(Pass::write, part_candidates);
}

}  // namespace pentathlon::detail::resolve

namespace pentathlon::resolve_variants {

/// The threads of a team share a group's rows, and reduce their candidates in scratch. Groups so
/// few and long that they would leave processors idle are split among several teams.
struct Team : support::Variant {
  static constexpr std::string_view name = "team";

  template <class Call>
  static std::string obstacle(const Call& call) {
    if (plan(call).teams() <= std::numeric_limits<int>::max()) return {};
    return "it would need more than 2^31 - 1 teams";
  }

  template <class Exec, class Flag, class Gain>
  static void run(const detail::resolve::Call<Exec, Flag, Gain>& call) {
    detail::resolve::run_teams<threads, 4, support::is_cuda<Exec> ? batch : 1>(call, plan(call));
  }

  template <class Exec, class Flag, class Gain>
  static detail::resolve::TeamPlan plan(const detail::resolve::Call<Exec, Flag, Gain>& call) {
    return detail::resolve::plan_teams(call.groups, support::team_size<Exec, threads>, batch,
                                       support::Backend<Exec>::processors(call.exec));
  }

 private:
  static constexpr int threads = 256;
  static constexpr int batch = 8;
};

}  // namespace pentathlon::resolve_variants
