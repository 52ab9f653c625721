"""Finds libpentathlon, and calls the C interface of kernels/pentathlon/pentathlon.h."""

import atexit
import ctypes
import json
import os
import threading
from collections.abc import Callable, Mapping
from ctypes import POINTER, c_char_p, c_int32, c_int64, c_size_t, c_uint8, c_uint16, c_void_p
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pentathlon.operations.array_libraries import DLPACK_CPU, Native
from pentathlon.operations.recording import RecordedArray, Recording, Step
from pentathlon.support import layout

Array = NDArray[Any]
"""Or, within a call that is recorded, a RecordedArray."""
Arguments = Mapping[str, Array | str | None]
"""Those that are None are left out. A flag is the text "yes"."""
Results = dict[str, Array]
Variant = str | Callable[[str, Arguments], Results]
"""The name of one, or a function that does the operation instead, as a race does."""

_PRESETS = ("cuda", "hip", "openmp", "serial", "cuda-portable")
#: By DLPack's type code.
_KINDS = "iuf"


class NotApplicableError(ValueError):
    """The variant cannot serve this input or this build."""


class WrongResultError(RuntimeError):
    """No variant of a race was right."""


class NoDeviceError(RuntimeError):
    """The library is built for a GPU, and there is none."""


#: By PentathlonStatus.
_ERRORS = {
    1: WrongResultError,
    2: ValueError,
    3: NotApplicableError,
    4: RuntimeError,
    5: MemoryError,
    6: NoDeviceError,
}


class _Tensor(ctypes.Structure):
    """DLPack's DLTensor. NumPy's own export refuses read-only arrays, and takes longer."""

    _fields_ = (
        ("data", c_void_p),
        ("device_type", c_int32),
        ("device_id", c_int32),
        ("rank", c_int32),
        ("type_code", c_uint8),
        ("type_bits", c_uint8),
        ("type_lanes", c_uint16),
        ("extents", POINTER(c_int64)),
        ("strides", POINTER(c_int64)),
        ("byte_offset", c_int64),
    )


class _Argument(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("tensor", POINTER(_Tensor)), ("text", c_char_p))


_Allocate = ctypes.CFUNCTYPE(c_void_p, ctypes.py_object, c_char_p, POINTER(_Tensor))


class _Call(ctypes.Structure):
    _fields_ = (
        ("operation", c_char_p),
        ("arguments", POINTER(_Argument)),
        ("count", c_size_t),
        ("allocate", _Allocate),
        ("context", ctypes.py_object),
    )


@dataclass
class _Made:
    """The results that a call has asked for. With a recording they are its arrays."""

    recording: Recording | None
    results: Results = field(default_factory=dict)


def _new_result(made: _Made, name: bytes, wanted: Any) -> int | None:
    tensor = wanted.contents
    extents, strides = tensor.extents[: tensor.rank], tensor.strides[: tensor.rank]
    dtype = f"{_KINDS[tensor.type_code]}{tensor.type_bits // 8}"
    result: Any
    try:
        if made.recording:
            result = made.recording.empty(extents, dtype, strides)
            made.results[name.decode()] = result
            return int(result.address)
        slowest_first = sorted(range(tensor.rank), key=lambda axis: -strides[axis])
        dense = np.empty([extents[axis] for axis in slowest_first], dtype)
    except (MemoryError, ValueError, RuntimeError):
        return None
    result = dense.transpose([slowest_first.index(k) for k in range(tensor.rank)])
    made.results[name.decode()] = result
    return dense.ctypes.data


_allocate = _Allocate(_new_result)


def _argument(name: str, value: Any) -> Any:
    """The fields of an _Argument."""
    if isinstance(value, str):
        return name.encode(), None, value.encode(errors="replace")
    width, rank = value.itemsize, value.ndim
    numbers = c_int64 * rank
    strides = None if value.flags.c_contiguous else numbers(*[s // width for s in value.strides])
    if type(value) is RecordedArray:
        place = value.address, value.recording.library.device_type, value.recording.device
    else:
        place = value.ctypes.data, DLPACK_CPU, 0
    code = _KINDS.index(value.dtype.kind)
    tensor = _Tensor(*place, rank, code, 8 * width, 1, numbers(*value.shape), strides)
    return name.encode(), ctypes.pointer(tensor), None


def _call_of(operation: str, arguments: Mapping[str, Any], made: _Made | None) -> _Call:
    given = [_argument(name, value) for name, value in arguments.items()]
    listed = (_Argument * len(given))(*given)
    return _Call(operation.encode(), listed, len(given), _allocate if made else _Allocate(), made)


class Library:
    """One build of libpentathlon. Its calls release the GIL, and take turns."""

    def __init__(self, path: Path) -> None:
        try:
            self._functions = ctypes.CDLL(str(path))
            self._functions.pentathlon_message.restype = c_char_p
        except (OSError, AttributeError) as error:
            raise RuntimeError(f"cannot load {error}") from None
        description = json.loads(self._message(self._functions.pentathlon_describe()))
        atexit.register(self._functions.pentathlon_finalize)
        #: With `stamp`, this tells one build of the library from all others.
        self.path = path.resolve()
        self.stamp = self.path.stat().st_size, self.path.stat().st_mtime_ns
        self.backend: str = description["backend"]
        self.operations: dict[str, Any] = description["operations"]

    def call(
        self,
        operation: str,
        arguments: Arguments,
        function: str = "pentathlon_run",
        *further: object,
    ) -> tuple[Results, str]:
        """The results that were not among the arguments, and the call's message."""
        given: dict[str, Any] = {key: each for key, each in arguments.items() if each is not None}
        recording = next(
            (each.recording for each in given.values() if type(each) is RecordedArray), None
        )
        if recording:
            given["stream"] = np.array(recording.library.stream(recording.device), np.int64)
        call = _call_of(operation, given, made := _Made(recording))
        message = self._message(getattr(self._functions, function)(ctypes.byref(call), *further))
        if recording and recording.is_repeatable:
            recording.steps.append(self._step(operation, given | made.results, recording))
        return made.results, message

    def release(self) -> None:
        """Free the temporary memory."""
        self._message(self._functions.pentathlon_release())

    def _step(self, operation: str, arguments: dict[str, Any], recording: Recording) -> Step:
        """The same call, on the arrays of another, and with copies of the options."""
        kept = {
            key: np.array(each) if isinstance(each, np.ndarray) else each
            for key, each in arguments.items()
        }
        call = _call_of(operation, kept, None)
        tensors = [
            (call.arguments[number].tensor.contents, each.slot, each.offset)
            for number, each in enumerate(kept.values())
            if type(each) is RecordedArray
        ]
        # The step keeps those copies alive, and none of the caller's arrays.
        options = {key: each for key, each in kept.items() if type(each) is not RecordedArray}
        address_of, reference = recording.library.address, ctypes.byref(call)

        def step(natives: list[Native], stream: int) -> None:
            options["stream"][()] = stream
            for tensor, slot, offset in tensors:
                tensor.data = address_of(natives[slot]) + offset
            if status := self._functions.pentathlon_run(reference):
                self._message(status)

        return step

    def _message(self, status: int) -> str:
        message: str = self._functions.pentathlon_message().decode(errors="replace")
        if status:
            raise _ERRORS[status](message)
        return message


_loaded: Library | None = None
_loading = threading.Lock()


def _candidates() -> list[Path]:
    if named := os.environ.get("PENTATHLON_BUILD_DIR"):
        return [Path(named)]
    if binaries := layout.installed_binaries():
        return [binaries.parent]
    return [layout.CHECKOUT / "build" / preset for preset in _PRESETS]


def _find() -> Library:
    """The first build that can run here."""
    folders = _candidates()
    failure = RuntimeError(
        f"there is no {layout.LIBRARY} in {' or '.join(map(str, folders))}; make it with "
        "`scripts/pentathlon build --target library`, or name a build in PENTATHLON_BUILD_DIR"
    )
    for path in (folder.absolute() / layout.LIBRARY for folder in folders):
        try:
            if path.is_file():
                return Library(path)
        except NoDeviceError as error:
            failure = error
    raise failure


def library(path: Path | None = None) -> Library:
    """The library of this process. The first call loads it, from `path` if that is given."""
    global _loaded
    if _loaded is None:
        with _loading:
            _loaded = _loaded or (Library(path) if path else _find())
    return _loaded


def backend() -> str:
    """Where the functions run: "cuda", "cuda-portable", "hip", "openmp" or "serial"."""
    return library().backend


def release_memory() -> None:
    """Wait for all calls, and free the temporary memory that is kept from one to the next."""
    if _loaded:
        _loaded.release()


def run(operation: str, arguments: Arguments, variant: Variant = "auto") -> Results:
    """Do an operation. Returns the results that were not among the arguments."""
    if callable(variant):
        return variant(operation, arguments)
    if variant != "auto":
        arguments = {**arguments, "variant": str(variant)}
    return library().call(operation, arguments)[0]
