"""The tasks that a kernel may solve. kernels/pentathlon/task.hpp defines each answer.

Members have the names, the extents and the layouts that they have in C++.
"""

import importlib
from collections.abc import Callable
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, ClassVar, Generic, NamedTuple, NoReturn, TypeVar

import numpy as np
from numpy.typing import NDArray

_T = TypeVar("_T", bound=np.generic)
_Gain = TypeVar("_Gain", bound=np.generic)
_Triple = tuple[int, int, int]

_KEYS = ("uint32", "int32", "uint64", "int64", "float32", "float64")
_REALS = ("float32", "float64")
_WIDTHS = ("uint8", "uint16", *_REALS)
_VOXELS = ("uint8", "float64")


class Form(NamedTuple):
    """Of an array. Its order is "C" or "F", or None where the harness gives strides."""

    rank: int
    order: str | None


_VECTOR = Form(1, "C")
_ROWS = Form(2, "C")
_VOLUME = Form(3, "F")
_STRIDED = Form(3, None)


class DeclinedError(BaseException):
    """Ends a call. A kernel's own `except Exception` does not catch it."""


@dataclass(eq=False)
class Task:
    """On a host the arrays are NumPy's. On a GPU they have `__dlpack__`."""

    #: The types that each parameter may be, and the form of each array.
    parameters: ClassVar[tuple[tuple[str, ...], ...]] = ()
    forms: ClassVar[dict[str, Form]] = {}

    #: The handle of the GPU's stream for all of the work, or None on a host. It is the current one
    #: of CuPy and of PyTorch.
    stream: int | None
    #: How many of the host's the variants use.
    threads: int
    #: For a peer: a step that puts its results into the outputs, and a note for its row.
    copy_out: Callable[[], object] | None = field(default=None, kw_only=True)
    note: str = field(default="", kw_only=True)

    def __setattr__(self, name: str, value: object) -> None:
        if name in self.forms and vars(self).get(name, value) is not value:
            raise TypeError(f"task.{name} cannot be replaced; write into it, as in [...] = result")
        super().__setattr__(name, value)

    @property
    def xp(self) -> ModuleType:
        """NumPy on a host, and CuPy on a GPU. Its `asarray` takes an array without a copy."""
        try:
            return np if self.stream is None else importlib.import_module("cupy")
        except ModuleNotFoundError:
            self.decline("CuPy is not installed")

    def decline(self, reason: str) -> NoReturn:
        """End the call. The row is skipped, and shows `reason`."""
        raise DeclinedError(reason)


@dataclass(eq=False)
class SortTask(Task, Generic[_T]):
    """Sort `keys` in place, rising and stably. NaNs come last."""

    parameters = (_KEYS,)
    forms: ClassVar = {"keys": _VECTOR}
    keys: NDArray[_T]


@dataclass(eq=False)
class SortPairsTask(Task, Generic[_T]):
    """The same, and each value moves with its key."""

    parameters = (_KEYS,)
    forms: ClassVar = {"keys": _VECTOR, "values": _VECTOR}
    keys: NDArray[_T]
    values: NDArray[np.uint32]


@dataclass(eq=False)
class SortSegmentsTask(Task, Generic[_T]):
    """The same, for each segment between two consecutive offsets."""

    parameters = (_KEYS,)
    forms: ClassVar = {"keys": _VECTOR, "offsets": _VECTOR}
    keys: NDArray[_T]
    offsets: NDArray[np.int32]


@dataclass(eq=False)
class ResolveTask(Task, Generic[_T, _Gain]):
    """Mark the assigned entry with the highest gain in each group and column, in either layout."""

    parameters = (("int32", "uint8"), _REALS)
    forms: ClassVar = {"assigned": _ROWS, "gain": _ROWS, "output": _ROWS}
    assigned: NDArray[_T]
    gain: NDArray[_Gain]
    output: NDArray[_T]
    group_size: int


@dataclass(eq=False)
class StencilTask(Task, Generic[_T]):
    """A weighted sum of each window, with `padding` outside the input."""

    parameters = (_REALS,)
    forms: ClassVar = {"input": _VOLUME, "weights": _VOLUME, "output": _VOLUME}
    input: NDArray[_T]
    weights: NDArray[_T]
    output: NDArray[_T]
    stride: _Triple
    before: _Triple
    padding: float


@dataclass(eq=False)
class IterateTask(Task, Generic[_T]):
    """Replace `field`, `steps` times over, by its weighted sums."""

    parameters = (_REALS,)
    forms: ClassVar = {"field": _VOLUME, "weights": _VOLUME}
    field: NDArray[_T]
    weights: NDArray[_T]
    before: _Triple
    steps: int
    is_periodic: bool
    padding: float


@dataclass(eq=False)
class ExtractTask(Task, Generic[_T]):
    """Copy the box of `source` that starts at `begin`, bit for bit."""

    parameters = (_WIDTHS,)
    forms: ClassVar = {"source": _STRIDED, "output": _STRIDED}
    source: NDArray[_T]
    output: NDArray[_T]
    begin: _Triple


@dataclass(eq=False)
class InsertTask(Task, Generic[_T]):
    """Copy `input` into the box of `target` that starts at `begin`."""

    parameters = (_WIDTHS,)
    forms: ClassVar = {"input": _STRIDED, "target": _STRIDED}
    input: NDArray[_T]
    target: NDArray[_T]
    begin: _Triple


@dataclass(eq=False)
class FetchTask(Task):
    """Fold `data` at each of the `periods`, into a column of `output`."""

    forms: ClassVar = {"data": _VECTOR, "periods": _VECTOR, "output": Form(2, "F")}
    data: NDArray[np.float32]
    periods: NDArray[np.float64]
    output: NDArray[np.float32]


@dataclass(eq=False)
class VisibilityTask(Task, Generic[_T]):
    """The distances of the `positions` that are within `radius` and see each other, or else 0."""

    parameters = (_VOXELS,)
    forms: ClassVar = {"map": _STRIDED, "positions": _ROWS, "distances": _ROWS}
    map: NDArray[_T]
    positions: NDArray[np.float64]
    distances: NDArray[np.float64]
    voxel_size: float
    radius: float


@dataclass(eq=False)
class VisibilitySegmentsTask(Task, Generic[_T]):
    """A flag for each row of `starts` that sees the same row of `ends`."""

    parameters = (_VOXELS,)
    forms: ClassVar = {"map": _STRIDED, "starts": _ROWS, "ends": _ROWS, "flags": _VECTOR}
    map: NDArray[_T]
    starts: NDArray[np.float64]
    ends: NDArray[np.float64]
    flags: NDArray[np.uint8]
    voxel_size: float


TASKS: dict[str, type[Task]] = {each.__name__: each for each in Task.__subclasses__()}


@dataclass(eq=False)
class WindowTask(Task):
    """For a peer: a case of stencil that no task describes, with its `definition` instead."""

    input: NDArray[Any]
    outputs: list[NDArray[Any]]
    definition: dict[str, Any]
