"""`stencilfun` and `iterate` for a Python function."""

import itertools
import math
from collections.abc import Callable, Hashable, Sequence
from decimal import Decimal
from typing import Any

import numpy as np

from pentathlon.operations import arrays, compiling
from pentathlon.operations.array_libraries import on_host
from pentathlon.operations.library import Arguments, Array, Variant, backend, run
from pentathlon.tracing import closures, functors
from pentathlon.tracing.expressions import DType, computed_as, cpp_type
from pentathlon.tracing.functors import Functor
from pentathlon.tracing.symbols import refuse

Function = Callable[..., Any]

#: As in suites/stencil/traced.cpp.
_MAX_ARRAYS = 8
#: Each element of a window becomes a line of C++.
_MAX_TAPS = 4096
_MAX_KEPT = 256

_functors: dict[Hashable, Functor] = {}


def _functor(
    function: Function, types: Sequence[DType], window: Sequence[int], rank: int, *, iterates: bool
) -> Functor:
    """A field that changes is widened until it can hold what the function makes of it."""
    function = closures.with_values(function, on_host)
    while True:
        traced = functors.trace(function, types, window, rank)
        if not iterates:
            return functors.functor_of(traced, [each.dtype for each in traced.results])
        if len(traced.results) > len(types):
            refuse(f"returns {len(traced.results)} results, but `x` has {len(types)} to replace")
        changing = [
            dtype if each.fits(dtype) else np.result_type(dtype, each.dtype)
            for each, dtype in zip(traced.results, types, strict=False)
        ]
        if changing == [*types[: len(changing)]]:
            return functors.functor_of(traced, changing)
        types = [*changing, *types[len(changing) :]]


def _kept_functor(function: Function, *call: Any, iterates: bool) -> Functor:
    """Traces again only if something that the function closes over may have changed."""
    if (state := closures.state_of(function)) is None:
        return _functor(function, *call, iterates=iterates)
    key = (state, *call, iterates)
    if (functor := _functors.get(key)) is None:
        if len(_functors) >= _MAX_KEPT:
            _functors.clear()
        functor = _functors[key] = _functor(function, *call, iterates=iterates).with_own_tables()
    return functor


def _source(
    functor: Functor, inputs: Sequence[Array], window: Sequence[int], call: str, *options: str
) -> str:
    def listed(types: Sequence[DType]) -> str:
        return f"traced::Types<{', '.join(map(cpp_type, types))}>()"

    arguments = [
        "call, function_of(call)",
        listed([each.dtype for each in inputs]),
        listed(functor.types),
        f"pentathlon::window<{', '.join(map(str, window))}>()",
        *options,
    ]
    return (
        "#include <pentathlon/task/traced_stencil.hpp>\n"
        f"namespace traced = pentathlon::detail::traced;\nnamespace {{\n{functor.code}\n}}\n"
        'extern "C" __attribute__((visibility("default")))\n'
        "void pentathlon_traced(traced::Call& call) {\n"
        f"  traced::{call}({', '.join(arguments)});\n}}\n"
    )


def _numbered(stem: str, values: Sequence[Array]) -> dict[str, Array]:
    """The first has no number. The library takes bools as bytes."""
    return {
        f"{stem}{number or ''}": each.view(np.uint8) if each.dtype == bool else each
        for number, each in enumerate(values)
    }


def _padding_array(padding: Decimal) -> Array:
    is_whole = padding.is_finite() and padding == int(padding) and -(2**63) <= padding < 2**64
    return np.array(int(padding) if is_whole and not padding.is_zero() else float(padding))


def _checked_window(window: int | Sequence[int] | None) -> tuple[int, ...]:
    if window is None:
        raise ValueError("`window`: must be given for a Python function")
    extents = tuple(arrays.integers("window", window).tolist())
    if not (1 <= len(extents) <= 3 and min(extents) >= 1 and math.prod(extents) <= _MAX_TAPS):
        raise ValueError(
            f"`window`: is {window}, but a Python function needs 1 to 3 extents of 1 or more, and "
            f"at most {_MAX_TAPS:,} elements"
        )
    return extents


def _checked_inputs(x: Any) -> list[Array]:
    """A tuple of arrays is several inputs, and one of numbers a single one."""
    is_several = isinstance(x, tuple) and bool(x) and all(np.ndim(each) for each in x)
    inputs = [arrays.as_array("x", each) for each in (x if is_several else [x])]
    if len({each.shape for each in inputs}) > 1 or not 1 <= inputs[0].ndim <= 3:
        shapes = " and ".join(str(each.shape) for each in inputs)
        raise ValueError(f"`x`: must be of one shape, of rank 1 to 3, but is {shapes}")
    return inputs


def call(
    operation: str,
    function: Function,
    x: Any,
    window: int | Sequence[int] | None,
    padding: Decimal,
    options: Arguments,
    variant: Variant,
    out: Array | tuple[Array, ...] | None,
) -> Array | tuple[Array, ...]:
    """Do the operation "stencil" or "iterate"."""
    inputs, extents, iterates = _checked_inputs(x), _checked_window(window), operation == "iterate"
    rank = max(inputs[0].ndim, len(extents))
    types = tuple(computed_as(each.dtype) for each in inputs)
    functor = _kept_functor(function, types, extents, rank, iterates=iterates)
    if max(len(inputs), len(functor.types), len(functor.tables)) > _MAX_ARRAYS:
        refuse(f"may have at most {_MAX_ARRAYS} inputs, as many results and as many tables")
    if iterates:
        types = (*functor.types, *types[len(functor.types) :])
    inputs = [each.astype(dtype, copy=False) for each, dtype in zip(inputs, types, strict=True)]

    outs = [] if out is None else [*out] if isinstance(out, tuple) else [out]
    if out is not None and len(outs) != len(functor.types):
        raise ValueError(
            f"`out`: has {len(outs)} arrays, but there are {len(functor.types)} results"
        )
    outs = [*map(arrays.checked_out, outs, functor.types)]
    if any(np.shares_memory(*pair) for pair in itertools.combinations(outs, 2)):
        raise ValueError("`out`: its arrays overlap, so one result would overwrite another")
    # A bad index of a table shows only after the results are written.
    is_direct = not functor.tables and all(
        each.flags.aligned and each.dtype.isnative for each in outs
    )

    is_left = rank > 1 and inputs[0].flags.f_contiguous and not inputs[0].flags.c_contiguous
    form = f"run_{operation}<{rank}, Kokkos::Layout{'Left' if is_left else 'Right'}>"
    named = [] if variant == "auto" else ["call.variant"]
    if iterates and functor.looks_up_by_value and backend() not in ("openmp", "serial"):
        # A GPU's fused steps compute windows that they drop, whose indices may be out of range.
        named = named or ["pentathlon::iterate_variants::Naive()"]
    arguments: Arguments = {
        **_numbered("x", inputs),
        **_numbered("table", functor.tables),
        **_numbered("out", outs if is_direct else []),
        **options,
        "numbers": functor.numbers,
        "types": ",".join("uint8" if each.kind == "b" else each.name for each in functor.types),
        "layout": "left" if is_left else "right",
        "window": np.array(extents, np.int64),
        "padding": _padding_array(padding),
        "entry": np.array(compiling.entry_of(_source(functor, inputs, extents, form, *named))),
    }
    made = run(f"traced_{operation}", arguments, variant)
    if not (outs and is_direct):
        results = [
            arrays.converted(each, to)
            for each, to in zip(made.values(), functor.types, strict=True)
        ]
        outs = [*map(arrays.delivered, results, functor.types, outs)] if outs else results
    return tuple(outs) if functor.has_several_results else outs[0]
