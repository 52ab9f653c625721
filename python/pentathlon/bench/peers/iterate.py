"""A case of iterate. Its reference takes all steps at once, in the stencil's eigenvectors."""

from dataclasses import dataclass

import numpy as np

from pentathlon.bench.peers import stencil
from pentathlon.bench.peers.tasks import Definition, HostArray, Task


@dataclass(frozen=True, eq=False)
class StepsCase:
    """The weights of `step` are symmetric along each axis, reach one cell, and add up to 1."""

    step: stencil.StencilCase
    steps: int
    is_periodic: bool

    def shape(self, size: int) -> tuple[int, ...]:
        """The field's extents."""
        return self.step.shape(size)

    def task(self, size: int, seed: int) -> Task:
        """Draw the field: numbers from 0 to 1."""
        dtype = np.dtype(self.step.element_type)
        field = np.random.default_rng(seed).random(self.shape(size), dtype)
        products = self.steps * np.count_nonzero(self.step.weights[0])
        expected = self._after_steps(field.astype(np.float64)).astype(dtype)
        return Task([field], [expected], float(products * np.finfo(dtype).eps), self.steps)

    def _after_steps(self, field: HostArray) -> HostArray:
        """A step scales each Fourier mode, or between edges of 0 each sine."""
        from scipy import fft  # slow to load

        axes = [axis for axis, extent in enumerate(self.step.window) if extent > 1]
        gains = self.step.weights[0].astype(np.float64)
        for extent, taps in zip(field.shape, self.step.window, strict=True):
            modes = np.arange(extent)
            angles = np.pi * (
                2 * modes / extent if self.is_periodic else (modes + 1) / (extent + 1)
            )
            gains = np.tensordot(
                gains, np.cos(np.outer(np.arange(taps) - taps // 2, angles)), (0, 0)
            )
        gains **= self.steps
        with fft.set_workers(-1):
            if self.is_periodic:
                return np.array(fft.ifftn(fft.fftn(field, axes=axes) * gains, axes=axes).real)
            return np.array(fft.idstn(fft.dstn(field, 1, axes=axes) * gains, 1, axes=axes))


def make_case(definition: Definition) -> StepsCase:
    """The case of a definition."""
    step = stencil.make_case({**definition, "stride": []})
    assert isinstance(step, stencil.StencilCase)
    return StepsCase(step, int(definition["steps"][0]), definition["boundary"] == "wrap")
