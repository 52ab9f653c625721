"""Where the binaries are."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from pentathlon_cli.errors import BadInputError


def add_build_options(parser: argparse.ArgumentParser) -> None:
    """Add the flags that `binary_folder` reads."""
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--preset", help="the preset to build and use")
    group.add_argument("--build-dir", type=Path, help="use the binaries there as they are")


def binary_folder(args: argparse.Namespace, targets: Sequence[str]) -> Path:
    """Return the folder that holds the CMake `targets`."""
    if args.build_dir is None:
        raise BadInputError("give --build-dir")
    folder: Path = args.build_dir.resolve() / "bin"
    for target in targets:
        if not (folder / target).is_file():
            raise BadInputError(f"{folder} has no {target}")
    return folder
