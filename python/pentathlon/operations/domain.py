"""`extract`, `insert` and `fetch`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from pentathlon.operations import arrays
from pentathlon.operations.kinds import any_kind
from pentathlon.operations.library import Array, Variant, run

_FLOAT32 = np.dtype(np.float32)


def _bits(array: Array) -> Array:
    """Elements are only moved, so the library has one type for each width."""
    return array.view(f"u{array.itemsize}")


def _bounds(begin: int | Sequence[int], end: int | Sequence[int]) -> dict[str, Array]:
    return {"begin": arrays.integers("begin", begin), "end": arrays.integers("end", end)}


@any_kind("x")
def extract(
    x: ArrayLike,
    begin: int | Sequence[int],
    end: int | Sequence[int],
    *,
    variant: Variant = "auto",
    out: Array | None = None,
) -> Array:
    """A dense copy of the box from `begin` up to `end`, of an array of rank 1 to 3."""
    source = arrays.as_array("x", x)
    arguments = {"x": _bits(source), **_bounds(begin, end)}
    if out is None or arrays.as_array("out", arrays.checked_out(out, source.dtype)) is not out:
        box = run("extract", arguments, variant)["out"].view(source.dtype)
        return arrays.delivered(box, source.dtype, out)
    run("extract", {**arguments, "out": _bits(out)}, variant)
    return out


@any_kind("out")
def insert(
    x: ArrayLike,
    begin: int | Sequence[int],
    end: int | Sequence[int],
    out: Array,
    *,
    variant: Variant = "auto",
) -> Array:
    """The inverse of `extract`: copy `x` into that box of `out`, and return `out`."""
    box = arrays.as_array("x", x)
    target = arrays.as_array("out", arrays.checked_out(out, box.dtype))
    run("insert", {"x": _bits(box), "out": _bits(target), **_bounds(begin, end)}, variant)
    return out if target is out else arrays.delivered(target, box.dtype, out)


def as_samples(data: ArrayLike) -> Array:
    """As float32. The bound of the sums has room for one rounding, but not for underflow."""
    values = arrays.as_array("data", data)
    if np.can_cast(values.dtype, _FLOAT32):
        return values.astype(_FLOAT32, copy=False)
    with np.errstate(over="ignore"):
        samples = values.astype(_FLOAT32)
    limits = np.finfo(_FLOAT32)
    if (
        limits.tiny
        <= max(-float(values.min(initial=0)), float(values.max(initial=0)))
        <= limits.max
    ):
        return samples
    arrays.refuse_any("data", np.isinf(samples) & np.isfinite(values), values, "must fit float32")
    largest = np.abs(values, dtype=np.float64).max(initial=0, where=np.isfinite(values))
    if largest < limits.tiny and not np.array_equal(samples, values, equal_nan=True):
        raise ValueError(
            f"`data`: its largest magnitude is {largest:.3g}, which is too small for float32; "
            "scale the samples up"
        )
    return samples


@any_kind("data", repeats=False)
def fetch(
    data: ArrayLike,
    periods: ArrayLike,
    bins: ArrayLike | None = None,
    repeats: ArrayLike | None = None,
    *,
    variant: Variant = "auto",
    out: Array | None = None,
) -> Array:
    """Fold the N samples of `data` at each trial period P, into a float32 matrix of bins × trials.

    Bin j is the sum of `data[floor(k * P + 0.5) + j]` over the repeats k. A trial has floor(P) bins
    and floor(N / P) repeats, unless `bins` and `repeats` give a number for each.
    """
    arguments = {"data": as_samples(data), "periods": arrays.reals("periods", periods)}
    for name, counts in (("bins", bins), ("repeats", repeats)):
        arguments[name] = None if counts is None else arrays.whole_numbers(name, counts, np.int32)
    return arrays.result_of("fetch", arguments, variant, _FLOAT32, _FLOAT32, out)
