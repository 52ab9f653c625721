"""Runs clang-tidy on a build folder's files: tidy.py BUILD_DIR [REGEX_OF_FILES].

Nearly all of clang-tidy's time goes to the headers of Kokkos, GoogleTest and the standard library.
So the files of a target are first checked as one text, which reads those once. Only if that finds
something are they checked one by one, which decides, and names the right lines.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]

_FLAG_PREFIXES = ("-I", "-D", "-std=", "-march=", "-fopenmp")


@dataclass
class Group:
    """Files that may be joined, and their compiler flags."""

    flags: Sequence[str]
    files: list[Path] = field(default_factory=list)


def _flags(command: str) -> list[str]:
    words = shlex.split(command.replace("-isystem ", "-isystem"))
    kept = [word for word in words if word.startswith((*_FLAG_PREFIXES, "-isystem"))]
    # CMake names no standard where GCC's default is new enough, and Clang's may be older.
    return ["-std=c++17", *kept]


def _groups(build: Path) -> list[Group]:
    """A group for each target, and one for each program that another project builds."""
    targets: dict[str, Group] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file, target = Path(entry["file"]), re.search(r"(\w+)\.dir/", entry["command"])
        if target and not file.is_relative_to(build):
            targets.setdefault(target[1], Group(_flags(entry["command"]))).files.append(file)
    built = {file for group in targets.values() for file in group.files}
    folders = ("examples", "tests/install", "tests/scripts", "scripts")
    programs = [file for folder in folders for file in CHECKOUT.glob(f"{folder}/**/*.cpp")]
    with_kokkos = targets["harness_device"].flags
    return [*targets.values(), *(Group(with_kokkos, [file]) for file in set(programs) - built)]


def _joined(files: Sequence[Path]) -> str:
    lines: list[str] = []
    for file in files:
        included = {line for line in lines if line.startswith("#include")}
        lines += [line for line in file.read_text().splitlines() if line not in included]
    return "\n".join(lines)


def _findings(file: Path, flags: Sequence[str]) -> str:
    command = ["clang-tidy", "--quiet", f"--config-file={CHECKOUT / '.clang-tidy'}", str(file)]
    ended = subprocess.run([*command, "--", *flags], capture_output=True, text=True, check=False)
    return (ended.stdout or f"{file}: {ended.stderr}") if ended.returncode != 0 else ""


def _is_clean_as_one(group: Group) -> bool:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
        joined.write(_joined(group.files))
        joined.flush()
        return not _findings(Path(joined.name), group.flags)


def _check(group: Group) -> bool:
    started = time.monotonic()
    as_one = len(group.files) > 1 and _is_clean_as_one(group)
    findings = "" if as_one else "".join(_findings(file, group.flags) for file in group.files)
    where = os.path.relpath(os.path.commonpath(group.files), CHECKOUT)
    how = "as one" if as_one else "singly"
    seconds = time.monotonic() - started
    print(f"{findings}{where}: {len(group.files)} checked {how} in {seconds:.0f} s", flush=True)
    return not findings


def main(build: str, pattern: str = "") -> int:
    """Return 1 if there is a finding, or no file to check."""
    groups = [
        Group(group.flags, files)
        for group in _groups(Path(build).resolve())
        if (files := [file for file in group.files if re.search(pattern, str(file))])
    ]
    groups.sort(key=lambda group: -len(group.files))
    jobs = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or len(os.sched_getaffinity(0)))
    with ThreadPoolExecutor(jobs) as pool:
        verdicts = list(pool.map(_check, groups))
    return 0 if verdicts and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
