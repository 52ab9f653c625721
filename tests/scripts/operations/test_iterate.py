"""`iterate` against as many calls of `stencilfun`."""

import numpy as np
import pytest

import pentathlon as pt

BOUNDARIES = ["constant", "nearest", "wrap", "reflect", "mirror"]
HALVES = np.array([1, 2, 1]) / 4


@pytest.mark.parametrize(
    ("function", "window", "shape", "dtype"),
    [
        (np.arange(9).reshape(3, 3) / 32, None, (70, 90), "f8"),
        (np.ones((3, 3, 3), "f4") / 2, None, (9, 8, 20), "f4"),
        ([1, -2, 1, 3], None, (50,), "i4"),
        (pt.Separable(HALVES, HALVES), None, (20, 30), "f8"),
        ("max", (3, 3), (40, 50), "?"),
        ("min", (5, 5), (40, 50), "i2"),
        ("median", (3, 3), (40, 50), "u1"),
        ("sum", (2, 3), (10, 12), "i4"),
    ],
)
@pytest.mark.parametrize("order", ["C", "F"])
def test_steps_equal_single_calls(generator, function, window, shape, dtype, order):
    start = generator.integers(0, 2, shape).astype(dtype, order=order)
    for steps, boundary in enumerate(BOUNDARIES, 1):
        expected = x = start.copy(order)
        for _ in range(steps):
            expected = pt.stencilfun(function, expected, window, "same", 1, boundary, 1)
        for variant in ("auto", "naive"):
            found = pt.iterate(function, x, window, steps, boundary, 1, variant=variant)
            np.testing.assert_array_equal(found, expected, strict=True)
        np.testing.assert_array_equal(x, start)


def test_fused_steps_in_place(generator):
    x = generator.integers(0, 256, (100, 300), np.uint8)
    expected = pt.stencilfun("max", x, (11, 11), "same")
    assert pt.iterate("max", x, (3, 3), 5, variant="fused", out=x) is x
    np.testing.assert_array_equal(x, expected)


def test_no_steps_give_a_copy_and_no_cells_an_empty_array():
    x = np.arange(4.0)
    same = pt.iterate(HALVES, x, steps=0)
    assert same is not x
    np.testing.assert_array_equal(same, x)
    assert pt.iterate(HALVES, np.zeros((0, 3)), steps=4).shape == (0, 3)


@pytest.mark.parametrize("steps", [-1, 1.5, "3", (1, 2)])
def test_bad_steps_are_named(steps):
    with pytest.raises(ValueError, match="`steps`"):
        pt.iterate(HALVES, [1.0, 2.0], steps=steps)


def test_integers_that_could_wrap_are_refused_and_stay():
    x = np.ones(5, np.int64)
    with pytest.raises(ValueError, match="sums grow with each step"):
        pt.iterate("sum", x, 3, 50, out=x)
    assert x.tolist() == [1] * 5
    with pytest.raises(ValueError, match="too large for steps"):
        pt.iterate([1, -1], np.uint64([2**63, 2**63 + 5]), steps=2, boundary="wrap")
