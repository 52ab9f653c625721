"""`pentathlon build`: install what is missing, and build a preset."""

import argparse
import re
from pathlib import Path

from pentathlon_cli import binaries
from pentathlon_cli.errors import EXIT_FINE, BadInputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    binaries.add_preset_option(parser)
    parser.add_argument(
        "--arch",
        type=_architecture,
        help="build the cuda preset for this GPU, such as sm_90 (default: the one that is present)",
    )
    parser.add_argument(
        "--into", metavar="DIR", type=Path, help="the build folder (default: build/<preset>)"
    )
    parser.add_argument(
        "--target",
        metavar="NAME",
        action="append",
        default=[],
        help="build only this CMake target, such as benchmarks or solve_sort; may be repeated",
    )


def run(args: argparse.Namespace) -> int:
    """Build, and print where."""
    if args.arch and args.preset not in (None, "cuda"):
        raise BadInputError(f"--arch is for the cuda preset, not for {args.preset}")
    preset = "cuda" if args.arch else args.preset
    build = binaries.chosen_build(preset, architecture=args.arch, into=args.into)
    build.update(args.target)
    print(f"Built the {build.preset} preset in {build.folder}")
    return EXIT_FINE


def _architecture(text: str) -> str:
    if match := re.fullmatch(r"(?:sm_)?(\d{2,3})", text):
        return f"sm_{match[1]}"
    raise argparse.ArgumentTypeError(f"{text!r} is not an architecture such as sm_90")
