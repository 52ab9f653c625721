"""Measures one round of a case to its end, whatever single variants do."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, takewhile
from pathlib import Path

from pentathlon.bench.attempt import Attempt, ShowRow, attempt
from pentathlon.bench.case_file import CaseFile
from pentathlon.bench.peers import PEERS
from pentathlon.bench.plan import point_of
from pentathlon.bench.program import Bench
from pentathlon.bench.python_bench import PythonBench
from pentathlon.stats.results.document import SUMMARIES_KEY
from pentathlon.stats.results.rows import FLOOR, RowKey
from pentathlon.support.errors import BadInputError

# A failure costs the rows of its process, so a case where everything fails must end soon.
_MAX_FAILURES = 3


@dataclass(frozen=True)
class Round:
    """One pass over rows, in fresh processes."""

    number: int
    """Counted from 1."""
    timeout: float
    """How many seconds one row may take."""
    shared: Path | None
    """A folder that the rounds of a build share. None if this is the run's only round."""


def rotated(rows: Sequence[RowKey], steps: int) -> list[RowKey]:
    """Rotate each size's variants by `steps` places, so that none always follows the same one."""
    result = []
    for _, point in groupby(rows, point_of):
        together = list(point)
        variants = [row for row in together if row.variant != FLOOR]
        first = steps % max(len(variants), 1)
        result += [row for row in together if row.variant == FLOOR]
        result += variants[first:] + variants[:first]
    return result


def measure_round(
    file: CaseFile, wanted: Sequence[RowKey], this_round: Round, show: ShowRow
) -> None:
    """Add the round to the rows that lack it."""
    user_kernels = file.case.bench.user_kernels
    _measure_built_in(
        file, [row for row in wanted if row.variant not in user_kernels], this_round, show
    )
    for name, kernel in user_kernels.items():
        its_rows = [row for row in wanted if row.variant == name]
        _measure_user_kernel(file, kernel, its_rows, this_round, show)


def measure_peer(
    file: CaseFile, name: str, wanted: Sequence[RowKey], this_round: Round, show: ShowRow
) -> None:
    """Add the round of a Python peer, or the reason why it has none."""
    bench, peer = file.case.bench, PEERS[name]
    definition = bench.definition_of(file.case.name)
    obstacle = peer.obstacle(on_gpu=bench.on_gpu)
    if definition is None:
        obstacle = "the benchmark does not define this case for Python peers"
    if not obstacle:
        try:
            program = PythonBench(bench, peer.file, name, definition)
            # Each function is one or two kernels. A pool of compilers would load PyTorch again.
            program.environment = bench.environment | {"TORCHINDUCTOR_COMPILE_THREADS": "1"}
            _measure_user_kernel(file, program, wanted, this_round, show)
        except BadInputError as error:
            obstacle = str(error)
    file.add_untimed(
        file.missing(wanted, this_round.number), this_round.number, "skipped", obstacle
    )
    file.context.setdefault(SUMMARIES_KEY, {})[f"{file.case}/{name}"] = peer.summary


def _round_flags(file: CaseFile, this_round: Round) -> list[str]:
    if not this_round.shared:
        return []
    return [f"--round={this_round.shared / str(file.case).replace('/', '.')}"]


def _measure_user_kernel(
    file: CaseFile,
    kernel: Bench,
    wanted: Sequence[RowKey],
    this_round: Round,
    show: ShowRow,
) -> None:
    """A fault ends the kernel's process and fails its row alone. A new process takes the rest."""
    hangs = 0
    before: RowKey | None = None
    while True:
        file.carry_time_caps()
        if not (rows := file.missing(wanted, this_round.number)):
            return
        # The rows that a crash took with it run first, so that the next crash cannot take them.
        rows = [row for row in rows if before and point_of(row) < point_of(before)] or rows
        if hangs >= _MAX_FAILURES and before and point_of(rows[0]) > point_of(before):
            file.add_untimed(
                rows, this_round.number, "skipped", f"not run, since {hangs} rows hung"
            )
            return
        outcome = attempt(kernel, rows, _round_flags(file, this_round), this_round.timeout, show)
        if outcome.rows:
            file.add(outcome.rows, this_round.number, outcome.context)
        if outcome.interrupted:
            raise KeyboardInterrupt
        if outcome.failure and outcome.broken_rule:
            # Each new process would begin with the same check.
            lacking = file.missing(wanted, this_round.number)
            file.add_untimed(
                lacking, this_round.number, "failed", outcome.failure, outcome.broken_rule
            )
        elif outcome.failure and not outcome.rows:
            before = outcome.running
            file.add_untimed(
                [before] if before else rows, this_round.number, "failed", outcome.failure
            )
            hangs += outcome.failure.startswith("hung")


def _measure_built_in(
    file: CaseFile, wanted: Sequence[RowKey], this_round: Round, show: ShowRow
) -> None:
    """A variant that crashes or hangs drops out."""
    bench = file.case.bench
    for count in range(1, _MAX_FAILURES + 1):
        file.carry_time_caps()
        if not (rows := file.pending(wanted, this_round.number)):
            return
        if flags := _round_flags(file, this_round):
            rows = rotated(rows, this_round.number - 1)
        outcome = attempt(bench, rows, flags, this_round.timeout, show)
        if outcome.interrupted:
            _keep_whole_points(file, this_round, outcome, rows, list(outcome.rows))
            raise KeyboardInterrupt
        if bench.on_gpu and not outcome.failure:
            _isolate_device_fault(file, this_round, outcome, rows)
        if not outcome.failure:
            file.add(outcome.rows, this_round.number, outcome.context)
            return
        missing = file.missing(wanted, this_round.number)
        _record_failure(file, this_round, outcome, missing, give_up=count == _MAX_FAILURES)


def _keep_whole_points(
    file: CaseFile,
    this_round: Round,
    outcome: Attempt,
    asked: Sequence[RowKey],
    valid: Sequence[RowKey],
) -> None:
    """Keep the `valid` rows, less those whose ranking would lack a competitor."""
    unfinished = set(map(point_of, set(asked) - set(valid)))
    if kept := {row: outcome.rows[row] for row in valid if point_of(row) not in unfinished}:
        file.add(kept, this_round.number, outcome.context)


def _isolate_device_fault(
    file: CaseFile, this_round: Round, outcome: Attempt, asked: Sequence[RowKey]
) -> None:
    """After a fault on a GPU, every later row of the process fails too. Blame only the first."""
    rows = list(outcome.rows)
    valid = list(takewhile(lambda row: outcome.rows[row][0]["status"] != "failed", rows))
    after = {outcome.rows[row][0]["status"] for row in rows[len(valid) + 1 :]}
    if "failed" in after and "ok" not in after:
        outcome.running = rows[len(valid)]
        outcome.failure = outcome.rows[outcome.running][0]["error_message"]
        _keep_whole_points(file, this_round, outcome, asked, valid)


def _record_failure(
    file: CaseFile, this_round: Round, outcome: Attempt, missing: Sequence[RowKey], *, give_up: bool
) -> None:
    failed_row, failure = outcome.running, str(outcome.failure)
    if failed_row is None:
        file.add_untimed(missing, this_round.number, "failed", failure)
        return
    # The floor's row also makes the input, which the others need.
    dropped = [
        row
        for row in missing
        if give_up
        or (point_of(row) >= point_of(failed_row) and failed_row.variant in (FLOOR, row.variant))
    ]
    file.add_untimed(dropped, this_round.number, "skipped", f"not run, since {failed_row} failed")
    file.add_untimed([failed_row], this_round.number, "failed", failure)
