"""The filters that pick one element of a window."""

import warnings
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from pentathlon.ndimage import arguments
from pentathlon.ndimage.arguments import Axes, Output, before_of, boundary_of, each
from pentathlon.ndimage.sliding import Side, deliver, slide
from pentathlon.operations.kinds import any_kind
from pentathlon.operations.library import Array

Size = int | Iterable[int] | None
Mode = str | Sequence[str]
Origin = int | Iterable[int]


def _extents(op: str, size: Size, footprint: ArrayLike | None, axes: list[int]) -> dict[int, int]:
    if footprint is None:
        if size is None:
            raise RuntimeError("give either `size` or `footprint`")
        extents = [*map(int, each("size", size, axes))]
        if op == "median" and min(extents, default=1) < 1:
            raise RuntimeError(f"`size`: must be 1 or more, but is {size}")
        return dict(zip(sorted(axes) if op == "median" else axes, extents, strict=True))
    if size is not None:
        warnings.warn("ignoring size because footprint is set", UserWarning, stacklevel=2)
    marks = np.asarray(footprint, bool)
    if not marks.any():
        raise ValueError("`footprint`: has no true element")
    if marks.ndim != len(axes):
        raise RuntimeError(f"`footprint`: has shape {marks.shape}, but needs {len(axes)} axes")
    if not marks.all():
        raise NotImplementedError("`footprint`: only a full rectangle is served")
    return dict(zip(sorted(axes) if op == "median" else axes, marks.shape, strict=True))


def _holds(dtype: np.dtype[np.generic], cval: float) -> bool:
    with np.errstate(invalid="ignore", over="ignore"):
        rounded = np.array(cval).astype(dtype)
    return bool(np.isfinite(rounded) == np.isfinite(cval) if dtype.kind == "f" else rounded == cval)


def _pick(
    op: str,
    input: ArrayLike,
    size: Size,
    footprint: ArrayLike | None,
    output: Output,
    mode: Mode,
    cval: float,
    origin: Origin,
    axes: Axes,
) -> Array:
    x = arguments.real_array("input", input)
    along = arguments.axes_of(axes, x.ndim)
    extents = _extents(op, size, footprint, along)
    modes = each("mode", boundary_of(mode) if op == "median" else mode, along)
    origins = dict(zip(along, each("origin", origin, along), strict=True))
    if op == "median":
        origins = arguments.origins_of(origin, along, x.ndim)
        cval = deliver(np.array([cval]), np.empty(1, x.dtype)).item()
    window = {
        axis: Side(extents[axis], before_of(extents[axis], origins[axis]), boundary_of(name))
        for axis, name in zip(along, modes, strict=True)
        if extents[axis] > 1
    }
    result = arguments.output_for(x, output)
    if x.size == 0 or not window:
        return deliver(x, result)
    if any(side.boundary == "constant" for side in window.values()) and not _holds(x.dtype, cval):
        x = x.astype(np.float64)
    return deliver(slide(op, x, window, cval, result), result)


@any_kind("input")
def minimum_filter(
    input: ArrayLike,
    size: Size = None,
    footprint: ArrayLike | None = None,
    output: Output = None,
    mode: Mode = "reflect",
    cval: float = 0.0,
    origin: Origin = 0,
    *,
    axes: Axes = None,
) -> Array:
    """The least element of each window."""
    return _pick("min", input, size, footprint, output, mode, cval, origin, axes)


@any_kind("input")
def maximum_filter(
    input: ArrayLike,
    size: Size = None,
    footprint: ArrayLike | None = None,
    output: Output = None,
    mode: Mode = "reflect",
    cval: float = 0.0,
    origin: Origin = 0,
    *,
    axes: Axes = None,
) -> Array:
    """The greatest element of each window."""
    return _pick("max", input, size, footprint, output, mode, cval, origin, axes)


@any_kind("input")
def median_filter(
    input: ArrayLike,
    size: Size = None,
    footprint: ArrayLike | None = None,
    output: Output = None,
    mode: Mode = "reflect",
    cval: float = 0.0,
    origin: Origin = 0,
    *,
    axes: Axes = None,
) -> Array:
    """The median of each window, or of an even number of elements the upper one."""
    return _pick("median", input, size, footprint, output, mode, cval, origin, axes)
