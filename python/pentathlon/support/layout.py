"""Where the command's own files lie: in a checkout, under an install prefix, or in a wheel."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]

CHECKOUT = PACKAGE.parents[1]
"""The project's root. It means nothing when the command is installed."""

LIBRARY = Path("lib", "libpentathlon.so")
"""Within a build or a prefix."""

IS_WHEEL = (PACKAGE / "prefix").is_dir()
"""Whether pip installed the package, which then belongs to one Python."""


def installed_binaries() -> Path | None:
    """The folder of the binaries that were installed with the command; None in a checkout."""
    if IS_WHEEL:
        return PACKAGE / "prefix" / "bin"
    if PACKAGE.parts[-3:-1] == ("share", "pentathlon"):
        return PACKAGE.parents[2] / "bin"
    return None
