"""The result file of one case, which grows as its rows are measured."""

import gzip
import json
from collections.abc import Iterable, Mapping
from datetime import datetime
from pathlib import Path
from statistics import median
from typing import Any

from pentathlon_cli.campaign.plan import CasePlan, point_of
from pentathlon_cli.errors import EnvironmentFailedError
from pentathlon_cli.files import whole_file
from pentathlon_cli.results.rows import RowKey

Entry = dict[str, Any]
"""An element of `benchmarks`: one sample of a row."""

DIGEST_KEY = "binary_digest"

_PRIVATE_KEYS = ("host_name", "executable")
_TIME_CAP_US = 1e6


def file_name(case: CasePlan) -> str:
    """The name of a case's file within a run's folder."""
    return f"{case.problem}.{case.name}.json.gz"


def by_row(entries: Iterable[Entry]) -> dict[RowKey, list[Entry]]:
    """Group samples by their row, keeping the order."""
    rows: dict[RowKey, list[Entry]] = {}
    for entry in entries:
        rows.setdefault(RowKey(*(entry[field] for field in RowKey._fields)), []).append(entry)
    return rows


class CaseFile:
    """The rows that a case has so far, beginning with those that an earlier run saved."""

    def __init__(self, folder: Path, case: CasePlan) -> None:
        self.case = case
        self.context: dict[str, Any] = {}
        self.rows: dict[RowKey, list[Entry]] = {}
        self._path = folder / file_name(case)
        if self._path.exists():
            saved = json.loads(gzip.decompress(self._path.read_bytes()))
            self.context, self.rows = saved["context"], by_row(saved["benchmarks"])

    def pending_binary_rows(self) -> list[RowKey]:
        """The missing rows, and the timed ones beside them, so that a ranking shares one floor."""
        planned = self.case.binary_rows
        unfinished = {point_of(row) for row in planned if row not in self.rows}
        return [
            row
            for row in planned
            if point_of(row) in unfinished and (row not in self.rows or self._is_timed(row))
        ]

    def pending_python_rows(self) -> list[RowKey]:
        """The missing rows of the Python peers."""
        return [row for row in self.case.python_rows if row not in self.rows]

    def carry_time_caps(self) -> None:
        """Skip what the program would have, had it seen the saved rows: sizes after a slow one."""
        slow = [row for row in self.rows if self._is_slow(row)]
        for row in self.case.binary_rows:
            sizes = [each.size for each in slow if each.variant == row.variant]
            if row not in self.rows and sizes and min(sizes) < row.size:
                self.add_untimed(
                    [row], "skipped", f"time cap: a sample took over 1 s at size {min(sizes)}"
                )

    def add(self, rows: Mapping[RowKey, list[Entry]], context: Mapping[str, Any]) -> None:
        """Take rows and their context from the program's own JSON."""
        self.rows.update(rows)
        self.context = {key: value for key, value in context.items() if key not in _PRIVATE_KEYS}

    def add_untimed(self, rows: Iterable[RowKey], status: str, reason: str) -> None:
        """Record rows that the program could not report on itself."""
        for row in rows:
            name = f"{row}/iterations:1/manual_time"
            entry = {
                "name": name,
                "per_family_instance_index": 0,
                "run_name": name,
                "run_type": "iteration",
                "repetitions": 1,
                "repetition_index": 0,
                "threads": 1,
                "iterations": 1,
                "real_time": 0.0,
                "cpu_time": 0.0,
                "time_unit": "us",
                **row._asdict(),
                "kind": self.case.kinds[row.variant],
                "size_unit": self.case.size_unit,
                "status": status,
                "bytes": 0,
                "error_occurred": True,
                "error_message": reason,
            }
            self.rows[row] = [entry]

    def save(self) -> None:
        """Replace the file, whole or not at all."""
        if not self.rows:
            return
        if not self.context:
            date = datetime.now().astimezone().isoformat(timespec="seconds")
            self.context = {"date": date, "pentathlon": self.case.bench.context}
        places = {name: place for place, name in enumerate(self.case.kinds)}
        order = sorted(
            self.rows, key=lambda row: (point_of(row), places.get(row.variant, len(places)))
        )
        document = {
            "context": self.context | {DIGEST_KEY: self.case.bench.digest},
            "benchmarks": [
                entry | {"family_index": family}
                for family, row in enumerate(order)
                for entry in self.rows[row]
            ],
        }
        text = json.dumps(document, separators=(",", ":"))
        try:
            with whole_file(self._path) as partial:
                partial.write_bytes(gzip.compress(text.encode(), compresslevel=6, mtime=0))
        except OSError as error:
            raise EnvironmentFailedError(f"cannot write {self._path}: {error.strerror}") from None

    def _is_timed(self, row: RowKey) -> bool:
        return bool(self.rows[row][0]["status"] == "ok")

    def _is_slow(self, row: RowKey) -> bool:
        return (
            self.case.kinds.get(row.variant) != "floor"
            and self._is_timed(row)
            and median(entry["real_time"] for entry in self.rows[row]) > _TIME_CAP_US
        )
