"""The files that `--with` names, and their names in the rankings."""

import argparse
from collections.abc import Iterable, Sequence
from pathlib import Path

from pentathlon.support.errors import BadInputError

SUFFIXES = (".cpp", ".cc", ".cxx", ".cu", ".py")


def add_option(parser: argparse.ArgumentParser) -> None:
    """Add the flag, whose value is a list of absolute paths as text, or None."""
    parser.add_argument(
        "--with",
        dest="kernels",
        metavar="FILE",
        type=lambda text: str(Path(text).absolute()),
        action="append",
        help="a kernel of your own, as `pentathlon new` writes one; may be repeated",
    )


def is_python(file: Path | str) -> bool:
    """Such a kernel needs no compiler, but libpentathlon."""
    return Path(file).suffix == ".py"


def require_usable_path(file: Path) -> None:
    """Fail unless a kernel could lie there. It goes into an #include, and its stem into rows."""
    if file.suffix not in SUFFIXES:
        raise BadInputError(f"{file}: a kernel's file must end in {', '.join(SUFFIXES)}")
    path = str(file.absolute())
    if '"' in path or "\\" in path or not path.isprintable():
        raise BadInputError(
            f"{path!r}: a kernel's path can hold no double quote, backslash or control character"
        )


def checked(paths: Iterable[str]) -> list[Path]:
    """The files, each once. They exist, and no two have one name."""
    files: dict[str, Path] = {}
    for file in map(Path, paths):
        require_usable_path(file)
        if not file.is_file():
            raise BadInputError(f"{file}: there is no such file; `pentathlon new` writes one")
        if not files.setdefault(file.stem, file).samefile(file):
            raise BadInputError(
                f"{file}: the name {file.stem!r} is taken by {files[file.stem]}; rename one of them"
            )
    return list(files.values())


def refuse_taken_name(file: Path, problem: str, taken: Sequence[str]) -> None:
    """Fail if a row of the problem has the file's stem as its variant."""
    if file.stem in taken:
        raise BadInputError(
            f"{file}: the name {file.stem!r} is taken in {problem}, which has "
            f"{', '.join(dict.fromkeys(taken))}; rename the file"
        )
