"""The filters that weigh a window."""

import numbers
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from pentathlon.ndimage import arguments
from pentathlon.ndimage.arguments import Axes, Output, before_of, boundary_of, each
from pentathlon.ndimage.sliding import Side, Window, as_floats, deliver, slide
from pentathlon.operations.gaussian import MAX_SIGMA, bell
from pentathlon.operations.library import Array

#: Up to this extent, weights make a mean faster than a sum and a division do.
_SHORT_MEAN = 15


def _real_cval(cval: float) -> float:
    if np.iscomplexobj(cval):
        raise ValueError("`cval`: is complex, but the input and the weights are real")
    return float(cval)


def _side(extent: int, origin: int, mode: str, *, is_flipped: bool = False) -> Side:
    before = before_of(extent, origin)
    return Side(extent, extent - 1 - before if is_flipped else before, boundary_of(mode))


def _weigh(x: Array, weights: Array, window: Window, cval: float, output: Array) -> Array:
    """SciPy's `correlate` does not read an element whose weight is 0, even if it is not finite."""
    is_read = np.abs(weights) > np.finfo(float).eps
    weights = np.where(is_read | np.isnan(weights), weights, 0)
    if is_read.all() or (np.isfinite(cval) and np.isfinite(x).all()):
        return slide(weights, x, window, cval, output)

    def meets(value: float, sign: int) -> Array:
        """Where a window holds that value under a weight of that sign."""
        has = np.isnan if np.isnan(value) else lambda array: array == value
        under = (np.sign(weights) == sign).astype(float)
        return slide(under, has(x).astype(x.dtype), window, float(has(cval)), None) > 0

    finite = np.where(np.isfinite(x), x, 0)
    result = slide(weights, finite, window, cval if np.isfinite(cval) else 0, None)
    with np.errstate(invalid="ignore"):
        for value in (np.inf, -np.inf, np.nan):
            for sign in (1, -1):
                result[meets(value, sign)] += sign * value
    return result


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
    taps = np.asarray(np.flip(taps) if is_flipped else taps, float)
    return deliver(_weigh(as_floats(x, result), taps, window, cval, result), result)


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


def _weigh_axes(
    x: Array, vectors: Mapping[int, Array], window: Window, cval: float, output: Array
) -> Array:
    """SciPy stores each axis's result in the output, and pads each pass afresh with `cval`.

    Blurs of floats give the same in one call. Other weights may cancel, so their sums are made in
    double.
    """
    if x.size == 0 or not vectors:
        return deliver(x, output)
    is_blur = all(each.min() >= 0 and abs(each.sum() - 1) < 1e-12 for each in vectors.values())
    if output.dtype.kind == "f" and is_blur:
        return deliver(slide(vectors, as_floats(x, output), window, cval, output), output)
    for axis, vector in vectors.items():
        doubles = x.astype(np.float64, copy=False)
        x = deliver(slide({axis: vector}, doubles, {axis: window[axis]}, cval, output), output)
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
    vector = np.asarray(taps[::-1] if is_flipped else taps, float)
    result = arguments.output_for(x, output)
    return _weigh_axes(x, {axis: vector}, {axis: side}, _real_cval(cval), result)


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
    for part in [window] if result.dtype.kind == "f" else ({k: window[k]} for k in window):
        sums = slide("sum", as_floats(x, result), part, cval, result)
        sums /= np.prod([side.extent for side in part.values()], dtype=float)
        x = deliver(sums, result)
    return result
