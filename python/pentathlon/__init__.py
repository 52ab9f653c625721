"""Pentathlon's kernels on the arrays of NumPy, CuPy and PyTorch. docs/python.md is the manual.

The functions load on first use. The `pentathlon` command lies in this package too, and must start
on a machine that does not have NumPy yet.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pentathlon import ndimage
    from pentathlon.operations.domain import extract, fetch, insert
    from pentathlon.operations.library import NotApplicableError, backend, release_memory
    from pentathlon.operations.resolve import resolve
    from pentathlon.operations.separable import Separable
    from pentathlon.operations.sort import argsort, sort
    from pentathlon.operations.stencil import iterate, stencilfun
    from pentathlon.operations.visibility import visibility
    from pentathlon.tasks.definitions import (
        ExtractTask,
        FetchTask,
        InsertTask,
        IterateTask,
        ResolveTask,
        SortPairsTask,
        SortSegmentsTask,
        SortTask,
        StencilTask,
        VisibilitySegmentsTask,
        VisibilityTask,
    )
    from pentathlon.tracing.symbols import where

__all__ = [
    "ExtractTask",
    "FetchTask",
    "InsertTask",
    "IterateTask",
    "NotApplicableError",
    "ResolveTask",
    "Separable",
    "SortPairsTask",
    "SortSegmentsTask",
    "SortTask",
    "StencilTask",
    "VisibilitySegmentsTask",
    "VisibilityTask",
    "argsort",
    "backend",
    "extract",
    "fetch",
    "insert",
    "iterate",
    "ndimage",
    "release_memory",
    "resolve",
    "sort",
    "stencilfun",
    "visibility",
    "where",
]


_MODULES = (
    "operations.library",
    "operations.domain",
    "operations.resolve",
    "operations.sort",
    "operations.stencil",
    "operations.visibility",
    "tracing.symbols",
)


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name == "ndimage":
        return importlib.import_module("pentathlon.ndimage")
    for module in ["tasks.definitions"] if name.endswith("Task") else _MODULES:
        names = vars(importlib.import_module(f"pentathlon.{module}"))
        globals().update({each: names[each] for each in __all__ if each in names})
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
