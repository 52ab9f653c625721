"""Compiles a user's file and links it to the kit of a build, which cmake/Kit.cmake describes.

Each file gets programs of its own. So two files may define the same names, and neither a crash nor
a setting of the device reaches another variant.
"""

import json
import re
import shutil
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from pentathlon_cli import processes
from pentathlon_cli.console import printable, say
from pentathlon_cli.errors import BadInputError, EnvironmentFailedError
from pentathlon_cli.files import whole_file
from pentathlon_cli.locks import locked
from pentathlon_cli.setup import cache, cmake_cache, toolchain
from pentathlon_cli.setup.steps import build_command

# What Ninja and Make say around the compiler's words.
_CHATTER = re.compile(
    r"\[ *\d+(/\d+|%)\] |FAILED: |g?make(\[\d+\])?: |ninja: |.* -o CMakeFiles/guest\.dir/"
    r"|.* CMakeFiles/guest\.dir/\S+ -o |Consolidate compiler"
    r"|(In file included| +) from .*/guest\.cpp:"
)
_LACK_OF_RESOURCES = re.compile(r"No space left on device|out of memory|Killed signal")
_MOST_LINES = 60


@dataclass
class _Stamp:
    """What a folder's programs were made from. Dates would miss a file that an older replaced."""

    includes: list[str] = field(default_factory=list)
    contents: str = ""
    libraries: dict[str, str] = field(default_factory=dict)
    """By program."""


def kit_of(binaries: Path) -> Path | None:
    """The kit that goes with a folder of programs, if they have one."""
    kit = binaries.parent / "lib" / "pentathlon"
    return kit if (kit / "Contents.cmake").is_file() else None


def link(file: Path, binaries: Path, targets: Sequence[str]) -> Path:
    """The folder in which the programs `targets` have this file's kernel as their only variant."""
    if not (kit := kit_of(binaries)):
        raise BadInputError(
            f"--with needs the harness's libraries, and {binaries.parent} has no lib/pentathlon. "
            "Name a build folder or an installed package of Pentathlon itself"
        )
    if (
        file.suffix == ".cu"
        and "PENTATHLON_KIT_HAS_CUDA ON" not in (kit / "Contents.cmake").read_text()
    ):
        raise BadInputError(
            f"{file} is CUDA, and this build is not; a file of Kokkos alone may end in .cpp"
        )
    settings = cache.files_digest(
        each for each in kit.iterdir() if each.suffix in (".cmake", ".txt", ".in")
    )
    folder = cache.entry("kernels/kernel", [file, kit, settings])
    waiting = f"Waiting for another command that is compiling {printable(file.name)}"
    with locked(folder.with_suffix(".lock"), lambda: say(waiting)) as lock:
        stamp = _Stamp()
        with suppress(FileNotFoundError, ValueError, TypeError):
            stamp = _Stamp(**json.loads((folder / "stamp").read_text()))
        is_compiled = stamp.contents == cache.files_digest([file, *map(Path, stamp.includes)])
        linked = stamp.libraries if is_compiled else {}
        libraries = {target: _libraries_of(kit, target) for target in targets}
        stale = [
            target
            for target in targets
            if linked.get(target) != libraries[target] or not (folder / target).exists()
        ]
        if not stale:
            return folder

        say(f"{'Linking' if is_compiled else 'Compiling'} {printable(file.name)}")
        started = time.time()
        for outdated in ("stamp", *stale):
            (folder / outdated).unlink(missing_ok=True)
        if not is_compiled:
            _write_wrapper(file, kit, folder)
        _build(file, kit, folder, stale, lock)
        includes = _includes(folder) or stamp.includes
        sources = [str(file), *(each for each in includes if each != str(folder / "guest.cpp"))]
        # A file that was saved meanwhile may not be the one that was compiled.
        if not any(started < Path(each).stat().st_mtime < time.time() for each in sources):
            stamp = _Stamp(
                includes, cache.files_digest([file, *map(Path, includes)]), linked | libraries
            )
            with whole_file(folder / "stamp") as partial:
                partial.write_text(json.dumps(asdict(stamp)))
    return folder


def _libraries_of(kit: Path, target: str) -> str:
    program, _, problem = target.partition("_")
    names = (f"guest_{program}_main", f"suite_{problem}", "programs", "harness")
    files = [kit / f"lib{name}.a" for name in names]
    if missing := [file for file in files if not file.is_file()]:
        raise BadInputError(f"--with needs {missing[0]}, which is not there")
    return repr([(file.stat().st_size, file.stat().st_mtime_ns) for file in files])


def _write_wrapper(file: Path, kit: Path, folder: Path) -> None:
    name = "".join(f"\\{byte:03o}" for byte in file.stem.encode())
    text = (kit / "guest.cpp.in").read_text().replace("@GUEST_NAME@", name)
    folder.mkdir(exist_ok=True)
    (folder / "guest.cpp").write_text(text.replace("@GUEST_FILE@", str(file)), "utf-8")
    shutil.rmtree(folder / "CMakeFiles" / "guest.dir", ignore_errors=True)


def _succeeds(command: processes.CommandLine, log: Path, lock: int) -> bool:
    with (
        log.open("wb") as output,
        processes.child(command, stdout=output, stderr=output, inherit=[lock]) as process,
    ):
        return process.wait() == 0


def _build(file: Path, kit: Path, folder: Path, targets: Sequence[str], lock: int) -> None:
    toolchain.require_programs(toolchain.missing_build_tools(), may_install=False)
    log = folder / "build.log"
    generator = cmake_cache.variables(folder).get("CMAKE_GENERATOR") or toolchain.generator()
    problems = ";".join(target.partition("_")[2] for target in targets)
    settings = [f"-G{generator}", f"-C{kit / 'Toolchain.cmake'}", f"-DPROBLEMS={problems}"]
    if not _succeeds(["cmake", "-S", kit, "-B", folder, *settings], log, lock):
        say("\n".join(processes.last_lines(log, 25)))
        (folder / "CMakeCache.txt").unlink(missing_ok=True)
        raise EnvironmentFailedError(
            f"--with needs the compiler and the Kokkos that {kit.parents[1]} was built with, "
            f"and configuring failed as shown above; the rest is in {log}"
        )

    keep_includes = ["--", "-d", "keepdepfile"] if generator == "Ninja" else []
    is_built = _succeeds([*build_command(folder), "--target", *targets, *keep_includes], log, lock)
    text = log.read_text(errors="replace")
    lines = [line for line in text.splitlines() if line.strip() and not _CHATTER.match(line)]
    for line in lines[:_MOST_LINES]:
        say(printable(line.expandtabs()))
    if not is_built:
        error = EnvironmentFailedError if _LACK_OF_RESOURCES.search(text) else BadInputError
        rest = f"; the rest is in {log}" if len(lines) > _MOST_LINES else ""
        raise error(f"{file} does not compile and link, as shown above{rest}")


def _includes(folder: Path) -> list[str]:
    """From the compiler's rule for Make."""
    rules = (folder / "CMakeFiles" / "guest.dir").glob("*.o.d")
    text = "".join(rule.read_text(errors="surrogateescape").partition(":")[2] for rule in rules)
    words = re.findall(r"(?:\\.|[^\s\\])+", text)
    return [str(folder / re.sub(r"\\(.)|\$(\$)", r"\1\2", word)) for word in words]
