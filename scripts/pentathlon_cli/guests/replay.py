"""Tells a user how to run their kernel's smallest faulty row alone."""

import shlex
from collections.abc import Iterable

from pentathlon_cli.campaign.bench import Bench
from pentathlon_cli.campaign.case_file import CaseFile
from pentathlon_cli.console import printable, say
from pentathlon_cli.results.entries import Entry
from pentathlon_cli.results.rows import RowKey


def say_how(files: Iterable[CaseFile]) -> None:
    """One command for each kernel that was wrong or failed."""
    faults = [
        (row, entries[0], guest)
        for file in files
        for row, entries in file.rows.items()
        if (guest := file.case.bench.guests.get(row.variant))
        and entries[0]["status"] in ("wrong", "failed")
    ]
    for name in dict.fromkeys(row.variant for row, _, _ in faults):
        own = (fault for fault in faults if fault[0].variant == name)
        row, entry, guest = min(own, key=lambda fault: fault[0].size)
        say(printable(f"To run just {row} under a memory checker:"))
        say(printable(f"  {shlex.join(_command(row, entry, guest))}"))
        if not guest.description["backend"].startswith("cuda"):
            say("  (with the cuda preset, compute-sanitizer takes the place of valgrind)")


def _command(row: RowKey, entry: Entry, guest: Bench) -> list[str]:
    checker = "compute-sanitizer" if guest.description["backend"].startswith("cuda") else "valgrind"
    size = [] if "--sweep=survey" in guest.flags else [f"--size={row.size}"]
    return [
        checker,
        str(guest.path),
        *guest.flags,
        *size,
        f"--benchmark_filter=/{row.case}/[^/]*/{row.mode}/",
        f"--replay={entry.get('input_seed', guest.context['seed'])}",
    ]
