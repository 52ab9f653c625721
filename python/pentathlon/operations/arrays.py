"""Turns what a caller passes into the arrays that the library takes, and results back."""

import operator
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from pentathlon.operations.array_libraries import NUMPY, on_host
from pentathlon.operations.library import Arguments, Array, Variant, library, run
from pentathlon.operations.recording import RecordedArray

#: A double holds every whole number up to this.
EXACT_IN_DOUBLE = 2**53


def is_array(value: object) -> bool:
    """Whether it is one of NumPy's, or of the recorded arrays of this call."""
    return isinstance(value, np.ndarray | RecordedArray)


def lies_on_gpu(array: Any) -> bool:
    """Then a look at its elements would be a wait."""
    return type(array) is RecordedArray and array.recording.library is not NUMPY


def as_array(name: str, value: Any) -> Array:
    """Real numbers or bools, aligned and in this machine's byte order. Copies only if it must."""
    if type(value) is not np.ndarray and type(value) is not RecordedArray:
        value = on_host(value)
        if isinstance(value, np.ma.MaskedArray) and np.any(value.mask):
            raise ValueError(f"`{name}`: has masked elements; fill them first")
        try:
            is_foreign = hasattr(value, "__dlpack__") and not isinstance(value, np.ndarray)
            value = np.from_dlpack(value) if is_foreign else np.asarray(value)
        except (TypeError, ValueError, RuntimeError, BufferError) as error:
            raise ValueError(f"`{name}`: is no array ({error})") from None
    dtype = value.dtype
    if dtype.kind not in "biuf" or dtype.itemsize > 8:
        raise ValueError(
            f"`{name}`: has elements of type {dtype}, but must hold bool, integers, or real "
            "numbers up to float64"
        )
    array: Array = value
    is_plain = dtype.isnative and array.flags.aligned
    return array if is_plain else array.astype(dtype.newbyteorder("="))


@cache
def served_type(operation: str, name: str, dtype: np.dtype[Any]) -> np.dtype[Any]:
    """The first of the library's types for that argument to which `dtype` can be cast."""
    if operation not in library().operations:
        raise ValueError(f"this build has no operation {operation}")
    types = map(np.dtype, library().operations[operation]["types"][name])
    return next(each for each in types if np.can_cast(dtype, each))


def magnitude(integers: Array) -> int:
    """The greatest of them, in Python's exact arithmetic."""
    return max(-int(integers.min(initial=0)), int(integers.max(initial=0)))


def bound_of(integers: Array) -> int:
    """At least their magnitude. It reads them only if they have 64 bits."""
    return magnitude(integers) if integers.itemsize == 8 else 1 << 8 * integers.itemsize


def converted(array: Array, dtype: DTypeLike) -> Array:
    """As a type that holds its elements. Bools and bytes of 0 and 1 are the same memory."""
    if {array.dtype.char, np.dtype(dtype).char} == {"?", "B"}:
        return array.view(dtype)
    return array.astype(dtype, copy=False)


def first_index(mask: Array) -> tuple[int, ...] | None:
    """The first true element, taking rows before columns."""
    if not mask.any():
        return None
    return tuple(map(int, np.unravel_index(mask.argmax(), mask.shape)))


def refuse_any(name: str, bad: Array, values: Array, rule: str) -> None:
    """Raise an error about the first of `values` that is `bad`, if there is one."""
    if (index := first_index(bad)) is None:
        return
    place = f"index {index[0] if len(index) == 1 else index}"
    if len(index) == 2:
        place = f"row {index[0]}, column {index[1]}"
    raise ValueError(f"`{name}`: {rule}, but holds {values[index]} at {place} (counted from 0)")


def whole_numbers(name: str, value: ArrayLike, dtype: DTypeLike) -> Array:
    """As the integer type `dtype`, which must hold each of them. MATLAB's indices are doubles."""
    array = as_array(name, value)
    if array.dtype.kind == "b":
        raise ValueError(f"`{name}`: is logical, but must hold whole numbers")
    if array.dtype == dtype:
        return array
    with np.errstate(invalid="ignore"):
        whole = array.astype(dtype)
    refuse_any(name, whole != array, array, f"must hold whole numbers that fit {whole.dtype}")
    return whole


def integers(name: str, value: int | Iterable[int]) -> Array:
    """An option of one or several integers."""
    try:
        several = isinstance(value, Iterable) and np.ndim(value) > 0  # type: ignore[arg-type]
        return np.array([*map(operator.index, value if several else [value])], np.int64)  # type: ignore[arg-type]
    except (TypeError, OverflowError):
        raise ValueError(f"`{name}`: must be integers of 64 bits, not {value!r}") from None


def reals(name: str, value: ArrayLike | None) -> Array | None:
    """An option of one or several numbers."""
    return None if value is None else as_array(name, value).astype(np.float64)


def checked_out(out: Array, dtype: np.dtype[Any]) -> Array:
    """The caller's `out`, if it can take a result of that type."""
    if not is_array(out) or not out.flags.writeable:
        raise ValueError("`out`: must be an array of the input's kind that can be written")
    if out.dtype.newbyteorder("=") != dtype:
        raise ValueError(f"`out`: holds {out.dtype}, but the result is {dtype}")
    return out


def delivered(result: Array, dtype: np.dtype[Any], out: Array | None) -> Array:
    """The library's result as `dtype`, which holds it exactly, and in `out` if there is one."""
    if out is None:
        return converted(result, dtype)
    if checked_out(out, dtype).shape != result.shape:
        raise ValueError(f"`out`: has shape {out.shape}, but the result {result.shape}")
    np.copyto(out, result, casting="unsafe")
    return out


def result_of(
    operation: str,
    arguments: Arguments,
    variant: Variant,
    computed: np.dtype[Any],
    dtype: np.dtype[Any],
    out: Array | None,
) -> Array:
    """Run an operation whose one result is of the type `computed`, and return that as `dtype`."""
    if out is not None and checked_out(out, dtype).flags.aligned:
        is_bool_as_bytes = out.dtype == bool and computed == np.uint8
        if out.dtype == computed or is_bool_as_bytes:
            run(operation, {**arguments, "out": converted(out, computed)}, variant)
            return out
    return delivered(run(operation, arguments, variant)["out"], dtype, out)
