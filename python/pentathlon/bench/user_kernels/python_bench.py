"""A kernel in Python, as a benchmark program. libpentathlon has the harness and the cases."""

import hashlib
import json
import sys
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from pentathlon.bench.program import Bench
from pentathlon.support import layout
from pentathlon.support.errors import EXIT_BAD_INPUT, BadInputError, CommandError


def library_of(bench: Bench) -> Path:
    """That of the same build. It may not exist."""
    return bench.path.parent.parent / layout.LIBRARY


class PythonBench(Bench):
    """`bench` with only that kernel, which with a case's `definition` is measured as a peer."""

    def __init__(
        self, bench: Bench, file: Path, name: str, definition: Mapping[str, Any] | None = None
    ) -> None:
        if not (library := library_of(bench)).is_file():
            raise BadInputError(f"a kernel in Python needs {library}, which is not there")
        super().__init__(library, bench.device, bench.flags)
        self._file, self._text = file, file.read_bytes()
        self._arguments = bench.description["problem"], file, name, json.dumps(definition)

    @property
    def name(self) -> str:
        """That of the kernel's file."""
        return self._file.name

    @cached_property
    def digest(self) -> str:
        """Of the library and the kernel's file."""
        return hashlib.sha256(super().digest.encode() + self._text).hexdigest()[:16]

    def command(self, *flags: str) -> list[str | Path]:
        """Each process reads the file anew, so a change would mix two kernels' rows."""
        if not self._file.is_file() or self._file.read_bytes() != self._text:
            raise BadInputError(f"{self._file} has changed since the command began; run it again")
        program = layout.PACKAGE / "tasks" / "__main__.py"
        return [sys.executable, "-P", program, self.path, *self._arguments, *self.flags, *flags]

    def failure(self, code: int, messages: Sequence[str]) -> CommandError:
        """A file that is no kernel is the user's mistake."""
        if code == EXIT_BAD_INPUT and messages:
            return BadInputError(messages[-1].strip())
        return super().failure(code, messages)
