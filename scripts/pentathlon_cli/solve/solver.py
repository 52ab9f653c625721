"""Runs a solve binary on arrays, by the protocol in docs/formats.md."""

import argparse
import json
import signal
import subprocess
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pentathlon_cli import errors
from pentathlon_cli.data import numpy_files
from pentathlon_cli.data.arrays import Array
from pentathlon_cli.solve.job import Job
from pentathlon_cli.solve.options import value_of

_ERRORS = {
    error.exit_code: error
    for error in (errors.WrongResultError, errors.BadInputError, errors.NotApplicableError)
}


@dataclass(frozen=True)
class Answer:
    """The binary's JSON, and its outputs by flag, which are mapped and so cost no memory."""

    document: dict[str, Any]
    arrays: Mapping[str, Array]
    some_variant_was_wrong: bool


def _failure(binary: Path, code: int, stderr: str) -> errors.CommandError:
    lines = stderr.strip().splitlines()
    cause = lines[-1].strip().removeprefix(f"{binary.name}: ") if lines else "no message"
    if code == -signal.SIGKILL:
        cause = f"{binary.name} was killed, perhaps for lack of memory"
    elif code < 0:
        cause = f"{binary.name} crashed ({signal.strsignal(-code)}): {cause}"
    return _ERRORS.get(code, errors.EnvironmentFailedError)(cause)


def _document(stdout: str) -> dict[str, Any] | None:
    """A tool that Kokkos loads may print before and after the object."""
    try:
        document: dict[str, Any] = json.JSONDecoder().raw_decode(stdout, stdout.index("{"))[0]
    except ValueError:
        return None
    return document if document.get("variant") else None


def solve(binary: Path, job: Job, args: argparse.Namespace, folder: Path) -> Answer:
    """Exchange the arrays through `folder`, which must outlive the answer."""
    files = {flag: folder / f"{flag.lstrip('-')}.npy" for flag in (*job.inputs, *job.outputs)}
    try:
        for flag, array in job.inputs.items():
            numpy_files.write_npy(files[flag], array)
    except OSError as error:
        raise errors.EnvironmentFailedError(
            f"{folder.parent} cannot take a copy of the inputs ({error.strerror or error}); "
            "set TMPDIR to a folder with more room"
        ) from None

    command = [str(binary), args.operation, *job.options]
    command += [f"{flag}={path}" for flag, path in files.items()]
    if args.race:
        command.append("--race")
    elif args.variant is not None:
        command.append(f"--variant={args.variant}")
    ended = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)

    stderr = ended.stderr
    for flag in job.inputs:
        stderr = stderr.replace(str(files[flag]), str(value_of(args, flag)))
    document = _document(ended.stdout)
    wrong = ended.returncode == errors.EXIT_WRONG_RESULT
    if document is None or not (wrong or ended.returncode == errors.EXIT_FINE):
        raise _failure(binary, ended.returncode, stderr)
    if wrong:
        sys.stderr.write(stderr)
    arrays = {flag: np.asarray(np.load(files[flag], mmap_mode="r")) for flag in job.outputs}
    return Answer(document, arrays, wrong)
