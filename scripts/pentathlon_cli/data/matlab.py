"""MATLAB's .mat files. SciPy serves versions 4 to 7, and `matlab_hdf5` version 7.3."""

import io
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import numpy as np
import scipy.io
import scipy.sparse

from pentathlon_cli.data.arrays import Array, Content, ContentError, choose_variable, require_room
from pentathlon_cli.data.matlab_classes import COMPLEX_REFUSAL, dtype_of_class

#: MATLAB refuses a variable of 2 GiB in version 5. The margin is for its name and extents.
VERSION_5_LIMIT = 2**31 - 1024

_HEADER_BYTES = 128
_TAG_BYTES = 8
#: Enough of a variable, compressed or not, to hold its name, extents and class.
_DESCRIPTION_BYTES = 4096

_Description = tuple[str, tuple[int, ...], str]


def _describe_version_5(stream: IO[bytes], length: int) -> Iterator[_Description]:
    """On a whole file, SciPy's listing misses a truncation, and fails if it meets an object."""
    header = stream.read(_HEADER_BYTES)
    tag_format = "<II" if header.endswith(b"IM") else ">II"
    start = _HEADER_BYTES
    while start < length:
        stream.seek(start)
        opening = stream.read(_DESCRIPTION_BYTES)
        _, size = struct.unpack_from(tag_format, opening.ljust(_TAG_BYTES, b"\0"))
        start += _TAG_BYTES + size
        if start > length:
            raise ContentError(f"is truncated: it has {length:,} bytes of at least {start:,}")
        try:
            yield from scipy.io.whosmat(io.BytesIO(header + opening[: _TAG_BYTES + size]))
        except TypeError:
            continue  # a table, a string or another object, which has no extents


def _read_with_scipy(path: Path, name: str | None, version_4: bool) -> Array:
    with path.open("rb") as stream:
        listing = (
            scipy.io.whosmat(stream)
            if version_4
            else _describe_version_5(stream, path.stat().st_size)
        )
        variables = {entry[0]: entry for entry in listing if not entry[0].startswith("__")}
        name = choose_variable(list(variables), name)
        _, shape, matlab_class = variables[name]
        dtype = dtype_of_class("double" if matlab_class == "sparse" else matlab_class)
        require_room(shape, dtype)
        stream.seek(0)
        # SciPy's own conversion to the class, mat_dtype, always copies and drops imaginary parts.
        stored = scipy.io.loadmat(stream, variable_names=[name])[name]
    if np.iscomplexobj(stored):
        raise ContentError(COMPLEX_REFUSAL)
    array: Array = stored.toarray() if scipy.sparse.issparse(stored) else stored
    return array.astype(dtype, copy=False)


def read_mat(path: Path, name: str | None) -> Content:
    """Read one variable, with the type of its MATLAB class however it was stored."""
    with path.open("rb") as stream:
        try:
            version, _ = scipy.io.matlab.matfile_version(stream)
        except (ValueError, IndexError, scipy.io.matlab.MatReadError):
            raise ContentError(
                "is not a MAT file, or is truncated (in Octave, save with -v7)"
            ) from None
    if version == 2:
        from pentathlon_cli.data import matlab_hdf5

        return Content(matlab_hdf5.read(path, name), exact_rank=False)
    return Content(_read_with_scipy(path, name, version_4=version == 0), exact_rank=False)


def write_mat(path: Path, name: str, array: Array) -> None:
    """Write one variable: as version 5, which every reader takes, if it fits; else as 7.3."""
    if array.ndim < 2:
        array = array.reshape(-1, 1)
    if array.dtype == np.float16:  # MATLAB has no such class
        array = array.astype(np.float32)
    if array.nbytes > VERSION_5_LIMIT:
        from pentathlon_cli.data import matlab_hdf5

        matlab_hdf5.write(path, name, array)
        return
    with path.open("wb") as stream:
        scipy.io.savemat(stream, {name: array})
