"""A kernel in Python, as a benchmark program. libpentathlon has the harness and the cases."""

import hashlib
import json
import modulefinder
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from pentathlon.bench.program import Bench
from pentathlon.setup.cache import files_digest
from pentathlon.support import layout
from pentathlon.support.errors import EXIT_BAD_INPUT, BadInputError, CommandError


def library_of(bench: Bench) -> Path:
    """That of the same build. It may not exist."""
    return bench.path.parent.parent / layout.LIBRARY


def _sources_of(file: Path) -> list[Path]:
    """The file, and the neighbours that it imports. One that does not compile is reported later."""
    finder = modulefinder.ModuleFinder([str(file.parent)])
    with suppress(SyntaxError, ValueError, ImportError):
        finder.run_script(str(file))
    found = (getattr(each, "__file__", None) for each in finder.modules.values())
    return sorted({file, *map(Path, filter(None, found))})


class PythonBench(Bench):
    """`bench` with only that kernel, which with a case's `definition` is measured as a peer."""

    def __init__(
        self, bench: Bench, file: Path, name: str, definition: Mapping[str, Any] | None = None
    ) -> None:
        if not (library := library_of(bench)).is_file():
            raise BadInputError(f"a kernel in Python needs {library}, which is not there")
        super().__init__(library, bench.device, bench.flags)
        self._file, self._sources = file, _sources_of(file)
        self._digest = files_digest(self._sources)
        self._arguments = bench.description["problem"], file, name, json.dumps(definition)

    @property
    def name(self) -> str:
        """That of the kernel's file."""
        return self._file.name

    @cached_property
    def digest(self) -> str:
        """Of the library and the kernel's files."""
        return hashlib.sha256(super().digest.encode() + self._digest.encode()).hexdigest()[:16]

    def command(self, *flags: str) -> list[str | Path]:
        """Each process reads the files anew, so a change would mix two kernels' rows."""
        if files_digest(self._sources) != self._digest:
            raise BadInputError(f"{self._file} or a module of its own has changed during the run")
        program = layout.PACKAGE / "tasks" / "__main__.py"
        return [sys.executable, "-P", program, self.path, *self._arguments, *self.flags, *flags]

    def failure(self, code: int, messages: Sequence[str]) -> CommandError:
        """A file that is no kernel is the user's mistake."""
        if code == EXIT_BAD_INPUT and messages:
            return BadInputError(messages[-1].strip())
        return super().failure(code, messages)
