"""Users' own kernels in `solve --race`. Each runs in a process of its own, since it may crash.

That process runs this module, with the kernel, libpentathlon and a file in memory. The file brings
the arguments and takes the answer back.
"""

import json
import os
import pickle
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from typing import Any

from pentathlon.bench.user_kernels import sources
from pentathlon.operations.library import Arguments, Library, Results
from pentathlon.stats.results.entries import Entry, by_row, entries_of
from pentathlon.support import processes
from pentathlon.support.errors import EXIT_BAD_INPUT, BadInputError
from pentathlon.tasks.loading import BadKernelError
from pentathlon.tasks.serving import Kernel

_PACKAGE_PARENT = Path(__file__).resolve().parents[3]


@dataclass(frozen=True)
class Attempt:
    """What came of one kernel's process: its rows and results, or a failure."""

    entries: list[Entry] = field(default_factory=list)
    results: Results = field(default_factory=dict)
    failure: str = ""


def race(
    kernel: Path, library: Path, operation: str, arguments: Arguments, patience: float
) -> Attempt:
    """Check and time a kernel: a library that was linked with it, or its Python file."""
    with (
        os.fdopen(os.memfd_create("pentathlon-race"), "w+b") as shared,
        tempfile.NamedTemporaryFile(prefix="pentathlon-race-") as log,
    ):
        pickle.dump((operation, arguments), shared, pickle.HIGHEST_PROTOCOL)
        shared.flush()
        with processes.child(
            [sys.executable, "-P", "-m", __name__, kernel, library, str(shared.fileno())],
            stdout=processes.DISCARD,
            stderr=log,
            environment={"PYTHONPATH": os.pathsep.join([str(_PACKAGE_PARENT), *sys.path])},
            inherit=[shared.fileno()],
            grace=0,
        ) as process:
            has_ended = processes.has_ended(process, patience)
        if has_ended and process.returncode == 0:
            shared.seek(0)
            results, text = pickle.load(shared)
            return Attempt(json.loads(text)["benchmarks"], results)
        if has_ended and process.returncode == EXIT_BAD_INPUT and sources.is_python(kernel):
            raise BadInputError("".join(processes.last_lines(Path(log.name), 1)))
        ending = f"crashed: its process {processes.how_it_ended(process.returncode)}"
        if not has_ended:
            ending = f"hung: no end in {patience:g} s (see --timeout)"
        return Attempt(failure="; ".join([ending, *processes.last_lines(Path(log.name), 1)]))


def add_to_race(document: dict[str, Any], name: str, attempt: Attempt) -> bool:
    """Add the kernel's rows. Returns whether it is now the winner."""
    rows = by_row(document["benchmarks"])
    best = next(key for key in rows if (key.variant, key.mode) == (document["variant"], "cold"))
    facts = {"kind": "variant", "size_unit": "bytes", "own_kernel": True}
    entries = attempt.entries or entries_of(
        best._replace(variant=name), "failed", [], error_message=attempt.failure, **facts
    )
    document["benchmarks"] += entries
    cold = [entry for entry in entries if entry["mode"] == "cold" and entry["status"] == "ok"]
    is_faulty = any(entry["status"] in ("wrong", "failed") for entry in entries)
    if is_faulty or not cold or _time(cold) >= _time(rows[best]):
        return False
    document.update(variant=name, picked=name)
    return True


def _time(entries: list[Entry]) -> float:
    return float(median(entry["real_time"] for entry in entries))


def _race_python(file: Path, library: Path, operation: str, arguments: Arguments) -> object:
    os.environ["PENTATHLON_BUILD_DIR"] = str(library.parents[1])
    try:
        kernel = Kernel(file, file.stem)
    except BadKernelError as error:
        print(f"{file} {error}", file=sys.stderr)
        sys.exit(EXIT_BAD_INPUT)
    return Library(library).call(operation, arguments, "pentathlon_race_kernel", kernel)


def _race_here(kernel: Path, library: Path, descriptor: int) -> None:
    with os.fdopen(descriptor, "r+b") as shared:
        shared.seek(0)
        operation, arguments = pickle.load(shared)
        if sources.is_python(kernel):
            answer = _race_python(kernel, library, operation, arguments)
        else:
            answer = Library(kernel).call(operation, arguments, "pentathlon_race_user_kernel")
        shared.seek(0)
        pickle.dump(answer, shared, pickle.HIGHEST_PROTOCOL)
    # A faulty kernel may have left the device or a thread in no state for an orderly end.
    os._exit(0)


if __name__ == "__main__":
    _race_here(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
