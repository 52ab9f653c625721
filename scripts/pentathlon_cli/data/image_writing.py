"""Writes an array as an image, if the format can hold every sample."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from pentathlon_cli.data.arrays import Array, shape_text
from pentathlon_cli.errors import BadInputError, warn

FORMATS = {".png": "PNG", ".pgm": "PPM", ".tif": "TIFF", ".tiff": "TIFF"}


def check_shape(path: Path, shape: Sequence[int]) -> None:
    """Refuse a shape that is no image of this format."""
    most = 1 if FORMATS[path.suffix.lower()] == "PPM" else 4
    if len(shape) not in (2, 3) or 0 in shape or max(shape[2:], default=1) > most:
        channels = "one channel" if most == 1 else f"up to {most} channels"
        raise BadInputError(
            f"{path}: such an image has rows, columns and {channels}, and the result is "
            f"{shape_text(shape)}; write .npy or .mat"
        )


def _as_integers(path: Path, array: Array, types: Sequence[type[np.integer[Any]]]) -> Array | None:
    """In the array's own type if it is among `types`, or in the first that holds every element."""
    if array.dtype in types:
        return array
    if array.dtype.kind == "f" and not np.array_equal(array, np.rint(array)):
        return None
    least, most = array.min().item(), array.max().item()
    for dtype in types:
        if (limits := np.iinfo(dtype)).min <= least and most <= limits.max:
            if limits.bits > 8:
                warn(f"{path}: has samples of {limits.bits} bits, to hold {least} to {most}")
            return array.astype(dtype)
    return None


def _as_single(path: Path, array: Array) -> Array | None:
    with np.errstate(over="ignore"):
        single = array.astype(np.float32)
    if not np.array_equal(np.isinf(single), np.isinf(array)):
        return None
    if not np.array_equal(single, array, equal_nan=True):
        warn(f"{path}: its samples are rounded to float32; .npy would keep every digit")
    return single


def _refusal(path: Path, array: Array, capacity: str) -> BadInputError:
    least, most = np.fmin.reduce(array, axis=None), np.fmax.reduce(array, axis=None)
    found, remedy = f"runs from {least} to {most}", "write .npy or .mat"
    if array.ndim == 2 and FORMATS[path.suffix.lower()] != "TIFF":
        remedy = "write .tif, .npy or .mat"
    if np.isnan(array).any():
        found = "has NaN"
    elif not np.array_equal(array, np.rint(array)):
        found += ", with fractions"
        remedy += "; `solve stencil --round` gives whole numbers"
    return BadInputError(f"{path}: holds {capacity}, and the result {found}; {remedy}")


def _samples(path: Path, array: Array, kind: str) -> Array:
    if array.ndim == 3:
        samples = _as_integers(path, array, [np.uint8])
        capacity = "whole numbers from 0 to 255 in several channels"
    elif array.dtype == bool and kind != "PPM":
        return array
    elif kind != "TIFF":
        samples = _as_integers(path, array, [np.uint8, np.uint16])
        capacity = "whole numbers from 0 to 65535"
    elif array.dtype.kind == "f":
        samples, capacity = _as_single(path, array), "floats of 32 bits"
    else:
        samples = _as_integers(path, array, [np.uint8, np.uint16, np.int32])
        capacity = "signed integers of 32 bits"
    if samples is None:
        raise _refusal(path, array, capacity)
    # Pillow writes a PGM of 16 bits only from these.
    return samples.astype(np.int32) if kind == "PPM" and samples.itemsize > 1 else samples


def image_writer(destination: Path, array: Array) -> Callable[[Path], None]:
    """Raises BadInputError, with a remedy, where a sample would be clipped or cut."""
    from PIL import Image  # slow to load

    check_shape(destination, array.shape)
    kind = FORMATS[destination.suffix.lower()]
    planes = array[..., 0] if array.shape[2:] == (1,) else array
    samples = np.ascontiguousarray(_samples(destination, planes, kind))
    return lambda path: Image.fromarray(samples).save(path, kind)
