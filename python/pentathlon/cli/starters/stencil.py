"""A first attempt at a weighted sum: add a shifted slice of the padded input for each weight.

It passes over memory several times for each weight. Could one kernel read the input once?
"""

import numpy as np

import pentathlon as pt


def solve(task: pt.StencilTask[np.float32]) -> None:
    """Leave out the type, as in `pt.StencilTask`, to serve doubles too."""
    xp = task.xp  # NumPy on a host, and CuPy on a GPU.
    source, weights, output = map(xp.asarray, (task.input, task.weights, task.output))
    spans = [count * step for count, step in zip(output.shape, task.stride, strict=True)]
    extents = np.maximum(np.add(spans, weights.shape), np.add(source.shape, task.before))
    padded = xp.full(extents.tolist(), task.padding, source.dtype, order="F")
    padded[tuple(map(slice, task.before, np.add(task.before, source.shape)))] = source
    output[...] = 0
    for tap in np.ndindex(weights.shape):
        output += weights[tap] * padded[tuple(map(slice, tap, np.add(tap, spans), task.stride))]
