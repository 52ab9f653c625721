"""The entry point: picks the subcommand, and turns failures into one line and an exit code."""

import argparse
import importlib
import math
import os
import signal
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from types import FrameType
from typing import NoReturn

from pentathlon.setup import interpreter, toolchain
from pentathlon.support import console, disk
from pentathlon.support.errors import (
    EXIT_BAD_INPUT,
    EXIT_ENVIRONMENT,
    EXIT_FINE,
    EXIT_INTERRUPTED,
    CommandError,
)


@dataclass(frozen=True)
class Command:
    """What is known of a subcommand before its module, which may be slow to load, is imported."""

    summary: str
    modules: tuple[str, ...] = ()
    """The Python modules that it needs."""
    help_modules: tuple[str, ...] | None = None
    """The modules that its `--help` needs, if they are fewer."""
    wanted: tuple[str, ...] = ()
    """Optional modules. A Python that has one of them is preferred."""


COMMANDS = {
    "run": Command("check, time and rank the variants"),
    "test": Command("build everything and run the tests"),
    "build": Command("install what is missing and build everything", wanted=("psutil",)),
    "list": Command("list the operations and their variants"),
    "new": Command("write a first attempt at a kernel, or a problem of your own"),
    "compare": Command(
        "rank a run, judge it against another, or score several machines",
        interpreter.ANALYSIS_MODULES,
    ),
    "gate": Command(
        "judge a new build against an old one, by measuring them in turns",
        interpreter.ANALYSIS_MODULES,
    ),
    "explain": Command(
        "show the kernels of each variant of a case, and what limits them",
        interpreter.ANALYSIS_MODULES,
    ),
    "tune": Command(
        "search for the tile shapes and thresholds that suit this machine",
        interpreter.ANALYSIS_MODULES,
        wanted=("psutil",),
    ),
    "report": Command("write one HTML page about one or more runs", interpreter.REPORT_MODULES),
    "solve": Command(
        "solve a problem on your own data, or race the variants on it",
        interpreter.SOLVE_MODULES,
        ("numpy",),
    ),
}

_EXIT_CODES = (
    "Exit codes: 0 fine; 1 a wrong result or a regression; 2 bad input or usage; 3 the variant "
    "does not apply; 4 the environment failed; 130 interrupted."
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """Report a mistake in one line, where argparse would print the whole usage first."""
        self.exit(
            EXIT_BAD_INPUT, f"{self.prog}: {console.printable(message)} (see {self.prog} --help)\n"
        )


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = _Parser(
        prog="pentathlon",
        description="Five GPU problems, each solved several ways in Kokkos, checked and ranked.",
        epilog=_EXIT_CODES,
    )
    subparsers = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, command in COMMANDS.items():
        subparser = subparsers.add_parser(
            name,
            help=command.summary,
            description=f"{command.summary[0].upper()}{command.summary[1:]}.",
            allow_abbrev=False,
        )
        if name == chosen:
            module = importlib.import_module(f"pentathlon.cli.commands.{name}")
            module.add_arguments(subparser)
            subparser.set_defaults(run_command=module.run)
    return parser


def _dispatch(arguments: Sequence[str]) -> int:
    first = arguments[0] if arguments else None
    # These three serve CMake and CTest, and are not for users.
    if first == "--python":
        interpreter.run_with_all_modules(arguments[1:])
    if first == "--default-preset":
        print(toolchain.default_preset()[0])
        return EXIT_FINE
    if first == "--provision":
        from pentathlon.setup import provision

        return provision.main(arguments[1:])
    if first in COMMANDS:
        flags = {argument.partition("=")[0] for argument in arguments}
        command, wants_help = COMMANDS[first], not flags.isdisjoint({"--help", "-h"})
        needed = (wants_help and command.help_modules) or command.modules
        if first == "solve" and any(word.lower().endswith((".yaml", ".yml")) for word in arguments):
            needed += ("yaml",)
        may_install = not wants_help and "--build-dir" not in flags
        has_python_kernel = any(word.endswith(".py") for word in arguments)
        wanted = interpreter.GPU_MODULES if has_python_kernel else command.wanted
        python = interpreter.provide(
            needed, wanted=wanted, may_install=may_install, will_build=first == "solve"
        )
        interpreter.move_to(python)
    args = _parser(first).parse_args(arguments)
    code: int = args.run_command(args)
    sys.stdout.flush()
    return code


def _treat_signals_as_interrupts() -> None:
    latest = -math.inf

    def interrupt(_number: int, _frame: FrameType | None) -> None:
        # One request often arrives twice, by process and by group, and the second must not cut
        # the cleaning up short.
        nonlocal latest
        if time.monotonic() - latest > 1:
            latest = time.monotonic()
            raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    signal.signal(signal.SIGTERM, interrupt)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
        signal.signal(signal.SIGHUP, interrupt)


def _fail(message: str, code: int) -> int:
    if code == EXIT_ENVIRONMENT:
        message = disk.with_advice(message)
    lines = map(console.printable, message.split("\n"))
    print("pentathlon:", "\n".join(lines), file=sys.stderr)
    return code


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, by default the process's own, and return its exit code."""
    if arguments is None:
        arguments = sys.argv[1:]
        _treat_signals_as_interrupts()
        console.suit_any_encoding()
    try:
        return _dispatch(arguments)
    except CommandError as error:
        return _fail(str(error), error.exit_code)
    except KeyboardInterrupt as interrupt:
        return _fail(f"interrupted{'; ' if interrupt.args else ''}{interrupt}", EXIT_INTERRUPTED)
    except BrokenPipeError as error:
        # The reader left, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # Ctrl-C ends the reader of a pipeline too.
        was_interrupted = isinstance(error.__context__, KeyboardInterrupt)
        return EXIT_INTERRUPTED if was_interrupted else EXIT_ENVIRONMENT
    except MemoryError:
        return _fail("out of memory", EXIT_ENVIRONMENT)
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        return _fail(f"{where}{error.strerror or error}", EXIT_ENVIRONMENT)


if __name__ == "__main__":
    sys.exit(main())
