"""The lines of a text file as rows of cells."""

import codecs
import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from pentathlon_cli.data.arrays import ContentError
from pentathlon_cli.data.text_cells import is_missing, is_number

#: Of those that serve equally well, the first is taken. The space stands for any white space.
_SEPARATORS = (",", "\t", ";", " ")
_SAMPLE_LINES = 20
_EXCEL_SEPARATOR = re.compile(r'"?sep=([,;\t|])"?\s*', re.IGNORECASE)


class Row(NamedTuple):
    """Lines count from 1."""

    line_number: int
    cells: list[str]


def read_lines(path: Path) -> list[str]:
    """Whatever the line ends are. Only titles can suffer from an encoding other than UTF-8."""
    with path.open("rb") as stream:
        wide = stream.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    text = path.read_text("utf-16" if wide else "utf-8-sig", errors="replace")
    if "\0" in text:
        raise ContentError("is not a text file")
    return text.replace("\N{MINUS SIGN}", "-").split("\n")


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


def _is_comment(line: str, separator: str) -> bool:
    return line.startswith(("#", "%")) and not is_missing(line.partition(separator)[0])


def declared_separator(lines: Sequence[str]) -> str | None:
    """Excel's convention: a first line such as `sep=;`."""
    declared = _EXCEL_SEPARATOR.fullmatch(lines[0])
    return declared[1] if declared else None


def likeliest_separator(lines: Sequence[str]) -> str:
    """The one that makes the most sense of the last lines, where no title can mislead it."""
    tail = [line for line in lines if line.strip(" \t,;") and line[0] not in "#%"]
    tail = tail[-_SAMPLE_LINES:]
    plain = [line for line in tail if re.fullmatch(r'[-+\d.,;eE"\s]+', line)]

    def sense(separator: str) -> tuple[float, int]:
        cells = [cell for line in plain or tail[-1:] for cell in _split(line, separator) if cell]
        numbers = sum(map(is_number, cells))
        return numbers / max(1, len(cells)), numbers

    return max(_SEPARATORS, key=sense)


def split_rows(lines: Sequence[str], separator: str) -> Iterator[Row]:
    """All but blank lines and comments."""
    for number, line in enumerate(lines, 1):
        if line == '""':  # how a single column shows an empty cell
            yield Row(number, [""])
        elif not _is_comment(line, separator) and (cells := _split(line, separator)):
            yield Row(number, cells)
