"""`stencilfun` and `iterate`."""

import functools
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pentathlon.operations import arrays, stencil_types, traced
from pentathlon.operations.kinds import any_kind
from pentathlon.operations.library import Arguments, Array, Variant, run
from pentathlon.operations.separable import Separable


def _exact(padding: float | Decimal) -> Decimal:
    """A float would lose the last digits of a 64-bit integer."""
    try:
        return Decimal(padding.item() if isinstance(padding, np.generic | np.ndarray) else padding)
    except (TypeError, ValueError, ArithmeticError):
        raise ValueError(f"`padding`: must be a number, not {padding!r}") from None


def _weighted(
    function: ArrayLike | Separable, x: Array, padding: Decimal, is_padded: bool
) -> tuple[stencil_types.Typed, Array, Arguments]:
    """The types, the window and the library's arguments for weights."""
    if not isinstance(function, Separable):
        weights = arrays.as_array("weights", function)
    elif stencil_types.needs_integers(x, function.vectors, padding):
        weights = functools.reduce(
            np.multiply.outer, (v.astype(np.int64) for v in function.vectors)
        )
    else:
        vectors, extents = np.concatenate(function.vectors), np.array(function.shape, np.int64)
        typed = stencil_types.for_real_weights(x, vectors, padding)
        return typed, extents, {"vectors": vectors.astype(typed.array.dtype), "window": extents}
    typed = stencil_types.for_weights(x, weights, padding, is_padded)
    chosen: Arguments = {"weights": weights.astype(typed.array.dtype, copy=False)}
    return typed, np.array(weights.shape, np.int64), chosen


def _modes(boundary: str | Sequence[str]) -> list[str]:
    return [boundary] if isinstance(boundary, str) else [*map(str, np.ravel(boundary))]


def _described(
    function: ArrayLike | Separable | str,
    x: Array,
    window: int | Sequence[int] | None,
    shape: str,
    boundary: str | Sequence[str],
    padding: float | Decimal,
) -> tuple[stencil_types.Typed, Array, Arguments]:
    """The types, the window, and the arguments that `stencil` and `iterate` share."""
    modes = _modes(boundary)
    is_padded = shape != "valid" and "constant" in modes
    extents = None if window is None else arrays.integers("window", window)
    if isinstance(function, str):
        if extents is None:
            raise ValueError(f"`window`: must be given for {function!r}")
        typed = stencil_types.for_op(x, function, _exact(padding), is_padded)
        chosen: Arguments = {"op": function, "window": extents}
    else:
        typed, own, chosen = _weighted(function, x, _exact(padding), is_padded)
        if extents is not None and not np.array_equal(extents, own):
            raise ValueError(
                f"`window`: is {window}, but the weights have shape {(*own.tolist(),)}"
            )
        extents = own
    outside = np.array(typed.padding, typed.array.dtype)
    shared: Arguments = {"x": typed.array, "padding": outside, "boundary": ",".join(modes)}
    is_summed = not isinstance(function, str) or function == "sum"
    if is_summed and typed.array.dtype.kind != "f" and not typed.is_shifted:
        shared = {**shared, "magnitude": np.array(float(arrays.bound_of(x)))}
    return typed, extents, {**shared, **chosen}


@any_kind("x")
def stencilfun(
    function: ArrayLike | Separable | str | Callable[..., Any],
    x: ArrayLike | tuple[ArrayLike, ...],
    window: int | Sequence[int] | None = None,
    shape: str = "full",
    stride: int | Sequence[int] = 1,
    boundary: str | Sequence[str] = "constant",
    padding: float | Decimal = 0,
    *,
    variant: Variant = "auto",
    out: Any = None,
) -> Any:
    """Apply `function` to each sliding window of `x`, which has rank 1 to 3.

    `function` is an array of weights, which are not flipped, `Separable` weights, or one of "sum",
    "min", "max" and "median" over `window`. Missing trailing extents are 1. `shape` is "full",
    "same" or "valid", and `boundary` has SciPy's names. Even windows are centred as Octave's
    `conv2` centres them, which is one element away from SciPy's centre.

    `function` may also be a Python function, which is traced and compiled. It gets a window of `x`,
    or of each array if `x` is a tuple, and then any indices of the output that it asks for. If it
    returns a tuple, the result and `out` are tuples of arrays.
    """
    options: Arguments = {"shape": str(shape), "stride": arrays.integers("stride", stride)}
    if callable(function):
        options = {**options, "boundary": ",".join(_modes(boundary))}
        return traced.call("stencil", function, x, window, _exact(padding), options, variant, out)
    given = arrays.as_array("x", x)
    typed, extents, shared = _described(function, given, window, shape, boundary, padding)
    arguments = {**shared, **options}
    if not typed.pads_with_nan:
        computed = typed.array.dtype
        return arrays.result_of("stencil", arguments, variant, computed, typed.result_type, out)

    exact = run("stencil", arguments, variant)["out"]
    marks: Arguments = {
        "x": np.zeros_like(given, np.uint8),
        "padding": np.array(1, np.uint8),
        "boundary": shared["boundary"],
    }
    on_padding = run("stencil", {**marks, "op": "max", "window": extents, **options})["out"] == 1
    return arrays.delivered(stencil_types.with_nan(exact, on_padding), typed.result_type, out)


@any_kind("x")
def iterate(
    function: ArrayLike | Separable | str | Callable[..., Any],
    x: ArrayLike | tuple[ArrayLike, ...],
    window: int | Sequence[int] | None = None,
    steps: int = 1,
    boundary: str | Sequence[str] = "constant",
    padding: float | Decimal = 0,
    *,
    variant: Variant = "auto",
    out: Any = None,
) -> Any:
    """Apply `stencilfun` with the shape "same" `steps` times, each time to the last result.

    All steps are taken in the type of the first one's result. `x` stays as it is, unless it is
    `out` too. The results of a Python function replace the leading arrays of a tuple `x`, and
    those are returned.
    """
    count = arrays.integers("steps", steps)
    if callable(function):
        options: Arguments = {"steps": count, "boundary": ",".join(_modes(boundary))}
        return traced.call("iterate", function, x, window, _exact(padding), options, variant, out)
    given = arrays.as_array("x", x)
    typed, _, shared = _described(function, given, window, "same", boundary, padding)
    if typed.pads_with_nan or typed.is_shifted:
        raise ValueError(
            "`x`: has integers too large for steps with these weights and this `padding`; convert "
            "it to floats if rounded sums will do"
        )
    arguments = {**shared, "steps": count}
    computed = typed.array.dtype
    return arrays.result_of("iterate", arguments, variant, computed, typed.result_type, out)
