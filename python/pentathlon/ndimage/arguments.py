"""Reads arguments as SciPy's filters do, and refuses them with the same types of error."""

import operator
from collections.abc import Iterable, Sequence
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from pentathlon.operations import arrays
from pentathlon.operations.library import Array

Output = Array | DTypeLike | None
Axes = int | Iterable[int] | None

_AxisError: type[ValueError] = getattr(np, "exceptions", np).AxisError

_BOUNDARIES = {
    **{name: name for name in ("reflect", "constant", "nearest", "mirror", "wrap")},
    "grid-mirror": "reflect",
    "grid-constant": "constant",
    "grid-wrap": "wrap",
}


def real_array(name: str, value: ArrayLike) -> Array:
    """The library has no complex numbers."""
    if np.iscomplexobj(value):
        raise NotImplementedError(f"`{name}`: complex numbers are not served")
    return arrays.as_array(name, value)


def output_for(array: Array, output: Any) -> Array:
    """The caller's array, or a new one of the given type, or else of the input's."""
    if type(output).__module__ == "torch":
        output = str(output).removeprefix("torch.")
    if not arrays.is_array(output):
        output = np.empty_like(array, array.dtype if output is None else np.dtype(output))
    if output.shape != array.shape:
        raise RuntimeError(f"`output`: has shape {output.shape}, but the input {array.shape}")
    if output.dtype.kind == "c" or np.float16 in (array.dtype, output.dtype):
        raise NotImplementedError(f"{array.dtype} to {output.dtype} is not served")
    if output.dtype.kind not in "biuf":
        raise RuntimeError(f"`output`: must hold numbers, not {output.dtype}")
    return cast(Array, output)


def axes_of(axes: Axes, rank: int) -> list[int]:
    """In the caller's order, and counted from the front."""
    if axes is None:
        return list(range(rank))
    given = [*map(operator.index, axes if isinstance(axes, Iterable) else [axes])]
    if any(not -rank <= axis < rank for axis in given):
        raise _AxisError(f"one of the axes {given} is out of range for an array of rank {rank}")
    counted = [axis % rank for axis in given]
    if len(set(counted)) < len(counted):
        raise ValueError(f"`axes`: must be unique, but are {given}")
    return counted


def origins_of(origin: int | Iterable[int], axes: Sequence[int], rank: int) -> dict[int, int]:
    """For a window that is no product of axes. If it has all axes, SciPy ignores their order."""
    listed = sorted(axes) if len(axes) == rank else axes
    return dict(zip(listed, each("origin", origin, axes), strict=True))


def each(name: str, value: Any, axes: Sequence[int]) -> list[Any]:
    """One value for each axis. A single one serves them all."""
    values = [value] * len(axes) if isinstance(value, str) or not np.iterable(value) else [*value]
    if len(values) != len(axes):
        raise RuntimeError(f"`{name}`: has {len(values)} values, but there are {len(axes)} axes")
    return values


def boundary_of(mode: object) -> str:
    """The library's name for one of SciPy's modes."""
    if not isinstance(mode, str):
        raise RuntimeError("`mode`: a sequence of modes is not supported by this filter")
    if mode not in _BOUNDARIES:
        raise RuntimeError(f"`mode`: {mode!r} is not one of {', '.join(_BOUNDARIES)}")
    return _BOUNDARIES[mode]


def before_of(extent: int, origin: int) -> int:
    """How many elements of a window lie before its output."""
    before = extent // 2 + operator.index(origin)
    if not 0 <= before < extent:
        raise ValueError(
            f"`origin`: is {origin}, but for a window of {extent} must be from {-(extent // 2)} to "
            f"{(extent - 1) // 2}"
        )
    return before
