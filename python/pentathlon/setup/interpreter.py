"""Moves the command to a Python that has the modules it needs.

The first `python3` on PATH is often not the one that the system's packages serve.
"""

import importlib.util
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from pentathlon.setup import apt, toolchain
from pentathlon.support import layout
from pentathlon.support.errors import EnvironmentFailedError

ANALYSIS_MODULES = ("numpy", "scipy", "rich")
REPORT_MODULES = (*ANALYSIS_MODULES, "matplotlib", "jinja2")
RUN_MODULES = (*REPORT_MODULES, "psutil")
SOLVE_MODULES = (*ANALYSIS_MODULES, "h5py", "matplotlib", "psutil")
ALL_MODULES = (*RUN_MODULES, "h5py", "pandas", "pytest", "tifffile", "yaml")

GPU_MODULES = ("torch", "cupy")
"""A kernel or a peer in Python prefers an interpreter that has one of these."""

_PIP_NAMES = {"yaml": "pyyaml"}

_OVERRIDE = "PENTATHLON_PYTHON"
_SYSTEM_PYTHON = "/usr/bin/python3"
_LIST_PRESENT = """
import importlib.util, sys
assert sys.version_info >= (3, 11)
sys.path[:] = filter(None, sys.path)
print(*(name for name in sys.argv[1:] if importlib.util.find_spec(name)))
"""


def _is_fixed() -> bool:
    return layout.IS_WHEEL or bool(os.environ.get(_OVERRIDE))


def _candidates() -> list[str]:
    if _is_fixed():
        return [sys.executable]
    on_path = [str(Path(folder, "python3")) for folder in os.get_exec_path() if folder]
    unique = dict.fromkeys([sys.executable, *on_path, _SYSTEM_PYTHON])
    return [python for python in unique if os.access(python, os.X_OK)]


def _present(python: str, modules: Sequence[str]) -> set[str]:
    if python == sys.executable:
        return {name for name in modules if name in sys.modules or importlib.util.find_spec(name)}
    answer = subprocess.run(
        [python, "-c", _LIST_PRESENT, *modules], capture_output=True, text=True, check=False
    )
    return set(answer.stdout.split())


def _find(needed: Sequence[str], wanted: Sequence[str]) -> str | None:
    """The first Python with all of `needed`, or a later one that also has any of `wanted`."""
    fallback = None
    for python in _candidates():
        present = _present(python, [*needed, *wanted])
        if present.issuperset(needed):
            if not wanted or present.intersection(wanted):
                return python
            fallback = fallback or python
    return fallback


def provide(
    needed: Sequence[str],
    *,
    wanted: Sequence[str] = (),
    may_install: bool,
    will_build: bool = False,
) -> str:
    """Return a Python that has the `needed` modules, installing them where that is allowed.

    With `will_build`, missing build tools are asked for too, so that one install command does.
    """
    if python := _find(needed, wanted):
        return python
    packages = [f"python3-{name}" for name in needed]
    if will_build and may_install and not layout.installed_binaries():
        packages += toolchain.missing_build_tools().values()
    apt_serves = apt.is_present() and not _is_fixed()
    if may_install and apt_serves and apt.can_install():
        apt.install(packages)
        if python := _find(needed, wanted):
            return python
    present = _present(sys.executable, needed)
    missing = " ".join(_PIP_NAMES.get(name, name) for name in needed if name not in present)
    advice = f"{sys.executable} -m pip install {missing}"
    if apt_serves:
        advice = f"{apt.install_command(packages)}   (or: {advice})"
    raise EnvironmentFailedError(
        f"Python modules are missing. Set {_OVERRIDE} to a Python that has {missing}, "
        f"or run: {advice}"
    )


def move_to(python: str) -> None:
    """Return if `python` is this one; otherwise start the command again in it."""
    if python != sys.executable:
        os.environ[_OVERRIDE] = python
        os.execv(python, [python, *sys.orig_argv[1:]])


def run_with_all_modules(arguments: Sequence[str]) -> NoReturn:
    """Become a Python that can run the whole package and its tests. Installs nothing."""
    python = provide(ALL_MODULES, may_install=False)
    os.execv(python, [python, *arguments])
