"""The tables of one run, which the terminal, Markdown and the report share."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace

from pentathlon.stats.results.rows import AUTO, BROKEN, Row, other_mode, stem_of
from pentathlon.stats.results.runs import Run
from pentathlon.stats.verdicts import own_kernels, parameters, set_ups, survey, wording
from pentathlon.stats.verdicts.blocks import Block, Heading, Table, Text, section, table
from pentathlon.stats.verdicts.ranking import (
    AUTO_ALLOWANCE,
    Point,
    Ranking,
    Standings,
    time_ratio,
)
from pentathlon.stats.verdicts.row_lists import row_list

MEANING_OF_MODE = {
    "cold": "caches flushed, and on a GPU without the host's cost of launching",
    "warm": "what a caller waits, with warm caches",
}
AUTO_LAG_TITLE = f"Where auto is over {AUTO_ALLOWANCE:.0%} behind the best variant"
_MAX_LAGS = 15
_FIGURES = ("time", "GFLOP/s", "vs naive", "× floor")


def summary(standings: Standings, mode: str, *hint: Text, detail: bool = False) -> list[Block]:
    """What `compare DIR` prints. Faults come last, where a terminal leaves them in view."""
    run = standings.run
    lags = auto_lags(standings, mode)
    if len(lags.rows) > _MAX_LAGS and not detail:
        lags = auto_lags(standings, mode, by_case=True)
    blocks: list[Block] = [
        Heading(f"Winners on {run.machine}"),
        Text(f"Mode {mode}: {MEANING_OF_MODE[mode]}.", "quiet"),
        winners(standings, mode),
        *(Text(each, "quiet") for each in floor_notes(standings.in_mode(mode))),
        *section("Winners by size", winners_by_size(standings, mode)),
        *section(AUTO_LAG_TITLE, lags),
        *section(parameters.TITLE, parameters.best_values(standings.in_mode(mode))),
        *section(set_ups.TITLE, set_ups.costs(standings.in_mode(mode))),
    ]
    for title, content in survey.tables(standings, mode).items():
        blocks += section(title, content)
    if detail:
        for ranking in standings.in_mode(mode):
            blocks += section(f"{ranking.title}, {mode}", ranked_rows(standings, ranking))
        blocks += section("Skipped", untimed_rows(run, "skipped"))
    blocks += section("Wrong or failed", untimed_rows(run, *BROKEN))
    blocks += [Heading("In all"), *(Text(each, "caution") for each in run.warnings), tally(run)]
    return [*blocks, *hint, *own_kernels.summary(standings, mode)]


def floor_notes(rankings: Iterable[Ranking]) -> list[str]:
    """What a reader must know to make sense of these cases' multiples of the floor."""
    return [wording.FLOOR_OF_STEPS] if any(each.headline.takes_steps for each in rankings) else []


def winners(standings: Standings, mode: str) -> Table:
    """One line for each case, at its largest size."""
    lines: list[list[Text | str]] = []
    for ranking in standings.in_mode(mode):
        point = ranking.headline
        best = next(iter(point.contenders), None)
        lines.append(
            [
                ranking.title,
                wording.size(point.size),
                _winner(standings, ranking, point),
                *_figures(point, best),
                _against_peers(point, best),
            ]
        )
    columns = ["case", "size", "winner", *_FIGURES, "vs best peer"]
    content = table(columns, lines, ["size", *_FIGURES])
    return replace(content, aside="vs best peer")


def _against_peers(point: Point, best: Row | None) -> Text | str:
    peer = point.fastest("peer")
    if not (peer and (ratio := time_ratio(peer, best))):
        return ""
    text = f"{wording.multiple(ratio)} {peer.key.variant}"
    return Text(f"{text}, which beats all variants", "caution") if point.winning_peer else text


def sizes_won(ranking: Ranking, winner: Callable[[Point], Row | None]) -> dict[str, str]:
    """For each variant or peer that `winner` names at some size, those sizes in words."""
    sizes: dict[str, list[int]] = {}
    for point in ranking.points:
        if row := winner(point):
            sizes.setdefault(stem_of(row.key.variant), []).append(point.size)
    measured = [point.size for point in ranking.points]
    return {name: wording.sizes(won, measured) for name, won in sizes.items()}


def peer_wins(ranking: Ranking) -> str:
    """As in "the peer cub_radix beats all variants at 2^24", or nothing."""
    won = sizes_won(ranking, lambda point: point.winning_peer)
    return "; ".join(f"the peer {name} beats all variants at {won[name]}" for name in won)


def winners_by_size(standings: Standings, mode: str) -> Table:
    """For each case with several sizes, where the winner changes."""
    lines = [
        [ranking.title, crossovers(ranking), _other_winners(standings, ranking)]
        for ranking in standings.in_mode(mode)
        if len(ranking.points) > 1
    ]
    return table(["case", mode, f"other winner when {other_mode(mode)}"], lines)


def crossovers(ranking: Ranking) -> str:
    """As in "naive wins from 1 (tie at 2^13); tiled wins from 2^14"."""
    measured = [point.size for point in ranking.points]
    parts = []
    for span in ranking.winner_ranges:
        start = f"{'from' if len(measured) > 1 else 'at'} {wording.size(span.points[0].size)}"
        if not span.winner:
            leaders = (set(map(stem_of, each.leaders)) for each in span.points)
            always = sorted(set.intersection(*leaders))
            parts.append(
                f"{' and '.join(always)} tie {start}" if len(always) == 2 else f"tie {start}"
            )
            continue
        ties = wording.sizes((each.size for each in span.points if each.leaders[1:]), measured)
        parts.append(f"{span.winner} wins {start}" + (f" (tie at {ties})" if ties else ""))
    if unjudged := [point.size for point in ranking.points if not point.leaders]:
        parts.append(f"no verdict at {wording.sizes(unjudged, measured)}")
    return "; ".join(filter(None, [*parts, peer_wins(ranking)]))


def auto_lags(standings: Standings, mode: str, *, by_case: bool = False) -> Table:
    """Each point where `auto` is too far behind; or for each case its sizes and worst point."""
    lines: list[list[Text | str]] = []
    for ranking in standings.in_mode(mode):
        # The survey lists its own.
        lagging = [each for each in ranking.points if each.auto_lags and not ranking.survey_group]
        measured = [point.size for point in ranking.points]
        for points in filter(None, [lagging] if by_case else [[each] for each in lagging]):
            worst = max(points, key=_auto_over_best)
            auto, best = worst.auto, worst.fastest("variant")
            assert auto and best
            lines.append(
                [
                    ranking.title,
                    wording.sizes((point.size for point in points), measured),
                    wording.size(worst.size) if by_case else "",
                    auto.worker,
                    wording.time_of(auto),
                    best.key.variant,
                    wording.time_of(best),
                    Text(wording.change(_auto_over_best(worst)), "caution"),
                    "" if worst.is_clearly_ahead(best, auto) else "within the noise",
                ]
            )
    columns = ["case", "size", "worst at", "picked", "auto", "best variant", "time", "behind", ""]
    return table(columns, lines, ["auto", "time", "behind"])


def _auto_over_best(point: Point) -> float:
    return time_ratio(point.auto, point.fastest("variant")) or 1.0


def ranked_rows(standings: Standings, ranking: Ranking) -> Table:
    """Every row of a case, fastest first at each size."""
    lines: list[list[Text | str]] = []
    for point in ranking.points:
        for index, row in enumerate(point.rows):
            timing, rate = row.timing, row.gb_per_s
            lines.append(
                [
                    "" if index else wording.size(point.size),
                    _name(point, row),
                    *_figures(point, row),
                    f"{(timing.high_us - timing.low_us) / timing.median_us / 2:.1%}"
                    if timing
                    else "",
                    wording.figure(rate) if rate else "",
                    _remarks(standings, ranking, point, row),
                ]
            )
    figures = [*_FIGURES, "±", "GB/s"]
    return table(["size", "variant", *figures, "remarks"], lines, ["size", *figures])


def untimed_rows(run: Run, *statuses: str) -> Table:
    """The rows with one of these statuses, and why."""
    remarks = [(key, fault(row)) for key, row in run.rows.items() if row.status in statuses]
    return row_list(remarks, run.rows, "reason")


def caveats(run: Run) -> Table:
    """The timed rows that were disturbed, checked by a sample, or carry a note."""
    remarks = [(key, Text(each)) for key, row in run.rows.items() for each in _caveats(row)]
    return row_list(remarks, run.rows, "caveat")


def fault(row: Row) -> Text:
    """Why a row has no time."""
    return Text(f"{row.status}: {row.reason}", "bad" if row.broken else "plain")


def tally(run: Run) -> Text:
    """How many rows were right, and what became of the rest."""
    counts = Counter(row.status for row in run.rows.values())
    parts = [f"{wording.counted(counts.pop('ok', 0), 'row')} checked and timed"]
    if disturbed := sum(row.disturbed for row in run.rows.values()):
        parts[0] += f" ({disturbed:,} disturbed)"
    parts += [f"{count:,} {status}" for status, count in sorted(counts.items())]
    return Text(f"{', '.join(parts)}.", "bad" if counts.keys() - {"skipped"} else "plain")


def _figures(point: Point, row: Row | None) -> list[str]:
    ratios = (point.speedup(row), point.over_floor(row)) if row else (None, None)
    rate = row.gflop_per_s if row else None
    return [
        wording.time_of(row),
        wording.figure(rate) if rate else "",
        *map(wording.multiple, ratios),
    ]


def _winner(standings: Standings, ranking: Ranking, point: Point) -> Text:
    if not point.leaders:
        return Text("none", "caution")
    text = ("tie: " if len(point.leaders) > 1 else "") + ", ".join(point.leaders)
    if other := standings.other_winner(ranking, point):
        text += f" ({other_mode(ranking.mode)}: {other})"
    return Text(text, "good")


def _other_winners(standings: Standings, ranking: Ranking) -> str:
    sizes_by_winner: dict[str, list[int]] = {}
    for point in ranking.points:
        if other := standings.other_winner(ranking, point):
            sizes_by_winner.setdefault(stem_of(other), []).append(point.size)
    measured = [point.size for point in ranking.points]
    return "; ".join(
        f"{winner} at {wording.sizes(sizes, measured)}" for winner, sizes in sizes_by_winner.items()
    )


def _name(point: Point, row: Row) -> Text:
    name = row.key.variant
    if row.kind != "variant":
        return Text(f"{name} (peer)" if row.kind == "peer" else name, "quiet")
    return Text(name, "good" if name in point.leaders else "plain")


def _remarks(standings: Standings, ranking: Ranking, point: Point, row: Row) -> Text:
    if not row.timing:
        return fault(row)
    name = row.key.variant
    remarks = {
        "winner" if len(point.leaders) == 1 else "tie": name in point.leaders,
        f"wins when {other_mode(ranking.mode)}": name == standings.other_winner(ranking, point),
        "not ranked: wrong elsewhere": name in point.disqualified,
        f"after a set-up of {wording.duration(row.set_up_us or 0)}": row.set_up_us is not None,
        f"picked {row.picked}": row.kind == "variant" and bool(row.picked),
        f"over {AUTO_ALLOWANCE:.0%} behind": name == AUTO and point.auto_lags,
    }
    return Text("; ".join([*filter(remarks.get, remarks), *_caveats(row)]))


def _caveats(row: Row) -> list[str]:
    remarks = {"disturbed": row.disturbed, "a sample was checked": row.sampled_check}
    return [*filter(remarks.get, remarks), *filter(None, [row.note])] if row.timing else []
