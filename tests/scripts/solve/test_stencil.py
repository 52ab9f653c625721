import json
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.ndimage
import scipy.signal
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image


def reduced(array, window, op, shape="full", stride=1, padding=0):
    margins = {"full": lambda w: (w - 1, w - 1), "same": lambda w: ((w - 1) // 2, w // 2)}
    padded = np.pad(array, [margins[shape](w) for w in window], constant_values=padding)
    windows = sliding_window_view(padded, window)[(slice(None, None, stride),) * array.ndim]
    return getattr(np, op)(windows, axis=tuple(range(-array.ndim, 0)))


def test_known_answers(gives, known):
    for case in known["stencil"]:
        if "weights" in case and "preprocess" not in case:
            line = f"stencil --shape {case['shape']} --stride {case.get('stride', 1)}"
            gives(np.float64(case["output"]), line, input=case["input"], weights=case["weights"])
    valid_sum = "stencil --op sum --shape valid --window"
    gives(np.uint64([600]), f"{valid_sum} 3", input=np.uint8([200] * 3))
    gives(np.full((100, 100), 10201.0), f"{valid_sum} 101,101", input=np.ones((200, 200)))


@pytest.mark.parametrize(("order", "weight_type"), [("C", "f4"), ("F", "f8")])
def test_weights_slide_over_each_slice(gives, generator, order, weight_type):
    array = generator.integers(-9, 9, (21, 17, 3)).astype("f4", order=order)
    weights = generator.integers(-9, 9, (5, 4)).astype(weight_type, order=order)
    expected = scipy.signal.correlate(array, weights[:, :, None], method="direct")[::2, :, ::2]
    gives(expected.astype(weight_type), "stencil --stride 2,1,2", input=array, weights=weights)


def test_a_race_on_matlab_variables(solve, generator, pentathlon, build_dir):
    array, weights = generator.normal(size=(40, 30)), generator.normal(size=(5, 5))
    scipy.io.savemat("a.mat", {"A": array, "W": weights})
    ended = solve("stencil --input a.mat:A --weights a.mat:W --shape same --race --out b.mat")
    expected = scipy.signal.correlate2d(array, weights, "same")
    np.testing.assert_allclose(scipy.io.loadmat("b.mat")["output"], expected, atol=1e-13)
    # spmv is listed only in a build with Kokkos Kernels.
    listed = json.loads(pentathlon("list", "--format", "json", "--build-dir", build_dir).stdout)
    assert all(word in ended.out for word in ("naive", "tiled", "registers", *listed["stencil"]))


@pytest.mark.parametrize(
    ("dtype", "op", "padding", "padded_with", "result_type"),
    [
        ("i1", "sum", "-300", -300, "i8"),
        ("?", "sum", "0", 0, "u8"),
        ("u8", "min", str(2**64 - 2), 2**64 - 2, "u8"),
        ("i2", "max", "-inf", -(2**15), "i2"),
        ("?", "min", "1", True, "?"),
        ("f2", "max", "-inf", -np.inf, "f2"),
        ("f8", "min", "0.1", 0.1, "f8"),
    ],
)
def test_reductions_and_their_types(gives, generator, dtype, op, padding, padded_with, result_type):
    array = generator.integers(-20, 9, (11, 8)).astype(dtype)
    if array.dtype.kind == "f":
        array[4, 4] = np.nan
    padded_with = np.array(padded_with, result_type)
    expected = reduced(array.astype(result_type), (2, 3), op, "same", 2, padded_with)
    line = f"stencil --op {op} --window 2,3 --shape same --stride 2 --padding {padding}"
    gives(expected, line, input=array)


@pytest.mark.parametrize("mode", ["constant", "nearest", "wrap", "reflect", "mirror"])
def test_boundaries_are_scipys_also_for_windows_larger_than_the_array(gives, generator, mode):
    array, line = (
        generator.integers(0, 99, (6, 4)).astype("f8"),
        f"stencil --shape same --boundary {mode}",
    )
    for window in ((3, 3), (15, 11)):
        weights = generator.integers(-9, 9, window).astype("f8")
        gives(
            scipy.ndimage.correlate(array, weights, mode=mode), line, input=array, weights=weights
        )
    expected = scipy.ndimage.maximum_filter(array, (15, 11), mode=mode)
    gives(expected, f"{line} --op max --window 15,11", input=array)


def test_each_axis_has_its_own_boundary(gives, generator):
    array = generator.integers(0, 99, (5, 4, 3))
    padded = np.pad(
        np.pad(array, ((1, 1), (0, 0), (0, 0)), "wrap"), ((0, 0), (2, 2), (0, 0)), "edge"
    )
    expected = sliding_window_view(padded, (3, 5, 1)).sum(axis=(3, 4, 5))
    gives(
        expected,
        "stencil --op sum --window 3,5 --shape same --boundary wrap,nearest,constant",
        input=array,
    )


@pytest.mark.parametrize(("dtype", "side"), [("u1", 3), ("u1", 5), ("u2", 3), ("i8", 7), ("f4", 5)])
def test_medians_are_scipys(gives, generator, dtype, side):
    array = generator.integers(0, 256, (30, 20)).astype(dtype)
    line = f"stencil --op median --window {side},{side} --shape same --boundary reflect"
    gives(scipy.ndimage.median_filter(array, side), line, input=array)


def test_the_median_of_an_even_window_is_the_upper_one_and_passes_nan_on(gives):
    array = np.array([4, 1, 3, 2, np.inf, np.nan])
    gives(np.array([3, 3, np.nan]), "stencil --op median --window 4 --shape valid", input=array)


def test_an_infinity_spoils_only_its_own_large_windows(gives):
    array = np.ones((60, 50))
    array[20, 20], array[45, 9] = np.inf, np.nan
    ended = gives(reduced(array, (21, 9), "sum"), "stencil --op sum --window 21,9", input=array)
    assert "(separable)" in ended.out


@pytest.mark.parametrize(("dtype", "tolerance"), [("f4", 1e-4), ("f8", 1e-12), ("u2", 1e-12)])
@pytest.mark.parametrize("sigmas", [(2.0,), (0.7, 9.3, 0)])
def test_a_gaussian_is_scipys(solve, generator, dtype, tolerance, sigmas):
    array = generator.integers(0, 256, (30, 50, 3)).astype(dtype)
    line = f"stencil --gaussian {','.join(map(str, sigmas))} --shape same --boundary reflect"
    ended = solve(f"{line} --out out.npy", input=array)
    expected = scipy.ndimage.gaussian_filter(array.astype(float), np.resize(sigmas, 3))
    assert np.load("out.npy").dtype == ("f4" if dtype == "f4" else "f8")
    np.testing.assert_allclose(np.load("out.npy"), expected, rtol=tolerance)
    assert "(separable)" in ended.out


def test_a_gaussian_needs_one_sigma_or_one_for_each_axis(refusal):
    cube = np.ones((4, 4, 3))
    assert "has 3 axes, but --gaussian has 2" in refusal("stencil --gaussian 1,1", input=cube)
    for sigma in ("-1", "nan", "1e9"):
        assert "sigma must be from 0" in refusal(f"stencil --gaussian={sigma}", input=cube)


@pytest.mark.parametrize(
    ("function", "variant"),
    [
        ("--weights w.npy", "blocked"),
        ("--gaussian 1", "separable"),
        ("--op median --window 4,6", "network"),
        ("--op median --window 9,12", "ranks"),
    ],
)
def test_a_race_checks_the_variant_that_knows_the_function(solve, generator, function, variant):
    np.save("w.npy", generator.random((6, 9)))
    ended = solve(f"stencil {function} --padding 2 --race", input=generator.random((40, 30)))
    assert f"picked {variant}" in ended.out


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize("function", ["--op sum --window 1000000", "--weights w.npy"])
def test_a_long_window_does_not_drift(solve, dtype, function):
    np.save("w.npy", np.ones(10**6, dtype))
    tenths = np.full(10**6 + 2, 0.1, dtype)
    solve(f"stencil {function} --shape valid", input=tenths)
    exact = float(tenths[0]) * 10**6
    np.testing.assert_allclose(np.load("out.npy"), exact, rtol=256 * np.finfo(dtype).eps)


def test_a_race_accepts_any_order_under_overflow(solve, generator):
    array = generator.choice([1e308, -1e308, 1.0, -np.inf], (20, 20), p=[0.1, 0.02, 0.87, 0.01])
    assert "wrong" not in solve("stencil --op sum --window 9,9 --race", input=array).out


STAMPS = 1_700_000_000_000_000_001 + np.array([0, 1, 6, 8])


def test_large_integer_sums_are_exact_if_they_fit(gives):
    line = "stencil --op sum --window 2 --shape valid"
    signed = np.array([2**63 - 1, -(2**63), 0, -5, 2**63 - 1, 0])
    gives(np.array([-1, -(2**63), -5, 2**63 - 6, 2**63 - 1]), line, input=signed)
    gives(np.uint64([2**64 - 1, 2**63 + 4]), line, input=np.uint64([2**63, 2**63 - 1, 5]))


@pytest.mark.parametrize(
    ("function", "array"),
    [
        ("--op sum --window 2", np.array([2**63 - 1, 1])),
        ("--op sum --window 2", np.array([-(2**63), -1])),
        ("--op sum --window 2", np.uint64([2**63, 2**63])),
        (f"--op sum --window 3 --padding {2**62}", np.int8([1])),
        ("--op sum --window 6 --boundary wrap", STAMPS),
        ("--weights w.npy", STAMPS),
    ],
)
def test_an_integer_sum_that_does_not_fit_is_refused(command, build_dir, function, array):
    np.save("w.npy", [3, 3])
    ended = command(f"stencil {function}", build_dir, input=array)
    assert ended.code == 2
    assert "input.npy: a window's sum is about" in ended.err
    assert not Path("out.npy").exists()


@pytest.mark.parametrize("stamps", [STAMPS, STAMPS.astype("u8") + np.uint64(2**63)])
def test_whole_weights_keep_time_stamps_exact(gives, stamps):
    given = {"input": stamps, "weights": [-1.0, 1.0]}
    gives(np.array([1, 5, 2]), "stencil --shape valid --padding nan", **given)
    gives(np.array([1, 5, 2, -8]), "stencil --shape same --boundary wrap", **given)
    gives(np.array([1, 5, 2, np.nan]), "stencil --shape same --padding nan", **given)
    gives(np.array([np.nan, 5, np.nan]), "stencil --stride 2 --padding nan", **given)


def test_a_race_on_whole_weights(gives):
    gives(np.array([4, -3]), "stencil --shape valid --race", input=STAMPS, weights=[1, -2, 1])


def test_large_integers_are_never_rounded(refusal, command, build_dir):
    assert "would be rounded" in refusal("stencil", input=STAMPS, weights=[0.5, 0.5])
    assert "weights.npy: holds 17" in refusal("stencil", input=[0.5], weights=STAMPS)
    assert "2^63 or more" in refusal("stencil", input=np.uint64([2**63]), weights=[1])
    assert "hold --padding 0.5" in refusal("stencil --padding .5", input=STAMPS, weights=[1, 1])
    np.savetxt("stamps.txt", STAMPS, "%d")
    for op in ("sum", "max", "median"):
        ended = command(f"stencil --input stamps.txt --op {op} --window 2 --padding nan", build_dir)
        assert (ended.code, "cannot hold --padding" in ended.err) == (2, True)


def test_whole_numbers_in_text_take_a_fractional_padding(gives):
    Path("a.txt").write_text("1 2\n")
    gives(np.array([[1.5, 3, 2.5]]), "stencil --input a.txt --op sum --window 1,2 --padding .5")


def test_a_window_slides_across_a_vector_only_if_both_axes_are_stated(gives, refusal):
    row = np.array([[1.0, 2.0]])
    assert "as --window 1,2 does" in refusal("stencil --op sum --window 2", input=row)
    Path("column.txt").write_text("1\n1\n")
    assert "transpose one" in refusal("stencil --weights column.txt", input=row)
    gives(np.vstack([row, row]), "stencil --op sum --window 2,1", input=row)
    gives(np.vstack([row, row]), "stencil", input=row, weights=np.ones((2, 1)))


def test_refusals(refusal):
    line, cube = "stencil --op max --window 2", np.ones((2, 2, 2), "u1")
    assert "input.npy: has shape 1×2×2×2 (rank 4)" in refusal(line, input=[cube])
    assert "uint8, which cannot hold --padding -1" in refusal(f"{line} --padding -1", input=cube)
    assert "too large for float32" in refusal(f"{line} --padding 1e39", input=np.float32([1]))
    assert "'x' is not a number" in refusal(f"{line} --padding x", input=cube)
    assert "--stride: has 2 values" in refusal(f"{line} --stride 1,1", input=cube)
    assert "--boundary: has 2" in refusal(f"{line} --boundary wrap,wrap", input=cube)
    assert '"edge" is not one of' in refusal(f"{line} --boundary edge", input=cube)
    assert "axis 0 is empty" in refusal(f"{line} --boundary wrap", input=np.ones(0))
    assert "is 0 on axis 1" in refusal(f"{line},0", input=cube)
    assert "a.csv: a .csv file has two axes" in refusal(f"{line} --out a.csv", input=cube)
    assert "--window go together" in refusal("stencil --op sum", input=cube)
    assert "weights.npy: has shape 0" in refusal("stencil", input=cube, weights=[])
    assert "GB of host memory" in refusal(f"{line},{10**15}", code=4, input=cube)


def test_the_window_that_was_used_is_shown(solve):
    line, matrix = "stencil --op max --window", np.ones((4, 4))
    assert "Window: 3×1 (along axis 0 only; --window 3,3 " in solve(f"{line} 3", input=matrix).out
    assert "Window: 3×1\n" in solve(f"{line} 3,1", input=matrix).out
    assert "Window: 3\n" in solve(f"{line} 3", input=matrix[0]).out


@pytest.mark.parametrize("options", ["1000000,1000000 --shape same", "2000,2000", "9,9,999999"])
def test_a_window_that_is_nearly_all_padding_is_refused(refusal, options):
    message = refusal(f"stencil --op max --window {options}", input=np.ones((5, 5), "u1"))
    assert "padding alone; the limit is 10000000000" in message


def test_a_window_may_be_much_larger_than_the_array(gives):
    gives(
        np.full((5, 5), 25.0),
        "stencil --op sum --window 999,999 --shape same",
        input=np.ones((5, 5)),
    )


def test_a_colour_image_is_blurred_channel_by_channel(solve, command, build_dir, generator):
    photo = generator.integers(0, 256, (6, 9, 3), np.uint8)
    Image.fromarray(photo).save("photo.png")
    line = "stencil --input photo.png --shape valid --out blurred.png"
    weights = np.array([[0.25, 0.75]])
    assert "--round" in command(line, build_dir, weights=weights).err
    solve(f"{line} --round", weights=weights)
    expected = np.rint(0.25 * photo[:, :-1] + 0.75 * photo[:, 1:]).astype(np.uint8)
    np.testing.assert_array_equal(np.asarray(Image.open("blurred.png")), expected, strict=True)


@pytest.mark.parametrize("flags", ["--steps 0", "--steps 7", "--steps 7 --race"])
def test_steps_apply_the_stencil_again_and_again(gives, generator, flags):
    array = generator.integers(-9, 9, (40, 30)).astype("f8")
    weights = generator.integers(-2, 3, (3, 3)).astype("f8")
    expected = array
    for _ in range(int(flags.split()[1])):
        expected = scipy.ndimage.correlate(expected, weights, mode="reflect")
    gives(expected, f"stencil --boundary reflect {flags}", input=array, weights=weights)


def test_steps_keep_the_extents(refusal):
    for flag in ("--shape full", "--stride 2"):
        assert "--steps" in refusal(f"stencil --op max --window 3 --steps 2 {flag}", input=[1, 2])
