"""`pentathlon run`: check, time and rank the variants."""

import argparse
from pathlib import Path

from pentathlon.bench import folder as folders
from pentathlon.bench.request import Request
from pentathlon.cli import option_types, row_options
from pentathlon.setup import binaries, interpreter


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    row_options.add_run_arguments(parser)
    parser.add_argument(
        "--out", metavar="DIR", type=Path, help="default: a new dated folder under runs/"
    )
    earlier = parser.add_mutually_exclusive_group()
    earlier.add_argument(
        "--resume", action="store_true", help="go on with the run in DIR, or the latest in runs/"
    )
    earlier.add_argument("--force", action="store_true", help="replace the run in DIR")
    option_types.add_device_and_timeout(parser)
    binaries.add_build_options(parser)


def run(args: argparse.Namespace) -> int:
    """Return 1 if any row is wrong, crashed or hung."""
    folder, request = args.out, Request()
    if folder:
        folders.refuse_file_in_the_way(folder)
    if args.resume:
        folder = folder or folders.latest_run(args.shard)
        request = folders.remembered(folders.within(folder, args.shard))
    request = request.with_flags(args)

    python = interpreter.provide(
        interpreter.RUN_MODULES,
        wanted=interpreter.GPU_MODULES if request.runs_python else (),
        may_install=args.build_dir is None,
        will_build=True,
    )
    interpreter.move_to(python)
    from pentathlon.bench.sweep import sweep  # needs those modules

    return sweep(args, request, folder, _rank)


def _rank(folder: Path) -> int:
    # Matplotlib is slow to load, so it is imported only once there are results to draw.
    from pentathlon.cli.commands import compare, report

    code = compare.print_summary(folder)
    report.write_report([folder], folder / folders.REPORT)
    print(f"The results are in {folder}, and the report is {folder / folders.REPORT}")
    return code
