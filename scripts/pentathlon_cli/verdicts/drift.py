"""How far rows move between two runs when their code has not changed.

The samples of a row come from one process within a moment, so they say nothing of what differs
between processes: the place of buffers, clock speeds, the host's other work. The two runs
themselves do. A change of code moves neighbouring sizes of a variant together, and drift does not.
"""

import math
from collections.abc import Mapping
from itertools import pairwise

import numpy as np
from scipy import special

from pentathlon_cli.results.rows import MODES, RowKey
from pentathlon_cli.results.timing import Timing
from pentathlon_cli.verdicts.statistics import LEAST_DRIFT

# Short rows drift more than long ones, so each is judged by this many steps of about its length.
_NEIGHBOURS = 100
_FEWEST_STEPS = 5


def drifts(pairs: Mapping[RowKey, tuple[Timing, Timing]]) -> dict[RowKey, float]:
    """The standard deviation that drift gives each row's log ratio of new to old."""
    result = {}
    for mode in MODES:
        in_mode = {key: pair for key, pair in pairs.items() if key.mode == mode}
        moves = {
            key: math.log(new.median_us / old.median_us) for key, (old, new) in in_mode.items()
        }
        steps = sorted(
            (in_mode[key][0].median_us, abs(moves[key] - moves[before]) / math.sqrt(2))
            for before, key in pairwise(sorted(in_mode))
            if before[:-1] == key[:-1]
        )
        times, sizes = np.array(steps).reshape(-1, 2).T
        for key, (old, _) in in_mode.items():
            first = int(np.searchsorted(times, old.median_us)) - _NEIGHBOURS // 2
            first = max(0, min(first, len(steps) - _NEIGHBOURS))
            near = sizes[first : first + _NEIGHBOURS]
            scatter = np.median(near) / special.ndtri(0.75) if len(near) >= _FEWEST_STEPS else 0
            result[key] = max(float(scatter), LEAST_DRIFT)
    return result
