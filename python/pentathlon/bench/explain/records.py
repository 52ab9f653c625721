"""An explanation, and its file."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, TypeVar

from pentathlon.stats.results.document import one_line
from pentathlon.stats.results.rows import file_stem
from pentathlon.support.errors import BadInputError
from pentathlon.support.files import write_whole

FORMAT_VERSION = 1
FOLDER = "explain"

UNKNOWN = math.nan
"""A figure that the profiler did not give. What is computed from it is unknown too."""

_Record = TypeVar("_Record", "Counters", "Kernel", "Profile", "Explanation")


@dataclass(frozen=True)
class Counters:
    """The counters of all launches of one kernel. Shares run from 0 to 1.

    Any number may be UNKNOWN, and any text None.
    """

    us: float
    dram_bytes: float
    bandwidth_share: float
    sectors_a_request: float
    #: The share of the bytes in the sectors touched that loads and stores use.
    used_share: float
    active_lanes: float
    instructions: float
    issue_share: float
    occupancy: float
    occupancy_limit: str | None
    #: How many times its blocks would fill the GPU.
    waves: float
    threads: float
    #: Blocks that it launched from the device. The other figures include them.
    child_blocks: float
    registers: float
    #: Instructions that load or store local memory.
    spills: float
    bank_conflicts: float
    shared_wavefronts: float
    stall: str | None


@dataclass(frozen=True)
class Kernel:
    """All launches under one label."""

    label: str
    launches: int
    share: float
    counters: Counters | None = None


@dataclass(frozen=True)
class Profile:
    """One variant or peer. Its time is that of the ranking."""

    variant: str
    kind: str
    us: float
    floor_us: float
    logical_bytes: float
    kernels: Sequence[Kernel]
    allocations: int
    allocated_bytes: int
    fences: int
    limiter: str = ""
    sentence: str = ""
    #: The floating-point operations of one call, or 0 if the case does not count them.
    flop: float = 0.0
    #: The time steps of one call, if the floor is a copy for each. Otherwise 0.
    steps: float = 0.0

    @property
    def account(self) -> str:
        """The sentence, after the variant's name."""
        return f"{self.variant}: {self.sentence}"

    @property
    def launches(self) -> int:
        """The number of launches of all its kernels."""
        return sum(kernel.launches for kernel in self.kernels)

    @property
    def over_floor(self) -> float | None:
        """None if the floor has no time."""
        return self.us / self.floor_us if self.floor_us else None

    @property
    def main_counters(self) -> Counters | None:
        """The counters of the kernel with the largest share."""
        if not self.kernels or any(math.isnan(each.share) for each in self.kernels):
            return None
        return max(self.kernels, key=lambda each: each.share).counters

    @property
    def traffic(self) -> float:
        """What its kernels moved to and from memory, as a multiple of the logical bytes."""
        moved = [each.counters.dram_bytes if each.counters else UNKNOWN for each in self.kernels]
        return sum(moved) / max(self.logical_bytes, 1) if moved else UNKNOWN


@dataclass(frozen=True)
class Explanation:
    """One case at one size, fastest first."""

    problem: str
    case: str
    size: int
    machine: str
    #: Why there are no counters, if there are none.
    missing: str
    variants: Sequence[Profile]
    #: The reason of each variant or peer that has no time.
    untimed: Mapping[str, str]

    def to_json(self) -> str:
        """The file's text, as docs/explain.md defines it."""
        content = asdict(self, dict_factory=_with_null_for_unknown)
        return json.dumps({"format_version": FORMAT_VERSION, **content}, indent=1) + "\n"


def _with_null_for_unknown(items: Sequence[tuple[str, Any]]) -> dict[str, Any]:
    return {
        name: None if isinstance(value, float) and math.isnan(value) else value
        for name, value in items
    }


def save(explanation: Explanation, folder: Path) -> Path:
    """Write the JSON into a run's folder, whole or not at all."""
    stem = file_stem(explanation.problem, explanation.case)
    path = folder / FOLDER / f"{stem}.{explanation.size}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, explanation.to_json())
    return path


def load_all(folder: Path) -> list[Explanation]:
    """The explanations that were saved into a run's folder."""
    return [_load(path) for path in sorted((folder / FOLDER).glob("[!.]*.json"))]


def _record(kind: type[_Record], given: Mapping[str, Any], **parts: Any) -> _Record:
    for field in fields(kind):
        may_be_unknown = kind is Counters or field.name == "share"
        if may_be_unknown and given[field.name] is None:
            parts[field.name] = UNKNOWN if field.type is float else None
        elif field.type in (str, str | None):
            parts[field.name] = one_line(given[field.name])
        elif field.type in (int, float):
            if not 0 <= given[field.name] < 1e30:
                raise ValueError(f"{field.name} is {given[field.name]}")
            parts[field.name] = given[field.name]
    return kind(**parts)


def _kernel(given: Mapping[str, Any]) -> Kernel:
    counters = _record(Counters, given["counters"]) if given["counters"] else None
    return _record(Kernel, given, counters=counters)


def _load(path: Path) -> Explanation:
    try:
        given = json.loads(path.read_bytes())
        if given["format_version"] != FORMAT_VERSION:
            raise ValueError(f"its format version is not {FORMAT_VERSION}")
        optional = {"flop": 0.0, "steps": 0.0}
        variants = [
            _record(Profile, optional | each, kernels=list(map(_kernel, each["kernels"])))
            for each in given["variants"]
        ]
        return _record(Explanation, given, variants=variants, untimed=dict(given["untimed"]))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise BadInputError(f"{path}: is damaged, or not of `explain` ({error})") from None
