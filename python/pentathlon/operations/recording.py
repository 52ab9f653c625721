"""Records what a call does with a caller's arrays, so that it can be done again with others.

The arrays are dressed as NumPy's, so one code serves all libraries. Views and casts stay on a GPU.
Any other use of NumPy works on a copy in host memory, and is not recorded.
"""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from types import EllipsisType
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import DTypeLike, NDArray

from pentathlon.operations.array_libraries import ArrayLibrary, Layout, Native, array_at

Step = Callable[[list[Native], int], None]
"""Queues work on a call's arrays, on the stream with that handle. It may add an array."""

_DESCRIPTIONS = {"dtype", "flags", "itemsize", "ndim", "shape", "size", "strides"}
_COMPARISONS = {np.equal: operator.eq, np.not_equal: operator.ne}
#: NumPy wants an address even for an empty array.
_ANY_ADDRESS = 256


class Recording:
    """The arrays of one call, and the steps that it takes with them."""

    def __init__(self, library: ArrayLibrary, device: int) -> None:
        self.library = library
        self.device = device
        self.natives: list[Native] = []
        self.steps: list[Step] = []
        #: Whether the steps would be the same for other arrays of the same layouts.
        self.is_repeatable = True

    def take(self, step: Step) -> None:
        """Take a step now, and keep it."""
        step(self.natives, self.library.stream(self.device))
        self.steps.append(step)

    def add(self, native: Native) -> "RecordedArray":
        """An array that no step has made."""
        self.natives.append(native)
        return self._last()

    def empty(self, shape: Sequence[int], dtype: DTypeLike, like: Sequence[int]) -> "RecordedArray":
        """A dense array whose axes are in the order of the strides `like`."""
        strides, stride = [0] * len(shape), np.dtype(dtype).itemsize
        for axis in sorted(range(len(shape)), key=lambda axis: (abs(like[axis]), -axis)):
            strides[axis], stride = stride, stride * max(shape[axis], 1)
        layout = Layout((*shape,), (*strides,), np.dtype(dtype))
        allocate = self.library.allocator(layout, self.device)
        self.take(lambda natives, _: natives.append(allocate()))
        return self._last()

    def from_host(self, array: NDArray[Any]) -> "RecordedArray":
        """A copy."""
        self.is_repeatable = False
        return self.add(self.library.from_host(np.array(array, order="K"), self.device))

    def apply(self, function: Callable[..., object], *arrays: "RecordedArray") -> None:
        """Call a function of the caller's library on these."""
        finders = [each.finder() for each in arrays]

        def step(natives: list[Native], _: int) -> None:
            function(*(find(natives) for find in finders))

        self.take(step)

    def _last(self) -> "RecordedArray":
        native = self.natives[-1]
        address = self.library.address(native) or _ANY_ADDRESS
        outline = array_at(address, self.library.layout(native))
        return RecordedArray(self, len(self.natives) - 1, outline, address)


class RecordedArray(NDArrayOperatorsMixin):
    """A view of one of a recording's arrays, which has the number `slot` there."""

    def __init__(self, recording: Recording, slot: int, outline: NDArray[Any], base: int) -> None:
        self.recording = recording
        self.slot = slot
        #: A NumPy array at the same address, which works out views. It must not be read.
        self._outline = outline
        self._base = base

    @property
    def address(self) -> int:
        """That of its first element."""
        return self._outline.ctypes.data

    @property
    def offset(self) -> int:
        """The bytes from the first element of the slot's array to its own."""
        return self.address - self._base

    def finder(self) -> Callable[[list[Native]], Native]:
        """A function that gives this view of a call's arrays, as an array of their library."""
        library, slot, offset = self.recording.library, self.slot, self.offset
        layout = Layout(self.shape, self.strides, self.dtype)
        if offset == 0 and layout == library.layout(self.recording.natives[slot]):
            return operator.itemgetter(slot)
        return lambda natives: library.view(natives[slot], offset, layout)

    def native(self) -> Native:
        """For a use that is not recorded."""
        self.recording.is_repeatable = False
        return self.finder()(self.recording.natives)

    def view(self, dtype: DTypeLike) -> "RecordedArray":
        """As NumPy's."""
        return self._with(self._outline.view(dtype))

    def reshape(self, *shape: Any) -> "RecordedArray":
        """As NumPy's."""
        extents = np.empty(self.size, "V0").reshape(*shape).shape
        keeps_axes = [n for n in extents if n != 1] == [n for n in self.shape if n != 1]
        if keeps_axes or self.flags.c_contiguous:
            return self._with(self._outline.reshape(extents))
        return self._copy(self.dtype, range(self.ndim, 0, -1)).reshape(extents)

    def astype(self, dtype: DTypeLike, *, copy: bool = True) -> "RecordedArray":
        """As NumPy's."""
        return self._copy(dtype, self.strides) if copy or self.dtype != dtype else self

    def min(self, initial: float) -> Any:
        """As NumPy's. It waits."""
        return self._extreme("min", initial)

    def max(self, initial: float) -> Any:
        """As NumPy's. It waits."""
        return self._extreme("max", initial)

    def __getitem__(self, index: Any) -> Any:
        parts = index if isinstance(index, tuple) else (index,)
        if not all(isinstance(each, int | slice | EllipsisType | None) for each in parts):
            return np.asarray(self)[index]
        # With an ellipsis NumPy makes a view even of one element, where it would otherwise read it.
        view = self._with(self._outline[parts if ... in parts else (*parts, ...)])
        return view if view.ndim or ... in parts else np.asarray(view)[()]

    def __len__(self) -> int:
        return len(self._outline)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._outline if name in _DESCRIPTIONS else np.asarray(self), name)

    def __array__(self, dtype: DTypeLike = None, copy: bool | None = None) -> NDArray[Any]:
        return np.asarray(self.recording.library.to_host(self.native()), dtype)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        first, *others = inputs
        if first is self and method == "__call__" and all(map(np.isscalar, others)):
            if ufunc is np.divide and options.get("out", [None])[0] is self:
                divide = partial(self.recording.library.divide, divisor=float(*others))
                self.recording.apply(divide, self)
                return self
            if ufunc in _COMPARISONS and not options and self._can_hold(*others):
                return self.recording.add(_COMPARISONS[ufunc](self.native(), *others))
        if any(isinstance(each, RecordedArray) for each in options.get("out", ())):
            return NotImplemented
        return getattr(ufunc, method)(*map(_on_host, inputs), **options)

    def __array_function__(self, function: Any, types: Any, given: Any, options: Any) -> Any:
        first, *others = given
        if function is np.copyto and isinstance(first, RecordedArray):
            source = others[0] if isinstance(others[0], RecordedArray) else None
            source = self.recording.from_host(others[0]) if source is None else source
            return self.recording.apply(self.recording.library.copy, first, source)
        if function is np.empty_like:
            return self.recording.empty(
                self.shape, others[0] if others else self.dtype, self.strides
            )
        if function in (np.flip, np.moveaxis):
            return self._with(function(self._outline, *others))
        if function in (np.ndim, np.iscomplexobj):
            return function(self._outline)
        if function is np.shares_memory:
            self.recording.is_repeatable = False
            return function(*(getattr(each, "_outline", each) for each in given))
        if function is np.count_nonzero and self.dtype == bool:
            return int(self.native().sum())
        return function(*map(_on_host, given), **{k: _on_host(v) for k, v in options.items()})

    def _with(self, outline: NDArray[Any]) -> "RecordedArray":
        return RecordedArray(self.recording, self.slot, outline, self._base)

    def _copy(self, dtype: DTypeLike, like: Sequence[int]) -> "RecordedArray":
        copy = self.recording.empty(self.shape, dtype, like)
        self.recording.apply(self.recording.library.copy, copy, self)
        return copy

    def _can_hold(self, number: Any) -> bool:
        return bool(np.array(number).astype(self.dtype) == number)

    def _extreme(self, name: str, initial: float) -> Any:
        # PyTorch has few operations on wide unsigned integers.
        if self.size == 0 or (self.dtype.kind == "u" and self.itemsize > 1):
            return getattr(np.asarray(self), name)(initial=initial)
        return getattr(np.array([getattr(self.native(), name)().item(), initial]), name)()


def _on_host(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(map(_on_host, value))
    return np.asarray(value) if isinstance(value, RecordedArray) else value
