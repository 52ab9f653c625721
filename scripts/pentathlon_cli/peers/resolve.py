"""The cases of suites/resolve, with a NumPy reference."""

import re
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from pentathlon_cli.peers.tasks import HostArray, Task

_CASE_NAME = re.compile(r"j([1-9]\d*)-c([1-9]\d*)(-sparse)?")


@dataclass(frozen=True)
class ResolveCase:
    """Inputs are `assigned` and `gain`, each groups × group size × columns."""

    size_unit: ClassVar[str] = "groups"

    group_size: int
    columns: int
    assigned_share: float

    def shape(self, size: int) -> tuple[int, ...]:
        """The extents of each input."""
        return (size, self.group_size, self.columns)

    def task(self, size: int, seed: int) -> Task:
        """Draw both inputs."""
        random = np.random.default_rng(seed)
        shape = self.shape(size)
        assigned = (random.random(shape, np.float32) < self.assigned_share).astype(np.int32)
        gain = random.random(shape)
        return Task((assigned, gain), (reference(assigned, gain),))


def find_case(name: str) -> ResolveCase | None:
    """The case that a name such as `j3-c10` stands for."""
    if match := _CASE_NAME.fullmatch(name):
        return ResolveCase(int(match[1]), int(match[2]), 0.1 if match[3] else 0.5)
    return None


def reference(assigned: HostArray, gain: HostArray) -> HostArray:
    """Walk down the rows of all groups at once. Gains are finite, as in the cases."""
    groups, group_size, columns = assigned.shape
    best_gain = np.full((groups, columns), -np.inf)
    best_row = np.full((groups, columns), -1, np.int32)
    for row in range(group_size):
        better = (assigned[:, row] != 0) & (gain[:, row] > best_gain)
        best_gain = np.where(better, gain[:, row], best_gain)
        best_row = np.where(better, np.int32(row), best_row)
    kept: HostArray = best_row[:, None, :] == np.arange(group_size, dtype=np.int32)[:, None]
    return kept.astype(assigned.dtype)
