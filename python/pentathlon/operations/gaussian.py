"""The weights of a Gaussian blur."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import DTypeLike

from pentathlon.operations.library import Array
from pentathlon.operations.separable import Separable

#: A wider bell would have more weights than any array has use for.
MAX_SIGMA = 1e6


def bell(sigma: float, radius: int) -> Array:
    """A Gaussian from -`radius` to `radius`, scaled to a sum of 1."""
    if radius == 0:
        return np.ones(1)
    heights: Array = np.exp(-0.5 * (np.arange(-radius, radius + 1) / sigma) ** 2)
    heights /= heights.sum()
    return heights


def gaussian(sigmas: Sequence[float], dtype: DTypeLike) -> Separable:
    """The weights of SciPy's `gaussian_filter`: a bell on each axis, cut off at four sigma."""
    return Separable(*(bell(sigma, int(4 * sigma + 0.5)).astype(dtype) for sigma in sigmas))
