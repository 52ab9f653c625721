"""Lets a function that is written for NumPy's arrays take any library's, and return their kind.

Working out a call takes longer than the library needs for a small one. So a call on GPU arrays or
on small ones is recorded, and the next with the same layouts and options repeats its steps.
"""

import functools
import inspect
import sys
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from types import NoneType
from typing import Any, ParamSpec, TypeVar

import numpy as np

from pentathlon.operations import array_libraries
from pentathlon.operations.array_libraries import NUMPY, ArrayLibrary, Native, is_on_gpu, library_of
from pentathlon.operations.recording import RecordedArray, Recording, Step
from pentathlon.operations.separable import Separable
from pentathlon.tracing import closures

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")
_Options = dict[str, Any]

_MAX_KEPT = 256
#: Beyond this, a host's work outweighs that of the interpreter.
_MAX_RECORDED_ON_HOST = 1 << 18
#: The parameters for data. On a host, other arrays are options, whose values a recording fixes.
_DATA = frozenset(("assigned", "gain", "input", "keys", "out", "output", "x"))


@dataclass(frozen=True)
class _Replay:
    steps: list[Step]
    find_result: Callable[[list[Native]], Any]

    def result_for(self, natives: list[Native], stream: int) -> Any:
        for step in self.steps:
            step(natives, stream)
        return self.find_result(natives)


class _PerThread(threading.local):
    """A step is changed as it is taken, so threads share none."""

    def __init__(self) -> None:
        self.replays: dict[Hashable, _Replay] = {}
        #: The calls on a host that have come before, and whether each may be repeatable.
        self.seen: dict[Hashable, bool] = {}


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
            is_small = repeats and type(first) is np.ndarray and first.size <= _MAX_RECORDED_ON_HOST
            if not is_small and (isinstance(first, np.ndarray) or not hasattr(first, "__dlpack__")):
                return function(*given, **options)
            named = dict(zip(names, given, strict=False))
            if len(given) > len(names) or not named.keys().isdisjoint(options):
                return function(*given, **options)  # which raises Python's own error
            if is_small:
                return _call_on_host(function, named | options)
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
    share = array_libraries.library_for(first).from_dlpack if on_gpu else _shared_with_numpy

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


def _key_of(
    function: Callable[..., Any], options: _Options, library: ArrayLibrary, natives: list[Native]
) -> Hashable:
    """Equal for calls that take the same steps, or None. It adds the call's arrays to `natives`."""

    def state_of(value: Any, name: str) -> Hashable:
        if (kind := type(value)) in (int, str, bool, NoneType):
            return kind, value
        if _is_recorded(value, name, library):
            natives.append(value)
            return library.signature(value)
        if kind is tuple:
            return tuple(state_of(each, name) for each in value)
        if isinstance(value, Separable):
            return kind, *map(closures.state_of_value, value.vectors)
        return closures.state_of_value(value)

    try:
        return function, type(library), *options, *map(state_of, options.values(), options)
    except closures.UnknownStateError:
        return None


def _is_recorded(value: Any, name: str, library: ArrayLibrary) -> bool:
    if library is NUMPY:
        return type(value) is np.ndarray and name in _DATA
    return library_of(type(value)) is library and library.signature(value)[0] >= 0


def _keep(kept: dict[Hashable, Any], key: Hashable, value: object) -> None:
    if len(kept) >= _MAX_KEPT:
        kept.clear()
    kept[key] = value


def _call_on_host(function: Callable[..., Any], options: _Options) -> Any:
    """Recording takes longer than a plain call, so it waits until one comes again."""
    natives: list[Native] = []
    key = _key_of(function, options, NUMPY, natives)
    if replay := _kept.replays.get(key):
        return replay.result_for(natives, 0)
    if not _kept.seen.get(key):
        result = function(**options)
        if key and key not in _kept.seen:
            _keep(_kept.seen, key, all(each.flags.behaved for each in natives))
        return result
    recording = Recording(NUMPY, 0)
    result = _record(function, options, recording, key)
    _kept.seen[key] = recording.is_repeatable
    return result


def _call_on_gpu(
    function: Callable[..., Any],
    options: _Options,
    library: ArrayLibrary,
    device: int,
    repeats: bool,
) -> Any:
    natives: list[Native] = []
    key = _key_of(function, options, library, natives) if repeats else None
    if replay := _kept.replays.get(key):
        return replay.result_for(natives, library.stream(device))
    with library.on_device(device):
        return _record(function, options, Recording(library, device), key)


def _record(
    function: Callable[..., Any], options: _Options, recording: Recording, key: Hashable
) -> Any:
    """Make the call, and keep its steps if it has a key and they can be repeated."""
    library = recording.library

    def dressed(name: str, value: Any) -> Any:
        if type(value) is tuple:
            return tuple(dressed(name, each) for each in value)
        if not _is_recorded(value, name, library):
            if isinstance(value, type) or not is_on_gpu(value):
                return value
            value = library.from_dlpack(value)
        if (device := library.signature(value)[0]) != recording.device:
            raise ValueError(f"`{name}`: lies on GPU {device}, and the input on {recording.device}")
        try:
            return recording.add(value)
        except TypeError as error:
            raise ValueError(f"`{name}`: cannot be served: {error}") from None

    def finder_of(result: Any) -> Callable[[list[Native]], Any]:
        if type(result) is tuple:
            finders = [*map(finder_of, result)]
            return lambda natives: tuple(find(natives) for find in finders)
        if type(result) is np.ndarray and not _outputs_among(options):
            result = recording.from_host(result)
        if isinstance(result, RecordedArray):
            return result.finder()
        recording.is_repeatable = False
        return lambda _: result

    find = finder_of(function(**{name: dressed(name, value) for name, value in options.items()}))
    if key and recording.is_repeatable:
        _keep(_kept.replays, key, _Replay(recording.steps, find))
    return find(recording.natives)
