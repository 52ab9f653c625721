"""The peers' cases are the suites' cases, and their references are right."""

import json
import subprocess
from itertools import product

import numpy as np
import pytest

from pentathlon_cli.peers import resolve, stencil
from pentathlon_cli.peers.catalogue import find_case


def test_the_resolve_reference_keeps_the_first_of_the_best_assigned():
    assigned = np.array([[[1, 1, 0, 0], [1, 1, 0, 0], [0, 1, 1, 0]]])
    gain = np.array([[[1.0, 5, 9, 1], [2, 5, 9, 2], [3, 4, -7, 3]]])
    kept = [[[0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0]]]
    assert resolve.reference(assigned, gain).tolist() == kept


@pytest.mark.parametrize("name", stencil.CASES)
def test_the_stencil_reference_is_a_plain_loop_over_the_windows(name):
    case = stencil.CASES[name]
    task = case.task(60, 1)
    padded = np.pad(task.inputs[0], [(reach, reach) for reach in case.halo])
    windows = np.lib.stride_tricks.sliding_window_view(padded, case.window)[case.kept]
    for number, expected in enumerate(task.expected):
        assert expected.shape == windows.shape[:3]
        for index in product(*map(range, expected.shape)):
            window = windows[index].astype(float)
            answer = (window * case.weights[number]).sum() if case.weights else window.max()
            assert abs(expected[index] - answer) <= task.bound


@pytest.mark.parametrize("problem", ["resolve", "stencil"])
def test_each_case_moves_as_many_bytes_as_the_suites(build_dir, problem):
    program = build_dir / "bin" / f"bench_{problem}"
    if not program.exists():
        pytest.skip(f"this build has no {program.name}")
    flags = ["--size", "6", "--benchmark_filter=/floor/warm/", "--benchmark_format=json"]
    answer = subprocess.run([program, *flags], capture_output=True, check=False)
    if answer.returncode == 4:
        pytest.skip("there is no device")
    entries = {each["case"]: each for each in json.loads(answer.stdout)["benchmarks"]}
    assert len(entries) >= 7
    for name, entry in entries.items():
        case = find_case(problem, name)
        assert (case.task(6, 1).bytes, case.size_unit) == (entry["bytes"], entry["size_unit"]), name
