"""Tells a user how to run their kernel's smallest faulty row alone."""

import shlex
from collections.abc import Iterable

from pentathlon.bench.case_file import CaseFile
from pentathlon.bench.program import Bench
from pentathlon.stats.results.entries import Entry
from pentathlon.stats.results.rows import BROKEN, RowKey
from pentathlon.support.console import printable, say


def print_commands(files: Iterable[CaseFile]) -> None:
    """Print one command for each kernel that was wrong or failed."""
    faults = [
        (row, entries[0], kernel)
        for file in files
        for row, entries in file.rows.items()
        if (kernel := file.case.bench.user_kernels.get(row.variant))
        and entries[0]["status"] in BROKEN
    ]
    for name in dict.fromkeys(row.variant for row, _, _ in faults):
        own = (fault for fault in faults if fault[0].variant == name)
        row, entry, kernel = min(own, key=lambda fault: fault[0].size)
        say(printable(f"To run just {row} under a memory checker:"))
        say(printable(f"  {shlex.join(_command(row, entry, kernel))}"))
        if not kernel.is_cuda:
            say("  (with the cuda preset, compute-sanitizer takes the place of valgrind)")


def _command(row: RowKey, entry: Entry, kernel: Bench) -> list[str]:
    size = [] if "--sweep=survey" in kernel.flags else [f"--size={row.size}"]
    return [
        "compute-sanitizer" if kernel.is_cuda else "valgrind",
        *map(str, kernel.command()),
        *size,
        f"--benchmark_filter=/{row.case}/[^/]*/{row.mode}/",
        f"--replay={entry.get('input_seed', kernel.context['seed'])}",
    ]
