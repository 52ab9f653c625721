"""A task's arrays, from the harness's description of them."""

import ctypes
import math
from collections.abc import Mapping
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pentathlon.tasks.definitions import Form

#: NumPy wants an address even for an empty array.
_ANY_ADDRESS = 256

_pointer_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def cpp_name(dtype: str) -> str:
    """As in the names of tasks."""
    return {"float32": "float", "float64": "double"}.get(dtype, f"std::{dtype}_t")


def _dtype_of(name: str) -> np.dtype[Any]:
    return np.dtype({"float": "float32"}.get(name, name.removeprefix("std::").removesuffix("_t")))


def at_address(described: Mapping[str, Any], form: Form) -> NDArray[Any]:
    """A NumPy array of that memory. If it is a GPU's, the elements must not be read."""
    dtype, shape = _dtype_of(described["type"]), described["extents"][: form.rank]
    strides = described["strides"]
    if form.order:
        faster = (shape[:k] if form.order == "F" else shape[k + 1 :] for k in range(form.rank))
        strides = [*map(math.prod, faster)]
    interface = {
        "data": (described["address"] or _ANY_ADDRESS, False),
        "shape": tuple(shape),
        "strides": tuple(each * dtype.itemsize for each in strides),
        "typestr": dtype.str,
    }
    return np.asarray(SimpleNamespace(__array_interface__=interface))


class DeviceArray:
    """An array on a GPU, for a library's `from_dlpack` or `asarray`, or for a Triton kernel."""

    def __init__(self, outline: NDArray[Any], device_type: int, device: int) -> None:
        self._outline = outline
        self._device = device_type, device
        self.shape, self.strides, self.dtype = outline.shape, outline.strides, outline.dtype
        self.ndim, self.size = outline.ndim, outline.size

    def data_ptr(self) -> int:
        """The address of its first element."""
        return self._outline.ctypes.data if self.size else 0

    def __len__(self) -> int:
        return len(self._outline)

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        return {**self._outline.__array_interface__, "data": (self.data_ptr(), False)}

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._device

    def __dlpack__(self, **_: Any) -> Any:
        """NumPy's own capsule, with the address and the device that a DLTensor begins with."""
        capsule = self._outline.__dlpack__()
        tensor = _pointer_in(capsule, b"dltensor")
        ctypes.c_void_p.from_address(tensor).value = self.data_ptr()
        (ctypes.c_int32 * 2).from_address(tensor + ctypes.sizeof(ctypes.c_void_p))[:] = [
            *self._device
        ]
        return capsule
