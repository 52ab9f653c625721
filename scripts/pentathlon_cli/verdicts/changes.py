"""The verdict on each row of a new run against an old one."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from pentathlon_cli.errors import BadInputError
from pentathlon_cli.results.rows import Row, RowKey
from pentathlon_cli.results.runs import Run
from pentathlon_cli.verdicts.drift import Pairs, drifts
from pentathlon_cli.verdicts.host_delays import offsets_us, stall_chance
from pentathlon_cli.verdicts.statistics import (
    NEGLIGIBLE_US,
    SIGNIFICANCE,
    Ratio,
    adjusted,
    ratio_of,
)
from pentathlon_cli.verdicts.trends import series_of, trends

# A row that takes over 0.1 s has three samples. They cannot be told from three others, but a leap
# from a short row with its ten must not pass.
FEWEST_SAMPLES = 3
FEWEST_SAMPLES_OF_BOTH = 10


class Verdict(StrEnum):
    """The values of `verdict` in JSON and CSV, gravest first."""

    WRONG = "wrong"
    FAILED = "failed"
    SLOWER = "slower"
    FASTER = "faster"
    INCONCLUSIVE = "inconclusive"
    NO_CHANGE = "no change"
    SKIPPED = "skipped"
    ONLY_OLD = "only in old"
    ONLY_NEW = "only in new"


@dataclass(frozen=True)
class Change:
    """One row in both runs, or in one of them. `ratio` is the new time over the old."""

    key: RowKey
    old: Row | None
    new: Row | None
    verdict: Verdict
    reason: str = ""
    ratio: Ratio | None = None
    adjusted_p_value: float | None = None

    @property
    def is_regression(self) -> bool:
        """Whether it makes `compare` exit 1. A row that failed before is no news if it fails."""
        if self.verdict == Verdict.FAILED:
            return not (self.old and self.old.broken)
        return self.verdict in (Verdict.WRONG, Verdict.SLOWER)


def judge(old: Run, new: Run, threshold: float, mode: str | None = None) -> list[Change]:
    """Judge all rows of both runs. `threshold` is a share, such as 0.05.

    With a `mode`, the other mode's rows are left out unless they are wrong or failed in `new`.
    """
    shared = [key for key in new.rows if key in old.rows and mode in (None, key.mode)]
    if not shared:
        rows = f"{mode} rows" if mode else "rows"
        raise BadInputError(f"{old.name} and {new.name} have no {rows} in common")
    pairs = {
        key: (before, after)
        for key in shared
        if (before := old.rows[key].timing) and (after := new.rows[key].timing)
    }
    timed = _judge_timed(old, new, pairs, threshold)
    return [
        timed.get(key) or _judge_untimed(key, old.rows.get(key), new.rows.get(key))
        for key in {**new.rows, **old.rows}
        if mode in (None, key.mode) or (key in new.rows and new.rows[key].broken)
    ]


def _judge_timed(old: Run, new: Run, pairs: Pairs, threshold: float) -> dict[RowKey, Change]:
    floors = {key for key in pairs if new.rows[key].kind == "floor"}
    drift, offset_us = drifts(pairs, floors), offsets_us(pairs, floors)
    ratios = {
        key: ratio_of(after, before, drift[key], offset_us[key])
        for key, (before, after) in pairs.items()
    }
    obstacles = {key: _obstacle(old.rows[key], new.rows[key]) for key in pairs}
    tested = {key: ratios[key] for key in pairs if not obstacles[key]}
    p_values = _p_values(tested, pairs, offset_us, threshold)

    changes = {}
    for key, (before, after) in pairs.items():
        shorter, longer = sorted((before.median_us, after.median_us))
        if obstacles[key]:
            verdict, reason = Verdict.INCONCLUSIVE, obstacles[key]
        elif longer <= shorter * (1 + threshold) or longer - shorter < NEGLIGIBLE_US:
            verdict, reason = Verdict.NO_CHANGE, ""
        elif p_values[key] >= SIGNIFICANCE:
            verdict, reason = Verdict.INCONCLUSIVE, "within the noise"
        else:
            verdict, reason = Verdict.SLOWER if ratios[key].value > 1 else Verdict.FASTER, ""
        changes[key] = Change(
            key, old.rows[key], new.rows[key], verdict, reason, ratios[key], p_values.get(key)
        )
    return changes


def _p_values(
    ratios: Mapping[RowKey, Ratio],
    pairs: Pairs,
    offset_us: Mapping[RowKey, float],
    threshold: float,
) -> dict[RowKey, float]:
    """Each row's adjusted p-value: its own, or that of a large trend that it follows."""
    of_rows = adjusted(
        [ratio.p_value + stall_chance(key.mode, *pairs[key]) for key, ratio in ratios.items()]
    )
    found = trends(ratios)
    of_trends = dict(zip(found, adjusted([each.p_value for each in found.values()]), strict=True))
    p_values = {}
    for (key, ratio), p_value in zip(ratios.items(), of_rows, strict=True):
        trend = found.get(series_of(key))
        # A dearer launch weighs most on the fastest variant, which would look like a trend.
        gap_us = abs(pairs[key][1].median_us - pairs[key][0].median_us) - offset_us[key]
        followed = (trend.ratio if ratio.value > 1 else 1 / trend.ratio) if trend else 1.0
        if followed > 1 + threshold and gap_us >= NEGLIGIBLE_US:
            p_value = min(p_value, of_trends[series_of(key)])
        # The two kinds of test share the level.
        p_values[key] = min(2 * p_value, 1.0)
    return p_values


def _obstacle(old: Row, new: Row) -> str:
    """Why two timed rows cannot be tested, if they cannot."""
    if old.disturbed or new.disturbed:
        return "disturbed"
    counts = (len(old.samples_us), len(new.samples_us))
    if min(counts) < FEWEST_SAMPLES or sum(counts) < FEWEST_SAMPLES_OF_BOTH:
        return "too few samples"
    return ""


def _judge_untimed(key: RowKey, old: Row | None, new: Row | None) -> Change:
    if new and new.broken:
        return Change(key, old, new, Verdict(new.status), new.reason)
    if not new:
        return Change(key, old, new, Verdict.ONLY_OLD)
    if not old:
        return Change(key, old, new, Verdict.ONLY_NEW, new.reason)
    if not new.timing:
        return Change(key, old, new, Verdict.SKIPPED, new.reason)
    return Change(key, old, new, Verdict.INCONCLUSIVE, f"{old.status} in the old run")
