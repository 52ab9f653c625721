"""The peers' cases are the suites' cases, and their references are right."""

import json
import subprocess
from itertools import product

import numpy as np
import pytest
from scipy import ndimage

from pentathlon.bench.peers import resolve
from pentathlon.bench.peers.catalogue import make_case


def test_the_resolve_reference_keeps_the_first_of_the_best_assigned():
    assigned = np.array([[[1, 1, 0, 0], [1, 1, 0, 0], [0, 1, 1, 0]]])
    gain = np.array([[[1.0, 5, 9, 1], [2, 5, 9, 2], [3, 4, -7, 3]]])
    kept = [[[0, 1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0]]]
    assert resolve.reference(assigned, gain).tolist() == kept


def expect_a_plain_loop_over_the_windows(case):
    task = case.task(60, 1)
    padded = np.pad(task.inputs[0], [(reach, reach) for reach in case.halo])
    windows = np.lib.stride_tricks.sliding_window_view(padded, case.window)[case.kept]
    for number, expected in enumerate(task.expected):
        assert expected.shape == windows.shape[:3]
        for index in product(*map(range, expected.shape)):
            window = windows[index].astype(float)
            answer = (window * case.weights[number]).sum() if case.weights else window.max()
            if expected.dtype.kind == "u":
                answer = int(answer)
            assert abs(expected[index] - answer) <= task.bound


def test_the_stencil_reference_is_a_plain_loop_over_the_windows(cases):
    for described in cases("stencil", [60]).values():
        if "function" not in described["definition"]:
            expect_a_plain_loop_over_the_windows(make_case("stencil", described["definition"]))


def test_a_large_window_has_the_function_and_the_extents_of_its_name(cases):
    made = {
        name: make_case("stencil", each["definition"])
        for name, each in cases("stencil", [6400]).items()
    }
    point = np.zeros((1, 80, 80), np.float32)
    point[0, 40, 40] = 1
    for name, side in (("gauss17x17-f32", 17), ("weights21x21-f32", 21), ("max11x11-f32", 11)):
        spread = np.empty_like(point)
        made[name].apply(ndimage, point, made[name].weights, spread)
        assert np.count_nonzero(spread) == side**2
    volume = made["median5x5x5-u16"].task(6400, 1)
    assert volume.expected[0][2, 2, 2] == np.median(volume.inputs[0][:5, :5, :5])


def test_a_definition_arrives_with_its_axes_in_numpys_order(cases):
    size = 1701 * 1701 * 11
    made = {
        name: make_case("stencil", described["definition"])
        for name, described in cases("stencil", [12, size]).items()
    }
    strided, sobel = made["conv5x5-f32-stride2"], made["sobel-f32"]
    assert (strided.shape(12), strided.shape(size)) == ((1, 3, 4), (11, 1701, 1701))
    assert (strided.window, strided.stride) == ((1, 5, 5), (1, 2, 2))
    assert sobel.weights[0].tolist() == [[[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]]]
    assert made["box3x3x3-f32"].weights[0].sum() == 27
    assert (made["max3x3-u8"].element_type, made["max3x3-u8"].weights) == ("uint8", [])


@pytest.mark.parametrize("problem", ["resolve", "stencil"])
def test_each_case_moves_as_many_bytes_as_the_suites(bench, cases, problem):
    flags = ["--size", "6", "--benchmark_filter=/floor/warm/", "--benchmark_format=json"]
    answer = subprocess.run([bench(problem).path, *flags], capture_output=True, check=False)
    if answer.returncode == 4:
        pytest.skip("there is no device")
    entries = {each["case"]: each for each in json.loads(answer.stdout)["benchmarks"]}
    for name, described in cases(problem, [6]).items():
        task = make_case(problem, described["definition"]).task(6, 1)
        assert task.bytes == entries[name]["bytes"], name


def test_the_reference_of_time_steps_equals_single_steps(cases):
    for described in cases("stencil", [6000], 1).values():
        case = make_case("stencil", described["definition"])
        task = case.task(6000, 1)
        field = task.inputs[0].astype(float)
        for _ in range(case.steps):
            mode = "wrap" if case.is_periodic else "constant"
            field = ndimage.correlate(field, case.step.weights[0], mode=mode)
        assert np.abs(task.expected[0] - field).max() <= task.bound / 2
        assert task.bytes == 2 * case.steps * task.inputs[0].nbytes
