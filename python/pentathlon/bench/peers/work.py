"""The tasks as the peers' libraries take them.

Arrays are in C order. So a stencil's axes are z, y and x, where the task has x, y and z.
"""

import functools
import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pentathlon.tasks.definitions import IterateTask, ResolveTask, StencilTask, Task, WindowTask

PeerTask = ResolveTask[Any, Any] | StencilTask[Any] | IterateTask[Any] | WindowTask
Array = Any
"""One of the peer's library."""
Call = Callable[[], object]


def set_up_once(set_up: Callable[[Any], Call]) -> Callable[[PeerTask], Call]:
    """A peer gets one task for all calls of a row, and the first of those is not timed."""
    return functools.lru_cache(1)(set_up)


def library(task: Task, name: str) -> Any:
    """A module, which may be installed and yet not load."""
    try:
        return importlib.import_module(name)
    except (ImportError, OSError) as error:
        task.decline(f"{name} does not load: {error}")


@dataclass(frozen=True)
class Groups:
    """Each array is groups × group size × columns."""

    assigned: Array
    gain: Array
    output: Array


def groups_of(task: ResolveTask[Any, Any], share: Callable[[Any], Array]) -> Groups:
    """`share` gives an array to the peer's library. In a column-major matrix, each is a group."""
    rows, columns = task.gain.shape
    if rows == 0 or rows % task.group_size:
        task.decline("it serves only whole groups")
    arrays = map(share, (task.assigned, task.gain, task.output))
    if task.gain.strides[0] < task.gain.strides[1]:
        return Groups(*(each.T.reshape(-1, task.group_size, 1) for each in arrays))
    return Groups(*(each.reshape(-1, task.group_size, columns) for each in arrays))


@dataclass(frozen=True)
class Stencil:
    """The shape is `same`, and the padding 0. Each of `weights` gives one of the outputs."""

    input: Array
    outputs: Sequence[Array]
    window: tuple[int, ...]
    weights: Sequence[NDArray[Any]]
    stride: tuple[int, ...] = (1, 1, 1)
    boundary: str = "constant"
    #: Of a large window, as its definition names it. A small one without weights is the maximum.
    function: str = ""

    @property
    def halo(self) -> tuple[int, ...]:
        """How far the window reaches past its centre on each axis."""
        return tuple(extent // 2 for extent in self.window)

    @property
    def weighs_floats(self) -> bool:
        """Whether it is a convolution that PyTorch has a call for."""
        return bool(self.weights) and self.input.itemsize > 1


def _in_c_order(numbers: Sequence[float]) -> tuple[int, ...]:
    return (1, 1, 1, *map(int, reversed(numbers)))[-3:]


def stencil_of(
    task: StencilTask[Any] | IterateTask[Any] | WindowTask,
    share: Callable[[Any], Array],
    to_host: Callable[[Array], NDArray[Any]],
) -> Stencil:
    """Of an IterateTask it is one step, whose output is its input."""

    def reversed_axes(array: Any) -> Array:
        return share(array).swapaxes(0, 2)

    if isinstance(task, WindowTask):
        case, outputs = task.definition, [*map(reversed_axes, task.outputs)]
        window = _in_c_order(case["window"])
        weights = np.array(case.get("weights", []), np.float32).reshape(-1, *window)
        named = {key: case[key] for key in ("boundary", "function") if key in case}
        return Stencil(reversed_axes(task.input), outputs, window, [*weights], **named)
    weights = to_host(reversed_axes(task.weights))
    if task.padding != 0 or any(
        2 * k + 1 != n for k, n in zip(task.before, weights.T.shape, strict=True)
    ):
        task.decline("it serves only centred windows with a padding of 0")
    if isinstance(task, IterateTask):
        field, boundary = reversed_axes(task.field), "wrap" if task.is_periodic else "constant"
        return Stencil(field, [field], weights.shape, [weights], boundary=boundary)
    arrays = reversed_axes(task.input), [reversed_axes(task.output)]
    return Stencil(*arrays, weights.shape, [weights], task.stride[::-1])
