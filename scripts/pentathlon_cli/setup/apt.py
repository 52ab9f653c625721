"""Debian's packages."""

import os
import shutil
import subprocess
from collections.abc import Sequence


def is_present() -> bool:
    return shutil.which("apt-get") is not None


def can_install() -> bool:
    return is_present() and os.geteuid() == 0


def install_command(packages: Sequence[str]) -> str:
    return f"sudo apt-get install {' '.join(packages)}"


def install(packages: Sequence[str]) -> None:
    subprocess.run(["apt-get", "install", "-y", "--no-install-recommends", *packages], check=True)
