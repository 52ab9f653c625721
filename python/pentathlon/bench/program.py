"""A `bench_<problem>` program, which is driven by the flags and JSON of docs/formats.md."""

import hashlib
import json
import os
import signal
import subprocess
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from pentathlon.setup import gpus
from pentathlon.support import processes
from pentathlon.support.backends import CUDA_PRESETS, GPU_PRESETS
from pentathlon.support.errors import BadInputError, CommandError, EnvironmentFailedError

_FORMAT_VERSION = 1
_QUERY_SECONDS = 300
TIMEOUT_SECONDS = 120.0
"""By default, a row that takes longer counts as hung."""


class Bench:
    """The program as it was when this object was made, even if a build replaces it later."""

    def __init__(self, path: Path, device: int | None = None, flags: Sequence[str] = ()) -> None:
        self.path = path
        self.device = device
        self.flags = flags
        #: The programs of the user's own kernels for this problem, by name.
        self.user_kernels: dict[str, Bench] = {}
        self._descriptor = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, self._descriptor)

    @property
    def name(self) -> str:
        """For messages."""
        return self.path.name

    @cached_property
    def description(self) -> dict[str, Any]:
        """The problem, backend, operations, variants and cases. Needs no GPU."""
        description = self._ask(self.command("--describe"), {})
        if (version := description.get("format_version")) != _FORMAT_VERSION:
            raise EnvironmentFailedError(
                f"{self.path} has format version {version}, but this command {_FORMAT_VERSION}"
            )
        # Summaries came after rounds and the survey, so a program that has them has all we need.
        if "summary" not in description:
            raise BadInputError(
                f"{self.path} is too old for this command, which needs a program that measures in "
                "rounds and describes itself. Build a newer commit, or run that build's own "
                "`pentathlon` and judge its results with `compare`"
            )
        return description

    @cached_property
    def context(self) -> dict[str, Any]:
        """What `context.pentathlon` of its results will be. Starts the device."""
        return self._ask(self.command("--context"), self.environment)

    @cached_property
    def digest(self) -> str:
        """Tells builds apart that the context does not, such as two with uncommitted changes."""
        with self._program().open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()[:16]

    @property
    def case_names(self) -> list[str]:
        """The cases of all its operations."""
        return [case["name"] for each in self.description["operations"] for case in each["cases"]]

    @property
    def on_gpu(self) -> bool:
        """Whether its backend is a GPU's."""
        return self.description["backend"] in GPU_PRESETS

    @property
    def is_cuda(self) -> bool:
        """Whether NVIDIA's tools can examine it."""
        return self.description["backend"] in CUDA_PRESETS

    @cached_property
    def environment(self) -> dict[str, str]:
        """Picks the GPU, or binds OpenMP's threads against noise unless the user has done so."""
        if self.on_gpu:
            return gpus.environment(self.device or 0)
        return processes.thread_binding() if self.description["backend"] == "openmp" else {}

    def definition_of(self, name: str) -> dict[str, Any] | None:
        """What a case is, for the peers in Python."""
        cases = (case for each in self.description["operations"] for case in each["cases"])
        case: dict[str, Any] = next(case for case in cases if case["name"] == name)
        return case.get("definition")

    def command(self, *flags: str) -> list[str | Path]:
        """The command line that runs it. Its device is in `environment`."""
        return [self._program(), *self.flags, *flags]

    def failure(self, code: int, messages: Sequence[str]) -> CommandError:
        """The error for a program that could not work at all, given its last lines of stderr."""
        cause = messages[-1].strip() if messages else "it printed nothing"
        if code == -signal.SIGILL:
            cause = "it is built for another CPU; see PENTATHLON_MARCH in docs/setup.md"
        ending = f" {processes.how_it_ended(code)}" if code <= 0 or not messages else ""
        return EnvironmentFailedError(f"{self.name}{ending}: {cause}")

    def _program(self) -> Path:
        with suppress(FileNotFoundError):
            if os.path.samestat(self.path.stat(), os.fstat(self._descriptor)):
                return self.path
        # A linker removes the old file and makes a new one, so ours lives on while it is open.
        return Path(f"/proc/{os.getpid()}/fd/{self._descriptor}")

    def _ask(self, command: processes.CommandLine, environment: dict[str, str]) -> dict[str, Any]:
        try:
            ended = processes.run(command, environment=environment, timeout=_QUERY_SECONDS)
        except subprocess.TimeoutExpired:
            raise EnvironmentFailedError(f"{self.path} does not answer") from None
        if ended.returncode != 0:
            raise self.failure(ended.returncode, ended.stderr.strip().splitlines())
        # A tool that Kokkos loads may print lines of its own.
        for line in ended.stdout.splitlines():
            with suppress(ValueError):
                if isinstance(answer := json.loads(line), dict):
                    return answer
        raise EnvironmentFailedError(f"{self.path} is not a Pentathlon benchmark")


def peers_of(operation: Mapping[str, Any]) -> list[str]:
    """The peers of an operation in a description, with those that only some cases have."""
    of_cases = (peer for case in operation["cases"] for peer in case.get("peers", ()))
    return list(dict.fromkeys([*operation["peers"], *of_cases]))


def refuse_missing_device(bench: Bench) -> None:
    """Fail unless the GPU that `--device` asked for exists."""
    if not bench.device:
        return
    if not bench.on_gpu:
        raise BadInputError(
            f"--device picks a GPU, and the backend is {bench.description['backend']}"
        )
    gpus.refuse_missing(bench.device, bench.description["backend"])
