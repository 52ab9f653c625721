"""`pentathlon.ndimage` against SciPy, on seeded random arguments."""

import inspect

import numpy as np
import pytest
from scipy import ndimage as theirs

from pentathlon import ndimage as ours

MODES = ["reflect", "constant", "nearest", "mirror", "wrap", "grid-wrap"]
TYPES = ["u1", "i2", "u4", "i8", "f4", "f8"]


def arguments_for(name, rank, random):
    """Weights are multiples of 1/8, so that the sums of integers are exact."""
    extents = random.integers(1, 5, rank)
    extents[random.permutation(rank)[3:]] = 1
    origins = [int(random.integers(-(n // 2), (n - 1) // 2 + 1)) for n in extents]
    shared = {"mode": random.choice(MODES), "cval": float(random.choice([0, 7, 2.5]))}
    if name in ("correlate", "convolve"):
        return {"weights": random.integers(0, 3, extents) / 8, "origin": origins, **shared}
    if name.endswith("1d"):
        weights, axis = random.integers(-1, 4, extents[0]) / 8, int(random.integers(-rank, rank))
        return {"weights": weights, "axis": axis, "origin": origins[0], **shared}
    if name != "median_filter":
        shared["mode"] = [*random.choice(MODES, rank)]
    if name == "gaussian_filter":
        orders = random.integers(0, 4, rank) * random.integers(0, 2)
        return {"sigma": random.choice([0, 0.5, 1.3], rank), "order": orders, **shared}
    if name != "uniform_filter":
        shared["cval"] = round(shared["cval"])
    return {"size": extents.tolist(), "origin": origins, **shared}


@pytest.mark.parametrize("name", ours.__all__)
def test_random_calls_give_scipys_results(generator, name):
    for trial in range(150):
        rank = 1 + trial % 5
        dtype = generator.choice(TYPES[-2:] if name == "gaussian_filter" else TYPES)
        x = generator.integers(0, 40, generator.integers(3, 7, rank)).astype(dtype)
        x = x.T if trial % 2 else x
        given = arguments_for(name, rank, generator)
        given["output"] = generator.choice([None, None, "f8"])
        found, expected = (getattr(each, name)(x, **given) for each in (ours, theirs))
        assert found.dtype == expected.dtype
        tolerance = {"f4": 2e-3, "f8": 1e-10}.get(found.dtype.str[1:], 0)
        np.testing.assert_allclose(found, expected, tolerance, tolerance, err_msg=repr(given))


@pytest.mark.parametrize("name", ours.__all__)
def test_the_signatures_are_scipys(name):
    own, wanted = (inspect.signature(getattr(each, name)).parameters for each in (ours, theirs))
    listed = [(each.name, each.default, each.kind) for each in wanted.values()]
    assert [(each.name, each.default, each.kind) for each in own.values()][: len(listed)] == listed


def test_a_blur_of_bytes_drops_the_fraction_after_each_axis(generator):
    image = generator.integers(0, 256, (60, 70), np.uint8)
    np.testing.assert_array_equal(ours.gaussian_filter(image, 2), theirs.gaussian_filter(image, 2))


def test_axes_leave_the_others_alone(generator):
    x = generator.random((5, 6, 7))
    found = ours.maximum_filter(x, (2, 4), axes=(2, 0))
    np.testing.assert_array_equal(found, theirs.maximum_filter(x, (4, 1, 2)))


@pytest.mark.parametrize(("shape", "size"), [((3, 3), 10**4), ((3, 4, 3, 2), 20)])
def test_a_mean_goes_axis_by_axis_where_one_call_cannot_serve(generator, shape, size):
    x, outside = generator.random(shape), {"mode": "constant", "cval": 2}
    found, expected = (each.uniform_filter(x, size, **outside) for each in (ours, theirs))
    np.testing.assert_allclose(found, expected)


def test_the_output_may_be_the_input(generator):
    x = generator.random((30, 40))
    expected = theirs.uniform_filter(x, (21, 4))
    assert ours.uniform_filter(x, (21, 4), output=x) is x
    np.testing.assert_allclose(x, expected)


def test_a_weight_of_zero_hides_what_is_not_finite(generator):
    x = generator.choice([1, 2, 3, 4, 5, 6, np.nan, np.inf, -np.inf], (20, 20))
    cross = [[0, 1, 0], [1, -4, 1], [0, 1, 0]]
    np.testing.assert_array_equal(ours.correlate(x, cross), theirs.correlate(x, cross))


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda x: ours.correlate(x + 1j, x), NotImplementedError),
        (lambda x: ours.median_filter(x, footprint=np.eye(2)), NotImplementedError),
        (lambda x: ours.median_filter(np.ones((3,) * 4), 2), NotImplementedError),
        (lambda x: ours.correlate(x, [1, 2]), RuntimeError),
        (lambda x: ours.minimum_filter(x), RuntimeError),
        (lambda x: ours.uniform_filter(x, mode="edge"), RuntimeError),
        (lambda x: ours.uniform_filter(x, origin=2), ValueError),
        (lambda x: ours.gaussian_filter(x, 1, axes=2), ValueError),
    ],
)
def test_what_is_not_served_or_wrong_is_refused(call, error):
    with pytest.raises(error) as raised:
        call(np.ones((4, 4)))
    assert isinstance(raised.value, NotImplementedError) == (error is NotImplementedError)
