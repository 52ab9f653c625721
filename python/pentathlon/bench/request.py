"""Which rows a user asks for."""

import argparse
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

from pentathlon.bench.user_kernels import sources
from pentathlon.support.errors import BadInputError

# The median of three rounds ignores one outlier. Rounds on a GPU are quick, so it gets one more.
HOST_ROUNDS = 3
GPU_ROUNDS = 4
# The survey's means rest on its many shapes, and each of those costs a process in each round.
SURVEY_ROUNDS = 2
SWEEPS = ("quick", "full", "survey")


class Shard(NamedTuple):
    """Part `number` of `parts`, counted from 1."""

    number: int
    parts: int

    @property
    def folder_name(self) -> str:
        """Its folder within a run's."""
        return f"shard-{self.number}-of-{self.parts}"


@dataclass(frozen=True)
class Request:
    """The flags that choose rows. A run remembers them, so that `--resume` needs none."""

    problems: tuple[str, ...] = ()
    sweep: str = "quick"
    sizes: tuple[int, ...] = ()
    filter: str = ""
    python_peers: bool = False
    rounds: int | None = None
    seed: int | None = None
    kernels: tuple[str, ...] = ()
    """The user's own, as absolute paths."""
    naive: bool = True
    """If false, no row of `naive` is measured, whatever the filter matches."""

    def with_flags(self, args: argparse.Namespace) -> "Request":
        """This request, with the flags that were given in place of its own."""
        given: dict[str, Any] = {each.name: getattr(args, each.name, None) for each in fields(self)}
        for listed in ("problems", "kernels"):
            given[listed] = tuple(given[listed] or ()) or None
        request = replace(self, **{key: value for key, value in given.items() if value is not None})
        if request.sweep == "survey" and (request.sizes or request.python_peers):
            flag = "--size" if request.sizes else "--python-peers"
            raise BadInputError(f"{flag} does not go with the survey, which draws its own shapes")
        return request

    @property
    def runs_python(self) -> bool:
        """Whether any kernel or peer is in Python, and so needs libpentathlon."""
        return self.python_peers or any(map(sources.is_python, self.kernels))

    @property
    def program_flags(self) -> tuple[str, ...]:
        """What every process of a benchmark program must be told."""
        flags = ("--sweep=survey",) if self.sweep == "survey" else ()
        return flags if self.seed is None else (*flags, f"--seed={self.seed}")
