"""What a function closes over: its tables, and whether any of it has changed since its trace."""

import builtins
import dis
import functools
import types
from collections.abc import Callable, Hashable, Iterator
from typing import Any

import numpy as np

from pentathlon.tracing.symbols import has_symbols, look_up, where

#: Comparing a larger array would take about as long as tracing again.
_MAX_COMPARED_BYTES = 1 << 16
_FIXED_MODULES = ("numpy", "math", "pentathlon")
#: Of NumPy and the built-ins, ufuncs and these give the same for the same arguments.
_PURE = [
    "abs",
    "all",
    "any",
    "array",
    "bool",
    "clip",
    "dot",
    "enumerate",
    "float",
    "float32",
    "float64",
    "int",
    "int32",
    "int64",
    "len",
    "max",
    "mean",
    "median",
    "min",
    "pi",
    "prod",
    "range",
    "ravel",
    "reshape",
    "round",
    "stack",
    "std",
    "sum",
    "tuple",
    "uint8",
    "var",
    "where",
    "zip",
]


class _Table(np.ndarray[Any, Any]):
    """An array that may be indexed by symbols."""

    def __getitem__(self, index: Any) -> Any:
        if has_symbols(index):
            return look_up(self, index if isinstance(index, tuple) else (index,))
        return super().__getitem__(index)


def _names(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for each in code.co_consts:
        if isinstance(each, types.CodeType):
            yield from _names(each)


def _globals_of(function: types.FunctionType) -> dict[str, Any]:
    known = function.__globals__
    return {name: known[name] for name in _names(function.__code__) if name in known}


@functools.lru_cache(256)
def _may_look_elsewhere(code: types.CodeType) -> bool:
    """Whether it imports something, or may call what reads a file or draws a number."""
    found = [vars(np).get(name, vars(builtins).get(name)) for name in set(_names(code)) - {*_PURE}]
    inner = (each for each in code.co_consts if isinstance(each, types.CodeType))
    return (
        any(each is not None and not isinstance(each, np.ufunc) for each in found)
        or "random" in code.co_names  # which NumPy loads on first use
        or any(each.opname == "IMPORT_NAME" for each in dis.get_instructions(code))
        or any(map(_may_look_elsewhere, inner))
    )


def _is_empty(cell: types.CellType) -> bool:
    return cell == types.CellType()


def with_tables(function: Callable[..., Any]) -> Callable[..., Any]:
    """A copy of a function, in which the arrays that it names may be indexed by symbols."""
    return with_values(
        function, lambda each: each.view(_Table) if type(each) is np.ndarray else each
    )


def with_values(function: Callable[..., Any], convert: Callable[[Any], Any]) -> Callable[..., Any]:
    """A copy of a function, with `convert(value)` for each value that it names."""
    if not isinstance(function, types.FunctionType):
        return function

    def cell_for(cell: types.CellType) -> types.CellType:
        if _is_empty(cell) or (value := convert(cell.cell_contents)) is cell.cell_contents:
            return cell
        return types.CellType(value)

    given = _globals_of(function)
    named = {name: convert(each) for name, each in given.items()}
    has_changed = any(named[name] is not each for name, each in given.items())
    copy = types.FunctionType(
        function.__code__,
        function.__globals__ | named if has_changed else function.__globals__,
        function.__name__,
        tuple(map(convert, function.__defaults__ or ())),
        tuple(map(cell_for, function.__closure__ or ())),
    )
    copy.__kwdefaults__ = {
        key: convert(each) for key, each in (function.__kwdefaults__ or {}).items()
    }
    return copy


class UnknownStateError(Exception):
    """A value may change, or differ from another, in a way that does not show."""


def state_of(function: Callable[..., Any]) -> Hashable | None:
    """Equal for two functions that trace alike. None if that cannot be told."""
    try:
        return state_of_value(function)
    except UnknownStateError:
        return None


def state_of_value(value: Any, depth: int = 4) -> Hashable:
    """Equal for two values that act alike. Raises UnknownStateError if that cannot be told."""
    if value is None or value is where or isinstance(value, str | np.ufunc):
        return value
    if isinstance(value, np.dtype) or (isinstance(value, type) and issubclass(value, np.generic)):
        return type(value), value
    if isinstance(value, int | float | np.generic):
        return type(value), value.tobytes() if isinstance(value, np.generic) else repr(value)
    if isinstance(value, types.ModuleType) and value.__name__ in _FIXED_MODULES:
        return value.__name__
    if type(value) is np.ndarray and value.nbytes <= _MAX_COMPARED_BYTES and value.dtype != object:
        return value.dtype, value.shape, value.tobytes()
    if depth and type(value) in (tuple, list):
        return tuple(state_of_value(each, depth - 1) for each in value)
    if depth and isinstance(value, types.FunctionType) and not vars(value):
        if _may_look_elsewhere(value.__code__):
            raise UnknownStateError
        cells = [each.cell_contents for each in value.__closure__ or () if not _is_empty(each)]
        named = _globals_of(value) | (value.__kwdefaults__ or {})
        held = (*cells, *(value.__defaults__ or ()), *named.values())
        return value.__code__, tuple(named), *(state_of_value(each, depth - 1) for each in held)
    raise UnknownStateError
