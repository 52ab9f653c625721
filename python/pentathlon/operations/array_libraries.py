"""What the module needs from NumPy, CuPy and PyTorch, whose arrays it takes where they lie.

DLPack describes their arrays too. But it tells neither the current stream nor how to allocate, and
an export takes several times as long as the attributes that are read here.
"""

import importlib
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager, nullcontext
from functools import cache, partial
from types import SimpleNamespace
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Native = Any
"""An array of one of those libraries."""

DLPACK_CPU = 1
_DLPACK_CUDA = 2
_DLPACK_ROCM = 10


class Layout(NamedTuple):
    """Strides count bytes."""

    shape: tuple[int, ...]
    strides: tuple[int, ...]
    dtype: np.dtype[Any]


def array_at(address: int, layout: Layout, owner: object = None) -> NDArray[Any]:
    """A NumPy array of that memory, which keeps `owner` alive."""
    interface = {
        "data": (address, False),
        "shape": layout.shape,
        "strides": layout.strides,
        "typestr": layout.dtype.str,
    }
    return np.asarray(SimpleNamespace(__array_interface__=interface, owner=owner))


class ArrayLibrary(Protocol):
    """All work is queued on the current stream of an array's device."""

    #: As DLPack numbers it.
    device_type: int

    def device(self, array: Native) -> int:
        """Its number, or -1 if the array lies on a host and is not NumPy's."""

    def signature(self, array: Native) -> Hashable:
        """What decides its device and its layout."""

    def layout(self, array: Native) -> Layout:
        """Raises TypeError for an array that cannot be served."""

    def address(self, array: Native) -> int:
        """That of its first element."""

    def stream(self, device: int) -> int:
        """The handle of the current one."""

    def on_device(self, device: int) -> AbstractContextManager[Any]:
        """Makes it the current device."""

    def allocator(self, layout: Layout, device: int) -> Callable[[], Native]:
        """A function that makes an uninitialised array of that dense layout."""

    def view(self, array: Native, offset: int, layout: Layout) -> Native:
        """The memory from `offset` bytes past its first element."""

    def copy(self, target: Native, source: Native) -> None:
        """With any cast."""

    def divide(self, array: Native, divisor: float) -> None:
        """In place, with one rounding."""
        array /= divisor

    def note_write(self, array: Any) -> None:
        """The caller's array is written behind its library's back."""
        return

    def to_host(self, array: Native) -> NDArray[Any]:
        """A copy, for which it waits."""

    def from_host(self, array: NDArray[Any], device: int) -> Native:
        """A copy of a dense array."""

    def from_dlpack(self, array: Any) -> Native:
        """Another library's array, once the current stream may use it."""

    def csr_matrix(self, values: Native, columns: Native, offsets: Native) -> Any:
        """A square sparse matrix."""


class _NumPy(ArrayLibrary):
    """Its one device is the host, where all work is done at once."""

    device_type = DLPACK_CPU

    def device(self, array: Native) -> int:
        return 0

    def signature(self, array: Native) -> Hashable:
        return array.shape, array.strides, array.dtype, array.flags.num

    def layout(self, array: Native) -> Layout:
        return Layout(array.shape, array.strides, array.dtype)

    def address(self, array: Native) -> int:
        return int(array.ctypes.data)

    def stream(self, device: int) -> int:
        return 0

    def on_device(self, device: int) -> AbstractContextManager[Any]:
        return nullcontext()

    def allocator(self, layout: Layout, device: int) -> Callable[[], Native]:
        return partial(np.ndarray, layout.shape, layout.dtype, None, 0, layout.strides)

    def view(self, array: Native, offset: int, layout: Layout) -> Native:
        wanted = offset, layout.shape, layout.strides, layout.dtype.itemsize
        if wanted == (0, array.shape, array.strides, array.itemsize):
            return array.view(layout.dtype)
        return array_at(array.ctypes.data + offset, layout, array)

    def copy(self, target: Native, source: Native) -> None:
        with np.errstate(invalid="ignore", over="ignore"):
            np.copyto(target, source, casting="unsafe")

    def to_host(self, array: Native) -> NDArray[Any]:
        return np.asarray(array)

    def from_host(self, array: NDArray[Any], device: int) -> Native:
        return array

    def from_dlpack(self, array: Any) -> Native:
        return np.from_dlpack(array)

    def csr_matrix(self, values: Native, columns: Native, offsets: Native) -> Any:
        from scipy.sparse import csr_matrix  # only this needs SciPy

        return csr_matrix((values, columns, offsets), (len(offsets) - 1,) * 2)


NUMPY = _NumPy()


class _CuPy(ArrayLibrary):
    def __init__(self) -> None:
        self._cupy = importlib.import_module("cupy")
        self.device_type = _DLPACK_ROCM if self._cupy.cuda.runtime.is_hip else _DLPACK_CUDA

    def device(self, array: Native) -> int:
        return int(array.data.device_id)

    def signature(self, array: Native) -> Hashable:
        return array.data.device_id, array.shape, array.strides, array.dtype

    def layout(self, array: Native) -> Layout:
        return Layout(array.shape, array.strides, array.dtype)

    def address(self, array: Native) -> int:
        return int(array.data.ptr)

    def stream(self, device: int) -> int:
        return int(self._cupy.cuda.get_current_stream(device).ptr)

    def on_device(self, device: int) -> AbstractContextManager[Any]:
        manager: AbstractContextManager[Any] = self._cupy.cuda.Device(device)
        return manager

    def allocator(self, layout: Layout, device: int) -> Callable[[], Native]:
        slowest_first = sorted(range(len(layout.shape)), key=lambda axis: -layout.strides[axis])
        shape = tuple(layout.shape[axis] for axis in slowest_first)
        order = tuple(map(slowest_first.index, range(len(shape))))
        is_in_order, current = slowest_first == sorted(slowest_first), self.on_device(device)

        def allocate() -> Native:
            with current:
                dense = self._cupy.ndarray(shape, layout.dtype)
            return dense if is_in_order else dense.transpose(order)

        return allocate

    def view(self, array: Native, offset: int, layout: Layout) -> Native:
        return self._cupy.ndarray(layout.shape, layout.dtype, array.data + offset, layout.strides)

    def copy(self, target: Native, source: Native) -> None:
        with target.device:
            self._cupy.copyto(target, source, casting="unsafe")

    def to_host(self, array: Native) -> NDArray[Any]:
        return np.asarray(array.get(order="A"))

    def from_host(self, array: NDArray[Any], device: int) -> Native:
        with self.on_device(device):
            return self._cupy.array(array, blocking=True)

    def from_dlpack(self, array: Any) -> Native:
        return self._cupy.from_dlpack(array)

    def csr_matrix(self, values: Native, columns: Native, offsets: Native) -> Any:
        sparse = importlib.import_module("cupyx.scipy.sparse")
        if len(values) >= 2**31:
            raise ValueError(f"the graph has {len(values)} entries, too many for a CuPy matrix")
        return sparse.csr_matrix((values, columns, offsets), (len(offsets) - 1,) * 2)


class _PyTorch(ArrayLibrary):
    def __init__(self) -> None:
        self._torch = importlib.import_module("torch")
        self.device_type = _DLPACK_ROCM if self._torch.version.hip else _DLPACK_CUDA
        # NumPy takes microseconds to tell a type's name.
        self._dtype_for = cache(lambda dtype: getattr(self._torch, dtype.name))

    def device(self, array: Native) -> int:
        if array.requires_grad and self._torch.is_grad_enabled():
            raise ValueError("a tensor requires a gradient, which would be lost; `detach()` it")
        return int(array.get_device()) if array.is_cuda else -1

    def signature(self, array: Native) -> Hashable:
        return array.get_device(), array.shape, array.stride(), array.dtype, array.is_neg()

    def layout(self, array: Native) -> Layout:
        if array.is_neg():
            raise TypeError("its negation is pending; call `resolve_neg()`")
        dtype = np.dtype(str(array.dtype).removeprefix("torch."))
        return Layout((*array.shape,), tuple(k * dtype.itemsize for k in array.stride()), dtype)

    def address(self, array: Native) -> int:
        return int(array.data_ptr())

    def stream(self, device: int) -> int:
        return int(self._torch.cuda.current_stream(device).cuda_stream)

    def on_device(self, device: int) -> AbstractContextManager[Any]:
        manager: AbstractContextManager[Any] = self._torch.cuda.device(device)
        return manager

    def allocator(self, layout: Layout, device: int) -> Callable[[], Native]:
        strides = [each // layout.dtype.itemsize for each in layout.strides]
        dtype, place = self._dtype_for(layout.dtype), self._torch.device("cuda", device)
        return partial(self._torch.empty_strided, layout.shape, strides, dtype=dtype, device=place)

    def view(self, array: Native, offset: int, layout: Layout) -> Native:
        width, dtype = layout.dtype.itemsize, self._dtype_for(layout.dtype)
        strides = tuple(each // width for each in layout.strides)
        if (0, width, layout.shape, strides) == (
            offset,
            array.element_size(),
            array.shape,
            array.stride(),
        ):
            return array.view(dtype)
        first = (array.storage_offset() * array.element_size() + offset) // width
        empty = array.new_empty(0, dtype=dtype)
        return empty.set_(array.untyped_storage(), first, layout.shape, strides)

    def copy(self, target: Native, source: Native) -> None:
        target.copy_(source)

    def divide(self, array: Native, divisor: float) -> None:
        # For a plain number it would multiply by the reciprocal, and a whole mean could fall short.
        array /= array.new_full((), divisor)

    def note_write(self, array: Any) -> None:
        if isinstance(array, self._torch.Tensor) and not array.is_inference():
            self._torch.autograd.graph.increment_version(array)

    def to_host(self, array: Native) -> NDArray[Any]:
        return np.asarray(array.detach().cpu())

    def from_host(self, array: NDArray[Any], device: int) -> Native:
        return self._torch.tensor(array, device=device)

    def from_dlpack(self, array: Any) -> Native:
        return self._torch.from_dlpack(array)

    def csr_matrix(self, values: Native, columns: Native, offsets: Native) -> Any:
        size = (len(offsets) - 1,) * 2
        return self._torch.sparse_csr_tensor(offsets, columns.long(), values, size)


#: Those for GPUs, by the module and the name of their arrays' class.
LIBRARIES: dict[tuple[str, str], Callable[[], ArrayLibrary]] = {
    ("cupy", "ndarray"): cache(_CuPy),
    ("torch", "Tensor"): cache(_PyTorch),
}


_libraries_by_class: dict[type, ArrayLibrary | None] = {}


def library_of(kind: type) -> ArrayLibrary | None:
    """The GPU's library whose array class that is, or derives from."""
    if kind not in _libraries_by_class:
        names = ((each.__module__, each.__name__) for each in kind.__mro__)
        found = (LIBRARIES[name]() for name in names if name in LIBRARIES)
        _libraries_by_class[kind] = next(found, None)
    return _libraries_by_class[kind]


def is_on_gpu(value: Any) -> bool:
    """Whether it is an array of any library that lies outside the host's memory."""
    if library := library_of(type(value)):
        return library.device(value) >= 0
    return hasattr(value, "__dlpack_device__") and value.__dlpack_device__()[0] != DLPACK_CPU


def library_for(array: Any) -> ArrayLibrary:
    """That of an array on a GPU, or else one that can take it over."""
    if library := library_of(type(array)):
        return library
    for make in LIBRARIES.values():
        try:
            return make()
        except ImportError:
            continue
    raise ValueError(f"a GPU array of type {type(array).__name__} needs CuPy or PyTorch")


def on_host(value: Any) -> Any:
    """A NumPy copy of an array on a GPU. Anything else is returned as it is."""
    if isinstance(value, type) or not is_on_gpu(value):
        return value
    library = library_for(value)
    return library.to_host(value if library_of(type(value)) else library.from_dlpack(value))
