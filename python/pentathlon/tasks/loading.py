"""Imports a kernel's file, and finds the tasks that its `solve` takes."""

import importlib.util
import inspect
import itertools
import sys
import traceback
import types
import typing
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from pentathlon.tasks.arrays import cpp_name
from pentathlon.tasks.definitions import TASKS, ResolveTask, WindowTask

LAYOUT_LEFT = "Kokkos::LayoutLeft"
_MODULE = "pentathlon_user_kernel"
_EXPECTED = (
    "must define `def solve(task: pt.SomeTask[types])`, for a task that "
    "`pentathlon list --cases` shows"
)


class BadKernelError(Exception):
    """The file cannot be imported, or has no `solve` for a task."""


def in_one_line(error: BaseException, file: Path) -> str:
    """With the last line of the file that the error passed through."""
    lines = [
        f" ({file.name}, line {each.lineno})"
        for each in traceback.extract_tb(error.__traceback__)
        if each.filename == str(file)
    ]
    return f"{type(error).__name__}: {' '.join(str(error).split())[:600]}{''.join(lines[-1:])}"


def _alternatives(hint: Any) -> tuple[Any, ...]:
    is_union = typing.get_origin(hint) in (typing.Union, types.UnionType)
    return typing.get_args(hint) if is_union else (hint,)


def _types_for(hint: Any, allowed: tuple[str, ...]) -> list[str]:
    """A type variable or an abstract type, such as `np.floating`, stands for all that fit it."""
    if isinstance(hint, typing.TypeVar):
        choices = hint.__constraints__ or _alternatives(hint.__bound__ or Any)
    else:
        choices = _alternatives(hint)
    bases = [np.generic if each is Any else typing.get_origin(each) or each for each in choices]
    found = [name for name in allowed if any(np.issubdtype(name, each) for each in bases)]
    if not found:
        raise TypeError(f"{getattr(hint, '__name__', hint)} is none of {', '.join(allowed)}")
    return found


def _names_of(hint: Any) -> Iterator[str]:
    """As C++ spells them."""
    task = typing.get_origin(hint) or hint
    if task is WindowTask:
        return
    if task not in TASKS.values():
        raise TypeError(f"{getattr(hint, '__name__', hint)} is no task")
    given = typing.get_args(hint) or [Any] * len(task.parameters)
    for chosen in itertools.product(*map(_types_for, given, task.parameters)):
        listed = ", ".join(map(cpp_name, chosen))
        yield f"{task.__name__}<{listed}>" if chosen else task.__name__
        if task is ResolveTask:
            yield f"{task.__name__}<{listed}, {LAYOUT_LEFT}>"


def _imported(file: Path) -> types.ModuleType:
    # Its neighbours can be imported, but a file of the user's that is called random.py hides none
    # of the modules that libraries need.
    sys.path.append(str(file.parent))
    specification = importlib.util.spec_from_file_location(_MODULE, file)
    assert specification
    module = sys.modules[_MODULE] = importlib.util.module_from_spec(specification)
    # Cached byte code could be that of an edit within the same second.
    exec(compile(file.read_bytes(), file, "exec", dont_inherit=True), vars(module))
    return module


def load(file: Path) -> tuple[Callable[[Any], object], list[str]]:
    """Its `solve`, and the names of the tasks that that takes."""
    try:
        solve = getattr(_imported(file), "solve", None)
    except (Exception, SystemExit) as error:
        advice = ""
        if isinstance(error, ModuleNotFoundError):
            advice = f"; set PENTATHLON_PYTHON to a Python that has it, unlike {sys.executable}"
        raise BadKernelError(f"cannot be imported: {in_one_line(error, file)}{advice}") from None
    parameters = [*inspect.signature(solve).parameters] if callable(solve) else []
    try:
        hint = typing.get_type_hints(solve).get(parameters[0]) if parameters else None
        if solve is None or hint is None:
            raise BadKernelError(_EXPECTED)
        return solve, [name for each in _alternatives(hint) for name in _names_of(each)]
    except (TypeError, NameError, AttributeError) as error:
        raise BadKernelError(f"{_EXPECTED}; {error}") from None
