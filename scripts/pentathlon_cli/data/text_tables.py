"""CSV, TSV and space-separated text, as people and spreadsheets save it."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain, dropwhile
from pathlib import Path

import numpy as np

from pentathlon_cli.data import text_bulk, text_headers, text_rows
from pentathlon_cli.data.arrays import Array, Content, ContentError
from pentathlon_cli.data.text_cells import Cells
from pentathlon_cli.data.text_headers import Selection
from pentathlon_cli.data.text_rows import Row

_CELLS_A_BLOCK = 2**16


def _decimal_comma_hint(lines: Sequence[str], row: Row) -> str:
    """A single column with decimal commas looks like two columns of whole numbers."""
    line = lines[row.line_number - 1].strip()
    could_be_one = len(row.cells) == 2 and re.fullmatch(r"[-+]?\d+,\d+", line)
    if not could_be_one or text_rows.declared_separator(lines):
        return ""
    return (
        f"line {row.line_number}, {line!r}, was read as two columns: "
        "if that is a decimal comma, add a first line that says sep=;"
    )


def _numbers(
    lines: Sequence[str],
    separator: str,
    selection: Selection | None,
    first: Row,
    rest: Iterator[Row],
) -> Array:
    width = len((selection.header if selection else first).cells)
    columns = selection.columns if selection else range(width)
    array = text_bulk.parse(lines[first.line_number - 1 :], separator, width, columns)
    if array is not None:
        return array
    cells = Cells(columns, separator)
    for row in chain([first], rest):
        if len(row.cells) != len(columns):
            hint = _decimal_comma_hint(lines, first) or _decimal_comma_hint(lines, row)
            raise ContentError(
                f"line {row.line_number} has {len(row.cells)} columns, and line "
                f"{first.line_number} has {len(columns)}{'; ' if hint else ''}{hint}"
            )
        cells.add(*row)
    return cells.to_array()


def read_table(path: Path, name: str | None, usual_columns: Sequence[Sequence[str]]) -> Content:
    """Read the columns that `name` lists, else the first of `usual_columns` there, else all."""
    lines = text_rows.read_lines(path)
    separator = text_rows.declared_separator(lines) or text_rows.likeliest_separator(lines)
    choices = [name.split(",")] if name else usual_columns
    selection = text_headers.select(text_rows.split_rows(lines, separator), choices)
    if name and not selection:
        raise ContentError(f"no header names the column{'s' * (',' in name)} {name}")
    rows = text_rows.split_rows(lines, separator)
    notes = []
    if selection:
        header_line = selection.header.line_number
        rows = selection.cut(dropwhile(lambda row: row.line_number <= header_line, rows))
        notes.append(f"read {selection}")

    preamble, first = text_headers.split_off_preamble(rows, selection)
    array = _numbers(lines, separator, selection, first, rows)
    if preamble:
        notes.append(f"numbers start on line {first.line_number}")
        first_line = lines[first.line_number - 1]
        if not selection and text_headers.has_row_labels(preamble[-1], first_line, array):
            array = array[:, 1:]
            notes.append("row labels left out")

    warnings = (
        list(text_headers.doubts(preamble, first, array)) if preamble or not selection else []
    )
    two_columns_expected = choices or (preamble and len(preamble[-1].cells) == 2)
    hint = "" if two_columns_expected else _decimal_comma_hint(lines, first)
    if hint and array.dtype.kind == "i" and array[:, -1].min() >= 0 and array.max() > 1:
        warnings.append(hint)
    return Content(
        array[:, 0] if array.shape[1] == 1 else array,
        exact_rank=False,
        exact_type=False,
        notes=tuple(notes),
        warnings=tuple(warnings),
        shape_hint=hint,
    )


def write_csv(path: Path, array: Array) -> None:
    """Write a vector as a column, or a matrix, in the fewest digits that read back exactly."""
    table = array.reshape(array.shape[:2] if array.ndim > 1 else (-1, 1))
    if table.dtype == bool:
        table = table.view(np.uint8)
    # As Python's floats, narrower ones would print the digits of a double.
    narrow = table.dtype.kind == "f" and table.itemsize < 8
    step = max(1, _CELLS_A_BLOCK // max(1, table.shape[1]))
    with path.open("w", newline="") as stream:
        writer = csv.writer(stream, lineterminator="\n")
        for start in range(0, len(table), step):
            block = table[start : start + step]
            writer.writerows((block.astype(str) if narrow else block).tolist())
