"""The arrays that a function is traced on. They record what NumPy would compute."""

import dis
import functools
import inspect
import itertools
import operator
import types
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NoReturn

import numpy as np
from numpy.typing import DTypeLike

from pentathlon.tracing.expressions import CHOICE, UFUNCS, DType, Node, cast, computed_as

Axis = int | tuple[int, ...] | None
_INT64, _BOOL = np.dtype(np.int64), np.dtype(bool)


def refuse(problem: str) -> NoReturn:
    """For something that a traced function may not do."""
    raise ValueError(f"`function`: {problem}")


class Symbol(np.lib.mixins.NDArrayOperatorsMixin):
    """An array of nodes of one type. An element of a window is one of rank 0.

    Python's numbers and the indices are weak: next to an array they take on its type.
    """

    def __init__(
        self,
        nodes: Any,
        dtype: DType,
        *,
        is_weak: bool = False,
        values: Sequence[Any] | None = None,
    ) -> None:
        self.nodes = np.asarray(nodes, object)
        self.dtype, self.is_weak = dtype, is_weak
        #: The Python numbers among which it chooses, if that is all that it does.
        self.values = values
        self.shape, self.ndim, self.size = self.nodes.shape, self.nodes.ndim, self.nodes.size

    def _like(self, nodes: Any) -> "Symbol":
        return Symbol(nodes, self.dtype, is_weak=self.is_weak, values=self.values)

    def fits(self, dtype: DType) -> bool:
        """Whether it is made of Python's numbers, and that type can hold them."""
        if dtype.kind == "f":
            return self.is_weak or self.values is not None
        if self.values is None or self.dtype.kind == "f":
            return False
        least, greatest = (0, 1) if dtype == _BOOL else (np.iinfo(dtype).min, np.iinfo(dtype).max)
        return all(least <= value <= greatest for value in self.values)

    def __getitem__(self, index: Any) -> "Symbol":
        if has_symbols(index):
            refuse("picks from a window by a computed index or mask; use pt.where")
        return self._like(self.nodes[index])

    def __setitem__(self, index: Any, value: Any) -> None:
        if has_symbols(index):
            refuse("assigns at a computed index or mask; use pt.where")
        self.nodes[index] = symbol_of(value).astype(self.dtype).nodes[()]
        self.values = None

    def __len__(self) -> int:
        return len(self.nodes)

    def __iter__(self) -> Iterator["Symbol"]:
        return (self[k] for k in range(len(self)))

    def __bool__(self) -> NoReturn:
        refuse(
            "tests an element, as `if`, `and`, `or`, `not`, `min` and `max` do, but it is traced "
            "only once for all windows; write pt.where(condition, a, b), or use &, |, ~, "
            "np.minimum and np.maximum"
        )

    def __float__(self) -> NoReturn:
        refuse("turns an element into a Python number; use np.exp for math.exp, and .astype(type)")

    __int__ = __index__ = __float__

    def __array__(self, *_: Any, **__: Any) -> NoReturn:
        refuse(
            "puts elements into a NumPy array, or indexes one by them; use np.stack, and name a "
            "table directly, not through an attribute or a list"
        )

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        # `a += b` changes an array, and all views of it. For a number, the name gets a new one.
        if isinstance(target := options.get("out", [None])[0], Symbol) and len(options) == 1:
            result = self.__array_ufunc__(ufunc, method, *inputs)
            if target.ndim == 0:
                return result
            if not np.can_cast(result.dtype, target.dtype, "same_kind"):
                refuse(f"stores {result.dtype} in an array of {target.dtype}")
            target[...] = result
            return target
        if ufunc is np.matmul:
            return _dot(*inputs)
        if method == "reduce" and set(options) <= {"axis"}:
            return self._reduce(ufunc, options.get("axis", 0))
        if method != "__call__" or options:
            refuse(f"calls np.{ufunc.__name__} in a way that cannot be traced")
        return apply(ufunc, *inputs)

    def __array_function__(
        self, function: Any, _: Any, arguments: Sequence[Any], options: Mapping[str, Any]
    ) -> Any:
        name = {"amin": "min", "amax": "max"}.get(function.__name__, function.__name__)
        if name in _FUNCTIONS:
            return _FUNCTIONS[name](*arguments, **options)
        if name in _REARRANGEMENTS:
            return self._like(function(self.nodes, *arguments[1:], **options))
        if not callable(getattr(Symbol, name, None)):
            refuse(f"calls np.{name}, which cannot be traced")
        return getattr(symbol_of(arguments[0]), name)(*arguments[1:], **options)

    def astype(self, dtype: DTypeLike) -> "Symbol":
        """Converted as C converts."""
        wanted = computed_as(np.dtype(dtype))
        return Symbol(np.frompyfunc(lambda node: cast(node, wanted), 1, 1)(self.nodes), wanted)

    def reshape(self, *shape: Any) -> "Symbol":
        """As NumPy's. So are the methods that follow."""
        return self._like(self.nodes.reshape(*shape))

    def ravel(self) -> "Symbol":
        return self._like(self.nodes.ravel())

    def copy(self) -> "Symbol":
        return self._like(self.nodes.copy())

    def flatten(self) -> "Symbol":
        return self.ravel().copy()

    def dot(self, other: Any) -> "Symbol":
        return _dot(self, other)

    @property
    def T(self) -> "Symbol":  # noqa: N802
        return self._like(self.nodes.T)

    def _parts(self, axis: Axis) -> list["Symbol"]:
        """What a reduction along these axes combines."""
        axes = list(range(self.ndim)) if axis is None else np.ravel(axis).tolist()
        moved = np.moveaxis(self.nodes, axes, range(len(axes)))
        return [*self._like(moved.reshape(-1, *moved.shape[len(axes) :]))]

    def _reduce(self, ufunc: np.ufunc, axis: Axis) -> "Symbol":
        if self.size == 0:
            refuse("reduces an empty part of a window")
        dtype = ufunc.reduce(np.ones(1, self.dtype)).dtype
        # The sum of a window of narrow integers fits 32 bits, which are faster than 64.
        is_narrow = ufunc is np.add and self.dtype.itemsize <= 2 and self.size < 2**15
        parts = self.astype(np.int32 if is_narrow else dtype)._parts(axis)
        return functools.reduce(functools.partial(apply, ufunc), parts).astype(dtype)

    def sum(self, axis: Axis = None, dtype: DTypeLike = None) -> "Symbol":
        if dtype is not None:
            return self.astype(dtype).sum(axis).astype(dtype)
        return self._reduce(np.add, axis)

    def prod(self, axis: Axis = None) -> "Symbol":
        return self._reduce(np.multiply, axis)

    def min(self, axis: Axis = None) -> "Symbol":
        return self._reduce(np.minimum, axis)

    def max(self, axis: Axis = None) -> "Symbol":
        return self._reduce(np.maximum, axis)

    def any(self, axis: Axis = None) -> "Symbol":
        return self._reduce(np.logical_or, axis)

    def all(self, axis: Axis = None) -> "Symbol":
        return self._reduce(np.logical_and, axis)

    def mean(self, axis: Axis = None) -> "Symbol":
        total = (self if self.dtype.kind == "f" else self.astype(float)).sum(axis)
        return apply(np.divide, total, _literal(self.size // total.size))

    def var(self, axis: Axis = None, *, ddof: int = 0) -> "Symbol":
        mean = self.mean(axis)
        squares = _stack([apply(np.square, part - mean) for part in self._parts(axis)])
        return apply(np.divide, squares.sum(0), len(squares) - ddof)

    def std(self, axis: Axis = None, *, ddof: int = 0) -> "Symbol":
        return apply(np.sqrt, self.var(axis, ddof=ddof))

    def clip(self, min: Any = None, max: Any = None) -> "Symbol":
        raised = self if min is None else apply(np.maximum, self, min)
        return raised if max is None else apply(np.minimum, raised, max)


def has_symbols(index: Any) -> bool:
    """Whether an index, or a part of it, is computed for each window."""
    return any(isinstance(each, Symbol) for each in (index if type(index) is tuple else [index]))


def symbol_of(value: Any) -> Symbol:
    """Numbers and arrays become nodes that the functor is given, so that they may change."""
    if isinstance(value, Symbol):
        return value
    if isinstance(value, list | tuple) and any(isinstance(each, Symbol) for each in value):
        return _stack(value)
    array = np.asarray(value)
    dtype = computed_as(array.dtype)
    nodes = np.reshape([Node(dtype, given=each) for each in array.astype(dtype).flat], array.shape)
    is_weak = type(value) in (int, float)
    return Symbol(nodes, dtype, is_weak=is_weak, values=[value] if is_weak else None)


def _literal(value: int | float) -> Symbol:
    dtype = np.asarray(value).dtype
    code = value.hex() if isinstance(value, float) else str(value)
    return Symbol(Node(dtype, code), dtype, is_weak=True, values=[value])


@functools.lru_cache(256)
def _literal_operands(code: types.CodeType) -> dict[int, Any]:
    """By the offset of each instruction, the constant that was loaded just before it."""
    listed = [each for each in dis.get_instructions(code) if each.opname != "PRECALL"]
    return {
        user.offset: load.argval
        for load, user in itertools.pairwise(listed)
        if load.opname in ("LOAD_CONST", "LOAD_SMALL_INT")
    }


def _is_literal(value: Any) -> bool:
    """Whether the user's code spells out this last operand, which then cannot change.

    As a constant it makes better code than as a given number, most of all as a divisor.
    """
    if type(value) not in (int, float) or not abs(value) < 2**31:
        return False
    frame = inspect.currentframe()
    while frame and frame.f_globals.get("__name__", "").startswith((f"{__package__}.", "numpy.")):
        frame = frame.f_back
    return frame is not None and _literal_operands(frame.f_code).get(frame.f_lasti) is value


def _common_type(symbols: Sequence[Symbol]) -> DType:
    """NumPy's, except that a weak integer widens a type that cannot hold it."""
    strong = [each.dtype for each in symbols if not each.is_weak]
    common = np.result_type(*strong) if strong and np.result_type(*strong) != _BOOL else None

    def takes_on(each: Symbol, dtype: DType) -> bool:
        # No integer type is wider than uint64, and an index is never negative.
        return each.is_weak and (
            each.fits(dtype)
            or (dtype == np.uint64 and each.values is None and each.dtype.kind == "i")
        )

    unfit = [each.dtype for each in symbols if common is None or not takes_on(each, common)]
    result: DType = np.result_type(*unfit)
    return result


def _combined(code: str, dtype: DType, operands: Sequence[Symbol]) -> Any:
    make = np.frompyfunc(lambda *nodes: Node(dtype, code, nodes), len(operands), 1)
    return make(*(each.nodes for each in operands))


def apply(ufunc: np.ufunc, *inputs: Any) -> Symbol:
    """Record a ufunc, with the types that NumPy would pick."""
    name = ufunc.__name__
    if name not in UFUNCS:
        refuse(f"calls np.{name}, which cannot be traced")
    symbols = [*map(symbol_of, inputs)]
    code = UFUNCS[name]
    if len(inputs) == 2 and _is_literal(inputs[1]):
        symbols[1] = _literal(inputs[1])
        if name == "power" and inputs[1] in (2, 3, 4):
            code = " * ".join(["{0}"] * int(inputs[1]))
    common = _common_type(symbols)
    given = (common if each.is_weak else each.dtype for each in symbols)
    try:
        resolved = ufunc.resolve_dtypes((*given, None))  # type: ignore[attr-defined, unused-ignore]
    except TypeError:
        refuse(f"calls np.{name} on {' and '.join(each.dtype.name for each in symbols)}")
    *loop, result = map(computed_as, resolved)
    if len({dtype.kind for dtype in loop}) > 1 and name.startswith(
        ("less", "greater", "equal", "not_")
    ):
        # C++ would compare a negative int64 with a uint64 as unsigned.
        code = code.format("traced::compare({0}, {1})", "0")
    operands = [each.astype(dtype) for each, dtype in zip(symbols, loop, strict=True)]
    is_weak = all(each.is_weak for each in symbols) and result != _BOOL
    return Symbol(_combined(code, result, operands), result, is_weak=is_weak)


def where(condition: Any, chosen: Any, otherwise: Any) -> Any:
    """`chosen` where `condition` holds, and else `otherwise`. It is the `if` of a traced function.

    Both are computed. Outside a trace this is `np.where`.
    """
    if not has_symbols((condition, chosen, otherwise)):
        return np.where(condition, chosen, otherwise)
    first, second = symbol_of(chosen), symbol_of(otherwise)
    dtype = _common_type([first, second])
    operands = [symbol_of(condition).astype(_BOOL), first.astype(dtype), second.astype(dtype)]
    values = [*first.values, *second.values] if first.values and second.values else None
    nodes = _combined(CHOICE, dtype, operands)
    return Symbol(nodes, dtype, values=values)


def look_up(table: np.ndarray[Any, Any], index: tuple[Any, ...]) -> Symbol:
    """An element of an array that the function closes over, at computed indices."""
    indices = [symbol_of(each) for each in index if not isinstance(each, slice)]
    if len(indices) != table.ndim or any(each.dtype.kind not in "iu" for each in indices):
        refuse(f"must give a table of shape {table.shape} one integer index for each axis")
    if table.size == 0:
        refuse("indexes an empty table")
    offset = _literal(0)
    for each, extent in zip(indices, table.shape, strict=True):
        operands = [each.astype(_INT64), symbol_of(extent)]
        checked = _combined("traced::checked({0}, {1}, fault)", _INT64, operands)
        offset = apply(np.add, offset * operands[1], Symbol(checked, _INT64))
    dtype = computed_as(table.dtype)
    source = Symbol(Node(dtype, given=np.asarray(table)), dtype)
    return Symbol(_combined("{0}[{1}]", dtype, [source, offset]), dtype)


def _stack(parts: Sequence[Any], axis: int = 0) -> Symbol:
    symbols = [*map(symbol_of, parts)]
    dtype = _common_type(symbols)
    return Symbol(np.stack([each.astype(dtype).nodes for each in symbols], axis), dtype)


def _dot(left: Any, right: Any) -> Symbol:
    first, second = symbol_of(left), symbol_of(right)
    if not (first.ndim in (1, 2) and second.ndim in (1, 2) and first.shape[-1] == len(second)):
        refuse(f"multiplies matrices of the shapes {first.shape} and {second.shape}")
    products = (first[..., None] if second.ndim == 2 else first) * second
    total: Symbol = functools.reduce(operator.add, products._parts(first.ndim - 1))
    return total


def _median(given: Any, axis: Axis = None) -> Symbol:
    """Sorts by Batcher's network. The compiler drops what the middle does not rest on."""
    parts = symbol_of(given)._parts(axis)
    count, run = len(parts), 1
    while run < count:
        gap = run
        while gap:
            for low in range(gap % run, count - gap):
                high = low + gap
                if (low - gap % run) // gap % 2 == 0 and low // (2 * run) == high // (2 * run):
                    pair = parts[low], parts[high]
                    parts[low], parts[high] = apply(np.minimum, *pair), apply(np.maximum, *pair)
            gap //= 2
        run *= 2
    return _stack(parts[(count - 1) // 2 : count // 2 + 1]).mean(0)


_FUNCTIONS: Mapping[str, Callable[..., Any]] = {
    "where": where,
    "stack": _stack,
    "clip": lambda x, a_min=None, a_max=None, **ends: symbol_of(x).clip(
        **({"min": a_min, "max": a_max} | ends)
    ),
    "median": _median,
    "ptp": lambda x, axis=None: x.max(axis) - x.min(axis),
    "count_nonzero": lambda x, axis=None: x.astype(bool).sum(axis),
}
_REARRANGEMENTS = ("transpose", "flip", "roll", "diagonal", "squeeze")
