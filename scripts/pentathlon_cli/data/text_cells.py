"""The cells of a text file as numbers. Where two readings are possible, neither is guessed."""

import codecs
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from pentathlon_cli.data.arrays import Array, ContentError

_TRUTH = {"true": True, "false": False}
_NUMBER = re.compile(
    r"[-+]?(?:(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?|inf(?:inity)?|nan)|true|false", re.IGNORECASE
)
_WHOLE = re.compile(r"[-+]?\d+")
_MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(?:[.,]\d{3})?")
_LARGEST_SAFE_INTEGER = 2**53


def read_lines(path: Path) -> list[str]:
    """Whatever the line ends are. Only titles can suffer from an encoding other than UTF-8."""
    with path.open("rb") as stream:
        wide = stream.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    text = path.read_text("utf-16" if wide else "utf-8-sig", errors="replace")
    if "\0" in text:
        raise ContentError("is not a text file")
    return text.replace("\N{MINUS SIGN}", "-").split("\n")


def is_number(cell: str) -> bool:
    """With either decimal mark. TRUE and FALSE count too."""
    return _NUMBER.fullmatch(cell) is not None


@dataclass
class Cells:
    """Rows of one width, in one flat list because a file may have millions of them."""

    width: int
    separator: str
    texts: list[str] = field(default_factory=list)
    line_numbers: list[int] = field(default_factory=list)

    def add(self, line_number: int, row: list[str]) -> None:
        """Append a row of `width` cells."""
        self.texts += row
        self.line_numbers.append(line_number)

    def to_array(self) -> Array:
        """As bool, int64, uint64 or double: the first of them that holds every cell."""
        return self._convert().reshape(-1, self.width)

    def _fault(self, index: int, cause: str) -> ContentError:
        row, column = divmod(index, self.width)
        return ContentError(f"line {self.line_numbers[row]}, column {column + 1}: {cause}")

    def _convert(self) -> Array:
        texts = self.texts
        if texts and all(text.lower() in _TRUTH for text in texts):
            return np.array([_TRUTH[text.lower()] for text in texts])
        with suppress(ValueError, OverflowError):
            integers = list(map(int, texts))
            unsigned = min(integers, default=0) >= 0 and max(integers, default=0) >= 2**63
            return np.array(integers, np.uint64 if unsigned else np.int64)
        try:
            values = np.fromiter((float(text.replace(",", ".")) for text in texts), np.float64)
        except ValueError:
            raise self._first_non_number() from None
        self._check_marks()
        self._check_digits_are_kept(values)
        return values

    def _first_non_number(self) -> ContentError:
        index, text = next(
            (index, text)
            for index, text in enumerate(self.texts)
            if not is_number(text) or text.lower() in _TRUTH
        )
        return self._fault(index, describe_non_number(text))

    def _first_with(self, mark: str) -> int | None:
        return next((index for index, text in enumerate(self.texts) if mark in text), None)

    def _check_marks(self) -> None:
        """Refuse a point or a comma that may stand between thousands."""
        point, comma = self._first_with("."), self._first_with(",")
        if point is not None and comma is not None:
            earlier, later = sorted((point, comma))
            raise self._fault(
                later,
                f"{self.texts[later]!r} and the earlier {self.texts[earlier]!r} have different "
                "decimal marks; use one mark, and no thousands separators",
            )
        # Semicolons go with decimal commas, and other separators with decimal points.
        unusual = point if self.separator == ";" else comma
        if unusual is None or not all(map(_MAY_BE_THOUSANDS.fullmatch, self.texts)):
            return
        if all("." in text for text in self.texts):  # as a fixed format of three decimals writes
            return
        raise self._fault(
            unusual,
            f"{self.texts[unusual]!r} is ambiguous: its mark may set off decimals or thousands; "
            "remove thousands separators, or write a fourth decimal",
        )

    def _check_digits_are_kept(self, values: Array) -> None:
        large: Iterable[int] = np.flatnonzero(np.abs(values) >= _LARGEST_SAFE_INTEGER).tolist()
        for index in large:
            text = self.texts[index]
            if _WHOLE.fullmatch(text) and int(text) != float(text):
                raise self._fault(
                    index,
                    f"{text} would lose digits: the table is read as doubles, because its cells "
                    "do not all fit one 64-bit integer type",
                )


def describe_non_number(text: str) -> str:
    """Why a cell is refused, with the remedy where there is a likely one."""
    if not text:
        return "the cell is empty; write NaN for a missing value"
    quoted = repr(text if len(text) <= 40 else f"{text[:40]}...")
    if re.fullmatch(r"[-+]?\d{1,3}(?:[.,'\s]\d{3})+(?:[.,]\d+)?", text):
        return f"{quoted} is not a plain number; remove the thousands separators"
    return f"{quoted} is not a number"
