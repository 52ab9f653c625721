"""`pentathlon new`: a first attempt at a kernel, or a problem of one's own."""

import argparse
import re
import shlex
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path

from pentathlon.bench.user_kernels import sources
from pentathlon.setup import toolchain
from pentathlon.support import layout
from pentathlon.support.console import printable
from pentathlon.support.errors import EXIT_FINE, BadInputError

_STARTERS = Path(__file__).parents[1] / "starters"
_PROBLEM_OF_OPERATION = {
    "sort": "sort",
    "stencil": "stencil",
    "iterate": "stencil",
    "resolve": "resolve",
    "extract": "domain",
    "fetch": "domain",
    "visibility": "visibility",
}
# The name that the starter of a problem has.
_PLACEHOLDER = "my_problem"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.usage = "pentathlon new OPERATION FILE\n       pentathlon new --problem NAME DIR"
    parser.add_argument(
        "name", metavar="OPERATION|NAME", help=f"one of {', '.join(_PROBLEM_OF_OPERATION)}"
    )
    parser.add_argument("place", metavar="FILE|DIR", type=Path, help="nothing there is replaced")
    parser.add_argument(
        "--problem", action="store_true", help="write a CMake project for a new problem, NAME"
    )


def run(args: argparse.Namespace) -> int:
    """Write the files, and print what to run next."""
    commands = (_new_problem if args.problem else _new_kernel)(args.name, args.place)
    print(f"Wrote {printable(str(args.place))}. To check, time and rank it:")
    for command in commands:
        print(f"  {printable(shlex.join(map(str, command)))}")
    return EXIT_FINE


def _new_kernel(operation: str, file: Path) -> list[list[str | Path]]:
    if operation not in _PROBLEM_OF_OPERATION:
        raise BadInputError(
            f"there is no operation {operation!r}, only {', '.join(_PROBLEM_OF_OPERATION)}"
        )
    sources.require_usable_path(file)
    _create(
        {
            file: (
                _STARTERS / f"{operation}.{'py' if sources.is_python(file) else 'cpp'}"
            ).read_text()
        }
    )
    return [["pentathlon", "run", _PROBLEM_OF_OPERATION[operation], "--with", file]]


def _new_problem(name: str, folder: Path) -> list[list[str | Path]]:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_-]{0,63}", name):
        raise BadInputError(
            f"{name!r} cannot name a problem: it must begin with a letter, and have up to 64 "
            "letters, digits, '_' and '-'"
        )
    _create(
        {
            folder / file.name.replace(_PLACEHOLDER, name): file.read_text().replace(
                _PLACEHOLDER, name
            )
            for file in (_STARTERS / "problem").iterdir()
        }
    )
    build = folder / "build"
    first: list[list[str | Path]] = []
    if binaries := layout.installed_binaries():
        prefix = binaries.parent
    else:
        # The usual build folder is a package too. Only its harness must be up to date.
        preset, _ = toolchain.default_preset(0)
        prefix = layout.CHECKOUT / "build" / preset
        first.append(["pentathlon", "build", "--target", "problem_main"])
    return [
        *first,
        ["cmake", "-S", folder, "-B", build, f"-DCMAKE_PREFIX_PATH={prefix}"],
        ["cmake", "--build", build],
        ["pentathlon", "run", "--build-dir", build],
    ]


def _create(texts: Mapping[Path, str]) -> None:
    """Write all the files or none, and replace nothing."""
    with ExitStack() as undo:
        for file, text in texts.items():
            try:
                file.parent.mkdir(parents=True, exist_ok=True)
            except (FileExistsError, NotADirectoryError):
                raise BadInputError(f"{file.parent} is not a folder") from None
            try:
                with file.open("x") as stream:
                    undo.callback(file.unlink)
                    stream.write(text)
            except FileExistsError:
                raise BadInputError(f"{file} exists, and is left as it is") from None
        undo.pop_all()
