"""Times each function of the module beside what its user has today, and prints Markdown tables.

    python3 scripts/time_module.py [numpy|cupy|torch]...

A time is the median wall time of a repeated call and a wait for the device, in µs.
"""

import importlib
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

import pentathlon as pt

Call = Callable[[], object]
Row = tuple[str, Call, Call | None]
"""Its title, our call, and the peer's if there is one."""

SECONDS_FOR_A_CALL = 0.1
RANDOM = np.random.default_rng(1)


class Library:
    """NumPy with SciPy, CuPy, or PyTorch on the GPU."""

    def __init__(self, name: str) -> None:
        self.name, self.xp = name, importlib.import_module(name)
        self.is_torch = name == "torch"
        self.put: Callable[[Any], Any] = self.xp.asarray
        self.wait: Call = lambda: None
        if self.is_torch:
            self.put, self.wait = partial(self.xp.tensor, device=0), self.xp.cuda.synchronize
        elif name == "cupy":
            self.wait = self.xp.cuda.runtime.deviceSynchronize
        self.stable: dict[str, Any] = {"stable": True} if self.is_torch else {"kind": "stable"}

    def draw(self, *shape: int, dtype: str = "float32") -> Any:
        """Numbers from 0 up to 256."""
        return self.put((256 * RANDOM.random(shape, np.float32)).astype(dtype))

    def time(self, call: Call) -> float:
        """The first two calls are not counted, unless the second takes long."""
        samples: list[float] = []
        while len(samples) < 2 or sum(samples[1:]) < SECONDS_FOR_A_CALL:
            self.wait()
            start = time.perf_counter()
            call()
            self.wait()
            samples.append(time.perf_counter() - start)
        return 1e6 * statistics.median(samples[2:] or samples[1:])


def sorts(library: Library) -> Iterator[Row]:
    """Of normal floats."""
    for power in (*range(10, 21, 2), 24):
        keys = library.put(RANDOM.normal(size=2**power).astype(np.float32))
        for name in ("sort", "argsort"):
            peer = getattr(library.xp, "sort" if library.is_torch else name)
            ours = partial(getattr(pt, name), keys)
            yield f"`{name}`, 2^{power}", ours, partial(peer, keys, **library.stable)


def filters(library: Library, side: int, dtype: str, size: int) -> Iterator[Row]:
    """The nine of `ndimage`. Weights are of the image's kind."""
    module = "scipy.ndimage" if library.name == "numpy" else "cupyx.scipy.ndimage"
    image, weights = library.draw(side, side, dtype=dtype), library.draw(size, size)
    weights /= weights.sum()
    line = weights.sum(0)
    second_arguments = {"gaussian_filter": size // 2 / 4}
    second_arguments |= {"correlate": weights, "convolve": weights}
    second_arguments |= {"correlate1d": line, "convolve1d": line}
    for name in pt.ndimage.__all__:
        given = image, second_arguments.get(name, size)
        peer = getattr(importlib.import_module(module), name)
        title = f"`{name}`, {size} on {side}² {dtype}"
        yield title, partial(getattr(pt.ndimage, name), *given), partial(peer, *given)


def others(library: Library, side: int) -> Iterator[Row]:
    """Beside the array expressions that a user would write."""
    xp, x, assigned = library.xp, library.draw(side, side), library.draw(side, side) < 128
    rows = library.put(np.arange(4)[:, None])

    def star(u: Any) -> Any:
        return u[1:-1, 1:-1] / 2 + (u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]) / 8

    def steps() -> None:
        u = x + 0
        for _ in range(16):
            u[1:-1, 1:-1] = star(u)

    def resolve() -> Any:
        flags = assigned.reshape(-1, 4, side)
        best = xp.where(flags, x.reshape(flags.shape), -np.inf).argmax(1)
        return flags & (rows == best[:, None])

    def fold() -> list[Any]:
        return [data[: len(data) // n * n].reshape(-1, n).sum(0) for n in periods]

    weights = np.array([[0, 1, 0], [1, 4, 1], [0, 1, 0]], np.float32) / 8
    data, periods = library.draw(side * 64), list(range(100, 164))
    grid, points = library.draw(side // 4, side // 4) < 250, RANDOM.random((side // 2, 2))
    at = f" on {side}²"
    yield (
        "`stencilfun`, 3×3" + at,
        lambda: pt.stencilfun(weights, x, shape="valid"),
        lambda: star(x),
    )
    yield "`iterate`, 16 steps" + at, lambda: pt.iterate(weights, x, steps=16), steps
    yield "`resolve`" + at, lambda: pt.resolve(assigned, x, 4), resolve
    yield "`extract`" + at, lambda: pt.extract(x, (1, 1), (side, side)), lambda: x[1:, 1:] + 0
    yield f"`fetch`, 64 periods of {len(data)}", lambda: pt.fetch(data, periods), fold
    voxel = 1 / (len(grid) - 1)
    yield f"`visibility`, {len(points)} nodes", lambda: pt.visibility(grid, points, voxel), None


def print_table(library: Library, rows: Iterator[Row]) -> None:
    """It ends with the geometric mean of the gains."""
    print(f"| Call | Pentathlon | {library.name} | Times as fast |\n|---|--:|--:|--:|")
    gains = []
    for title, ours, peer in rows:
        own = library.time(ours)
        if peer:
            gains.append(library.time(peer) / own)
        beside = f"{gains[-1] * own:,.0f} | {gains[-1]:.1f}" if peer else "|"
        print(f"| {title} | {own:,.0f} | {beside} |", flush=True)
    print(f"| Geometric mean | | | {statistics.geometric_mean(gains):.1f} |\n")


def main() -> None:
    """A host gets smaller images, since SciPy's median takes minutes otherwise."""
    for library in map(Library, sys.argv[1:] or ["numpy"]):
        side = 1000 if library.name == "numpy" else 6000
        print_table(library, sorts(library))
        print_table(library, (row for each in (64, side) for row in others(library, each)))
        if not library.is_torch:
            print_table(library, filters(library, 64, "float32", 3))
            shapes = [(side, dtype, size) for dtype in ("float32", "uint8") for size in (3, 7, 15)]
            print_table(library, (row for each in shapes for row in filters(library, *each)))


if __name__ == "__main__":
    main()
