"""`pentathlon explain`: the kernels of each variant of one case, and what limits them."""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

from pentathlon.bench import folder as folders
from pentathlon.bench import joining, plan
from pentathlon.bench.case_file import CaseFile, file_name
from pentathlon.bench.explain import limiters, records, tables, tracing
from pentathlon.bench.measuring import Round, measure_round
from pentathlon.bench.program import Bench, refuse_missing_device
from pentathlon.bench.request import Request
from pentathlon.bench.user_kernels import sources
from pentathlon.cli import option_types, row_options
from pentathlon.setup import binaries
from pentathlon.stats.results.runs import Run, load_run
from pentathlon.stats.verdicts.blocks import print_blocks
from pentathlon.support.console import say
from pentathlon.support.errors import EXIT_FINE, EXIT_WRONG_RESULT, BadInputError
from pentathlon.support.files import whole_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("case", metavar="PROBLEM/CASE", help="as `list --cases` shows them")
    parser.add_argument(
        "--size", metavar="N", type=row_options.size, help="default: the largest of the quick sweep"
    )
    sources.add_option(parser)
    parser.add_argument(
        "--out", metavar="DIR", type=Path, help="a run's folder, or a new one, for the report"
    )
    parser.add_argument("--format", choices=("table", "json"), default="table")
    option_types.add_device_and_timeout(parser)
    binaries.add_build_options(parser)


def run(args: argparse.Namespace) -> int:
    """Return 1 if a variant is wrong, crashed or hung."""
    case = _plan(args)
    if args.out:
        _check_folder(args.out, case.bench)
    with tempfile.TemporaryDirectory(prefix="pentathlon-explain-") as scratch:
        say(f"Timing {case} at {case.rows[0].size}")
        file = CaseFile(Path(scratch), case)
        # As one of several rounds it takes few samples, which is enough to tell a limiter.
        measure_round(file, case.rows, Round(1, args.timeout, Path(scratch)), lambda _row: None)
        file.save()
        times = Path(scratch, file_name(case))
        timed = load_run(times)
        say("Tracing one call of each variant")
        explanation = _explain(case, timed, args.timeout)
        if args.out:
            say(f"Wrote {records.save(explanation, args.out)}")
            if not (args.out / times.name).exists():
                with whole_file(args.out / times.name) as partial:
                    partial.write_bytes(times.read_bytes())
    if args.format == "json":
        print(explanation.to_json(), end="")
    else:
        print_blocks(tables.blocks(explanation))
    return EXIT_WRONG_RESULT if any(row.broken for row in timed.rows.values()) else EXIT_FINE


def _plan(args: argparse.Namespace) -> plan.CasePlan:
    problem, _, name = args.case.partition("/")
    request = Request((problem,), "full", kernels=tuple(args.kernels or ()))
    sources.checked(request.kernels)  # before any building
    (path,) = binaries.bench_binaries(args, request.problems, with_library=request.runs_python)
    bench = Bench(path, args.device)
    cases = {each["name"]: each for op in bench.description["operations"] for each in op["cases"]}
    if name not in cases:
        raise BadInputError(f"{problem} has no case {name!r}, only {', '.join(cases)}")
    refuse_missing_device(bench)
    joining.join([bench], request)
    for stem, kernel in bench.user_kernels.items():
        if name not in kernel.case_names:
            raise BadInputError(
                f"{stem} does not serve {name}, only {', '.join(kernel.case_names)}"
            )
    request = replace(request, sizes=(args.size or max(cases[name]["quick_sizes"]),))
    case = next(each for each in plan.plan([bench], request) if each.name == name)
    return replace(case, rows=[row for row in case.rows if row.mode == "cold"])


def _check_folder(folder: Path, bench: Bench) -> None:
    """Files of two devices in one folder would leave it unreadable."""
    folders.refuse_file_in_the_way(folder)
    if any(folder.glob("*.json*")) or any(folder.glob("shard-*")):
        earlier = load_run(folder)
        if any(earlier.context.get(key) != bench.context[key] for key in ("backend", "device")):
            raise BadInputError(f"{folder} holds a run of {earlier.machine}; name another --out")


def _explain(case: plan.CasePlan, timed: Run, timeout: float) -> records.Explanation:
    rows = [row for row in timed.rows.values() if row.kind != "floor"]
    floors = (row for row in timed.rows.values() if row.kind == "floor" and row.timing)
    floor_us = next((row.timed.median_us for row in floors), 0.0)
    profiles, missing = [], ""
    for bench in (case.bench, *case.bench.user_kernels.values()):
        own = [
            row
            for row in rows
            if row.timing and case.bench.user_kernels.get(row.key.variant, case.bench) is bench
        ]
        if own:
            found, lack = tracing.profiles_of(bench, own, floor_us, timeout)
            profiles += found
            missing = missing or lack
    untimed = {row.key.variant: f"{row.status}: {row.reason}" for row in rows if not row.timing}
    return records.Explanation(
        case.problem,
        case.name,
        case.rows[0].size,
        timed.machine,
        missing,
        limiters.judged(profiles),
        untimed,
    )
