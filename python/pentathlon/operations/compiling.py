"""Compiles a traced function for the library of this process, and keeps it in the cache."""

import ctypes
import functools
import shutil
from pathlib import Path

from pentathlon.operations.library import library
from pentathlon.setup import cache
from pentathlon.support.console import say
from pentathlon.support.errors import CommandError


def _compile(source: str, path: Path, work: Path) -> Path:
    from pentathlon.setup import linking  # slow to load

    say("pentathlon: compiling a stencil function, which takes some seconds the first time only")
    made = work / "traced.so"
    try:
        with linking.traced_module(source, path.parent) as module:
            shutil.copy(module, made)
    except CommandError as error:
        raise RuntimeError(f"`function`: could not be compiled: {error}") from None
    return made


@functools.cache
def entry_of(source: str) -> int:
    """The address of the source's `pentathlon_traced`. Its module stays loaded."""
    path = library().path
    place = cache.entry("traced", [source, path, library().stamp]).with_suffix(".so")
    module = ctypes.CDLL(str(cache.fill(place, functools.partial(_compile, source, path))))
    return ctypes.cast(module.pentathlon_traced, ctypes.c_void_p).value or 0
