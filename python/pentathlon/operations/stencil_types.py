"""The types in which `stencilfun` computes, chosen so that no integer is rounded.

The library refuses a sum of integers that its type cannot hold.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from pentathlon.operations.arrays import (
    EXACT_IN_DOUBLE,
    bound_of,
    converted,
    first_index,
    lies_on_gpu,
    magnitude,
    served_type,
)
from pentathlon.operations.library import Array

_INT64 = np.dtype(np.int64)


@dataclass(frozen=True)
class Typed:
    """The input and the padding as the library takes them, and the type that the caller gets."""

    array: Array
    padding: float
    result_type: np.dtype[Any]
    #: Whether the library computes in integers, and the windows on the padding are to become NaN.
    pads_with_nan: bool = False
    #: Whether an offset was taken off the input and the padding, which one step does not notice.
    is_shifted: bool = False


def _rounded_in_double(array: Array) -> Array:
    """Which elements are integers that a double cannot hold."""
    if array.dtype.kind not in "iu" or array.itemsize < 8:
        return np.zeros(0, bool)
    doubles = array.astype(np.float64)
    with np.errstate(invalid="ignore"):
        changed: Array = doubles.astype(array.dtype) != array
    return changed | (doubles >= float(np.iinfo(array.dtype).max))


def _limits(dtype: np.dtype[Any]) -> tuple[int, int]:
    return (0, 1) if dtype.kind == "b" else (np.iinfo(dtype).min, np.iinfo(dtype).max)


def _holds(dtype: np.dtype[Any], number: Decimal) -> bool:
    least, greatest = _limits(dtype)
    return number.is_finite() and least <= number <= greatest and number == int(number)


def _as_floats(array: Array, padding: Decimal, result_type: DTypeLike) -> Typed:
    dtype = np.dtype(result_type)
    with np.errstate(over="ignore"):
        rounded = float(np.array(float(padding), dtype))
    if padding.is_finite() and math.isinf(rounded):
        raise ValueError(f"`x`: `padding` {padding} is too large for {dtype.name}")
    return Typed(array.astype(served_type("stencil", "x", dtype), copy=False), rounded, dtype)


def _padding_refusal(function: str, dtype: np.dtype[Any], padding: Decimal) -> ValueError:
    return ValueError(
        f"`x`: its {function} is of type {dtype}, which cannot hold `padding` {padding}; give "
        "another padding, `boundary` or `shape` valid, or convert the input to floats"
    )


def _integer_result(dtype: np.dtype[Any], op: str) -> np.dtype[Any]:
    return np.dtype(np.int64 if dtype.kind == "i" else np.uint64) if op == "sum" else dtype


def integer_padding(dtype: np.dtype[Any], op: str, padding: Decimal) -> int | None:
    """None if the result of `op` on integers cannot hold it. An infinity may stand for a limit."""
    result_type = _integer_result(dtype, op)
    if padding.is_infinite() and op != "sum":
        return _limits(result_type)[padding > 0]
    return int(padding) if _holds(result_type, padding) else None


def for_op(array: Array, op: str, padding: Decimal, is_padded: bool) -> Typed:
    """For a named function. `is_padded` says whether any window may reach a constant boundary."""
    if array.dtype.kind == "f":
        widens = op == "sum" and array.dtype == np.float16
        return _as_floats(array, padding, np.float32 if widens else array.dtype)
    result_type = _integer_result(array.dtype, op)
    whole = integer_padding(array.dtype, op, padding)
    if whole is None and is_padded:
        raise _padding_refusal(op, result_type, padding)
    # The library has few types. Floats hold the other narrow integers exactly.
    carrier = result_type if result_type.itemsize == 8 else served_type("stencil", "x", array.dtype)
    return Typed(converted(array, carrier), whole or 0, result_type)


def needs_integers(array: Array, factors: Sequence[Array], padding: Decimal) -> bool:
    """Whether all terms are whole, and a sum may be too large to be exact in double.

    The weights are the outer product of `factors`.
    """
    if array.dtype.kind == "f":
        return False
    if array.itemsize <= 2 and lies_on_gpu(factors[0]) and factors[0].dtype.kind == "f":
        return False
    doubles = [factor.astype(np.float64) for factor in factors]
    with np.errstate(over="ignore"):
        gain = math.prod(float(np.abs(each).sum()) for each in doubles)
    if not (gain <= 2**62 and all((each == np.floor(each)).all() for each in doubles)):
        return False
    outside = abs(int(padding)) if _holds(_INT64, padding) else 0
    bounds = (bound_of, magnitude) if array.itemsize < 8 else (magnitude,)
    return all(max(each(array), outside) * max(int(gain), 1) >= EXACT_IN_DOUBLE for each in bounds)


def _as_large_integers(array: Array, weights: Array, padding: Decimal, is_padded: bool) -> Typed:
    shifted = padding
    if is_shifted := int(array.max(initial=0)) >= 2**63:
        if weights.astype(np.int64).sum() != 0:
            raise ValueError(
                "`x`: has numbers of 2^63 or more, but weighted sums of integers are int64; "
                "subtract an offset, or convert the input to floats if rounded sums will do"
            )
        # Weights that add up to 0 take no notice of an offset.
        array = array - np.uint64(2**63)
        shifted = padding - 2**63 if padding.is_finite() else padding
    array = array.astype(np.int64, copy=False)
    if _holds(_INT64, shifted):
        return Typed(array, int(shifted), _INT64, is_shifted=is_shifted)
    if is_padded and not padding.is_nan():
        raise _padding_refusal("weighted sum", _INT64, padding)
    # With an element for padding, the sums at the edges fit about as well as the others.
    element = int(array.flat[0]) if array.size else 0
    result_type = np.dtype(np.float64) if is_padded else _INT64
    return Typed(array, element, result_type, is_padded, is_shifted)


def for_weights(array: Array, weights: Array, padding: Decimal, is_padded: bool) -> Typed:
    """For weights, which the library takes in the type of the array."""
    if needs_integers(array, [weights], padding):
        return _as_large_integers(array, weights, padding, is_padded)
    return for_real_weights(array, weights, padding)


def for_real_weights(array: Array, weights: Array, padding: Decimal) -> Typed:
    """For weights whose sums are made in floating point."""
    for name, each in (("x", array), ("weights", weights)):
        if (index := first_index(_rounded_in_double(each))) is not None:
            raise ValueError(
                f"`{name}`: holds {each[index]}, which would be rounded, since sums are in double "
                "unless the input holds integers and the weights are whole numbers; scale the "
                "weights to whole numbers, subtract an offset, or convert it to floats if rounded "
                "sums will do"
            )
    is_single = array.dtype == weights.dtype == np.float32
    return _as_floats(array, padding, np.float32 if is_single else np.float64)


def with_nan(exact: Array, on_padding: Array) -> Array:
    """Integer results as doubles, which are NaN where `on_padding`."""
    if (index := first_index(_rounded_in_double(exact) & ~on_padding)) is not None:
        raise ValueError(
            f"`x`: `padding` nan makes the result a double, which would round {exact[index]}; give "
            "a whole number as padding, another `boundary` or `shape` valid"
        )
    return np.where(on_padding, np.nan, exact)
