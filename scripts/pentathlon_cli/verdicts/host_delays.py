"""What the host adds to a warm time, whatever the kernel, and how that differs between runs."""

import math
from collections.abc import Collection
from statistics import median

from pentathlon_cli.results.rows import RowKey
from pentathlon_cli.results.timing import Timing
from pentathlon_cli.verdicts.drift import Pairs

# The cost of a launch and a fence differs between two processes by about this much on a quiet
# H100 host, and by several microseconds on a busy one.
_LEAST_OFFSET_US = 0.4
# A floor this short is little else but that cost.
_LAUNCH_BOUND_US = 25.0
# A short warm row is over in a millisecond, so one stall of the host can reach all its samples.
# About one row in 250 meets one, and it adds this much on average.
_STALL_CHANCE = 0.004
_STALL_US = 3.0


def offsets_us(pairs: Pairs, floors: Collection[RowKey]) -> dict[RowKey, float]:
    """How far the cost of a launch may have moved each row.

    It moves all warm rows of a process together, so no step between sizes shows it. The short
    floors of the same case do.
    """
    gaps: dict[tuple[str, str], list[float]] = {}
    for key in floors:
        old, new = pairs[key]
        if key.mode == "warm" and min(old.median_us, new.median_us) < _LAUNCH_BOUND_US:
            gaps.setdefault((key.problem, key.case), []).append(new.median_us - old.median_us)
    shifts = {case: abs(median(each)) for case, each in gaps.items()}
    return {
        key: max(shifts.get((key.problem, key.case), 0.0), _LEAST_OFFSET_US)
        if key.mode == "warm"
        else 0.0
        for key in pairs
    }


def stall_chance(mode: str, old: Timing, new: Timing) -> float:
    """The chance that a stall of the host moves one row at least this far."""
    gap_us = abs(new.median_us - old.median_us)
    return _STALL_CHANCE * math.exp(-gap_us / _STALL_US) if mode == "warm" else 0.0
