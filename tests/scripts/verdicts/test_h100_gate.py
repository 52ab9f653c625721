"""The gate on the stored H100 runs that docs/compare.md describes."""

from itertools import combinations

import pytest

from pentathlon_cli.results.runs import load_run
from pentathlon_cli.verdicts.changes import Verdict, judge


@pytest.fixture(scope="module")
def runs(checkout):
    return {folder.name: load_run(folder) for folder in (checkout / "results/h100/gate").iterdir()}


@pytest.fixture(scope="module")
def identical(runs):
    return [runs[f"same-{number:02}"] for number in range(1, 11)]


def moved(old, new):
    changes = judge(old, new, 0.05)
    return [each for each in changes if each.verdict in (Verdict.SLOWER, Verdict.FASTER)]


def test_identical_runs_are_neither_slower_nor_faster(identical):
    for old, new in combinations(identical, 2):
        assert not moved(old, new), (old.name, new.name)


def test_the_planted_slow_down_alone_is_caught(runs, identical):
    for old in identical:
        found = {(each.key.variant, each.verdict) for each in moved(old, runs["slowed"])}
        # The host stalled one warm row of this run, as docs/compare.md says.
        stalled = {("naive", Verdict.FASTER)} if old is runs["same-07"] else set()
        assert found == {("suspect", Verdict.SLOWER)} | stalled
