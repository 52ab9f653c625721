"""Lets a function that is written for NumPy's arrays take any library's, and return their kind.

Working out a call takes longer than a GPU needs for a small one. So a call on GPU arrays is
recorded, and the next with the same layouts and options repeats its steps.
"""

import functools
import inspect
import sys
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, ParamSpec, TypeVar

import numpy as np

from pentathlon.operations import gpu_libraries
from pentathlon.operations.gpu_array import GpuArray, Recording, Step
from pentathlon.operations.gpu_libraries import GpuLibrary, Native, is_on_gpu, library_of
from pentathlon.operations.separable import Separable
from pentathlon.tracing import closures

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")
_Options = dict[str, Any]

_MAX_KEPT = 256


@dataclass(frozen=True)
class _Replay:
    steps: list[Step]
    result_of: Callable[[list[Native]], Any]


class _PerThread(threading.local):
    """A step is changed as it is taken, so threads share none."""

    def __init__(self) -> None:
        self.replays: dict[Hashable, _Replay] = {}


_kept = _PerThread()


def any_kind(
    leader: str, *, repeats: bool = True
) -> Callable[[Callable[_Parameters, _Result]], Callable[_Parameters, _Result]]:
    """The parameter `leader` decides the results' kind.

    A function `repeats` unless the size of a result depends on the elements of an array.
    """

    def decorate(function: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
        names = [*inspect.signature(function).parameters]
        place = names.index(leader)

        @functools.wraps(function)
        def call(*given: Any, **options: Any) -> Any:
            first = given[place] if place < len(given) else options.get(leader)
            first = first[0] if type(first) is tuple and first else first
            if isinstance(first, np.ndarray) or not hasattr(first, "__dlpack__"):
                return function(*given, **options)
            named = dict(zip(names, given, strict=False))
            if len(given) > len(names) or not named.keys().isdisjoint(options):
                return function(*given, **options)  # which raises Python's own error
            library = library_of(type(first))
            if library and (device := library.signature(first)[0]) >= 0:
                return _call_on_gpu(function, named | options, library, device, repeats)
            return _call_by_dlpack(call if is_on_gpu(first) else function, named | options, first)

        return call

    return decorate


def _mapped(convert: Callable[[Any], Any], value: Any) -> Any:
    return tuple(map(convert, value)) if type(value) is tuple else convert(value)


def _outputs_among(options: _Options) -> list[Any]:
    """The array or the tuple of arrays that the caller gave for the result, if any."""
    given = (options.get("out"), options.get("output"))
    return [each for each in given if type(each) is tuple or hasattr(type(each), "__dlpack__")]


def _call_by_dlpack(function: Callable[..., Any], options: _Options, first: Any) -> Any:
    """For any library's arrays on the host, and those of a third library on a GPU."""
    kind, on_gpu = type(first), is_on_gpu(first)
    share = gpu_libraries.library_for(first).from_dlpack if on_gpu else _shared_with_numpy

    def shared(value: Any) -> Any:
        return share(value) if type(value) is kind and is_on_gpu(value) == on_gpu else value

    result = function(**{name: _mapped(shared, value) for name, value in options.items()})
    if outputs := _outputs_among(options):
        return outputs[0]
    if hasattr(first, "__array_namespace__"):
        module = first.__array_namespace__()
    elif library_of(kind):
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


def _call_on_gpu(
    function: Callable[..., Any], options: _Options, library: GpuLibrary, device: int, repeats: bool
) -> Any:
    natives: list[Native] = []

    def state_of(value: Any) -> Hashable:
        kind = type(value)
        if library_of(kind) is library and (signature := library.signature(value))[0] >= 0:
            natives.append(value)
            return signature
        if kind is tuple:
            return tuple(map(state_of, value))
        if isinstance(value, Separable):
            return kind, *map(state_of, value.vectors)
        return (kind, value) if kind in (int, str, bool) else closures.state_of_value(value)

    try:
        key = (function, type(library), *options, *map(state_of, options.values()))
    except closures.UnknownStateError:
        key = None
    if replay := _kept.replays.get(key):
        stream = library.stream(device)
        for step in replay.steps:
            step(natives, stream)
        return replay.result_of(natives)

    recording = Recording(library, device)
    with library.on_device(device):
        result_of = _record(function, options, recording)
    if key and repeats and recording.is_repeatable:
        if len(_kept.replays) >= _MAX_KEPT:
            _kept.replays.clear()
        _kept.replays[key] = _Replay(recording.steps, result_of)
    return result_of(recording.natives)


def _record(
    function: Callable[..., Any], options: _Options, recording: Recording
) -> Callable[[list[Native]], Any]:
    """Returns a function that finds the result among the call's arrays."""
    library = recording.library

    def dressed(name: str, value: Any) -> Any:
        if type(value) is tuple:
            return tuple(dressed(name, each) for each in value)
        if isinstance(value, type) or not is_on_gpu(value):
            return value
        native = value if library_of(type(value)) is library else library.from_dlpack(value)
        if (device := library.signature(native)[0]) != recording.device:
            raise ValueError(f"`{name}`: lies on GPU {device}, and the input on {recording.device}")
        try:
            return recording.add(native)
        except TypeError as error:
            raise ValueError(f"`{name}`: cannot be served: {error}") from None

    def finder_of(result: Any) -> Callable[[list[Native]], Any]:
        if type(result) is tuple:
            finders = [*map(finder_of, result)]
            return lambda natives: tuple(find(natives) for find in finders)
        if type(result) is np.ndarray and not _outputs_among(options):
            result = recording.from_host(result)
        if isinstance(result, GpuArray):
            return result.finder()
        recording.is_repeatable = False
        return lambda _: result

    return finder_of(function(**{name: dressed(name, value) for name, value in options.items()}))
