"""A first attempt at time steps: pad the field, and add a shifted slice for each weight.

Each step passes over memory many times. Could one kernel take several steps?
"""

import numpy as np

import pentathlon as pt


def solve(task: pt.IterateTask[np.float32]) -> None:
    """Leave out the type, as in `pt.IterateTask`, to serve doubles too."""
    xp = task.xp  # NumPy on a host, and CuPy on a GPU.
    field, weights = xp.asarray(task.field), xp.asarray(task.weights)
    halo = [(k, n - 1 - k) for k, n in zip(task.before, weights.shape, strict=True)]
    for _ in range(task.steps if field.size else 0):
        if task.is_periodic:
            padded = field
            for axis, (before, after) in enumerate(halo):
                extent = field.shape[axis]
                padded = padded.take(xp.arange(-before, extent + after) % extent, axis)
        else:
            padded = xp.pad(field, halo, constant_values=task.padding)
        field[...] = 0
        for tap in np.ndindex(weights.shape):
            field += weights[tap] * padded[tuple(map(slice, tap, np.add(tap, field.shape)))]
