"""A first attempt at a stable sort: the array library's own.

Widen the annotation, as in `pt.SortTask | pt.SortPairsTask`, to serve further cases.
"""

import numpy as np

import pentathlon as pt


def solve(task: pt.SortTask[np.uint32]) -> None:
    """Equal integers cannot be told apart, so any sort of them is stable."""
    task.xp.asarray(task.keys).sort()  # task.xp is NumPy on a host, and CuPy on a GPU.
