"""Compiles a user's file and links it to the SDK of a build, which cmake/Sdk.cmake describes.

Each file gets programs of its own. So two files may define the same names, and neither a crash nor
a setting of the device reaches another variant.
"""

import json
import re
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from pentathlon.setup import cache, cmake_cache, steps, toolchain
from pentathlon.support import disk, processes
from pentathlon.support.console import printable, say
from pentathlon.support.errors import BadInputError
from pentathlon.support.files import write_whole
from pentathlon.support.locks import locked

# What Ninja and Make print around the compiler's messages, except for errors of their own.
_BUILD_TOOL_NOISE = re.compile(
    r"\[ *\d+(/\d+|%)\] |Consolidate compiler"
    r"|g?make(\[\d+\])?: (\*\*\* (\[.*\] Error|Waiting|Deleting)|Entering|Leaving|warning)"
    r"|ninja: (build stopped: subcommand failed|no work|Entering|warning)"
    r"|.* -o CMakeFiles/user_kernel\.dir/|.* CMakeFiles/user_kernel\.dir/\S+ -o "
    r"|(In file included| +) from .*/user_kernel\.cpp:"
)
_NINJA_FAILED_COMMAND = re.compile(r"^FAILED: .*\n.*\n", re.MULTILINE)
# Failures that are not the file's fault: a lack of memory, and errors of Ninja or Make themselves.
_ENVIRONMENT_FAILURE = re.compile(r"out of memory|Killed signal|^(ninja|g?make(\[\d+\])?): ")
_MAX_LINES = 60
_WRAPPER_TEMPLATE = "user_kernel.cpp.in"


@dataclass
class _Stamp:
    """What a folder's programs were made from. Dates would miss a file's return to an old copy."""

    includes: list[str] = field(default_factory=list)
    contents: str = ""
    libraries: dict[str, str] = field(default_factory=dict)
    """For each program, the sizes and dates of the libraries that it was linked to."""


def _sdk_of(binaries: Path) -> Path:
    """The SDK that goes with a folder of programs."""
    sdk = binaries.parent / "lib" / "pentathlon"
    if not (sdk / "Contents.cmake").is_file():
        raise BadInputError(
            f"--with needs the harness's libraries, and {binaries.parent} has no lib/pentathlon. "
            "Name a build folder or an installed package of Pentathlon itself"
        )
    if not (sdk / _WRAPPER_TEMPLATE).is_file():
        raise BadInputError(
            f"{binaries.parent} is too old for --with: its lib/pentathlon has no "
            f"{_WRAPPER_TEMPLATE}. Build a newer commit, or use that build's own `pentathlon`"
        )
    return sdk


def link(file: Path, binaries: Path, targets: Sequence[str]) -> Path:
    """The folder in which the programs `targets` have this file's kernel as their only variant."""
    sdk = _sdk_of(binaries)
    has_cuda = "PENTATHLON_SDK_HAS_CUDA ON" in (sdk / "Contents.cmake").read_text()
    if file.suffix == ".cu" and not has_cuda:
        raise BadInputError(
            f"{file} is CUDA, and this build is not; a file of Kokkos alone may end in .cpp"
        )
    folder = cache.entry("kernels/kernel", [file, sdk, _settings_of(sdk)])
    waiting = f"Waiting for another command that is compiling {printable(file.name)}"
    with locked(folder.with_suffix(".lock"), lambda: say(waiting)) as lock:
        stamp = _Stamp()
        with suppress(FileNotFoundError, ValueError, TypeError):
            stamp = _Stamp(**json.loads((folder / "stamp").read_text()))
        is_compiled = stamp.contents == cache.files_digest([file, *map(Path, stamp.includes)])
        linked = stamp.libraries if is_compiled else {}
        libraries = {target: _libraries_of(sdk, target) for target in targets}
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
            _write_wrapper(file, sdk, folder)
        _build(file, sdk, folder, stale, lock)
        includes = _includes(folder) or stamp.includes
        sources = {file, *map(Path, includes)} - {folder / "user_kernel.cpp"}
        # A file that was saved meanwhile may not be the one that was compiled.
        if not any(started < each.stat().st_mtime < time.time() for each in sources):
            stamp = _Stamp(
                includes, cache.files_digest([file, *map(Path, includes)]), linked | libraries
            )
            write_whole(folder / "stamp", json.dumps(asdict(stamp)))
    return folder


@contextmanager
def traced_module(source: str, libraries: Path) -> Iterator[Path]:
    """A module that calls the libpentathlon in `libraries`. It lasts until the block ends."""
    sdk = _sdk_of(libraries)
    folder = cache.entry("kernels/traced", [sdk, _settings_of(sdk)])
    waiting = "Waiting for another process that is compiling a stencil function"
    with locked(folder.with_suffix(".lock"), lambda: say(waiting)) as lock:
        folder.mkdir(exist_ok=True)
        shutil.rmtree(folder / "CMakeFiles" / "user_kernel.dir", ignore_errors=True)
        file = folder / "user_kernel.cpp"
        file.write_text(source)
        _build(file, sdk, folder, ["traced"], lock)
        yield folder / "traced"


def _settings_of(sdk: Path) -> str:
    files = (each for each in sdk.iterdir() if each.suffix in (".cmake", ".txt", ".in"))
    return cache.files_digest(files)


def _libraries_of(sdk: Path, target: str) -> str:
    program, _, problem = target.partition("_")
    entry = "user_kernel_main" if program == "bench" else "capi"
    names = (entry, f"suite_{problem}", "programs", "harness")
    files = [sdk / f"lib{name}.a" for name in names]
    if missing := [file for file in files if not file.is_file()]:
        raise BadInputError(f"--with needs {missing[0]}, which is not there")
    return repr([(file.stat().st_size, file.stat().st_mtime_ns) for file in files])


def _write_wrapper(file: Path, sdk: Path, folder: Path) -> None:
    name = "".join(f"\\{byte:03o}" for byte in file.stem.encode())
    text = (sdk / _WRAPPER_TEMPLATE).read_text().replace("@USER_KERNEL_NAME@", name)
    folder.mkdir(exist_ok=True)
    (folder / "user_kernel.cpp").write_text(text.replace("@USER_KERNEL_FILE@", str(file)), "utf-8")
    shutil.rmtree(folder / "CMakeFiles" / "user_kernel.dir", ignore_errors=True)


def _build(file: Path, sdk: Path, folder: Path, targets: Sequence[str], lock: int) -> None:
    toolchain.require_programs(toolchain.missing_build_tools(), may_install=False)
    log = folder / "build.log"
    generator = cmake_cache.variables(folder).get("CMAKE_GENERATOR") or toolchain.generator()
    problems = ";".join(target.partition("_")[2] for target in targets)
    settings = [f"-G{generator}", f"-C{sdk / 'Toolchain.cmake'}", f"-DPROBLEMS={problems}"]
    if code := processes.run_logged(["cmake", "-S", sdk, "-B", folder, *settings], log, [lock]):
        (folder / "CMakeCache.txt").unlink(missing_ok=True)
        needs = f"--with needs the compiler and the Kokkos that {sdk.parents[1]} was built with"
        steps.fail(f"{needs}, and configuring", code, processes.last_lines(log, 25), log)

    keep_includes = ["--", "-d", "keepdepfile"] if generator == "Ninja" else []
    command = [*steps.build_command(folder), "--target", *targets, *keep_includes]
    _report_build(file, processes.run_logged(command, log, [lock]), log)


def _report_build(file: Path, code: int, log: Path) -> None:
    """Show the compiler's messages. If the build failed, blame the file or the machine."""
    title = f"Building {file}"
    text = _NINJA_FAILED_COMMAND.sub("", log.read_text(errors="replace"))
    lines = [
        line for line in text.splitlines() if line.strip() and not _BUILD_TOOL_NOISE.match(line)
    ]
    if code and (code < 0 or not lines or any(map(_ENVIRONMENT_FAILURE.search, lines))):
        steps.fail(title, code, lines or processes.last_lines(log, 25), log)
    for line in lines[:_MAX_LINES]:
        say(printable(line.expandtabs()))
    if code:
        disk.refuse_failure_for_lack_of_room(title, text)
        rest = f"; the rest is in {log}" if len(lines) > _MAX_LINES else ""
        raise BadInputError(f"{file} does not compile and link, as shown above{rest}")


def _includes(folder: Path) -> list[str]:
    """The files that the kernel includes, from the compiler's dependency file."""
    rules = (folder / "CMakeFiles" / "user_kernel.dir").glob("*.o.d")
    text = "".join(rule.read_text(errors="surrogateescape").partition(":")[2] for rule in rules)
    words = re.findall(r"(?:\\.|[^\s\\])+", text)
    return [str(folder / re.sub(r"\\(.)|\$(\$)", r"\1\2", word)) for word in words]
