"""A first attempt at copying a box: the array library's own slices.

Add `| pt.InsertTask` to the annotation, and a branch for it, to serve further cases.
"""

from typing import Any

import numpy as np

import pentathlon as pt


def solve(task: pt.ExtractTask[Any]) -> None:
    """The two arrays may differ in their layout."""
    xp = task.xp  # NumPy on a host, and CuPy on a GPU.
    box = tuple(map(slice, task.begin, np.add(task.begin, task.output.shape)))
    xp.asarray(task.output)[...] = xp.asarray(task.source)[box]
