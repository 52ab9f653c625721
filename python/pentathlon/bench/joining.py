"""Makes users' kernels variants of the benchmarks that they serve."""

from collections.abc import Sequence
from pathlib import Path

from pentathlon.bench import peers
from pentathlon.bench.program import Bench, peers_of
from pentathlon.bench.python_bench import PythonBench
from pentathlon.bench.request import Request
from pentathlon.bench.user_kernels import sources
from pentathlon.setup import linking
from pentathlon.stats.results.rows import FLOOR
from pentathlon.support.errors import BadInputError


def join(benches: Sequence[Bench], request: Request) -> list[Bench]:
    """Attach the request's kernels. If it names no problem, keep only the benches with a kernel."""
    for file in sources.checked(request.kernels):
        for bench in benches if request.problems else ():
            _refuse_taken_name(file, bench)
        linked = _programs_of(file, benches)
        for bench, kernel in zip(benches, linked, strict=True):
            if kernel.case_names:
                _refuse_taken_name(file, bench)
                bench.user_kernels[file.stem] = kernel
        if not any(kernel.case_names for kernel in linked):
            problems = " or ".join(bench.description["problem"] for bench in benches)
            raise BadInputError(
                f"{file} serves no case of {problems}: its solve takes "
                f"{', '.join(linked[0].description['tasks'])}. "
                "`pentathlon list --cases` shows each case's task"
            )
    return [
        bench for bench in benches if bench.user_kernels or request.problems or not request.kernels
    ]


def _programs_of(file: Path, benches: Sequence[Bench]) -> Sequence[Bench]:
    if sources.is_python(file):
        return [PythonBench(bench, file, file.stem) for bench in benches]
    folder = linking.link(file, benches[0].path.parent, [each.path.name for each in benches])
    return [Bench(folder / each.path.name, each.device, each.flags) for each in benches]


def _refuse_taken_name(file: Path, bench: Bench) -> None:
    problem = bench.description["problem"]
    taken = [FLOOR, *peers.names(problem)]
    for operation in bench.description["operations"]:
        taken += [*operation["variants"], *peers_of(operation)]
    sources.refuse_taken_name(file, problem, taken)
