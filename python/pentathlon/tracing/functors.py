"""Traces a function, and writes the C++ functor that does the same."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pentathlon.tracing.closures import with_tables
from pentathlon.tracing.expressions import DType, Node, cpp_type, needed_by
from pentathlon.tracing.symbols import Symbol, refuse, symbol_of


@dataclass(frozen=True)
class Functor:
    """Its code does not depend on the numbers and the tables that it is given."""

    #: The struct `Function`, and `function_of(call)`, which makes one.
    code: str
    #: The bits of each number, in 8 bytes.
    numbers: NDArray[Any]
    tables: Sequence[NDArray[Any]]
    types: Sequence[DType]
    #: Whether the function returned a tuple.
    has_several_results: bool
    #: Whether an element of a window decides which element of a table it reads.
    looks_up_by_value: bool

    def with_own_tables(self) -> "Functor":
        """A copy that does not change when the function's arrays do."""
        return replace(self, tables=[each.copy() for each in self.tables])


@dataclass(frozen=True)
class Trace:
    """What a function returned for symbolic windows."""

    results: Sequence[Symbol]
    inputs: int
    indices: int
    has_several_results: bool


def _index_count(function: Callable[..., Any], inputs: int, rank: int) -> int:
    """The parameters after the windows that have no default."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # as for some of NumPy's own functions
        return 0
    positional = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    required = sum(each.default is each.empty for each in positional)
    takes_any = any(each.kind is each.VAR_POSITIONAL for each in parameters)
    if required > inputs + rank or (len(positional) < inputs and not takes_any):
        refuse(
            f"takes {len(positional)} arguments, but must take {inputs} "
            f"window{'s' * (inputs > 1)} and then up to {rank} indices"
        )
    return max(required - inputs, 0)


def trace(
    function: Callable[..., Any], types: Sequence[DType], window: Sequence[int], rank: int
) -> Trace:
    """Call the function once, with a window of each type."""

    def window_of(number: int, dtype: DType) -> Symbol:
        nodes = np.empty(window, object)
        for at in np.ndindex(*window):
            nodes[at] = Node(dtype, f"x{number}({', '.join(map(str, at))})")
        return Symbol(nodes, dtype)

    long = np.dtype(np.int64)
    count = _index_count(function, len(types), rank)
    indices = [Symbol(Node(long, f"i{axis}"), long, is_weak=True) for axis in range(count)]
    try:
        returned = with_tables(function)(*map(window_of, range(len(types)), types), *indices)
    except IndexError as error:
        raise ValueError(f"`function`: {error}; the window has shape {(*window,)}") from error
    several = isinstance(returned, tuple)
    if returned is None or (several and not returned):
        refuse("returns nothing")
    results = [*map(symbol_of, returned if several else [returned])]
    if (wide := next((each for each in results if each.size != 1), None)) is not None:
        refuse(f"returns an array of shape {wide.shape}, and not a number or a tuple of numbers")
    return Trace(results, len(types), count, several)


def functor_of(traced: Trace, types: Sequence[DType]) -> Functor:
    """The results are converted to `types`."""
    results = [each.astype(to).nodes.item() for each, to in zip(traced.results, types, strict=True)]
    nodes = needed_by(results)
    names = {node: f"v{number}" for number, node in enumerate(nodes)}
    given = [node for node in nodes if node.given is not None]
    tables = [node for node in given if node.given.ndim]
    numbers = sorted(
        (node for node in given if not node.given.ndim), key=lambda n: -n.dtype.itemsize
    )
    members = [
        *(
            (f"const {cpp_type(n.dtype)}* {names[n]}", f"table<{cpp_type(n.dtype)}>(call, {k})")
            for k, n in enumerate(tables)
        ),
        *([("std::int32_t* fault", "call.fault")] if tables else []),
        *(
            (f"{cpp_type(n.dtype)} {names[n]}", f"number<{cpp_type(n.dtype)}>(call, {k})")
            for k, n in enumerate(numbers)
        ),
    ]

    def statement(node: Node) -> str:
        operands = [names[each] for each in node.operands]
        value = node.code.format(*operands, all=", ".join(operands))
        return f"const auto {names[node]} = static_cast<{cpp_type(node.dtype)}>({value});"

    windows = range(traced.inputs)
    parameters = [
        *(f"const X{k}& x{k}" for k in windows),
        *(f"int i{k}" for k in range(traced.indices)),
    ]
    lines = [
        "struct Function {",
        *(f"  {declaration};" for declaration, _ in members),
        f"  template <{', '.join(f'class X{k}' for k in windows)}>",
        f"  KOKKOS_FORCEINLINE_FUNCTION auto operator()({', '.join(parameters)}) const {{",
        *(f"    {statement(node)}" for node in nodes if node.given is None),
        f"    return pentathlon::results({', '.join(names[each] for each in results)});",
        "  }",
        "};",
        "Function function_of([[maybe_unused]] const traced::Call& call) {",
        "  using namespace traced;",
        f"  return {{{', '.join(value for _, value in members)}}};",
        "}",
    ]
    lookups = [node for node in nodes if node.operands and node.operands[0] in tables]
    bits = b"".join(node.given.tobytes().ljust(8, b"\0") for node in numbers)
    return Functor(
        "\n".join(lines),
        np.frombuffer(bits, np.uint64),
        [np.ascontiguousarray(node.given, node.dtype).ravel() for node in tables],
        types,
        traced.has_several_results,
        any(node.code.startswith("x") for node in needed_by(lookups)),
    )
