"""A first attempt at folding samples at trial periods: gather and add, one trial after another.

Each trial makes an index for each sample. Could one kernel serve all trials without those?
"""

import pentathlon as pt


def solve(task: pt.FetchTask) -> None:
    """A long sum in float32 would drift too far from the exact one."""
    xp = task.xp  # NumPy on a host, and CuPy on a GPU.
    data, output = xp.asarray(task.data), xp.asarray(task.output)
    output[...] = 0
    for trial, period in enumerate(xp.asarray(task.periods).tolist()):
        starts = xp.floor(xp.arange(int(len(data) / period)) * period + 0.5).astype(int)
        samples = data[starts[:, None] + xp.arange(int(period))]
        output[: int(period), trial] = samples.sum(axis=0, dtype=float)
