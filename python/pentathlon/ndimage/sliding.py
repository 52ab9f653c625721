"""Runs `stencilfun` as SciPy's filters need it: for any rank and origin, into any type."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from pentathlon.operations import arrays
from pentathlon.operations.library import Arguments, Array
from pentathlon.operations.separable import Separable
from pentathlon.operations.stencil import stencilfun

_MAX_RANK = 3


@dataclass(frozen=True)
class Side:
    """A window along one axis."""

    extent: int = 1
    before: int = 0
    boundary: str = "constant"

    def is_centred(self) -> bool:
        """Whether it lies as that of `stencilfun`'s shape "same"."""
        return self.before == (self.extent - 1) // 2


@dataclass(frozen=True)
class Taps:
    """Weights for SciPy's own rules, under which the result has the input's type."""

    weights: Array
    #: Whether an element under a weight of 0 is left unread, even if it is not finite.
    skips_zeros: bool
    #: Whether float32 is summed as such. All else is summed in double.
    is_single: bool


Window = Mapping[int, Side]
"""By axis. The others have an extent of 1."""
Function = str | Array | Mapping[int, Array] | Taps
"""A name, weights with the window's axes in rising order, or a vector for each of them."""


def _rounded(vector: Array, like: Array) -> Array:
    """The least weights make up for the rounding of the others, so that a blur has no bias."""
    rounded = vector.astype(like.dtype)
    if np.isfinite(rounded).all() and (rounded > 0).all():
        least = rounded == rounded.min()
        rounded[least] += (vector.sum(dtype=float) - rounded.sum(dtype=float)) / least.sum()
    return rounded


def slide(function: Function, x: Array, window: Window, cval: float, out: Array | None) -> Array:
    """The result has the type of `x`. It is `out` if the library can write that, and else new."""
    if not 1 <= x.ndim <= _MAX_RANK:
        return _slide_over_stack(function, x, window, cval)
    sides = [window.get(axis, Side()) for axis in range(x.ndim)]
    extents = [side.extent for side in sides]
    direct = out if out is not None and out.dtype == x.dtype else None
    if isinstance(function, Taps):
        return _correlate(function, x, sides, cval, direct)
    given: str | Array | Separable
    if isinstance(function, Mapping):
        given = Separable(*(_rounded(function.get(k, np.ones(1)), x) for k in range(x.ndim)))
    else:
        given = function if isinstance(function, str) else function.astype(x.dtype).reshape(extents)
    boundaries = [side.boundary for side in sides]
    is_padded = any(side.boundary == "constant" and side.extent > 1 for side in sides)
    outside = (boundaries, cval if is_padded else 0)
    if all(map(Side.is_centred, sides)):
        same: Array = stencilfun(given, x, extents, "same", 1, *outside, out=direct)
        return same
    # The shape "full" has the outputs of every origin.
    is_far_larger = math.prod(np.add(x.shape, extents) - 1.0) > 4 * x.size + 1e6
    if is_far_larger and len(window) > 1 and _is_separable(function):
        return _axis_by_axis(function, x, window, cval)
    full: Array = stencilfun(given, x, extents, "full", 1, *outside)
    firsts = [side.extent - 1 - side.before for side in sides]
    return full[tuple(slice(at, at + n) for at, n in zip(firsts, x.shape, strict=True))]


def _correlate(taps: Taps, x: Array, sides: list[Side], cval: float, out: Array | None) -> Array:
    arguments: Arguments = {
        "x": x,
        "weights": taps.weights.reshape([side.extent for side in sides]),
        "before": np.array([side.before for side in sides], np.int64),
        "boundary": ",".join(side.boundary for side in sides),
        "padding": np.array(cval),
        "skip_zeros": "yes" if taps.skips_zeros else None,
        "single": "yes" if taps.is_single else None,
    }
    return arrays.result_of("correlate", arguments, "auto", x.dtype, x.dtype, out)


def _is_separable(function: Function) -> bool:
    return function != "median" if isinstance(function, str) else isinstance(function, Mapping)


def _axis_by_axis(function: Function, x: Array, window: Window, cval: float) -> Array:
    """Each pass is padded with what the earlier ones make of `cval`."""
    for axis, side in window.items():
        if isinstance(function, Mapping):
            x = slide({axis: function[axis]}, x, {axis: side}, cval, None)
            cval *= function[axis].sum()
        else:
            x = slide(function, x, {axis: side}, cval, None)
            cval *= side.extent if function == "sum" else 1
    return x


def _slide_over_stack(function: Function, x: Array, window: Window, cval: float) -> Array:
    """Merges the axes that the window lacks into one."""
    axes = sorted(axis for axis, side in window.items() if side.extent > 1 or len(window) == 1)
    if len(axes) > _MAX_RANK:
        if _is_separable(function):
            return _axis_by_axis(function, x, window, cval)
        raise NotImplementedError(f"a window may extend along {_MAX_RANK} axes, not {len(axes)}")
    last = range(x.ndim - len(axes), x.ndim)
    moved = np.moveaxis(x, axes, last)
    stack = moved.reshape(-1, *(x.shape[axis] for axis in axes))
    first = 1 if len(axes) < _MAX_RANK else 0
    places = dict(enumerate(axes, first))
    if isinstance(function, Mapping):
        gain = math.prod(vector.item() for axis, vector in function.items() if axis not in axes)
        function = {place: function[axis] for place, axis in places.items()}
        function = {**function, 0: function.get(0, np.ones(1)) * gain}
    sides = {place: window[axis] for place, axis in places.items()}
    if first:
        result = slide(function, stack, sides, cval, None)
    else:
        result = np.empty_like(stack)
        for k in range(len(stack)):
            part = result[k]
            deliver(slide(function, stack[k], sides, cval, part), part)
    return np.moveaxis(result.reshape(moved.shape), last, axes)


def deliver(result: Array, output: Array) -> Array:
    """Casts as C does: an integer drops the fraction, and wraps if the result does not fit."""
    if result is output:
        return output
    with np.errstate(invalid="ignore", over="ignore"):
        if result.dtype.kind == "f" and output.dtype.kind in "biu":
            if output.dtype == np.uint64:
                result = np.where(
                    result < 0, result.astype(np.int64).astype(np.uint64), result.astype(np.uint64)
                )
            else:
                result = result.astype(np.int32 if output.itemsize < 4 else np.int64)
        np.copyto(output, result, casting="unsafe")
    return output


def as_floats(x: Array, output: Array) -> Array:
    """In single precision if that is what goes in and comes out, and else in double."""
    is_single = all(each.dtype.kind == "f" and each.itemsize == 4 for each in (x, output))
    return x.astype(np.float32 if is_single else np.float64, copy=False)
