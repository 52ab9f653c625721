"""A row of a run: one variant, peer or floor at one case, mode and size."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from pentathlon.stats.results.timing import Timing

MODES = ("cold", "warm")
KINDS = ("variant", "peer", "floor")
# Worst first. Of several entries for one row, the worst decides its status.
BROKEN = ("wrong", "failed")
STATUSES = (*BROKEN, "ok", "skipped")

# The only variant names that mean anything to the reporting.
AUTO = "auto"
NAIVE = "naive"
FLOOR = "floor"
# The only counter that does.
FLOP = "flop"
#: The counter of a case of time steps, whose floor is a copy for each.
STEPS = "steps"

# In a user's problem, the name of a case or a variant ends with its values, as in "teams:team=64".
_PARAMETER = re.compile(r":([\w.-]+)=(-?[0-9]{1,19})(?=:|$)")


def stem_of(name: str) -> str:
    """The name of a case or a variant without its parameters."""
    return _PARAMETER.sub("", name) if ":" in name else name


def parameters_of(name: str) -> dict[str, int]:
    """The parameters in the name of a case or a variant."""
    return {parameter: int(value) for parameter, value in _PARAMETER.findall(name)}


def file_stem(problem: str, case: str) -> str:
    """How the names of a case's files begin. Windows and some archives allow no colon in them."""
    return f"{problem}.{case}".replace(":", ",")


def other_mode(mode: str) -> str:
    """`warm` for `cold`, and the reverse."""
    return MODES[1 - MODES.index(mode)]


def survey_group(case: str) -> str | None:
    """The survey names its cases `survey-<group>-<number>-<shape>`. None for any other."""
    return case.split("-")[1] if case.startswith("survey-") else None


class RowKey(NamedTuple):
    """The five fields on which rows are matched between runs."""

    problem: str
    case: str
    variant: str
    mode: str
    size: int

    def __str__(self) -> str:
        return "/".join(map(str, self))

    @property
    def parameters(self) -> dict[str, int]:
        """The values of the case's parameters and of the variant's."""
        return parameters_of(self.case) | parameters_of(self.variant)

    def without_parameters(self) -> "RowKey":
        """The key that all combinations of its parameters share."""
        return self._replace(case=stem_of(self.case), variant=stem_of(self.variant))

    def matches(self, pattern: re.Pattern[str]) -> bool:
        """Whether a filter picks it, with or without the case's and the variant's parameters."""
        return any(
            pattern.search(f"{self.problem}/{case}/{variant}/{self.mode}/{self.size}")
            for case in {self.case, stem_of(self.case)}
            for variant in {self.variant, stem_of(self.variant)}
        )


@dataclass(frozen=True, slots=True)
class Row:
    """What docs/formats.md says of a row. Only one with the status `ok` has a timing."""

    key: RowKey
    kind: str
    status: str
    rounds_us: tuple[tuple[float, ...], ...]
    """The samples of each round."""
    timing: Timing | None
    reason: str
    size_unit: str
    bytes: float
    picked: str
    note: str
    sampled_check: bool
    disturbance: float
    """The relative change of the floor from before it to after it, or 0 if that is negligible."""
    workspace_bytes: int
    counters: Mapping[str, float]
    own_kernel: bool = False
    """Whether `--with` named it."""
    broken_rule: str = ""
    """The rule of the conformance check that such a kernel did not meet."""
    declines: tuple[str, ...] = ()
    """What it declined in that check."""
    program: str = ""
    """A digest of the program that measured it, if its file has one."""
    set_up_us: float | None = None
    """The time of the set-up that its calls need, if they need one."""

    @property
    def timed(self) -> Timing:
        """The timing of a row that is known to have one."""
        assert self.timing
        return self.timing

    @property
    def samples_us(self) -> tuple[float, ...]:
        """The samples of all rounds."""
        return tuple(sample for samples in self.rounds_us for sample in samples)

    @property
    def disturbed(self) -> bool:
        """Whether its floor moved, and no other round shows what that did to the row."""
        return self.disturbance > 0 and len(self.rounds_us) == 1

    @property
    def worker(self) -> str:
        """The variant that did its work."""
        return self.picked if self.kind == "variant" and self.picked else self.key.variant

    @property
    def broken(self) -> bool:
        """Whether it gave a wrong answer, crashed or hung."""
        return self.status in BROKEN

    @property
    def gb_per_s(self) -> float | None:
        """Logical bytes read and written over the median time."""
        return self.bytes / self.timing.median_us / 1e3 if self.timing else None

    @property
    def gflop_per_s(self) -> float | None:
        """The floating-point operations over the median time, if its case counts them."""
        if not (self.timing and FLOP in self.counters):
            return None
        return self.counters[FLOP] / self.timing.median_us / 1e3
