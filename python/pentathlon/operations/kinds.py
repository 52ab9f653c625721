"""Lets a function that is written for NumPy's arrays take any library's, and return their kind."""

import functools
import inspect
import sys
from collections.abc import Callable, Hashable
from typing import Any, ParamSpec, TypeVar

import numpy as np

from pentathlon.operations import array_libraries, replaying
from pentathlon.operations.array_libraries import NUMPY, ArrayLibrary, Native, is_on_gpu, library_of
from pentathlon.operations.recording import Recording
from pentathlon.operations.replaying import Options
from pentathlon.tracing.closures import UnknownStateError

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")

#: Beyond this, a host's work outweighs that of the interpreter.
_MAX_RECORDED_ON_HOST = 1 << 18


def any_kind(
    leader: str, *, repeats: bool = True
) -> Callable[[Callable[_Parameters, _Result]], Callable[_Parameters, _Result]]:
    """The parameter `leader` decides the results' kind.

    A function `repeats` unless the size of a result depends on the elements of an array.
    """

    def decorate(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
        parameters = inspect.signature(function).parameters
        names = [name for name, each in parameters.items() if each.kind != each.KEYWORD_ONLY]
        place = names.index(leader)

        @functools.wraps(function)
        def call(*given: Any, **options: Any) -> Any:
            first = given[place] if place < len(given) else options.get(leader)
            first = first[0] if type(first) is tuple and first else first
            library: ArrayLibrary | None
            if type(first) is np.ndarray:
                library = NUMPY if repeats and first.size <= _MAX_RECORDED_ON_HOST else None
            else:
                library = library_of(type(first))
            natives: list[Native] = []
            key: Hashable = None
            if library and repeats and len(given) <= len(names):
                arguments = [*zip(names, given, strict=False), *options.items()]
                try:
                    key = function, type(first), replaying.key_of(arguments, library, natives)
                except UnknownStateError:
                    key = None
                if replay := replaying.kept.replays.get(key):
                    stream = library.stream(replay.device)
                    for step in replay.steps:
                        step(natives, stream)
                    return replay.find_result(natives)

            named = dict(zip(names, given, strict=False))
            is_foreign = hasattr(first, "__dlpack__") and not isinstance(first, np.ndarray)
            is_call = len(given) <= len(names) and named.keys().isdisjoint(options)
            if not (is_call and (library or is_foreign)):
                return function(*given, **options)
            if library is NUMPY:
                return replaying.call_on_host(function, named | options, key, natives)
            if library and (device := library.device(first)) >= 0:
                with library.on_device(device):
                    recording = Recording(library, device)
                    return replaying.record(function, named | options, recording, key)
            return _call_by_dlpack(call if is_on_gpu(first) else function, named | options, first)

        return call

    return decorate


def _mapped(convert: Callable[[Any], Any], value: Any) -> Any:
    return tuple(map(convert, value)) if type(value) is tuple else convert(value)


def _call_by_dlpack(function: Callable[..., Any], options: Options, first: Any) -> Any:
    """For any library's arrays on the host, and those of a third library on a GPU."""
    kind, on_gpu = type(first), is_on_gpu(first)
    share = array_libraries.library_for(first).from_dlpack if on_gpu else _shared_with_numpy

    def shared(value: Any) -> Any:
        return share(value) if type(value) is kind and is_on_gpu(value) == on_gpu else value

    result = function(**{name: _mapped(shared, value) for name, value in options.items()})
    library = library_of(kind)
    if outputs := replaying.outputs_among(options):
        if library:
            _mapped(library.note_write, outputs[0])
        return outputs[0]
    if hasattr(first, "__array_namespace__"):
        module = first.__array_namespace__()
    elif library:
        module = sys.modules["torch"]
    else:
        return result
    convert = module.from_dlpack if on_gpu else module.asarray
    return _mapped(lambda each: convert(each) if hasattr(each, "__dlpack__") else each, result)


def _shared_with_numpy(array: Any) -> Any:
    """Before NumPy 2.1, DLPack gives only arrays that cannot be written."""
    try:
        return np.asarray(array.detach()) if library_of(type(array)) else np.from_dlpack(array)
    except (TypeError, RuntimeError, BufferError) as error:
        raise ValueError(f"an array cannot be served: {error}") from None
