"""Repeats the steps of a recorded call.

Working out a call takes longer than the library needs for a small one. So a call on GPU arrays or
on small ones is recorded, and the next with the same layouts and options repeats its steps.
"""

import threading
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from types import NoneType
from typing import Any

import numpy as np

from pentathlon.operations.array_libraries import (
    NUMPY,
    ArrayLibrary,
    Native,
    is_on_gpu,
    library_of,
    on_host,
)
from pentathlon.operations.recording import RecordedArray, Recording, Step
from pentathlon.operations.separable import Separable
from pentathlon.tracing import closures

Options = dict[str, Any]
_Find = Callable[[list[Native]], Any]

_MAX_KEPT = 256
_PLAIN_TYPES = frozenset((int, str, bool, NoneType))
#: The parameters for data. A host's other arrays are options, whose values a recording fixes.
_DATA = frozenset(("assigned", "gain", "input", "keys", "out", "output", "x"))
#: Those whose arrays stay on a GPU. The others' are read, which is a wait.
_ON_GPU = _DATA | {"data", "function", "map", "offsets", "periods", "positions", "weights"}


@dataclass(frozen=True)
class Replay:
    """It holds none of the recorded call's arrays."""

    device: int
    steps: list[Step]
    find_result: _Find


class _PerThread(threading.local):
    """A step is changed as it is taken, so threads share none."""

    def __init__(self) -> None:
        self.replays: dict[Hashable, Replay] = {}
        #: The calls on a host that have come before, and whether each may be repeatable.
        self.seen: dict[Hashable, bool] = {}


kept = _PerThread()


def key_of(
    arguments: Iterable[tuple[str, Any]], library: ArrayLibrary, natives: list[Native]
) -> tuple[Hashable, ...]:
    """Equal for calls that take the same steps. It adds the arrays to record to `natives`.

    Raises UnknownStateError if that cannot be told.
    """
    parts: list[Any] = []
    for name, value in arguments:
        if (kind := type(value)) in _PLAIN_TYPES:
            parts += name, kind, value
        elif _is_recorded(value, name, library):
            natives.append(value)
            parts += name, library.signature(value)
        elif kind is tuple:
            parts += name, key_of([(name, each) for each in value], library, natives)
        elif kind is Separable:
            parts += name, kind, closures.state_of_value(value.vectors)
        else:
            parts += name, closures.state_of_value(value)
    return tuple(parts)


def _is_recorded(value: Any, name: str, library: ArrayLibrary) -> bool:
    if library is NUMPY:
        return type(value) is np.ndarray and name in _DATA
    if library_of(type(value)) is not library or library.device(value) < 0:
        return False
    return name in _DATA or (name in _ON_GPU and len(value.shape) > 0)


def outputs_among(options: Options) -> list[Any]:
    """The array or the tuple of arrays that the caller gave for the result, if any."""
    given = (options.get("out"), options.get("output"))
    return [each for each in given if type(each) is tuple or hasattr(type(each), "__dlpack__")]


def call_on_host(
    function: Callable[..., Any], options: Options, key: Hashable, natives: list[Native]
) -> Any:
    """Recording takes longer than a plain call, so it waits until one comes again."""
    if not kept.seen.get(key):
        result = function(**options)
        if key and key not in kept.seen:
            _keep(kept.seen, key, all(each.flags.behaved for each in natives))
        return result
    recording = Recording(NUMPY, 0)
    result = record(function, options, recording, key)
    kept.seen[key] = recording.is_repeatable
    return result


def record(
    function: Callable[..., Any], options: Options, recording: Recording, key: Hashable
) -> Any:
    """Make the call, and keep its steps if it has a key and they can be repeated."""
    dressed = {name: _dressed(value, name, recording) for name, value in options.items()}
    output = dressed.get("out", dressed.get("output"))
    for each in output if type(output) is tuple else [output]:
        if isinstance(each, RecordedArray):
            recording.apply(recording.library.note_write, each)
    find = _finder_of(function(**dressed), recording, has_output=bool(outputs_among(options)))
    if key and recording.is_repeatable:
        _keep(kept.replays, key, Replay(recording.device, recording.steps, find))
    return find(recording.natives)


def _keep(store: dict[Hashable, Any], key: Hashable, value: object) -> None:
    if len(store) >= _MAX_KEPT:
        store.clear()
    store[key] = value


def _dressed(value: Any, name: str, recording: Recording) -> Any:
    library = recording.library
    if type(value) is tuple:
        return tuple(_dressed(each, name, recording) for each in value)
    if not _is_recorded(value, name, library):
        if isinstance(value, type) or not is_on_gpu(value):
            return value
        if name not in _ON_GPU or library_of(type(value)) is library:
            return on_host(value)[()]
        value = library.from_dlpack(value)
    if (device := library.device(value)) != recording.device:
        raise ValueError(f"`{name}`: lies on GPU {device}, and the input on {recording.device}")
    try:
        return recording.add(value)
    except TypeError as error:
        raise ValueError(f"`{name}`: cannot be served: {error}") from None


def _finder_of(result: Any, recording: Recording, *, has_output: bool) -> _Find:
    if type(result) is tuple:
        finders = [_finder_of(each, recording, has_output=has_output) for each in result]
        return lambda natives: tuple(find(natives) for find in finders)
    if type(result) is np.ndarray and not has_output:
        result = recording.from_host(result)
    if isinstance(result, RecordedArray):
        return result.finder()
    recording.is_repeatable = False
    return lambda _: result
