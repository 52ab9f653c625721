"""Shows where a sweep is, and guesses how long the rest will take."""

from collections import Counter
from collections.abc import Mapping, Sequence

from pentathlon_cli.campaign.case_file import CaseFile
from pentathlon_cli.console import StatusLine, duration
from pentathlon_cli.results.rows import RowKey

# Most rows cost the same small overhead. A case's largest size adds about this many times as much.
_LARGEST_SIZES_WEIGHT = 5
_FAULTS_SHOWN = 3


def _weights(file: CaseFile) -> dict[RowKey, float]:
    largest = max(row.size for row in file.case.rows)
    rows = [*file.pending_binary_rows(), *file.pending_python_rows()]
    return {row: 1 + _LARGEST_SIZES_WEIGHT * row.size / largest for row in rows}


class Progress:
    """A status line for the current row, and a line that stays for each finished case."""

    def __init__(self, files: Sequence[CaseFile], status: StatusLine) -> None:
        self._status = status
        self._weights = {row: weight for file in files for row, weight in _weights(file).items()}
        self._total = sum(self._weights.values())
        self._cases = len(files)
        self._finished_cases = 0
        self._finished_weight = 0.0
        self._case_began = 0.0
        self._weight_before: Mapping[RowKey, float] = {}
        self._row: RowKey | None = None

    def expect(self, rows: Sequence[RowKey]) -> None:
        """Learn the rows of the process that is about to start."""
        weight_before, weight = {}, 0.0
        for row in rows:
            weight_before[row] = weight
            weight += self._weights.get(row, 0)
        self._weight_before, self._row = weight_before, rows[0]

    def show(self, row: RowKey | None) -> None:
        """Update the status line. With no row running, it keeps the latest."""
        self._row = row or self._row
        if self._row:
            left = self._time_left(self._weight_before[self._row])
            self._status.show(f"{self._counter} {self._row}{left}")

    def announce(self, rows: Sequence[RowKey], what: str) -> None:
        """Tell of a step whose rows cannot be followed."""
        self._status.keep(f"{self._counter} {rows[0].problem}/{rows[0].case}: {what}")

    def finish(self, file: CaseFile) -> None:
        """Print a case's tally, and its first faults."""
        entries = {row: file.rows[row][0] for row in file.case.rows}
        tally = Counter(entry["status"] for entry in entries.values())
        counts = [f"{tally.pop('ok', 0)} rows timed", *(f"{n} {name}" for name, n in tally.items())]
        self._finished_weight += sum(self._weights.get(row, 0) for row in entries)
        took, self._case_began = self._status.elapsed - self._case_began, self._status.elapsed
        left = self._time_left(0) if self._finished_cases + 1 < self._cases else ""
        self._status.keep(
            f"{self._counter} {file.case}: {', '.join(counts)} in {duration(took)}{left}"
        )
        faulty = [row for row, entry in entries.items() if entry["status"] in ("wrong", "failed")]
        for row in faulty[:_FAULTS_SHOWN]:
            self._status.keep(f"  {row}: {entries[row]['error_message']}")
        self._finished_cases += 1

    @property
    def _counter(self) -> str:
        return f"[{self._finished_cases + 1}/{self._cases}]"

    def _time_left(self, weight_in_case: float) -> str:
        share = (self._finished_weight + weight_in_case) / self._total
        if share == 0:
            return ""
        return f"; {share:.0%}, about {duration(self._status.elapsed * (1 - share) / share)} left"
