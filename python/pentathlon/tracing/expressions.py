"""The graph of scalar operations that a trace records, and their C++."""

import itertools
from dataclasses import dataclass, field
from typing import Any

import numpy as np

DType = np.dtype[Any]

_OPERATORS = {
    "add": "+",
    "subtract": "-",
    "multiply": "*",
    "divide": "/",
    "bitwise_and": "&",
    "bitwise_or": "|",
    "bitwise_xor": "^",
}
_COMPARISONS = {
    "less": "<",
    "less_equal": "<=",
    "greater": ">",
    "greater_equal": ">=",
    "equal": "==",
    "not_equal": "!=",
}
_OF_CMATH = "exp exp2 expm1 log log2 log10 log1p sqrt cbrt sin cos tan sinh cosh tanh rint fabs"
#: pentathlon/task/traced_math.hpp has these.
_OF_OUR_OWN = "absolute sign minimum maximum fmin fmax floor_divide remainder power"

#: The C++ of each ufunc, by its name. Its operands have the types of NumPy's loop.
UFUNCS = {
    **{name: f"{{0}} {sign} {{1}}" for name, sign in (_OPERATORS | _COMPARISONS).items()},
    **{name: f"std::{name}({{0}})" for name in _OF_CMATH.split()},
    **{name: f"std::{name}({{0}})" for name in ("floor", "ceil", "trunc")},
    **{
        f"arc{name}": f"std::a{name}({{0}})"
        for name in ["sin", "cos", "tan", "sinh", "cosh", "tanh"]
    },
    **{name: f"std::{name}({{0}}, {{1}})" for name in ("hypot", "copysign")},
    **{name: f"traced::{name}({{all}})" for name in _OF_OUR_OWN.split()},
    "left_shift": "traced::left_shift({all})",
    "right_shift": "traced::right_shift({all})",
    "arctan2": "std::atan2({0}, {1})",
    "positive": "{0}",
    "negative": "-{0}",
    "invert": "traced::invert({0})",
    "square": "{0} * {0}",
    "logical_and": "bool({0}) & bool({1})",
    "logical_or": "bool({0}) | bool({1})",
    "logical_xor": "bool({0}) != bool({1})",
    "logical_not": "!{0}",
    "isnan": "{0} != {0}",
    "isinf": "std::isinf(double({0}))",
    "isfinite": "std::isfinite(double({0}))",
}

CHOICE = "{0} ? {1} : {2}"

_serial_numbers = itertools.count()


@dataclass(frozen=True, eq=False)
class Node:
    """One value. `code` is a format for the C++ of its operands, which are older nodes."""

    dtype: DType
    code: str = ""
    operands: tuple["Node", ...] = ()
    #: A number or a table that the functor is given with each call. It then has no code.
    given: Any = None
    serial: int = field(default_factory=lambda: next(_serial_numbers))


def cpp_type(dtype: DType) -> str:
    """As C++ spells it."""
    if dtype.kind in "bf":
        return {1: "bool", 4: "float", 8: "double"}[dtype.itemsize]
    return f"std::{dtype.name}_t"


def computed_as(dtype: DType) -> DType:
    """There is no arithmetic in half precision."""
    if dtype.kind not in "biuf" or dtype.itemsize > 8:
        raise ValueError(f"`function`: computes with {dtype}, but only real numbers are served")
    return np.dtype(np.float32) if dtype == np.float16 else dtype.newbyteorder("=")


def cast(node: Node, dtype: DType) -> Node:
    """A given number is converted here, and not for each window."""
    if node.dtype == dtype:
        return node
    if node.given is not None:
        with np.errstate(over="ignore", invalid="ignore"):
            return Node(dtype, given=np.array(node.given).astype(dtype)[()])
    if node.code == CHOICE and all(each.given is not None for each in node.operands[1:]):
        condition, *choices = node.operands
        return Node(dtype, CHOICE, (condition, *(cast(each, dtype) for each in choices)))
    return Node(dtype, "{0}", (node,))


def needed_by(results: list[Node]) -> list[Node]:
    """All that the results rest on, the oldest first."""
    found, waiting = set(results), list(results)
    while waiting:
        new = set(waiting.pop().operands) - found
        found |= new
        waiting += new
    return sorted(found, key=lambda node: node.serial)
