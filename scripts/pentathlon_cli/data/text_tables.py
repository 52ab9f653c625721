"""CSV, TSV and space-separated text, as people and spreadsheets save it."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pentathlon_cli.data.arrays import Array, Content, ContentError
from pentathlon_cli.data.text_cells import Cells, describe_non_number, is_number, read_lines

#: Of those that serve equally well, the first is taken. The space stands for any white space.
_SEPARATORS = (",", "\t", ";", " ")
_SAMPLE_LINES = 20
_EXCEL_SEPARATOR = re.compile(r'"?sep=([,;\t|])"?\s*', re.IGNORECASE)
#: What spreadsheets and R write for a missing value. It is neither a comment nor a header.
_MISSING = re.compile(r"#N/A|#[A-Z/0]+[!?]|(?i:n/?a|null|none)")
_UNIT = re.compile(r"\s*[(\[].*[)\]]$")
_CELLS_A_BLOCK = 2**16


class _Row(NamedTuple):
    line_number: int
    cells: list[str]


def _split(line: str, separator: str) -> list[str]:
    """Without the empty cells at the end, which spreadsheets leave."""
    if separator == " ":
        line = re.sub(r"[ \t]+", " ", line.strip())
    if '"' in line:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    else:
        cells = line.split(separator)
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _is_comment(line: str) -> bool:
    return line.startswith(("#", "%")) and not _MISSING.match(line)


def _find_separator(lines: Sequence[str]) -> str:
    """The one that makes the most sense of the last lines, where no title can mislead it."""
    if declared := _EXCEL_SEPARATOR.fullmatch(lines[0]):
        return declared[1]
    tail = [line for line in lines if line.strip(" \t,;") and not _is_comment(line)]
    tail = tail[-_SAMPLE_LINES:]
    plain = [line for line in tail if re.fullmatch(r'[-+\d.,;eE"\s]+', line)]

    def sense(separator: str) -> tuple[float, int]:
        cells = [cell for line in plain or tail[-1:] for cell in _split(line, separator) if cell]
        numbers = sum(map(is_number, cells))
        return numbers / max(1, len(cells)), numbers

    return max(_SEPARATORS, key=sense)


def _rows(lines: Sequence[str], separator: str) -> Iterator[_Row]:
    for number, line in enumerate(lines, 1):
        if line == '""':  # how a single column shows an empty cell
            yield _Row(number, [""])
        elif not _is_comment(line) and (cells := _split(line, separator)):
            yield _Row(number, cells)


def _column_key(name: str) -> str:
    return _UNIT.sub("", name.strip()).casefold()


def _find_columns(header: _Row, names: Sequence[str]) -> list[int] | None:
    """Letter case and a unit in brackets matter only where they tell two columns apart."""
    keys = [_column_key(cell) for cell in header.cells]
    if not all(_column_key(name) in keys for name in names):
        return None
    columns = []
    for name in names:
        matches = [k for k, cell in enumerate(header.cells) if cell == name]
        matches = matches or [k for k, key in enumerate(keys) if key == _column_key(name)]
        if len(matches) > 1:
            raise ContentError(f"line {header.line_number}: several columns are called {name}")
        columns += matches
    return columns


def _is_data(row: _Row) -> bool:
    return all(map(is_number, row.cells))


def _pick(rows: Iterable[_Row], header: _Row, columns: Sequence[int]) -> Iterator[_Row]:
    width = len(header.cells)
    for number, cells in rows:
        if len(cells) > width:
            raise ContentError(
                f"line {number} has {len(cells)} columns, "
                f"and the header on line {header.line_number} has {width}"
            )
        cells += [""] * (width - len(cells))
        yield _Row(number, [cells[column] for column in columns])


def _named_rows(
    rows: Iterator[_Row], choices: Sequence[Sequence[str]]
) -> tuple[Iterator[_Row], _Row, Sequence[str]] | None:
    """The rows below the first header that has one of the `choices` of columns, cut to those."""
    for row in rows:
        for names in choices:
            if columns := _find_columns(row, names):
                return _pick(rows, row, columns), row, names
        if len(row.cells) > 1 and _is_data(row):
            break
    return None


def _refuse_damaged_row(row: _Row, width: int) -> None:
    """The line above the numbers may be a header or a title, but not data with a bad cell."""
    marked = [cell for cell in row.cells if is_number(cell) or _MISSING.fullmatch(cell)]
    if (marked and len(row.cells) == width) or is_number(row.cells[0]) or row.cells == [""]:
        column, cell = next((k, cell) for k, cell in enumerate(row.cells, 1) if not is_number(cell))
        raise ContentError(
            f"line {row.line_number}, column {column}: {describe_non_number(cell)} "
            "(if this line is a header or a title, start it with #)"
        )


def _split_off_preamble(rows: Iterator[_Row]) -> tuple[list[_Row], _Row]:
    """Return the rows above the first one of numbers, and that one."""
    preamble: list[_Row] = []
    for row in rows:
        if _is_data(row):
            if preamble:
                _refuse_damaged_row(preamble[-1], len(row.cells))
            return preamble, row
        preamble.append(row)
    for row in preamble:
        if len(row.cells) == len(preamble[-1].cells) and any(map(is_number, row.cells)):
            column = next(k for k, cell in enumerate(row.cells) if not is_number(cell))
            raise ContentError(
                f"line {row.line_number}, column {column + 1}: "
                f"{describe_non_number(row.cells[column])}, and no line holds numbers alone; "
                "pick columns by adding :NAME or :NAME,NAME to the file's name"
            )
    if not preamble:
        raise ContentError("holds no rows of numbers")
    number, cells = preamble[-1]
    raise ContentError(f"holds no rows of numbers; line {number} starts with {cells[0][:40]!r}")


def _decimal_comma_hint(lines: Sequence[str], row: _Row) -> str:
    line = lines[row.line_number - 1].strip()
    if len(row.cells) != 2 or not re.fullmatch(r"[-+]?\d+,\d+", line):
        return ""
    return (
        f"; line {row.line_number}, {line!r}, was read as two columns: "
        "if that is a decimal comma, add a first line that says sep=;"
    )


def _collect(lines: Sequence[str], first: _Row, rest: Iterator[_Row], separator: str) -> Cells:
    cells = Cells(len(first.cells), separator)
    for row in chain([first], rest):
        if len(row.cells) != cells.width:
            hint = _decimal_comma_hint(lines, first) or _decimal_comma_hint(lines, row)
            raise ContentError(
                f"line {row.line_number} has {len(row.cells)} columns, and line "
                f"{first.line_number} has {cells.width}{hint}"
            )
        cells.add(*row)
    return cells


def _has_row_labels(header: _Row, array: Array) -> bool:
    """pandas and R write the rows' numbers in a first column with no name."""
    if header.cells[0] or len(header.cells) != array.shape[1]:
        return False
    if array[0, 0] in (0, 1) and np.array_equal(array[:, 0], array[0, 0] + np.arange(len(array))):
        return True
    raise ContentError(
        f"line {header.line_number}: the first column has no name, so it may hold row labels; "
        "name it, or pick columns by adding :NAME or :NAME,NAME to the file's name"
    )


def _may_be_numbered_header(first: _Row, array: Array) -> bool:
    """pandas numbers the columns that have no names."""
    counts = first.cells == [str(k) for k in range(len(first.cells))]
    return counts and len(first.cells) > 1 and array.dtype.kind == "f"


def read_table(path: Path, name: str | None, usual_columns: Sequence[Sequence[str]]) -> Content:
    """Read the columns that `name` lists, else the first of `usual_columns` there, else all."""
    lines = read_lines(path)
    separator = _find_separator(lines)
    rows = _rows(lines, separator)
    notes = []
    choices = [name.split(",")] if name else usual_columns
    if choices and (named := _named_rows(_rows(lines, separator), choices)):
        rows, header, names = named
        notes.append(f"columns {', '.join(names)} of the header on line {header.line_number}")
    elif name:
        raise ContentError(f"no header names the column{'s' * (',' in name)} {name}")

    preamble, first = _split_off_preamble(rows)
    array = _collect(lines, first, rows, separator).to_array()
    if preamble:
        notes.append(f"numbers start on line {first.line_number}")
        if not name and _has_row_labels(preamble[-1], array):
            array = array[:, 1:]
            notes.append("row labels left out")
    warnings = []
    if not preamble and _may_be_numbered_header(first, array):
        warnings.append(
            f"line {first.line_number} was read as data; if it is a header, start it with #"
        )
    return Content(
        array[:, 0] if array.shape[1] == 1 else array,
        exact_rank=False,
        exact_type=False,
        notes=tuple(notes),
        warnings=tuple(warnings),
        shape_hint=_decimal_comma_hint(lines, first),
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
