"""Takes a run through its rounds.

Each round visits every case before the next begins. So a row's rounds lie as far apart as the run
is long, and their spread includes slow drifts of the machine's speed.
"""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from pentathlon.bench.case_file import CaseFile
from pentathlon.bench.measuring import Round, measure_peer, measure_round
from pentathlon.bench.progress import Progress, weight_of
from pentathlon.support.console import StatusLine

# A peer's row may have to load a library from a slow file system, and compile.
_MIN_PEER_SECONDS = 600.0


def measure_rounds(files: Sequence[CaseFile], rounds: int, timeout: float) -> None:
    """Measure and save whatever the files lack, and then the Python peers."""
    steps = [
        (number, place, file, weight_of(file.case, rows))
        for number in range(1, rounds + 1)
        for place, file in enumerate(files, 1)
        if (rows := file.pending(file.case.binary_rows, number))
    ]
    with StatusLine() as status, tempfile.TemporaryDirectory(prefix="pentathlon-rounds-") as shared:
        progress = Progress(status, sum(step[-1] for step in steps))
        for number, place, file, weight in steps:
            progress.begin(f"round {number}/{rounds}, case {place}/{len(files)}")
            this_round = Round(number, timeout, Path(shared) if rounds > 1 else None)
            try:
                measure_round(file, file.case.binary_rows, this_round, progress.show)
            finally:
                file.save()
            progress.advance(weight)
            if number == 1:
                progress.tally(file)
            elif place == len(files):
                progress.tell("the round has ended")
        for file in files:
            _measure_python_peers(file, progress, timeout)


def _measure_python_peers(file: CaseFile, progress: Progress, timeout: float) -> None:
    """They get a single round, since loading their libraries and compiling take so long."""
    if not (rows := file.missing(file.case.python_rows, 1)):
        return
    progress.begin("Python peers")
    progress.tell(f"{file.case}: {len(rows)} rows")
    only_round = Round(1, max(timeout, _MIN_PEER_SECONDS), None)
    try:
        for name in dict.fromkeys(row.variant for row in rows):
            own = [row for row in rows if row.variant == name]
            measure_peer(file, name, own, only_round, progress.show)
    finally:
        file.save()
    progress.tally(file)
