"""Who wins at each case and size, and where that changes."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from statistics import median

from pentathlon.stats.results.rows import (
    AUTO,
    MODES,
    NAIVE,
    STEPS,
    Row,
    other_mode,
    stem_of,
    survey_group,
)
from pentathlon.stats.results.runs import Run
from pentathlon.stats.verdicts.statistics import NEGLIGIBLE_US, can_tell_apart

# How far `auto` may be behind the best variant before it is flagged.
AUTO_ALLOWANCE = 0.10


def time_ratio(numerator: Row | None, denominator: Row | None) -> float | None:
    """One row's median over another's, if both have one."""
    if numerator and numerator.timing and denominator and denominator.timing:
        return numerator.timing.median_us / denominator.timing.median_us
    return None


@dataclass(frozen=True)
class Point:
    """The rows of one case, mode and size, fastest first and untimed last."""

    size: int
    rows: Sequence[Row]
    usual_disturbance: float = 0.0
    """How far one kernel differs from itself at the run's disturbed points."""
    disqualified: Collection[str] = ()
    """Users' kernels that were wrong somewhere in the problem. They are not ranked."""

    def named(self, variant: str) -> Row | None:
        """The row of a variant or peer."""
        return next((row for row in self.rows if row.key.variant == variant), None)

    @cached_property
    def best_of_each(self) -> dict[str, Row]:
        """For each name without parameters, its fastest timed row. The fastest comes first."""
        best: dict[str, Row] = {}
        for row in self.rows:
            if row.timing:
                best.setdefault(stem_of(row.key.variant), row)
        return best

    def fastest(self, *kinds: str) -> Row | None:
        """The fastest timed row of these kinds."""
        return next((row for row in self._ranked if row.kind in kinds), None)

    @property
    def _ranked(self) -> list[Row]:
        return [row for row in self.rows if row.timing and row.key.variant not in self.disqualified]

    def over_floor(self, row: Row) -> float | None:
        """A row's time as a multiple of the floor's."""
        return time_ratio(row, self.fastest("floor"))

    @property
    def takes_steps(self) -> bool:
        """Whether the floor is a copy for each time step, which a kernel can beat by far."""
        return any(row.counters.get(STEPS, 0) > 1 for row in self.rows)

    def speedup(self, row: Row) -> float | None:
        """How many times as fast as `naive` a row is."""
        return time_ratio(self.best_of_each.get(NAIVE), row)

    @property
    def disturbed(self) -> bool:
        """Whether the floor moved while the variants ran, in the only round that they have."""
        return any(row.disturbed for row in self.rows if row.kind != "peer")

    @property
    def disturbance(self) -> float:
        """The share of a lead that the machine alone may have caused."""
        moves = [row.disturbance for row in self.rows if row.disturbed and row.kind != "peer"]
        return max(*moves, self.usual_disturbance) if moves else 0.0

    def is_clearly_ahead(self, row: Row, other: Row) -> bool:
        """Whether a row's lead passes both the disturbance and the spread of the two."""
        lead = other.timed.median_us / row.timed.median_us - 1
        return lead > self.disturbance and can_tell_apart(row.timed, other.timed)

    @cached_property
    def contenders(self) -> list[Row]:
        """The timed variants, each with its best parameters.

        `auto` stays out if its pick is there, or the two would tie.
        """
        timed = [
            row
            for row in self.best_of_each.values()
            if row.kind == "variant" and row.key.variant not in self.disqualified
        ]
        others = {row.key.variant for row in timed} - {AUTO}
        return [row for row in timed if row.key.variant != AUTO or row.picked not in others]

    @cached_property
    def leaders(self) -> list[str]:
        """The winner, or the variants that tie for first place. Empty if none has a time."""
        return [
            row.key.variant
            for row in self.contenders
            if not self.is_clearly_ahead(self.contenders[0], row)
        ]

    @property
    def winning_peer(self) -> Row | None:
        """The fastest peer, if it is clearly ahead of every variant, and by 1 µs."""
        peer, best = self.fastest("peer"), self.fastest("variant")
        if not (peer and best and self.is_clearly_ahead(peer, best)):
            return None
        return peer if best.timed.median_us - peer.timed.median_us >= NEGLIGIBLE_US else None

    @property
    def auto(self) -> Row | None:
        """The row that stands for `auto`: the fastest of those that ran the same kernels."""
        auto = self.named(AUTO)
        if not (auto and auto.timing):
            return None
        return next(row for row in self.rows if row.worker == auto.worker)

    @property
    def default(self) -> Row | None:
        """The time that a caller gets: that of `auto`, or where there is none, of the winner."""
        auto = self.named(AUTO)
        if auto:
            return auto if auto.timing else None
        return self.fastest("variant")

    @property
    def auto_lags(self) -> bool:
        """Whether another variant beats `auto` by its allowance, the disturbance and 1 µs."""
        auto, best = self.auto, self.fastest("variant")
        if not (auto and auto.timing and best and best.timing):
            return False
        gap_us = auto.timing.median_us - best.timing.median_us
        allowance = max(AUTO_ALLOWANCE, self.disturbance)
        return gap_us > allowance * best.timing.median_us and gap_us >= NEGLIGIBLE_US


@dataclass(frozen=True)
class WinnerRange:
    """Neighbouring points with one winner, whatever its parameters, or None where all are ties."""

    winner: str | None
    points: list[Point]


@dataclass(frozen=True)
class Ranking:
    """One case in one mode, by rising size."""

    problem: str
    case: str
    mode: str
    size_unit: str
    points: Sequence[Point]

    @property
    def title(self) -> str:
        """The start of its rows' names."""
        return f"{self.problem}/{self.case}"

    @property
    def survey_group(self) -> str | None:
        """What the survey sums it up under, if that drew it."""
        return survey_group(self.case)

    def at(self, size: int) -> Point | None:
        """The point of one size."""
        return next((point for point in self.points if point.size == size), None)

    @property
    def headline(self) -> Point:
        """The largest size at which a variant has a time."""
        return next((each for each in reversed(self.points) if each.contenders), self.points[-1])

    @property
    def winner_ranges(self) -> list[WinnerRange]:
        """Where the winner changes. A winner keeps its range through ties that it is part of."""
        winner_ranges: list[WinnerRange] = []
        for point in filter(lambda point: point.leaders, self.points):
            leaders = list(map(stem_of, point.leaders))
            winner = leaders[0] if len(leaders) == 1 else None
            if winner_ranges and winner_ranges[-1].winner in (winner, *leaders):
                winner_ranges[-1].points.append(point)
            else:
                winner_ranges.append(WinnerRange(winner, [point]))
        return winner_ranges


class Standings:
    """The rankings of a run, in the order of its cases. It may be a part of the run `whole`."""

    def __init__(self, run: Run, whole: Run | None = None) -> None:
        self.run = run
        groups: dict[tuple[str, str, str], list[Row]] = {}
        for key, row in run.rows.items():
            groups.setdefault((key.problem, key.case, key.mode), []).append(row)
        usual = {mode: _usual_disturbance(whole or run, mode) for mode in MODES}
        #: The users' kernels that gave a wrong answer, as pairs of problem and name.
        self.disqualified = {
            (key.problem, key.variant)
            for key, row in (whole or run).rows.items()
            if row.own_kernel and row.status == "wrong"
        }
        self._rankings: dict[tuple[str, str, str], Ranking] = {}
        for (problem, case, mode), rows in sorted(groups.items(), key=lambda group: group[0][0]):
            barred = {name for where, name in self.disqualified if where == problem}
            points = _points(rows, usual[mode], barred)
            self._rankings[problem, case, mode] = Ranking(
                problem, case, mode, size_unit=rows[0].size_unit, points=points
            )

    @property
    def modes(self) -> list[str]:
        """The modes that have rows, the default first."""
        return modes_in([self])

    def in_mode(self, mode: str) -> list[Ranking]:
        """Each case's ranking in a mode."""
        return [ranking for ranking in self._rankings.values() if ranking.mode == mode]

    def fixed_cases(self, mode: str) -> dict[str, list[Ranking]]:
        """By problem, the cases in which a variant has a time, less the survey's shapes."""
        by_problem: dict[str, list[Ranking]] = {}
        for ranking in self.in_mode(mode):
            if not ranking.survey_group and ranking.headline.contenders:
                by_problem.setdefault(ranking.problem, []).append(ranking)
        return by_problem

    def find(self, problem: str, case: str, mode: str) -> Ranking | None:
        """One case's ranking in a mode."""
        return self._rankings.get((problem, case, mode))

    def other_winner(self, ranking: Ranking, point: Point) -> str | None:
        """The other mode's winner at the same case and size, if it leads there and not here."""
        other = self.find(ranking.problem, ranking.case, other_mode(ranking.mode))
        twin = other.at(point.size) if other else None
        if not (twin and twin.leaders and point.leaders):
            return None
        leads_in_both = set(map(stem_of, twin.leaders)) & set(map(stem_of, point.leaders))
        return None if leads_in_both else twin.leaders[0]


def modes_in(runs: Sequence[Standings]) -> list[str]:
    """The modes in which any of the runs has rows, the default first."""
    return [mode for mode in MODES if any(each.in_mode(mode) for each in runs)]


def _usual_disturbance(run: Run, mode: str) -> float:
    """`auto` and its pick run the same kernels, so the gap between them is the machine's doing."""
    ratios = [
        time_ratio(row, run.rows.get(key._replace(variant=row.picked)))
        for key, row in run.rows.items()
        if key.variant == AUTO and key.mode == mode and row.disturbed
    ]
    return median([max(ratio, 1 / ratio) - 1 for ratio in ratios if ratio] or [0.0])


def _points(
    rows: Iterable[Row], usual_disturbance: float, disqualified: Collection[str]
) -> list[Point]:
    ordered = sorted(
        rows, key=lambda row: (row.key.size, row.timing.median_us if row.timing else float("inf"))
    )
    by_size = groupby(ordered, lambda row: row.key.size)
    return [Point(size, list(same), usual_disturbance, disqualified) for size, same in by_size]
