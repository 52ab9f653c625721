"""Makes users' kernels variants of the benchmarks that they serve."""

from collections.abc import Sequence
from pathlib import Path

from pentathlon_cli import peers
from pentathlon_cli.campaign.bench import Bench, peers_of
from pentathlon_cli.campaign.request import Request
from pentathlon_cli.errors import BadInputError
from pentathlon_cli.guests import linking, sources
from pentathlon_cli.results.rows import FLOOR


def join(benches: Sequence[Bench], request: Request) -> list[Bench]:
    """Give the benches their guests. If no problem was named, return only those that have one."""
    for file in sources.checked(request.kernels):
        for bench in benches if request.problems else ():
            _refuse_taken_name(file, bench)
        folder = linking.link(file, benches[0].path.parent, [each.path.name for each in benches])
        guests = [
            Bench(folder / each.path.name, each.device, request.program_flags) for each in benches
        ]
        for bench, guest in zip(benches, guests, strict=True):
            if guest.case_names:
                _refuse_taken_name(file, bench)
                bench.guests[file.stem] = guest
        if not any(guest.case_names for guest in guests):
            problems = " or ".join(bench.description["problem"] for bench in benches)
            raise BadInputError(
                f"{file} serves no case of {problems}: its solve takes "
                f"{', '.join(guests[0].description['tasks'])}. "
                "`pentathlon list --cases` shows each case's task"
            )
    return [bench for bench in benches if bench.guests or request.problems or not request.kernels]


def _refuse_taken_name(file: Path, bench: Bench) -> None:
    problem = bench.description["problem"]
    taken = [FLOOR, *peers.names(problem)]
    for operation in bench.description["operations"]:
        taken += [*operation["variants"], *peers_of(operation)]
    sources.refuse_taken_name(file, problem, taken)
