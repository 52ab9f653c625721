"""A first attempt at resolve: go down the rows of all groups at once.

Each row makes several temporary arrays. Could one kernel do without them?
"""

import numpy as np

import pentathlon as pt


def solve(task: pt.ResolveTask[np.int32, np.float64]) -> None:
    """Leave out the types, as in `pt.ResolveTask`, to serve all cases."""
    xp, size = task.xp, task.group_size  # task.xp is NumPy on a host, and CuPy on a GPU.
    assigned, gain, output = map(xp.asarray, (task.assigned, task.gain, task.output))
    best = xp.zeros_like(gain[::size])
    winner = xp.full(best.shape, -1)
    rows = range(min(size, len(gain)))
    for row in rows:
        offer = gain[row::size]
        held, holder = best[: len(offer)], winner[: len(offer)]  # The last group may be short.
        beats_nan = xp.isnan(held) & ~xp.isnan(offer)
        wins = (assigned[row::size] != 0) & ((holder < 0) | (offer > held) | beats_nan)
        xp.copyto(held, offer, where=wins)
        xp.copyto(holder, row, where=wins)
    for row in rows:
        output[row::size] = winner[: len(output[row::size])] == row
