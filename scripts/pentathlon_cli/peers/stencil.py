"""The cases of suites/stencil, with a SciPy reference.

Arrays are in C order with the axes z, y, x, which is the memory of the suite's `LayoutLeft` View,
and of its mirrored `LayoutRight` one.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from pentathlon_cli.peers.tasks import HostArray, Task

MAP_SHAPE = (11, 1701, 1701)


@dataclass(frozen=True, eq=False)
class StencilCase:
    """Shape `same` with a padding of 0. Each of `weights` gives one output; none, the maximum."""

    size_unit: ClassVar[str] = "elements"

    element_type: str
    window: tuple[int, int, int]
    weights: Sequence[HostArray] = ()
    stride: tuple[int, int, int] = (1, 1, 1)

    @property
    def halo(self) -> tuple[int, ...]:
        """How far the window reaches past its centre on each axis."""
        return tuple(extent // 2 for extent in self.window)

    @property
    def kept(self) -> tuple[slice, ...]:
        """Which outputs the stride keeps."""
        return tuple(slice(None, None, step) for step in self.stride)

    def shape(self, size: int) -> tuple[int, ...]:
        """The input's extents."""
        if size == np.prod(MAP_SHAPE):
            return MAP_SHAPE
        extents = split_evenly(size, 3 if self.window[0] > 1 else 2)
        return (1, *reversed(extents))[-3:]

    def task(self, size: int, seed: int) -> Task:
        """Draw the input: any bytes, or numbers from 0 to 1."""
        from scipy import ndimage  # slow to load

        random = np.random.default_rng(seed)
        if not self.weights:
            image = random.integers(0, 256, self.shape(size), np.uint8)
            return Task([image], [ndimage.maximum_filter(image, self.window, mode="constant")])
        numbers = random.random(self.shape(size), np.dtype(self.element_type))
        # SciPy sums in double, whatever the type.
        sums = [ndimage.correlate(numbers, each, mode="constant") for each in self.weights]
        largest_sum = max(float(np.abs(each).sum()) for each in self.weights)
        bound = float(np.prod(self.window) * np.finfo(numbers.dtype).eps) * largest_sum
        return Task([numbers], [np.ascontiguousarray(each[self.kept]) for each in sums], bound)


def split_evenly(size: int, axes: int) -> list[int]:
    """Extents with the product `size`, larger first, as `harness::split_evenly` gives them."""
    factors, prime = [], 2
    while prime * prime <= size:
        if size % prime:
            prime += 1
        else:
            factors.append(prime)
            size //= prime
    extents = [1] * axes
    for factor in (size, *reversed(factors)):
        extents[extents.index(min(extents))] *= factor
    return sorted(extents, reverse=True)


def _linear(element_type: str, *weights: HostArray) -> StencilCase:
    depth, height, width = weights[0].shape
    typed = [each.astype(element_type) for each in weights]
    return StencilCase(element_type, (depth, height, width), typed)


# All differ and none is 0 or 1, so that a flipped window shows and no product can be left out.
_5X5 = np.arange(1, 26).reshape(1, 5, 5) / 325
_SOBEL_X = np.outer([1, 2, 1], [-1, 0, 1]).reshape(1, 3, 3)
_CONV5X5_F32 = _linear("float32", _5X5)

CASES = {
    "conv5x5-f32": _CONV5X5_F32,
    "conv5x5-f64": _linear("float64", _5X5),
    "conv5x5-f32-runtime": _CONV5X5_F32,
    "conv5x5-f32-stride2": replace(_CONV5X5_F32, stride=(1, 2, 2)),
    "conv5x5-f32-right": _CONV5X5_F32,
    "box3x3x3-f32": _linear("float32", np.ones((3, 3, 3))),
    "max3x3-u8": StencilCase("uint8", (1, 3, 3)),
    "sobel-f32": _linear("float32", _SOBEL_X, _SOBEL_X.transpose(0, 2, 1)),
}
