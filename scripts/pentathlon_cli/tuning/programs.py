"""Compiles a problem's benchmark program for each candidate."""

import shutil
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from pentathlon_cli import layout
from pentathlon_cli.campaign.bench import Bench
from pentathlon_cli.files import whole_file
from pentathlon_cli.setup import cache
from pentathlon_cli.setup.building import Build
from pentathlon_cli.tuning.files import Tuning
from pentathlon_cli.tuning.space import Entries


@dataclass(frozen=True)
class Programs:
    """Those of one problem. All are made in one build folder, and copied to `folder`."""

    build: Build
    start: Tuning
    problem: str
    folder: Path

    @classmethod
    def open(cls, build: Build, start: Tuning, problem: str) -> "Programs":
        """What an earlier search left is of use only with the same sources, device and base."""
        roots = ("cmake", "kernels", "src", f"suites/{problem}")
        files = (file for root in roots for file in (layout.CHECKOUT / root).rglob("*.*"))
        key = cache.key_digest(
            [cache.files_digest(files), start.device, start.base, build.architecture]
        )
        return cls(build, start, problem, build.folder / "searches" / problem / key)

    def path(self, entries: Entries) -> Path:
        """Where the program with these entries is, once it has been compiled."""
        return self.folder / cache.key_digest(entries) / f"bench_{self.problem}"

    @cached_property
    def case_names(self) -> list[str]:
        """Those of the shipped table's program, which must have been compiled."""
        return Bench(self.path({})).case_names

    def has(self, *wanted: Entries) -> bool:
        """Whether all of them have been compiled."""
        return all(self.path(entries).exists() for entries in wanted)

    def compiled(self, entries: Entries) -> Path:
        """Raises EnvironmentFailedError if it does not compile."""
        path = self.path(entries)
        if not path.exists():
            candidate = replace(self.start, entries=entries)
            replace(self.build, tuning=candidate.to_json()).update([path.name])
            path.parent.mkdir(parents=True, exist_ok=True)
            with whole_file(path) as partial:
                shutil.copy(self.build.folder / "bin" / path.name, partial)
        return path

    def keep_only(self, *wanted: Entries) -> None:
        """Remove the other programs, since each takes tens of megabytes."""
        for path in set(self.folder.glob("*/bench_*")) - set(map(self.path, wanted)):
            shutil.rmtree(path.parent)

    def remove_all(self) -> None:
        """With what searches on other sources left."""
        shutil.rmtree(self.folder.parent, ignore_errors=True)
