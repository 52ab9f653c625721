"""The result file of one case, which grows as its rounds are measured."""

import gzip
import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from statistics import median
from typing import Any

from pentathlon.bench.plan import CasePlan, point_of
from pentathlon.stats.results.document import (
    DIGEST_KEY,
    HASH_KEY,
    SUMMARIES_KEY,
    USER_KERNELS_KEY,
    read_json,
)
from pentathlon.stats.results.entries import Entry, by_row, entries_of
from pentathlon.stats.results.rows import BROKEN, RowKey, file_stem
from pentathlon.support.errors import EnvironmentFailedError
from pentathlon.support.files import whole_file

# The program's own hash may be that of a user's kernel, and the digests take its place.
_DROPPED_KEYS = ("host_name", "executable", HASH_KEY)
_TIME_CAP_US = 1e6


def file_name(case: CasePlan) -> str:
    """The name of a case's file within a run's folder."""
    return f"{file_stem(case.problem, case.name)}.json.gz"


def _round_of(entry: Entry) -> int:
    return int(entry.get("round", 1))


class CaseFile:
    """The rows that a case has so far, beginning with those that an earlier run saved.

    `extra_context` is added to the file's context.
    """

    def __init__(
        self, folder: Path, case: CasePlan, extra_context: Mapping[str, str] | None = None
    ) -> None:
        self.case = case
        self.context: dict[str, Any] = {}
        self.rows: dict[RowKey, list[Entry]] = {}
        self._path = folder / file_name(case)
        self._extra_context = dict(extra_context or {})
        if self._path.exists():
            saved = read_json(self._path)
            self.context, self.rows = saved["context"], by_row(saved["benchmarks"])

    def is_open(self, row: RowKey) -> bool:
        """A row that was once skipped, wrong or failed gets no further round."""
        return all(entry["status"] == "ok" for entry in self.rows.get(row, ()))

    def missing(self, rows: Iterable[RowKey], number: int) -> list[RowKey]:
        """The `rows` that lack the round of that number, and need it."""
        return [
            row
            for row in rows
            if self.is_open(row) and number not in map(_round_of, self.rows.get(row, ()))
        ]

    def pending(self, rows: Sequence[RowKey], number: int) -> list[RowKey]:
        """The missing rows, and the timed ones beside them, so that a ranking shares one floor."""
        unfinished = set(map(point_of, self.missing(rows, number)))
        return [row for row in rows if point_of(row) in unfinished and self.is_open(row)]

    def carry_time_caps(self) -> None:
        """Skip what the program would have, had it seen the saved rows: sizes after a slow one."""
        slow = [row for row in self.rows if self._is_slow(row)]
        for row in self.case.rows:
            sizes = [each.size for each in slow if each.variant == row.variant]
            if row not in self.rows and sizes and min(sizes) < row.size:
                reason = f"time cap: a sample took over 1 s at size {min(sizes)}"
                self.add_untimed([row], 1, "skipped", reason)

    def add(
        self, rows: Mapping[RowKey, list[Entry]], number: int, context: Mapping[str, Any]
    ) -> None:
        """Take a round of rows, and their context, from the program's own JSON."""
        for row, entries in rows.items():
            self._put(row, number, entries)
        summaries = self.context.get(SUMMARIES_KEY, {}) | context.get(SUMMARIES_KEY, {})
        self.context = {key: value for key, value in context.items() if key not in _DROPPED_KEYS}
        self.context[SUMMARIES_KEY] = summaries

    def add_untimed(
        self, rows: Iterable[RowKey], number: int, status: str, reason: str, broken_rule: str = ""
    ) -> None:
        """Record rows that the program could not report on itself."""
        for row in rows:
            facts = {
                "kind": self.case.kinds.get(row.variant, "peer"),
                "size_unit": self.case.size_unit,
                "own_kernel": row.variant in self.case.bench.user_kernels,
                "broken_rule": broken_rule,
            }
            self._put(row, number, entries_of(row, status, [], error_message=reason, **facts))

    def document(self) -> dict[str, Any]:
        """What the file holds, as docs/formats.md defines it."""
        if not self.context:
            date = datetime.now().astimezone().isoformat(timespec="seconds")
            self.context = {"date": date, "pentathlon": self.case.bench.context}
        places = {name: place for place, name in enumerate(self.case.kinds)}
        order = sorted(
            self.rows, key=lambda row: (point_of(row), places.get(row.variant, len(places)))
        )
        digests: dict[str, Any] = {DIGEST_KEY: self.case.bench.digest}
        if kernels := self.case.bench.user_kernels:
            digests[USER_KERNELS_KEY] = {name: kernel.digest for name, kernel in kernels.items()}
        return {
            "context": self.context | digests | self._extra_context,
            "benchmarks": [
                entry
                | {
                    "family_index": family,
                    "repetitions": len(self.rows[row]),
                    "repetition_index": index,
                }
                for family, row in enumerate(order)
                for index, entry in enumerate(self.rows[row])
            ],
        }

    def save(self) -> None:
        """Replace the file, whole or not at all."""
        if not self.rows:
            return
        text = json.dumps(self.document(), separators=(",", ":"))
        try:
            with whole_file(self._path) as partial:
                partial.write_bytes(gzip.compress(text.encode(), compresslevel=6, mtime=0))
        except OSError as error:
            raise EnvironmentFailedError(f"cannot write {self._path}: {error.strerror}") from None

    def _put(self, row: RowKey, number: int, entries: Sequence[Entry]) -> None:
        # A row that was wrong or failed in one round keeps no time from the others.
        earlier = [] if entries[0]["status"] in BROKEN else self.rows.get(row, [])
        others = [entry for entry in earlier if _round_of(entry) != number]
        added = [entry | {"round": number} for entry in entries]
        self.rows[row] = sorted(others + added, key=_round_of)

    def _is_slow(self, row: RowKey) -> bool:
        return (
            self.case.kinds.get(row.variant) != "floor"
            and self.is_open(row)
            and median(entry["real_time"] for entry in self.rows[row]) > _TIME_CAP_US
        )
