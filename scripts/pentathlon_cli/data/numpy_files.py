"""NumPy's .npy and .npz files. Nothing is ever unpickled."""

import math
import zipfile
from pathlib import Path
from typing import IO, Any

import numpy as np

from pentathlon_cli.data.arrays import (
    Array,
    Content,
    ContentError,
    choose_variable,
    require_room,
    shape_text,
)

_npy: Any = np.lib.format  # older versions of NumPy have no types for it


def _check_header(stream: IO[bytes], length: int) -> None:
    """Refuse what NumPy would answer with an obscure message or a huge allocation."""
    if stream.read(len(_npy.MAGIC_PREFIX)) != _npy.MAGIC_PREFIX:
        raise ContentError("is not in NumPy's .npy format")
    stream.seek(0)
    major, _ = _npy.read_magic(stream)
    # Version 3 differs from 2 only in the encoding of field names, which do not matter here.
    read_header = _npy.read_array_header_1_0 if major == 1 else _npy.read_array_header_2_0
    shape, _, dtype = read_header(stream)
    if dtype.hasobject:
        raise ContentError("holds pickled Python objects, which are never loaded; save numbers")
    require_room(shape, dtype)
    needed, present = math.prod(shape) * dtype.itemsize, length - stream.tell()
    if present < needed:
        raise ContentError(
            f"is truncated: {shape_text(shape)} {dtype.name} takes {needed:,} bytes, "
            f"and {present:,} are there"
        )
    stream.seek(0)


def read_npy(path: Path) -> Content:
    """Map the file into memory, which costs no copy."""
    with path.open("rb") as stream:
        _check_header(stream, path.stat().st_size)
    return Content(np.asarray(np.load(path, mmap_mode="r", allow_pickle=False)))


def read_npz(path: Path, name: str | None) -> Content:
    """Read one array of an archive."""
    with zipfile.ZipFile(path) as archive:
        members = {member.filename.removesuffix(".npy"): member for member in archive.infolist()}
        member = members[choose_variable(list(members), name)]
        with archive.open(member) as stream:
            _check_header(stream, member.file_size)
            return Content(_npy.read_array(stream, allow_pickle=False))


def write_npy(path: Path, array: Array) -> None:
    """Write `array` in the order that it has in memory."""
    with path.open("wb") as stream:  # given a name, NumPy would add .npy to one in capitals
        np.save(stream, array, allow_pickle=False)
