"""The filters that weigh a window."""

import numbers
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from pentathlon.ndimage import arguments
from pentathlon.ndimage.arguments import Axes, Output, before_of, boundary_of, each
from pentathlon.ndimage.sliding import Side, Taps, Window, as_floats, deliver, slide
from pentathlon.operations.gaussian import MAX_SIGMA, bell
from pentathlon.operations.kinds import any_kind
from pentathlon.operations.library import Array

#: Up to this extent, weights make a mean faster than a sum and a division do.
_SHORT_MEAN = 15
_SHORT_MEAN_OF_INTEGERS = 63
#: The types that `Taps` take as they are.
_SERVED_TYPES = (np.uint8, np.uint16, np.float32, np.float64)


def _real_cval(cval: float) -> float:
    if np.iscomplexobj(cval):
        raise ValueError("`cval`: is complex, but the input and the weights are real")
    return float(cval)


def _side(extent: int, origin: int, mode: str, *, is_flipped: bool = False) -> Side:
    before = before_of(extent, origin)
    return Side(extent, extent - 1 - before if is_flipped else before, boundary_of(mode))


def _as_weights(taps: Array, *, is_flipped: bool) -> Array:
    weights = taps if taps.dtype in (np.float32, np.float64) else taps.astype(np.float64)
    return np.flip(weights) if is_flipped else weights


def _weigh(x: Array, taps: Taps, window: Window, cval: float, output: Array) -> Array:
    if x.dtype != output.dtype or x.dtype not in _SERVED_TYPES:
        x = as_floats(x, output)
    return deliver(slide(taps, x, window, cval, output), output)


def _correlation(
    input: ArrayLike,
    weights: ArrayLike,
    output: Output,
    mode: str,
    cval: float,
    origin: int | Iterable[int],
    axes: Axes,
    *,
    is_flipped: bool,
) -> Array:
    x, taps = arguments.real_array("input", input), arguments.real_array("weights", weights)
    along = arguments.axes_of(axes, x.ndim)
    if taps.ndim != len(along) or taps.size == 0:
        raise RuntimeError(f"`weights`: has shape {taps.shape}, but needs {len(along)} axes")
    origins = arguments.origins_of(origin, along, x.ndim)
    window = {
        axis: _side(extent, origins[axis], mode, is_flipped=is_flipped)
        for axis, extent in zip(sorted(along), taps.shape, strict=True)
    }
    result, cval = arguments.output_for(x, output), _real_cval(cval)
    if x.size == 0:
        return result
    taps = _as_weights(taps, is_flipped=is_flipped)
    is_dense = isinstance(taps, np.ndarray) and (np.abs(taps) > np.finfo(float).eps).all()
    if is_dense and x.dtype.kind == "f" and all(map(Side.is_centred, window.values())):
        # The library has faster kernels for the usual small windows.
        return deliver(slide(taps, as_floats(x, result), window, cval, result), result)
    return _weigh(x, Taps(taps, skips_zeros=True, is_single=True), window, cval, result)


@any_kind("input")
def correlate(
    input: ArrayLike,
    weights: ArrayLike,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int | Iterable[int] = 0,
    *,
    axes: Axes = None,
) -> Array:
    """The sum of each window times `weights`."""
    return _correlation(input, weights, output, mode, cval, origin, axes, is_flipped=False)


@any_kind("input")
def convolve(
    input: ArrayLike,
    weights: ArrayLike,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int | Iterable[int] = 0,
    *,
    axes: Axes = None,
) -> Array:
    """The sum of each window times `weights`, flipped along every axis."""
    return _correlation(input, weights, output, mode, cval, origin, axes, is_flipped=True)


def _is_blur(vector: Array) -> bool:
    """Weights on a GPU count as none, since a look at them would be a wait."""
    is_at_hand = isinstance(vector, np.ndarray)
    return bool(is_at_hand and vector.min() >= 0 and abs(vector.sum(dtype=float) - 1) < 1e-12)


def _weigh_axes(
    x: Array, vectors: Mapping[int, Array], window: Window, cval: float, output: Array
) -> Array:
    """SciPy stores each axis's result in the output, and pads each pass afresh with `cval`.

    Blurs of floats give the same in one call. Other weights may cancel, so their sums are made in
    double.
    """
    if x.size == 0 or not vectors:
        return deliver(x, output)
    if output.dtype.kind == "f" and all(map(_is_blur, vectors.values())):
        return deliver(slide(vectors, as_floats(x, output), window, cval, output), output)
    for done, (axis, vector) in enumerate(vectors.items(), 1):
        target = output if done == len(vectors) else np.empty_like(output)
        taps = Taps(vector, skips_zeros=False, is_single=False)
        x = _weigh(x, taps, {axis: window[axis]}, cval, target)
    return output


def _correlation_along(
    input: ArrayLike,
    weights: ArrayLike,
    axis: int,
    output: Output,
    mode: str,
    cval: float,
    origin: int,
    *,
    is_flipped: bool,
) -> Array:
    x, taps = arguments.real_array("input", input), arguments.real_array("weights", weights)
    if taps.ndim != 1 or taps.size == 0:
        raise RuntimeError(f"`weights`: must be a vector of one or more, not of shape {taps.shape}")
    (axis,) = arguments.axes_of(axis, x.ndim)
    side = _side(taps.size, origin, mode, is_flipped=is_flipped)
    vector = _as_weights(taps, is_flipped=is_flipped)
    result = arguments.output_for(x, output)
    return _weigh_axes(x, {axis: vector}, {axis: side}, _real_cval(cval), result)


@any_kind("input")
def correlate1d(
    input: ArrayLike,
    weights: ArrayLike,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Array:
    """`correlate` along one axis."""
    return _correlation_along(input, weights, axis, output, mode, cval, origin, is_flipped=False)


@any_kind("input")
def convolve1d(
    input: ArrayLike,
    weights: ArrayLike,
    axis: int = -1,
    output: Output = None,
    mode: str = "reflect",
    cval: float = 0.0,
    origin: int = 0,
) -> Array:
    """`convolve` along one axis."""
    return _correlation_along(input, weights, axis, output, mode, cval, origin, is_flipped=True)


def _gaussian_vector(sigma: float, order: int, truncate: float, radius: int | None) -> Array:
    if order < 0:
        raise ValueError(f"`order`: must be 0 or more, but is {order}")
    if sigma > MAX_SIGMA:
        raise NotImplementedError(f"`sigma`: is served up to {MAX_SIGMA:.0f}, but is {sigma}")
    radius = int(truncate * sigma + 0.5) if radius is None else radius
    if not isinstance(radius, numbers.Integral) or radius < 0:
        raise ValueError(f"`radius`: must be a whole number of 0 or more, but is {radius}")
    # A derivative of the bell is the bell times a Hermite polynomial.
    hermite = np.polynomial.HermiteE.basis(order)(np.arange(-radius, radius + 1) / sigma)
    vector: Array = bell(sigma, radius) * hermite / sigma**order
    return vector


@any_kind("input")
def gaussian_filter(
    input: ArrayLike,
    sigma: float | Iterable[float],
    order: int | Iterable[int] = 0,
    output: Output = None,
    mode: str | Sequence[str] = "reflect",
    cval: float = 0.0,
    truncate: float = 4.0,
    *,
    radius: int | Iterable[int | None] | None = None,
    axes: Axes = None,
) -> Array:
    """A Gaussian blur, or with `order` a derivative of it."""
    x = arguments.real_array("input", input)
    along = arguments.axes_of(axes, x.ndim)
    sigmas, orders = each("sigma", sigma, along), each("order", order, along)
    modes, radii = each("mode", mode, along), each("radius", radius, along)
    vectors, window = {}, {}
    for k, axis in enumerate(along):
        if sigmas[k] > 1e-15:
            vector = vectors[axis] = _gaussian_vector(
                float(sigmas[k]), orders[k], truncate, radii[k]
            )
            window[axis] = _side(vector.size, 0, modes[k])
    return _weigh_axes(x, vectors, window, _real_cval(cval), arguments.output_for(x, output))


@any_kind("input")
def uniform_filter(
    input: ArrayLike,
    size: int | Iterable[int] = 3,
    output: Output = None,
    mode: str | Sequence[str] = "reflect",
    cval: float = 0.0,
    origin: int | Iterable[int] = 0,
    *,
    axes: Axes = None,
) -> Array:
    """The mean of each window."""
    x = arguments.real_array("input", input)
    along = arguments.axes_of(axes, x.ndim)
    given = each("size", size, along), each("origin", origin, along), each("mode", mode, along)
    window = {
        axis: _side(int(extent), shift, name)
        for axis, extent, shift, name in zip(along, *given, strict=True)
        if extent > 1
    }
    result, cval = arguments.output_for(x, output), _real_cval(cval)
    is_short = all(side.extent <= _SHORT_MEAN for side in window.values())
    if x.size == 0 or not window or (result.dtype.kind == "f" and is_short):
        vectors = {axis: np.full(side.extent, 1 / side.extent) for axis, side in window.items()}
        return _weigh_axes(x, vectors, window, cval, result)
    # An integer output gets the whole part of an exact mean, after each axis.
    is_narrow = x.dtype == result.dtype and x.dtype in (np.uint8, np.uint16)
    is_short = all(side.extent <= _SHORT_MEAN_OF_INTEGERS for side in window.values())
    if is_narrow and is_short and 0 <= cval < 2**16 and cval.is_integer():
        # With these slightly heavy weights, no rounding takes a whole mean below its value.
        vectors = {
            k: np.full(side.extent, (1 + 2**-40) / side.extent) for k, side in window.items()
        }
        return _weigh_axes(x, vectors, window, cval, result)
    for part in [window] if result.dtype.kind == "f" else ({k: window[k]} for k in window):
        sums = slide("sum", as_floats(x, result), part, cval, result)
        sums /= np.prod([side.extent for side in part.values()], dtype=float)
        x = deliver(sums, result)
    return result
