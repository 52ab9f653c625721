"""One process of a benchmark program, watched for a crash or a hang."""

import json
import signal
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from pentathlon.bench.program import Bench
from pentathlon.stats.results.entries import Entry, by_row
from pentathlon.stats.results.rows import BROKEN, RowKey
from pentathlon.support import errors, processes
from pentathlon.support.console import say

_POLL_SECONDS = 0.1
# On an interrupt, the program ends its current row and writes those that it has finished.
_GRACE_SECONDS = 8

ShowRow = Callable[[RowKey | None], None]
"""Is called often with the row that is running, or with None between rows."""


@dataclass
class Attempt:
    """The outcome of one process."""

    rows: dict[RowKey, list[Entry]] = field(default_factory=dict)
    context: dict[str, Any] = field(default_factory=dict)
    interrupted: bool = False
    failure: str | None = None
    """How it crashed or hung. Its rows are then lost."""
    running: RowKey | None = None
    """The row that had started and not ended."""
    broken_rule: str = ""
    """The rule that a user's kernel was being checked against as it crashed or hung."""


class _Watch:
    """Follows the program's `--progress` file."""

    def __init__(self, events: IO[bytes], rows: Sequence[RowKey]) -> None:
        self._events = events
        self._rows = {str(row): row for row in rows}
        self._unfinished_line = b""
        self.running: RowKey | None = None
        self.latest: dict[str, str] = {}

    def read_events(self) -> bool:
        *lines, self._unfinished_line = (self._unfinished_line + self._events.read()).split(b"\n")
        if lines:
            self.latest = latest = json.loads(lines[-1])
            self.running = self._rows[latest["row"]] if latest["event"] == "start" else None
        return bool(lines)

    def wait(self, process: processes.Process, timeout: float, show: ShowRow) -> bool:
        """Whether the process ended before it was silent for `timeout` seconds."""
        # Counting polls, and not reading a clock, leaves out time that Ctrl-Z stopped us both for.
        silent_polls = 0
        while not processes.has_ended(process, _POLL_SECONDS):
            silent_polls = 0 if self.read_events() else silent_polls + 1
            if silent_polls * _POLL_SECONDS >= timeout:
                return False
            show(self.running)
        return True


def attempt(
    bench: Bench, rows: Sequence[RowKey], flags: Sequence[str], timeout: float, show: ShowRow
) -> Attempt:
    """Measure `rows`, calling `show` with the current one. Raises if the program cannot work."""
    with tempfile.TemporaryDirectory(prefix="pentathlon-run-") as scratch:
        listing, events, log, out = (
            Path(scratch, name) for name in ("rows", "events", "log", "out")
        )
        listing.write_text("".join(f"{row}\n" for row in rows))
        events.touch()
        # The JSON format keeps Google Benchmark's banner out of stderr, which explains a crash.
        command = bench.command(
            f"--rows={listing}",
            f"--progress={events}",
            f"--benchmark_out={out}",
            "--benchmark_format=json",
            *flags,
        )
        outcome = Attempt()
        with (
            events.open("rb", buffering=0) as stream,
            log.open("wb") as messages,
            processes.child(
                command,
                stdout=processes.DISCARD,
                stderr=messages,
                environment=bench.environment,
                grace=0,
            ) as process,
        ):
            watch = _Watch(stream, rows)
            try:
                if not watch.wait(process, timeout, show):
                    outcome.failure = f"hung: no progress in {timeout:g} s (see --timeout)"
            except KeyboardInterrupt:
                say("Stopping after the current row; interrupt again to stop at once")
                processes.stop(process, _GRACE_SECONDS)
                outcome.interrupted = True
            watch.read_events()
        outcome.running = watch.running
        outcome.interrupted |= process.returncode == errors.EXIT_INTERRUPTED
        if out.exists():
            document = json.loads(out.read_bytes())
            outcome.rows, outcome.context = by_row(document["benchmarks"]), document["context"]
        if not outcome.interrupted and not outcome.failure:
            outcome.failure = _crash(bench, outcome, process.returncode, log)
        if outcome.failure and (rule := watch.latest.get("rule")):
            outcome.broken_rule = rule
            outcome.failure += f". That was under the rule {rule}, on {watch.latest['input']}"
        return outcome


def _crash(bench: Bench, outcome: Attempt, code: int, log: Path) -> str | None:
    is_faulty = any(entries[0]["status"] in BROKEN for entries in outcome.rows.values())
    if outcome.rows and code == (errors.EXIT_WRONG_RESULT if is_faulty else errors.EXIT_FINE):
        return None
    # The program also reports wrong rows there, and those are not why it ended.
    rows_prefix = f"{bench.description['problem']}/"
    messages = [line for line in processes.last_lines(log, 200) if not line.startswith(rows_prefix)]
    if outcome.running is None and code in (errors.EXIT_BAD_INPUT, errors.EXIT_ENVIRONMENT):
        raise bench.failure(code, messages)
    cause = [line for line in messages if line.startswith("SUMMARY:")] or messages
    if code == -signal.SIGKILL:
        cause = ["perhaps for lack of memory"]
    ending = f"crashed: {bench.name} {processes.how_it_ended(code)}"
    return "; ".join([ending, *(line.strip() for line in cause[-1:])])
