"""What stands above a table's numbers: titles, and the header that names its columns."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pentathlon_cli.data.arrays import Array, ContentError
from pentathlon_cli.data.text_cells import describe_non_number, is_missing, is_number
from pentathlon_cli.data.text_rows import Row

_UNIT = re.compile(r"\s*[(\[].*[)\]]$")
#: Digits and no letter, as in 1 234, (7) or 50%.
_DECORATED_NUMBER = re.compile(r"[\W_]*\d[\W_\d]*")
_PICK_COLUMNS = "pick columns by adding :NAME or :NAME,NAME to the file's name"


@dataclass(frozen=True)
class Selection:
    """Columns that were found by name, as 0-based indices."""

    header: Row
    columns: Sequence[int]

    def cut(self, rows: Iterable[Row]) -> Iterator[Row]:
        """The other columns may hold anything."""
        width = len(self.header.cells)
        for number, cells in rows:
            if len(cells) > width:
                raise ContentError(
                    f"line {number} has {len(cells)} columns, "
                    f"and the header on line {self.header.line_number} has {width}"
                )
            cells += [""] * (width - len(cells))
            yield Row(number, [cells[column] for column in self.columns])

    def __str__(self) -> str:
        names = ", ".join(self.header.cells[column] for column in self.columns)
        return f"{names} of the header on line {self.header.line_number}"


def _is_data(row: Row) -> bool:
    return all(map(is_number, row.cells))


def _column_key(name: str) -> str:
    return _UNIT.sub("", name.strip()).casefold()


def _find_columns(header: Row, names: Sequence[str]) -> list[int] | None:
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


def select(rows: Iterable[Row], choices: Sequence[Sequence[str]]) -> Selection | None:
    """Find the first header that has one of the `choices` of columns."""
    for row in rows:
        for names in choices:
            if columns := _find_columns(row, names):
                return Selection(row, columns)
        if not choices or (len(row.cells) > 1 and _is_data(row)):
            break
    return None


def _counts_from_zero(cells: Sequence[str]) -> bool:
    """pandas numbers the columns that have no names."""
    return bool(cells) and list(cells) == [str(k) for k in range(len(cells))]


def _first_non_number(row: Row, selection: Selection | None) -> str:
    index, cell = next((k, cell) for k, cell in enumerate(row.cells) if not is_number(cell))
    column = selection.columns[index] if selection else index
    return f"line {row.line_number}, column {column + 1}: {describe_non_number(cell)}"


def _is_damaged_data(row: Row, width: int) -> bool:
    if not row.cells[0] and _counts_from_zero(row.cells[1:]):
        return False
    numeric = any(
        is_number(cell) or is_missing(cell) or _DECORATED_NUMBER.fullmatch(cell)
        for cell in row.cells
    )
    return (numeric and len(row.cells) == width) or is_number(row.cells[0]) or not any(row.cells)


def split_off_preamble(rows: Iterator[Row], selection: Selection | None) -> tuple[list[Row], Row]:
    """Return the rows above the first one of numbers, and that one.

    The line above the numbers may be a header or a title, but not data with a bad cell.
    """
    preamble: list[Row] = []
    for row in rows:
        if _is_data(row):
            if preamble and _is_damaged_data(preamble[-1], len(row.cells)):
                raise ContentError(
                    f"{_first_non_number(preamble[-1], selection)} "
                    "(if this line is a header or a title, start it with #)"
                )
            return preamble, row
        preamble.append(row)
    for row in preamble:
        if len(row.cells) == len(preamble[-1].cells) and any(map(is_number, row.cells)):
            remedy = "" if selection else f", and no line holds numbers alone; {_PICK_COLUMNS}"
            raise ContentError(f"{_first_non_number(row, selection)}{remedy}")
    if not preamble:
        raise ContentError("holds no rows of numbers")
    number, cells = preamble[-1]
    raise ContentError(f"holds no rows of numbers; line {number} starts with {cells[0][:40]!r}")


def has_row_labels(header: Row, first_line: str, array: Array) -> bool:
    """pandas and R write the rows' numbers in a first column, whose name is empty or left out."""
    width = array.shape[1]
    empty = not header.cells[0] and len(header.cells) == width
    left_out = len(header.cells) == width - 1 and first_line.count('"') == 2
    if not (empty or (left_out and first_line.startswith('"'))):
        return False
    if array[0, 0] in (0, 1) and np.array_equal(array[:, 0], array[0, 0] + np.arange(len(array))):
        return True
    raise ContentError(
        f"line {header.line_number}: the first column has no name, so it may hold row labels; "
        f"name it, or {_PICK_COLUMNS}"
    )


def doubts(preamble: Sequence[Row], first: Row, array: Array) -> Iterator[str]:
    """Where a header may have been taken for data, or data for a header."""
    if not preamble:
        # Maps and footprints often start with 0,1 too, but hold small whole numbers.
        unlike_the_rest = array.dtype.kind == "f" or array.max() > max(2, len(first.cells))
        if len(first.cells) > 1 and _counts_from_zero(first.cells) and unlike_the_rest:
            yield f"line {first.line_number} was read as data; if it is a header, start it with #"
        return
    number, cells = preamble[-1]
    if len(cells) == len(first.cells) == 1 and any(map(is_number, cells[0].split())):
        yield f"line {number}, {cells[0][:40]!r}, was read as a header, although it holds a number"
