"""Whether a variant moved over a whole case, which shows through noise that hides it in each row.

A busy host slows all rows of a moment alike, so a row is held to the others of its size and mode.
"""

import math
from collections.abc import Mapping, Sequence
from statistics import fmean, median, variance
from typing import NamedTuple

from pentathlon_cli.results.rows import RowKey
from pentathlon_cli.verdicts.statistics import LEAST_DRIFT, SIGNIFICANCE, Ratio

_FEWEST_ROWS = 5

Series = tuple[str, str, str]


class Trend(NamedTuple):
    """A variant's mean ratio of new to old beyond that of its rivals, and its p-value."""

    ratio: float
    p_value: float


def series_of(key: RowKey) -> Series:
    """What a variant's rows share at all sizes and in both modes."""
    return key.problem, key.case, key.variant


def trends(ratios: Mapping[RowKey, Ratio]) -> dict[Series, Trend]:
    """The trend of each variant that has enough rows with rivals."""
    points: dict[RowKey, dict[RowKey, float]] = {}
    for key, ratio in ratios.items():
        points.setdefault(key._replace(variant=""), {})[key] = math.log(ratio.value)

    moves_by_series: dict[Series, list[tuple[float, float]]] = {}
    for moves in points.values():
        for key, move in moves.items():
            if rivals := [each for other, each in moves.items() if other != key]:
                moves_by_series.setdefault(series_of(key), []).append((move, move - median(rivals)))

    result = {}
    for series, pairs in moves_by_series.items():
        if len(pairs) >= _FEWEST_ROWS:
            own, relative = map(_mean_ratio, zip(*pairs, strict=True))
            # A variant has not become slower just because its rivals became faster.
            agree = (own.value > 1) == (relative.value > 1) and own.p_value < SIGNIFICANCE
            result[series] = Trend(relative.value, relative.p_value if agree else 1.0)
    return result


def _mean_ratio(moves: Sequence[float]) -> Ratio:
    error = math.sqrt(variance(moves) / len(moves) + LEAST_DRIFT**2)
    return Ratio(math.exp(fmean(moves)), error, len(moves) - 1)
