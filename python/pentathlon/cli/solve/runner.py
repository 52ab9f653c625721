"""Calls the library for `solve`: with one variant, or in a race."""

import argparse
import atexit
import json
import os
import re
import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypeVar

from pentathlon.io.reading import Source
from pentathlon.operations import library
from pentathlon.operations.library import Arguments, Results
from pentathlon.support import errors

_Value = TypeVar("_Value")

#: The module's first error that fits decides the exit code.
_COMMAND_ERRORS: dict[type[Exception], type[errors.CommandError]] = {
    library.NotApplicableError: errors.NotApplicableError,
    library.WrongResultError: errors.WrongResultError,
    ValueError: errors.BadInputError,
    MemoryError: errors.EnvironmentFailedError,
    RuntimeError: errors.EnvironmentFailedError,
}


@contextmanager
def errors_naming_files(args: argparse.Namespace) -> Iterator[None]:
    """Turn the module's errors into the command's, with a file or a flag for each argument."""

    def name_of(argument: re.Match[str]) -> str:
        name = "input" if argument[1] == "x" else argument[1]
        if name == "sparse":
            return f"--out {args.out.with_suffix('.npz')}"
        value = getattr(args, name, None)
        return str(value) if isinstance(value, Source) else f"--{name.replace('_', '-')}"

    try:
        yield
    except tuple(_COMMAND_ERRORS) as error:
        kind = next(each for known, each in _COMMAND_ERRORS.items() if isinstance(error, known))
        raise kind(re.sub(r"`(\w+)`", name_of, str(error)) or "out of memory") from None


@contextmanager
def environment(variables: Mapping[str, str]) -> Iterator[None]:
    """Set them for this process, since the library reads them as it starts."""
    earlier = dict(os.environ)
    os.environ.update(variables)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(earlier)


class _LibraryThread:
    """Makes the library's calls, while the main thread stays free to see an interrupt.

    OpenMP also binds the thread that loads it to one CPU, which our children must not inherit.
    """

    def __init__(self) -> None:
        self._work: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        threading.Thread(target=self._serve, daemon=True).start()

    def __call__(self, call: Callable[[], _Value]) -> _Value:
        result: Future[_Value] = Future()
        self._work.put((call, result))
        try:
            return result.result()
        except KeyboardInterrupt:
            # The call cannot be stopped, and an orderly exit would wait for it.
            atexit.register(os._exit, errors.EXIT_INTERRUPTED)
            raise

    def _serve(self) -> None:
        while True:
            call, result = self._work.get()
            try:
                result.set_result(call())
            except Exception as error:
                result.set_exception(error)


_library_thread = cache(_LibraryThread)


class Runner:
    """What the module takes for a `variant`. It remembers who did the work."""

    def __init__(self, path: Path, args: argparse.Namespace) -> None:
        self._args = args
        self._in_thread = _library_thread()
        self._library = self._in_thread(lambda: library.library(path))
        #: The race library or the Python file of each of the user's kernels, by name.
        self.kernels: dict[str, Path] = {}
        #: As docs/formats.md defines it. Without a race it has only `variant` and `picked`.
        self.document: dict[str, Any] = {}

    def variants_of(self, operation: str) -> list[str]:
        """Empty if this build lacks the operation."""
        return list(self._library.operations.get(operation, {}).get("variants", ()))

    def __call__(self, operation: str, arguments: Arguments) -> Results:
        """Do the operation, and print the ranking if there is a race."""
        if self._args.race:
            return self._race(operation, arguments)
        variant = "auto" if self._args.variant is None else self._args.variant
        chosen = {**arguments, "variant": variant}
        results, picked = self._in_thread(lambda: self._library.call(operation, chosen))
        self.document = {"variant": variant, "picked": picked}
        return results

    @property
    def credit(self) -> str:
        """Such as "auto (tiled) on cuda"."""
        variant, picked = self.document["variant"], self.document["picked"]
        worker = f" ({picked})" if picked and picked != variant else ""
        return f"{variant}{worker} on {self._library.backend}"

    @property
    def some_variant_was_wrong(self) -> bool:
        """Or failed, in a race."""
        entries = self.document.get("benchmarks", ())
        return any(entry["status"] in ("wrong", "failed") for entry in entries)

    def _race(self, operation: str, arguments: Arguments) -> Results:
        # These are slow to load.
        from pentathlon.cli.solve import user_kernels
        from pentathlon.stats.verdicts.race import print_race

        results, text = self._in_thread(
            lambda: self._library.call(operation, arguments, "pentathlon_race")
        )
        self.document = json.loads(text)
        for name, path in self.kernels.items():
            entry = user_kernels.race(
                path, self._library.path, operation, arguments, self._args.timeout
            )
            if user_kernels.add_to_race(self.document, name, entry):
                results = entry.results
        print_race(self.document)
        return results
