"""Python functions as stencils, against the same functions on NumPy's windows.

Compiling takes seconds, so each test packs much into one function.
"""

import math

import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view

import pentathlon as pt


def on_each_window(function, inputs, window):
    """For the shape "valid". Returns an array for each result."""
    windows = [sliding_window_view(each, window) for each in inputs]
    shape = windows[0].shape[: len(window)]
    with np.errstate(all="ignore"):
        results = [function(*(each[at] for each in windows), *at) for at in np.ndindex(shape)]
    return [np.reshape(each, shape) for each in zip(*results, strict=True)]


def test_arithmetic_on_floats_and_reductions(generator):
    weights = generator.random((3, 2))

    def function(x, y, i, j):
        total = 0
        for each in y[0]:
            total += each**2
        scaled = y * 1.0
        scaled[1:] *= 2
        total += scaled.sum()
        return (
            x[1, 1] / 2 + (x[0, 1] + x[-1, 1]) / 4 - np.exp(-abs(x[0, 0])),
            (x * weights).sum() + x[:, 0] @ y[:, 1] + total,
            pt.where((x.max() > 0.9) | (j > i), np.median(y), x.mean(axis=0).min()),
            np.hypot(x[0, 0], y[0, 0]) ** 1.5 + y[0, 0] // 0.3 + y[1, 0] % -0.3 + np.std(y),
            np.clip(np.median(y[:, 0]), -0.2, 0.5) * np.sign(y[2, 1]) + np.count_nonzero(y > 0),
        )

    inputs = generator.random((9, 8), np.float32), generator.normal(size=(9, 8))
    found = pt.stencilfun(function, inputs, (3, 2), "valid")
    assert [each.dtype.name for each in found] == ["float32", *["float64"] * 4]
    for each, expected in zip(found, on_each_window(function, inputs, (3, 2)), strict=True):
        np.testing.assert_allclose(each, expected, atol=1e-6)


def test_integers_follow_numpys_rules(generator):
    mask = np.int8(15)

    def function(x, b, i):
        return (
            x[0] + x[1] * x[2],
            x[0] // x[1] + x[1] % x[2],
            (x[0] >> (x[1] & mask)) ^ (x[0] << (x[2] & mask)) ^ ~x[1],
            x.sum() * i + x[0] * np.where(x[1] > 0, 100, 1),
            ~b[0] & b.any() | (x[0] < 300),
            np.minimum(x[0], x[1]) ** (x[2] & (mask >> np.int8(2))),
        )

    x = generator.choice([-128, -1, 0, 1, 5, -7, 127], 300).astype(np.int8)
    inputs = x, generator.random(300) < 0.3
    found = pt.stencilfun(function, inputs, 3, "valid")
    assert [each.dtype.char for each in found] == [*"bbbl?b"]
    for each, expected in zip(found, on_each_window(function, inputs, (3,)), strict=True):
        np.testing.assert_array_equal(each, expected)


def test_new_numbers_and_tables_need_no_new_compile(generator, capfd):
    def function_for(scale, table):
        return lambda x, i: table[i, x[0, 0]] / scale + x[1, 0] / 2

    x = np.asfortranarray(generator.integers(-3, 3, (7, 5)))
    for trial, scale in enumerate([3, 2, 0.5]):
        table = generator.random((7, 3 + trial))
        function = function_for(scale, table)
        for _ in range(2):
            found = pt.stencilfun(function, x, (2, 1), "same", boundary="wrap")
            expected = np.take_along_axis(table, x, 1) / scale + np.roll(x, -1, 0) / 2
            np.testing.assert_allclose(found, expected)
            table += 1
        assert "compiling" not in capfd.readouterr().err or trial == 0
    assert found.flags.f_contiguous
    with pytest.raises(ValueError, match="out of range"):
        pt.stencilfun(function, x + 5, (2, 1), "same", out=found)
    np.testing.assert_allclose(found, expected)


def test_what_a_function_reads_elsewhere_is_read_anew(tmp_path):
    file = str(tmp_path / "scale.npy")
    for scale in (2.0, 5.0):
        np.save(file, scale)
        assert pt.stencilfun(lambda x: x[0] * np.load(file), [1.0], 1) == [scale]


def test_the_game_of_life_stays_in_bytes():
    def life(x):
        around = x.sum() - x[1, 1]
        return pt.where((around == 3) | (around == 2) & (x[1, 1] == 1), 1, 0)

    glider = np.zeros((20, 300), np.uint8)
    glider[[0, 1, 2, 2, 2], [1, 2, 0, 1, 2]] = 1
    found = pt.iterate(life, glider, (3, 3), 88, "wrap")
    np.testing.assert_array_equal(found, np.roll(glider, (22, 22), (0, 1)), strict=True)


def test_a_wave_changes_two_fields_and_widens_one_of_integers(generator):
    def leap(u, before, c):
        return 2 * u[1] - before[1] + c[1] * (u[0] - 2 * u[1] + u[2]), u[1]

    u, before, c = generator.random(50), np.zeros(50, np.int32), generator.random(50) / 2
    expected = u.copy(), before
    for _ in range(9):
        padded = np.pad(expected[0], 1, constant_values=1)
        expected = 2 * expected[0] - expected[1] + c * np.diff(padded, 2), expected[0]
    out = u, np.empty(50)
    assert pt.iterate(leap, (u, before, c), 3, 9, padding=1, out=out)[0] is u
    np.testing.assert_allclose(out, expected)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda x: x[0] if x[1] > 0 else x[2], "pt.where"),
        (lambda x: max(x[0], x[1]), "np.maximum"),
        (lambda x: math.exp(x[0]), "np.exp"),
        (lambda x: x[3], r"the window has shape \(3,\)"),
        (lambda x: x * 2, r"an array of shape \(3,\)"),
        (lambda x: None, "returns nothing"),
        (lambda x: np.fft.fft(x), "np.fft"),
        (lambda x: x[0] << 1, "np.left_shift on float64"),
        (lambda x: x[x > 0].sum(), "pt.where"),
        (lambda x, i, j: x[0], "up to 1 indices"),
    ],
)
def test_what_cannot_be_traced_is_named(function, words):
    with pytest.raises(ValueError, match=words):
        pt.stencilfun(function, np.ones(5), 3)
