"""How far rows move between two runs when their code has not changed.

The samples of a row come from one process within a moment, so they say nothing of what differs
between processes: the place of buffers, clock speeds, the host's other work. The two runs
themselves do, in two ways. A change of code moves neighbouring sizes of a variant together, and
drift does not. And a floor's code never changes, so what moves it also moves the rows beside it.
"""

import math
from collections.abc import Collection, Mapping
from itertools import pairwise
from statistics import median

import numpy as np
from scipy import special

from pentathlon_cli.results.rows import MODES, RowKey
from pentathlon_cli.results.timing import Timing

# Short rows drift more than long ones, so each is judged by this many steps of about its length.
_NEIGHBOURS = 100
_FEWEST_STEPS = 10
# High enough to see a host that is busy now and then, and low enough to pass over real changes.
_QUANTILE = 0.8

Pairs = Mapping[RowKey, tuple[Timing, Timing]]


def drifts(pairs: Pairs, floors: Collection[RowKey]) -> dict[RowKey, float]:
    """The standard deviation that drift gives each row's log ratio of new to old."""
    result = {}
    for mode in MODES:
        in_mode = {key: pair for key, pair in pairs.items() if key.mode == mode}
        strays = _strays({key: pair for key, pair in in_mode.items() if key in floors})
        for key, scatter in _scatters(in_mode).items():
            result[key] = max(scatter, strays.get(key._replace(variant=""), 0.0))
    return result


def _move(old: Timing, new: Timing) -> float:
    return math.log(new.median_us / old.median_us)


def _variance(old: Timing, new: Timing) -> float:
    return old.error**2 + new.error**2


def _beyond(scatter: float, known_variance: float) -> float:
    """The part of a scatter that the samples' own errors do not explain."""
    return math.sqrt(max(scatter**2 - known_variance, 0.0))


def _scatters(pairs: Pairs) -> dict[RowKey, float]:
    """From the steps that a variant's move takes between one size and the next."""
    steps = sorted(
        (
            pairs[key][0].median_us,
            abs(_move(*pairs[key]) - _move(*pairs[before])) / math.sqrt(2),
            _variance(*pairs[key]),
        )
        for before, key in pairwise(sorted(pairs))
        if before._replace(size=key.size) == key
    )
    if len(steps) < _FEWEST_STEPS:
        return dict.fromkeys(pairs, 0.0)
    times, heights, variances = np.array(steps).T
    normal_height = float(special.ndtri((1 + _QUANTILE) / 2))
    scatters = {}
    for key, (old, _) in pairs.items():
        first = int(np.searchsorted(times, old.median_us)) - _NEIGHBOURS // 2
        first = max(0, min(first, len(steps) - _NEIGHBOURS))
        near = slice(first, first + _NEIGHBOURS)
        height = sorted(heights[near])[int(_QUANTILE * (len(heights[near]) - 1))]
        scatters[key] = _beyond(height / normal_height, float(median(variances[near])))
    return scatters


def _strays(floors: Pairs) -> dict[RowKey, float]:
    """How far each floor moved, unless all moved so, as on another device. Keys lack a variant."""
    common = median(_move(*pair) for pair in floors.values()) if floors else 0.0
    return {
        key._replace(variant=""): _beyond(
            min(abs(_move(*pair)), abs(_move(*pair) - common)), 4 * _variance(*pair)
        )
        for key, pair in floors.items()
    }
