"""The interfaces of a case and of an array library, as measuring.py uses them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from numpy.typing import NDArray

HostArray = NDArray[Any]
# A PyTorch tensor or a CuPy array.
DeviceArray = Any
Definition = Mapping[str, Any]
"""A case as its binary describes it. See docs/formats.md."""


class NotApplicableError(Exception):
    """The peer cannot serve this input or backend, so its row is skipped."""


@dataclass(frozen=True)
class Task:
    """A case at one size, on the host. An output may be off by `bound`, and is exact at 0."""

    inputs: Sequence[HostArray]
    expected: Sequence[HostArray]
    bound: float = 0.0
    steps: int = 1

    @property
    def bytes(self) -> int:
        """Logical bytes read and written, as the floor counts them."""
        return self.steps * sum(array.nbytes for array in (*self.inputs, *self.expected))


class Case(Protocol):
    """The shapes, types and distribution of one of a suite's cases."""

    def shape(self, size: int) -> tuple[int, ...]:
        """The extents of each input."""

    def task(self, size: int, seed: int) -> Task:
        """Make the inputs, and the answer by a plain reference."""


def in_c_order(numbers: Sequence[float]) -> tuple[int, int, int]:
    """Up to three extents of a definition, which has the fastest axis first, as NumPy has them."""
    x, y, z = (*map(int, numbers), 1, 1, 1)[:3]
    return z, y, x


def shapes_of(definition: Definition) -> dict[int, tuple[int, int, int]]:
    """The input's extents at each size."""
    return {int(size): in_c_order(extents) for size, extents in definition["extents"].items()}


@dataclass(frozen=True)
class Trial:
    """A peer that is ready to be timed. `run` queues one call and returns its outputs."""

    run: Callable[[], Sequence[DeviceArray]]
    note: str


class Library(Protocol):
    """An array library on one device."""

    on_gpu: bool

    def prepare(self, peer: str, case: Case, inputs: Sequence[DeviceArray]) -> Trial:
        """Do a peer's untimed set-up, or raise NotApplicableError."""

    def upload(self, array: HostArray) -> DeviceArray:
        """Copy an array to the device."""

    def download(self, array: DeviceArray) -> HostArray:
        """Copy an array to the host."""

    def fence(self) -> None:
        """Wait for all queued work."""

    def time_cold(self, call: Callable[[], object]) -> float:
        """Flush the caches and time one call in µs, as the harness's stopwatch.cpp does."""

    def is_out_of_memory(self, error: Exception) -> bool:
        """Whether an error says that the device's memory ran out."""

    def release_memory(self) -> None:
        """Give the library's pool of free blocks back to the device."""
