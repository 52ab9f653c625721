"""A first attempt at the matrix of visible pairs: walk the lines of all pairs in range at once.

Most lines are blocked early, and yet are walked to their end. Could those drop out?
"""

from typing import Any

import pentathlon as pt


def solve(task: pt.VisibilityTask[Any]) -> None:
    """The answer must be exact to the bit, so the arithmetic has the order of the definition."""
    xp = task.xp  # NumPy on a host, and CuPy on a GPU.
    voxels, points, distances = map(xp.asarray, (task.map, task.positions, task.distances))

    def rounded(x: Any) -> Any:
        return xp.floor(x) + (x - xp.floor(x) >= 0.5)

    distances[...] = 0
    for coordinate in points.T:
        distances += xp.square(coordinate[:, None] - coordinate)
    xp.sqrt(distances, out=distances)
    first, second = xp.nonzero(xp.triu(distances <= task.radius, 1))
    lengths = distances[first, second]
    distances[...] = 0
    if len(first) == 0:
        return

    # A line runs from the lower node to the higher, between voxels that count from 1.
    places = rounded(points / task.voxel_size + 1)
    start, moves = places[first], places[second] - places[first]
    lead = abs(moves).argmax(axis=1)[:, None]
    begin, span = (xp.take_along_axis(each, lead, 1) for each in (start, moves))
    divisor = xp.where(span == 0, 1, span)
    for step in range(int(abs(span).max()) + 1):
        t = xp.minimum(begin, begin + span) + xp.minimum(step, abs(span))
        exact = t * moves / divisor - moves / divisor * begin + start
        x, y, z = xp.where(lead == xp.arange(3), t, rounded(exact)).astype(int).T - 1
        lengths *= voxels[x, y, z] != 0
    distances[first, second] = distances[second, first] = lengths
