"""Large, regular tables by pandas, which is faster and leaner than going cell by cell.

It decides nothing: whatever is unusual is left to `text_cells`, which can name the line at fault.
"""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np

from pentathlon_cli.data.arrays import LARGEST_SAFE_INTEGER, Array

#: Below this many cells, loading pandas takes longer than it saves.
LEAST_CELLS = 1_000_000


def _frame(body: bytes, separator: str, types: Any = None) -> Any:
    import pandas

    return pandas.read_csv(
        io.BytesIO(body),
        sep=r"\s+" if separator == " " else separator,
        decimal="," if separator == ";" else ".",
        header=None,
        dtype=types,
        na_filter=False,
        low_memory=False,
        float_precision="round_trip",  # the default can be wrong in the last bit
    )


def parse(lines: Sequence[str], separator: str, width: int, columns: Sequence[int]) -> Array | None:
    """The `columns` of lines that have `width` cells each, or None."""
    if len(lines) * width < LEAST_CELLS:
        return None
    body = "\n".join(lines).encode()
    if any(mark in body for mark in (b'"', b"#", b"%")):
        return None
    try:
        frame = _frame(body, separator)
    except (ValueError, OverflowError):
        return None
    if frame.shape[1] != width:
        return None
    types = {str(frame.dtypes[column]) for column in columns}
    if types == {"int64", "float64"} and b"-0" in body:  # a column of integers loses that sign
        frame = _frame(body, separator, dict.fromkeys(columns, np.float64))
    if not (types <= {"int64", "float64"} or types == {"uint64"}):
        return None
    array: Array = frame[list(columns)].to_numpy()
    is_exact = array.dtype.kind != "f" or (np.abs(array) < LARGEST_SAFE_INTEGER).all()
    return array if is_exact else None
