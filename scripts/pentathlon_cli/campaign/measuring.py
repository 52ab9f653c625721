"""Measures a case to its end, whatever single variants do."""

from collections.abc import Sequence
from itertools import takewhile

from pentathlon_cli.campaign.attempt import Attempt, attempt
from pentathlon_cli.campaign.case_file import CaseFile, by_row
from pentathlon_cli.campaign.plan import FLOOR, point_of
from pentathlon_cli.campaign.progress import Progress
from pentathlon_cli.results.rows import RowKey

# A failure costs the rows of its process, so a case where everything fails must end soon.
_MOST_FAILURES = 3


def measure_case(file: CaseFile, patience: float, progress: Progress) -> None:
    """Measure and save the missing rows. After a crash or a hang, go on without that variant."""
    try:
        _measure_binary_rows(file, patience, progress)
        file.save()
    except KeyboardInterrupt:
        file.save()
        raise
    if rows := file.pending_python_rows():
        _measure_python_peers(file, rows, progress)


def _measure_binary_rows(file: CaseFile, patience: float, progress: Progress) -> None:
    for count in range(1, _MOST_FAILURES + 1):
        file.carry_time_caps()
        if not (rows := file.pending_binary_rows()):
            return
        progress.expect(rows)
        outcome = attempt(file.case.bench, rows, patience, progress.show)
        if outcome.interrupted:
            _keep_whole_points(file, outcome, rows, list(outcome.rows))
            raise KeyboardInterrupt
        if file.case.bench.on_gpu and not outcome.failure:
            _set_aside_device_fault(file, outcome, rows)
        if not outcome.failure:
            file.add(outcome.rows, outcome.context)
            return
        _record_failure(file, outcome.running, outcome.failure, give_up=count == _MOST_FAILURES)


def _keep_whole_points(
    file: CaseFile, outcome: Attempt, asked: Sequence[RowKey], sound: Sequence[RowKey]
) -> None:
    """Keep the `sound` rows, less those whose ranking would lack a competitor."""
    unfinished = set(map(point_of, set(asked) - set(sound)))
    if kept := {row: outcome.rows[row] for row in sound if point_of(row) not in unfinished}:
        file.add(kept, outcome.context)


def _set_aside_device_fault(file: CaseFile, outcome: Attempt, asked: Sequence[RowKey]) -> None:
    """After a fault on a GPU, every later row of the process fails too. Blame only the first."""
    rows = list(outcome.rows)
    sound = list(takewhile(lambda row: outcome.rows[row][0]["status"] != "failed", rows))
    after = {outcome.rows[row][0]["status"] for row in rows[len(sound) + 1 :]}
    if "failed" in after and "ok" not in after:
        outcome.running = rows[len(sound)]
        outcome.failure = outcome.rows[outcome.running][0]["error_message"]
        _keep_whole_points(file, outcome, asked, sound)


def _record_failure(file: CaseFile, culprit: RowKey | None, failure: str, *, give_up: bool) -> None:
    planned = file.case.binary_rows
    missing = [row for row in planned if row not in file.rows]
    if culprit is None:
        file.add_untimed(missing, "failed", failure)
        return
    later = [row for row in planned[planned.index(culprit) + 1 :] if row not in file.rows]
    if give_up:
        dropped = missing
    elif culprit.variant == FLOOR:
        # The floor's row also makes the input, which the others need.
        dropped = later
    else:
        dropped = [row for row in later if row.variant == culprit.variant]
    file.add_untimed(dropped, "skipped", f"not run, since {culprit} failed")
    file.add_untimed([culprit], "failed", failure)


def _measure_python_peers(file: CaseFile, rows: Sequence[RowKey], progress: Progress) -> None:
    from pentathlon_cli import peers

    case = file.case
    progress.announce(rows, "Python peers")
    context = file.context["pentathlon"]
    file.rows.update(
        by_row(peers.measure(case.problem, case.name, rows, context, case.bench.device))
    )
    file.save()
