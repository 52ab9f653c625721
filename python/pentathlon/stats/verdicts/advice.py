"""What to use on a machine, and how much is left to gain, in plain words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pentathlon.stats.results.rows import AUTO, Row
from pentathlon.stats.verdicts import ranking_tables, wording
from pentathlon.stats.verdicts.ranking import AUTO_ALLOWANCE, Point, Ranking, Standings

#: Up to this multiple of the floor, little is left to gain.
_NEAR_THE_FLOOR = 1.25
_MAX_NAMED = 3


@dataclass(frozen=True)
class Advice:
    """The advice for one problem."""

    problem: str
    brief: str
    """A few words, for a table's cell."""
    sentences: Sequence[str]


def advice(standings: Standings, mode: str) -> list[Advice]:
    """Advice for each problem. It ignores the survey's shapes, which have tables of their own."""
    return [
        Advice(
            problem,
            _brief(cases),
            [each for each in (_choice(cases), _peers(cases), _gain(cases)) if each],
        )
        for problem, cases in standings.fixed_cases(mode).items()
    ]


def _brief(cases: Sequence[Ranking]) -> str:
    """What wins at the largest sizes. It names the winners of the most cases."""
    has_auto = any(each.headline.auto for each in cases)
    won: dict[str, list[str]] = {}
    for ranking in cases:
        point = ranking.headline
        if peer := point.winning_peer:
            won.setdefault(f"the peer {peer.key.variant}", []).append(ranking.case)
        elif row := _beats_auto(point) if has_auto else point.contenders[0]:
            won.setdefault(row.key.variant, []).append(ranking.case)
    if len(cases) == 1:
        return next(iter(won), AUTO)
    listed = ", ".join(
        f"{name} for {names[0] if len(names) == 1 else wording.counted(len(names), 'case')}"
        for name, names in sorted(won.items(), key=lambda item: -len(item[1]))[:_MAX_NAMED]
    )
    if not has_auto:
        return listed
    return f"{AUTO}, but {listed}" if won else AUTO


def _some(parts: Sequence[str], separator: str = "; ") -> str:
    more = len(parts) - _MAX_NAMED
    rest = [f"and {wording.counted(more, 'more case')}"] if more > 0 else []
    return separator.join([*parts[:_MAX_NAMED], *rest])


def _beats_auto(point: Point) -> Row | None:
    best = point.fastest("variant")
    if point.auto_lags and best and point.auto and point.is_clearly_ahead(best, point.auto):
        return best
    return None


def _better_than_auto(ranking: Ranking) -> list[str]:
    won = ranking_tables.sizes_won(ranking, _beats_auto)
    return [f"{name} at {sizes}" for name, sizes in won.items()]


def _choice(cases: Sequence[Ranking]) -> str:
    if not any(point.auto for ranking in cases for point in ranking.points):
        winners = [f"In {each.case}, {ranking_tables.crossovers(each)}" for each in cases]
        return f"{_some(winners, '. ')}."
    exceptions = [
        f"in {each.case}, {' and '.join(better)} {each.size_unit}"
        for each in cases
        if (better := _better_than_auto(each))
    ]
    if not exceptions:
        return (
            f"Use {AUTO}, the library's plain call: no variant is clearly over "
            f"{AUTO_ALLOWANCE:.0%} faster at any size that was measured."
        )
    return f"Use {AUTO}, the library's plain call, but name these: {_some(exceptions)}."


def _peers(cases: Sequence[Ranking]) -> str:
    parts = [
        f"in {each.case}, {wins}" for each in cases if (wins := ranking_tables.peer_wins(each))
    ]
    return f"Other code can be faster: {_some(parts)}." if parts else ""


def _winners_over_floor(cases: Sequence[Ranking], *, take_steps: bool) -> dict[str, float]:
    return {
        each.case: ratio
        for each in cases
        if each.headline.takes_steps == take_steps
        and (ratio := each.headline.over_floor(each.headline.contenders[0]))
    }


def _gain(cases: Sequence[Ranking]) -> str:
    """A copy for each time step bounds no gain, so such cases get a sentence of their own."""
    parts = []
    if ratios := _winners_over_floor(cases, take_steps=False):
        parts.append(_bound_on_gain(ratios))
    if ratios := _winners_over_floor(cases, take_steps=True):
        ends = dict.fromkeys(wording.multiple(end(ratios.values())) for end in (min, max))
        parts.append(f"A time step takes {' to '.join(ends)} the time of a copy.")
    return " ".join(parts)


def _bound_on_gain(ratios: Mapping[str, float]) -> str:
    worst = max(ratios, key=ratios.__getitem__)
    near = sum(ratio <= _NEAR_THE_FLOOR for ratio in ratios.values())
    start, max_ratio = "At the largest sizes, the winner", wording.multiple(ratios[worst])
    if near == len(ratios):
        return f"{start} takes at most {max_ratio} the floor, so little is left to gain."
    share = f" is near the floor in {near} of {len(ratios)} cases, and" if near else ""
    return (
        f"{start}{share} takes {'up to ' * (len(ratios) > 1)}{max_ratio} the floor, in {worst}. "
        "That bounds what a better kernel could gain."
    )
