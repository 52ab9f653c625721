"""Tests of whether two medians differ, and the allowance for testing many at once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from pentathlon_cli.results.timing import CONFIDENCE, Timing

SIGNIFICANCE = 1 - CONFIDENCE
# Smaller differences count as equal wherever a time is held to another.
NEGLIGIBLE_US = 1.0
# No two timings are trusted to agree better than this, however tight their samples: the same
# kernel moves by as much with the place of its buffers and the card's temperature.
LEAST_DRIFT = 0.01
# Drift comes in bursts, so its tails are as heavy as those of a t with this few degrees of freedom.
_DRIFT_FREEDOM = 4


@dataclass(frozen=True, slots=True)
class Ratio:
    """One median over another. On a log scale its error follows Student's t."""

    value: float
    error: float
    degrees_of_freedom: float

    @property
    def interval(self) -> tuple[float, float]:
        """The range that holds the true ratio with the probability `CONFIDENCE`."""
        errors = -float(special.stdtrit(self.degrees_of_freedom, SIGNIFICANCE / 2))
        # The cap keeps wild samples from overflowing.
        factor = math.exp(min(errors * self.error, 100))
        return self.value / factor, self.value * factor

    @property
    def p_value(self) -> float:
        """The chance of a ratio this far from 1, either way, if the true times are equal."""
        distance = abs(math.log(self.value)) / self.error
        return 2 * float(special.stdtr(self.degrees_of_freedom, -distance))


def ratio_of(
    numerator: Timing, denominator: Timing, drift: float = 0.0, offset_us: float = 0.0
) -> Ratio:
    """Welch's test on the logarithms of two medians, with two more sources of error.

    Both are standard deviations: `drift` is a share of the time, and `offset_us` adds to it.

    A rank test would not do: it knows nothing of drift, so it finds identical runs different, and
    with ten samples a side its smallest p-value is too large to stand out among thousands of rows.
    """
    offset = offset_us / math.sqrt(numerator.median_us * denominator.median_us)
    variance = numerator.error**2 + denominator.error**2 + max(drift, LEAST_DRIFT) ** 2
    variance += offset**2
    doubt = sum(each.error**4 / max(each.count - 1, 1) for each in (numerator, denominator))
    doubt += drift**4 / _DRIFT_FREEDOM
    freedom = variance**2 / doubt if doubt else math.inf
    return Ratio(
        numerator.median_us / denominator.median_us, math.sqrt(variance), min(freedom, 1e3)
    )


def can_tell_apart(one: Timing, other: Timing) -> bool:
    """Whether two rows of one run differ. A single sample says nothing of its own spread."""
    return min(one.count, other.count) > 1 and ratio_of(one, other).p_value < SIGNIFICANCE


def adjusted(p_values: Sequence[float]) -> list[float]:
    """Benjamini and Hochberg's adjustment, which SciPy has only from 1.11.

    If nothing changed, any adjusted value is under a level with at most that probability.
    """
    order = np.argsort(p_values)
    scaled = np.asarray(p_values, dtype=float)[order] * len(order) / np.arange(1, len(order) + 1)
    result = np.empty(len(order))
    result[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return [min(float(value), 1.0) for value in result]
