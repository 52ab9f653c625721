"""The cells of a text file as numbers. Where two readings are possible, neither is guessed."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from pentathlon_cli.data.arrays import LARGEST_SAFE_INTEGER, Array, ContentError

_TRUTH = {"true": True, "false": False}
_NUMBER = re.compile(
    r"[-+]?(?:(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?|inf(?:inity)?|nan)|true|false", re.IGNORECASE
)
#: What spreadsheets and R write for a missing value.
_MISSING = re.compile(r"#N/A|#[A-Z/0]+[!?]|(?i:n/?a|null|none)")
_WHOLE = re.compile(r"([-+]?\d+)(?:[.,]0*)?")
_MAY_BE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(?:[.,]\d{3})?")


def is_missing(cell: str) -> bool:
    """Such a cell is neither a comment nor a column's name."""
    return _MISSING.fullmatch(cell.strip()) is not None


def is_number(cell: str) -> bool:
    """With either decimal mark. TRUE and FALSE count too."""
    return _NUMBER.fullmatch(cell) is not None


@dataclass
class Cells:
    """Rows of one width, in one flat list because a file may have millions of them."""

    #: Where a row's cells stand in the file, from 0.
    columns: Sequence[int]
    separator: str
    texts: list[str] = field(default_factory=list)
    line_numbers: list[int] = field(default_factory=list)

    def add(self, line_number: int, row: list[str]) -> None:
        """Append a row with a cell for each of `columns`."""
        self.texts += row
        self.line_numbers.append(line_number)

    def to_array(self) -> Array:
        """As bool, int64, uint64 or double: the first of them that holds every cell."""
        return self._convert().reshape(-1, len(self.columns))

    def _fault(self, index: int, cause: str) -> ContentError:
        row, column = divmod(index, len(self.columns))
        place = f"line {self.line_numbers[row]}, column {self.columns[column] + 1}"
        return ContentError(f"{place}: {cause}")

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
        large: Iterable[int] = np.flatnonzero(np.abs(values) >= LARGEST_SAFE_INTEGER).tolist()
        for index in large:
            text = self.texts[index]
            if (whole := _WHOLE.fullmatch(text)) and int(whole[1]) != float(whole[1]):
                raise self._fault(
                    index,
                    f"{text} would lose digits: the table is read as doubles, because its cells "
                    "are not all plain integers of one 64-bit type",
                )


def describe_non_number(text: str) -> str:
    """Why a cell is refused, with the remedy where there is a likely one."""
    if not text:
        return "the cell is empty; write NaN for a missing value"
    quoted = repr(text if len(text) <= 40 else f"{text[:40]}...")
    if re.fullmatch(r"[-+]?\d{1,3}(?:[.,'\s]\d{3})+(?:[.,]\d+)?", text):
        return f"{quoted} is not a plain number; remove the thousands separators"
    return f"{quoted} is not a number"
