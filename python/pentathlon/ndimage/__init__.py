"""Nine filters of `scipy.ndimage`, with its signatures, defaults, result types and centring.

An argument that is not served raises NotImplementedError. docs/python.md lists those.
"""

from pentathlon.ndimage.linear import (
    convolve,
    convolve1d,
    correlate,
    correlate1d,
    gaussian_filter,
    uniform_filter,
)
from pentathlon.ndimage.ranks import maximum_filter, median_filter, minimum_filter

__all__ = [
    "convolve",
    "convolve1d",
    "correlate",
    "correlate1d",
    "gaussian_filter",
    "maximum_filter",
    "median_filter",
    "minimum_filter",
    "uniform_filter",
]
