"""Finds the binaries that a command needs, and builds them first unless told not to."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path

from pentathlon.setup import amd_gpus, cmake_cache, gpus, toolchain
from pentathlon.setup.building import Build
from pentathlon.support import layout
from pentathlon.support.backends import CUDA_PRESETS, PRESETS
from pentathlon.support.console import say
from pentathlon.support.errors import BadInputError

_BENCH = "bench_"


def add_preset_option(parser: argparse._ActionsContainer) -> None:
    """Add the flag that `chosen_build` reads."""
    parser.add_argument(
        "--preset",
        choices=PRESETS,
        help="what to build (default: cuda or hip where a GPU is supported, else openmp)",
    )


def add_build_options(parser: argparse.ArgumentParser) -> None:
    """Add the flags that `binary_folder` reads."""
    group = parser.add_mutually_exclusive_group()
    add_preset_option(group)
    group.add_argument(
        "--build-dir",
        metavar="DIR",
        type=Path,
        help="use the binaries there as they are, and install nothing",
    )


def chosen_build(
    preset: str | None,
    *,
    device: int = 0,
    architecture: str | None = None,
    into: Path | None = None,
) -> Build:
    """The build of a preset, by default the one that suits this machine."""
    if layout.installed_binaries():
        raise BadInputError("this is an installed copy, with no sources to build or test")
    gpus.refuse_missing(device, preset)
    if preset is None:
        preset, reason = toolchain.default_preset(device)
        say(f"Using the {preset} preset: {reason}")
    if preset in CUDA_PRESETS:
        architecture = architecture or gpus.architecture(device)
    if preset == "hip":
        architecture = architecture or amd_gpus.architecture(device)
    return Build(preset, (into or layout.CHECKOUT / "build" / preset).resolve(), architecture)


def binary_folder(args: argparse.Namespace, targets: Sequence[str]) -> Path:
    """The folder that holds the CMake `targets`, up to date unless `--build-dir` is given."""
    if folder := _ready_folder(args):
        _require_programs(folder, targets)
        return folder
    build = chosen_build(args.preset, device=getattr(args, "device", None) or 0)
    build.update(targets)
    return build.folder / "bin"


def bench_binaries(
    args: argparse.Namespace, problems: Sequence[str] = (), *, with_library: bool = False
) -> list[Path]:
    """The benchmark program of each of the `problems`, by default of all.

    `with_library`, a build makes libpentathlon too.
    """
    if folder := _ready_folder(args):
        known = _problems_in(folder)
    else:
        known = sorted(path.parent.name for path in layout.CHECKOUT.glob("suites/*/cases.cpp"))
    for problem in problems:
        if problem not in known:
            where = f" in {folder}" if folder else ""
            raise BadInputError(f"there is no problem {problem!r}{where}, only {', '.join(known)}")
    further = ["library"] if with_library and not folder else []
    if problems or folder:
        targets = [_BENCH + problem for problem in dict.fromkeys(problems or known)]
        folder = binary_folder(args, [*targets, *further])
        return [folder / target for target in targets]
    folder = binary_folder(args, ["benchmarks", *further])
    configured = cmake_cache.variables(folder.parent).get("PENTATHLON_PROBLEMS")
    return [folder / (_BENCH + name) for name in (configured.split(";") if configured else known)]


def bench_programs_in(build: Path) -> dict[str, Path]:
    """The benchmark programs of a build folder as they are, by problem."""
    folder = _bin_of(build)
    problems = _problems_in(folder)
    _require_programs(folder, [_BENCH + problem for problem in problems])
    return {problem: folder / (_BENCH + problem) for problem in problems}


def _problems_in(folder: Path) -> list[str]:
    programs = [
        path.name for path in folder.glob(f"{_BENCH}*") if not path.suffix and path.is_file()
    ]
    if not programs:
        raise BadInputError(f"{folder} holds no {_BENCH}* program")
    return sorted(name.removeprefix(_BENCH) for name in programs)


def _ready_folder(args: argparse.Namespace) -> Path | None:
    """The folder of binaries that are used as they are; None if they are to be built."""
    if args.build_dir is None:
        return None if args.preset else layout.installed_binaries()
    return _bin_of(args.build_dir)


def _bin_of(build: Path) -> Path:
    folder = build.resolve()
    if not folder.is_dir():
        raise BadInputError(f"{build}: there is no such folder")
    # A user's project may keep its other programs in bin.
    has_benchmarks = any(folder.glob(f"{_BENCH}*")) and not any(folder.glob(f"bin/{_BENCH}*"))
    return folder / "bin" if (folder / "bin").is_dir() and not has_benchmarks else folder


def _require_programs(folder: Path, names: Sequence[str]) -> None:
    for name in names:
        if not (folder / name).is_file():
            raise BadInputError(f"{folder} has no {name}")
        if not os.access(folder / name, os.X_OK):
            raise BadInputError(f"{folder / name} is not executable; copy it with `cp -a` or tar")
