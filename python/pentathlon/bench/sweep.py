"""Carries out `pentathlon run`: plans, claims a folder, measures, and ranks."""

import argparse
import shlex
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pentathlon.bench import earlier, joining, plan, replay
from pentathlon.bench import folder as folders
from pentathlon.bench.case_file import CaseFile
from pentathlon.bench.program import Bench, refuse_missing_device
from pentathlon.bench.request import GPU_ROUNDS, HOST_ROUNDS, SURVEY_ROUNDS, Request
from pentathlon.bench.rounds import measure_rounds
from pentathlon.bench.user_kernels import sources
from pentathlon.setup import binaries
from pentathlon.support.console import say
from pentathlon.support.errors import EXIT_FINE


def sweep(
    args: argparse.Namespace, request: Request, run: Path | None, rank: Callable[[Path], int]
) -> int:
    """Measure into the folder `run`, by default a new one. `rank` then gives the exit code."""
    sources.checked(request.kernels)  # before any building
    programs = binaries.bench_binaries(args, request.problems, with_library=request.runs_python)
    benches = [Bench(path, args.device, request.program_flags) for path in programs]
    refuse_missing_device(benches[0])
    benches = joining.join(benches, request)
    cases = plan.plan(benches, request)
    if args.shard and not (cases := plan.shard_of(cases, args.shard)):
        say(f"This shard has no rows: the sweep has fewer than {args.shard.parts} parts")
        return EXIT_FINE

    usual_rounds = GPU_ROUNDS if benches[0].on_gpu else HOST_ROUNDS
    rounds = request.rounds or (SURVEY_ROUNDS if request.sweep == "survey" else usual_rounds)
    is_new = run is None or not run.exists()
    run = run or folders.new_run()
    folder = folders.within(run, args.shard)
    if args.shard:
        earlier.refuse_another_split(run, args.shard)
    try:
        with folders.held(folder):
            if args.resume:
                earlier.require_same_build(folder, benches)
            elif args.force:
                earlier.remove(folder, cases, benches[0])
            else:
                earlier.refuse(folder, cases, "go on with --resume, or replace it with --force")
            folders.remember(folder, replace(request, rounds=rounds))
            files = [CaseFile(folder, case) for case in cases]
            _measure(files, folder, rounds, args.timeout)
            replay.print_commands(files)
            return rank(folder)
    except KeyboardInterrupt:
        raise KeyboardInterrupt(f"to go on: {_resume_command(args, run)}") from None
    except Exception:
        if is_new and not args.shard:
            _remove_if_unused(folder)
        raise


def _measure(files: Sequence[CaseFile], folder: Path, rounds: int, timeout: float) -> None:
    rows = sum(len(file.case.rows) for file in files)
    saved = sum(row in file.rows for file in files for row in file.case.rows)
    resumed = f", which has begun {saved} of them" if saved else ""
    say(f"Measuring {rows} rows in {rounds} round{'s' * (rounds > 1)} into {folder}{resumed}")
    measure_rounds(files, rounds, timeout)


def _resume_command(args: argparse.Namespace, run: Path) -> str:
    flags = {
        "--out": run,
        "--shard": args.shard and f"{args.shard.number}/{args.shard.parts}",
        "--preset": args.preset,
        "--build-dir": args.build_dir,
        "--device": args.device,
    }
    words = [str(word) for flag, value in flags.items() if value for word in (flag, value)]
    return shlex.join(["pentathlon", "run", "--resume", *words])


def _remove_if_unused(folder: Path) -> None:
    with suppress(OSError):
        if [path.name for path in folder.iterdir()] == [folders.REQUEST]:
            (folder / folders.REQUEST).unlink()
        folder.rmdir()
