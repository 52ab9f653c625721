"""GPU arrays and repeated calls. Without a GPU, a stand-in library keeps arrays in host memory."""

import contextlib
import gc
import importlib
import operator
import weakref

import numpy as np
import pytest

import pentathlon as pt
from pentathlon import ndimage
from pentathlon.operations import array_libraries, kinds


class Boxed:
    """An array that NumPy cannot read."""

    def __init__(self, array):
        self.array, self.shape = array, array.shape

    def __dlpack__(self, **_):
        raise BufferError

    def __eq__(self, other):
        return Boxed(self.array == other)

    def __ne__(self, other):
        return Boxed(self.array != other)

    def __itruediv__(self, other):
        self.array /= other
        return self

    __hash__ = None

    def __getattr__(self, name):
        if name not in ("sum", "min", "max"):
            raise AttributeError(name)
        return getattr(self.array, name)


class StandIn(array_libraries.ArrayLibrary):
    device_type = array_libraries.DLPACK_CPU
    copies_to_host = 0

    def device(self, _boxed):
        return 0

    def signature(self, boxed):
        return self.layout(boxed)

    def layout(self, boxed):
        return array_libraries.Layout(
            *operator.attrgetter("shape", "strides", "dtype")(boxed.array)
        )

    def address(self, boxed):
        return boxed.array.ctypes.data

    def stream(self, _device):
        return 0

    def on_device(self, _device):
        return contextlib.nullcontext()

    def allocator(self, layout, _device):
        shape, strides, dtype = layout
        size = int(np.prod(shape)) * dtype.itemsize
        return lambda: Boxed(np.ndarray(shape, dtype, bytearray(b"{" * size), 0, strides))

    def view(self, boxed, offset, layout):
        return Boxed(array_libraries.NUMPY.view(boxed.array, offset, layout))

    def copy(self, target, source):
        np.copyto(target.array, source.array, casting="unsafe")

    def to_host(self, boxed):
        self.copies_to_host += 1
        return boxed.array.copy("K")

    def from_host(self, array, _device):
        return Boxed(array.copy("K"))

    def csr_matrix(self, *parts):
        return array_libraries.NUMPY.csr_matrix(*(each.array for each in parts))


STAND_IN = StandIn()
array_libraries.LIBRARIES[Boxed.__module__, "Boxed"] = lambda: STAND_IN


class Kind:
    """One library's way to and from NumPy."""

    def __init__(self, name):
        self.name = name
        self.library = STAND_IN
        if name != "stand-in":
            if pt.backend() in ("openmp", "serial"):
                pytest.skip("needs a GPU build")
            self.module = pytest.importorskip(name)
            array_class = self.module.ndarray if name == "cupy" else self.module.Tensor
            self.library = array_libraries.library_of(array_class)

    def put(self, array):
        return self.library.from_host(np.array(array, order="K"), 0)

    def get(self, array):
        assert array_libraries.library_of(type(array)) is self.library
        return self.library.to_host(array)


@pytest.fixture(params=["stand-in", "cupy", "torch"])
def kind(request):
    return Kind(request.param)


@pytest.fixture(params=["cupy", "torch"])
def real_kind(request):
    return Kind(request.param)


WEIGHTS = np.arange(-7, 8, dtype=np.float32).reshape(3, 5) / 16
BLUR = np.array([1, 2, 1]) / 4


def blend(x, y):
    return x[0, 1] + 2 * y[1, 1], x[2, 2] > y[0, 0]


#: Each gets two matrices, and `put` for further arrays. None of them waits.
CALLS = {
    "sort": lambda x, y, put: pt.sort(x),
    "sort columns": lambda x, y, put: pt.sort(x, axis=0, descending=True),
    "sort all": lambda x, y, put: pt.sort(keys=x, axis=None),
    "sort in place": lambda x, y, put: pt.sort(x, out=x),
    "argsort": lambda x, y, put: pt.argsort(x),
    "argsort columns": lambda x, y, put: pt.argsort(x, 0),
    "weights": lambda x, y, put: pt.stencilfun(WEIGHTS, x, shape="same", boundary="wrap"),
    "own weights": lambda x, y, put: pt.stencilfun(put(WEIGHTS), x, stride=2),
    "separable": lambda x, y, put: pt.stencilfun(pt.Separable(BLUR, BLUR), x),
    "sum": lambda x, y, put: pt.stencilfun("sum", x, (3, 4)),
    "max over its input": lambda x, y, put: pt.stencilfun("max", x, (3, 3), "same", out=x),
    "steps": lambda x, y, put: pt.iterate("min", x, (3, 3), 2, "nearest"),
    "resolve": lambda x, y, put: pt.resolve(put(np.indices((12, 35)).sum(0) % 3 > 0), x, 4),
    "extract": lambda x, y, put: pt.extract(x, (1, 2), (9, 30)),
    "insert": lambda x, y, put: pt.insert(pt.extract(y, (0, 0), (3, 4)), (1, 1), (4, 5), x),
    "correlate": lambda x, y, put: ndimage.correlate(x, put(WEIGHTS), origin=(1, -1)),
    "convolve": lambda x, y, put: ndimage.convolve(x, put(WEIGHTS[:2]), y, "constant", 0.5),
    "convolve1d": lambda x, y, put: ndimage.convolve1d(x, put(WEIGHTS[0]), 0, np.float64),
    "gaussian": lambda x, y, put: ndimage.gaussian_filter(x, 1.5),
    "uniform": lambda x, y, put: ndimage.uniform_filter(x, (3, 4)),
    "long uniform": lambda x, y, put: ndimage.uniform_filter(x, 98),
    "minimum": lambda x, y, put: ndimage.minimum_filter(x, 4),
    "median": lambda x, y, put: ndimage.median_filter(x, 3, output=y),
}


def assert_alike(found, expected):
    assert (found.shape, found.dtype) == (expected.shape, expected.dtype)
    if expected.dtype.kind == "f":
        np.testing.assert_allclose(found, expected, rtol=1e-5, atol=1e-4)
    else:
        np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("dtype", ["float32", "uint8", "int16"])
@pytest.mark.parametrize("name", CALLS)
def test_a_call_and_its_repeats_give_what_numpy_arrays_give(kind, generator, name, dtype):
    for order in "CCCFF":
        x, y = (np.array(generator.integers(0, 99, (12, 35)), dtype, order=order) for _ in "xy")
        on_gpu = kind.put(x), kind.put(y)
        before = STAND_IN.copies_to_host
        found = CALLS[name](*on_gpu, kind.put)
        assert STAND_IN.copies_to_host == before
        expected = CALLS[name](x, y, np.array)
        assert [found is each for each in on_gpu] == [expected is each for each in (x, y)]
        for each, own in zip((found, *on_gpu), (expected, x, y), strict=True):
            assert_alike(kind.get(each), own)


@pytest.mark.parametrize("dtype", ["float32", "uint8", "int16"])
@pytest.mark.parametrize("name", CALLS)
def test_repeats_on_a_host_give_what_a_plain_call_gives(generator, monkeypatch, name, dtype):
    for _ in range(4):
        plain = generator.integers(0, 99, (2, 12, 35)).astype(dtype)
        repeated = plain.copy()
        found = CALLS[name](*repeated, np.array)
        with monkeypatch.context() as patch:
            patch.setattr(kinds, "_MAX_RECORDED_ON_HOST", -1)
            expected = CALLS[name](*plain, np.array)
        assert (type(found), found.dtype) == (np.ndarray, expected.dtype)
        np.testing.assert_array_equal(found, expected)
        np.testing.assert_array_equal(repeated, plain)


@pytest.mark.parametrize("dtype", [np.uint8, np.float64])
def test_a_repeat_on_a_host_still_checks_its_arrays(dtype):
    flags, gains = np.ones((2, 2), dtype), np.ones((2, 2))
    for _ in range(3):
        pt.resolve(flags, gains, 2)
        pt.sort(gains, out=gains)
    with pytest.raises(ValueError, match="holds 2 at"):
        pt.resolve(2 * flags, gains, 2)
    gains.flags.writeable = False
    for _ in range(3):
        with pytest.raises(ValueError, match="can be written"):
            pt.sort(gains, out=gains)


def test_no_array_waits_for_the_garbage_collector(kind):
    gc.disable()
    try:
        for put in (kind.put, np.array) * 4:
            keys = put(np.int16([2, 1]))
            references = [weakref.ref(each) for each in (keys, pt.sort(keys))]
            del keys
            assert [each() for each in references] == [None, None]
    finally:
        gc.enable()


def test_an_error_shows_the_element(kind):
    with pytest.raises(ValueError, match=r"holds 1\.5 at index 1"):
        pt.sort(kind.put([2, 1]), offsets=kind.put([0, 1.5, 2]))


def test_a_repeat_notices_new_weights_and_options(kind):
    x, weights = kind.put(np.ones(2)), np.ones(1)
    for weight, padding in [(1, 0.0), (2, 0.0), (1, 0.0), (1, -0.0)]:
        weights[0] = weight
        assert kind.get(pt.stencilfun(weights, x)).tolist() == [weight] * 2
        edge = kind.get(pt.stencilfun("min", x, 2, padding=padding))[0]
        assert np.signbit(edge) == np.signbit(padding)


def test_views_and_empty_arrays(kind, generator):
    whole = generator.random((6, 7, 8))
    on_gpu = kind.put(whole)
    for part in (whole[1:, ::2, 3], whole[:, 2:4, ::3].swapaxes(0, 1), whole[0, 0, :0]):
        layout = array_libraries.Layout(part.shape, part.strides, part.dtype)
        view = kind.library.view(on_gpu, part.ctypes.data - whole.ctypes.data, layout)
        assert_alike(kind.get(pt.sort(view, 0)), np.sort(part, 0))
        assert_alike(kind.get(ndimage.maximum_filter(view, 3)), ndimage.maximum_filter(part, 3))
        pt.sort(view, out=view)
        part.sort()
        assert_alike(kind.get(on_gpu), whole)


@pytest.mark.parametrize(
    "call",
    [
        lambda put: pt.sort(put([3, 1, 2, 0]), offsets=put([0, 3, 4])),
        lambda put: pt.extract(put([1, 2, 3]), put([1]), put([3])),
        lambda put: ndimage.maximum_filter(put([1, 2]), put(3), mode="constant", cval=put(7.0)),
        lambda put: ndimage.convolve(put(2.0), put(3.0)),
        lambda put: ndimage.uniform_filter(put(np.ones(200, np.int32)), 49),
        lambda put: pt.sort(put([True, False])),
        lambda put: pt.sort(put(np.float16([2, 1]))),
        lambda put: pt.stencilfun("sum", put([2**60, 3, -5]), 2),
        lambda put: pt.stencilfun([1, -1], put([2**60, 2**60 + 1]), padding=np.nan),
        lambda put: pt.resolve(put([1, 1, 0, 1]), put([2**60, 2**60 + 1, 0, 0]), 2),
        lambda put: pt.fetch(put(np.arange(50.0)), put([7.5, 9])),
        lambda put: pt.visibility(put(np.uint8(1 - np.eye(9))), put([[0.9, 0], [2, 0], [0, 2]])),
        lambda put: pt.visibility(
            put([[0, -1, 0]]), [[0, 0], [0, 0.6]], free="zero", unknown="free"
        ),
        lambda put: ndimage.uniform_filter(put(np.arange(48.0).reshape(2, 3, 4, 2)), 2),
        lambda put: ndimage.median_filter(put(np.eye(4)), footprint=put(np.ones((2, 3)))),
    ],
)
def test_calls_that_look_at_values(kind, call):
    for _ in range(2):
        assert_alike(kind.get(call(kind.put)), call(np.array))


def test_a_sparse_graph(kind):
    pytest.importorskip("scipy")
    grid, points = np.ones((9, 9), bool), [[0.0, 0], [2, 0], [0, 2]]
    graph = pt.visibility(kind.put(grid), points, sparse=True)
    dense = graph.to_dense() if kind.name == "torch" else graph.toarray()
    assert_alike(array_libraries.on_host(dense), pt.visibility(grid, points))


def test_the_input_decides_the_kind(kind):
    assert pt.stencilfun(kind.put([2.0]), np.ones(2)).tolist() == [2, 2]
    out = np.zeros(2)
    for keys in ([2.0, 1], [4.0, 3]):
        assert pt.sort(kind.put(keys), out=out) is out
        assert out.tolist() == keys[::-1]
    with pytest.raises(ValueError, match="input's kind"):
        pt.sort(out, out=kind.put(out))


def test_errors_are_raised_by_a_repeat_too(kind):
    keys = kind.put([2.0, 1])
    pt.sort(keys, offsets=kind.put(np.int32([0, 2])))
    with pytest.raises(ValueError, match="offset 1 is 3"):
        pt.sort(keys, offsets=kind.put(np.int32([0, 3])))


def test_a_traced_function(kind, generator):
    for _ in range(2):
        x, y = generator.random((2, 9, 11))
        found = pt.stencilfun(blend, (kind.put(x), kind.put(y)), (3, 3))
        for each, own in zip(found, pt.stencilfun(blend, (x, y), (3, 3)), strict=True):
            assert_alike(kind.get(each), own)


def test_a_traced_function_closes_over_gpu_arrays(kind):
    weights = kind.put([1.0, 2])
    found = pt.stencilfun(lambda x: (x * weights).sum(), kind.put([1.0, 3]), 2, "valid")
    assert kind.get(found).tolist() == [7]


def test_host_arrays_of_another_library_come_back_as_such():
    class Foreign:
        def __init__(self, array):
            self.array = array

        def __dlpack__(self, **options):
            return self.array.__dlpack__(**options)

        def __dlpack_device__(self):
            return self.array.__dlpack_device__()

        def __array_namespace__(self):
            return type("Namespace", (), {"asarray": Foreign})

    assert pt.sort(Foreign(np.array([2, 1]))).array.tolist() == [1, 2]


def test_host_tensors_come_back_as_such():
    torch = pytest.importorskip("torch")
    keys = torch.tensor([2.0, 1])
    assert torch.equal(pt.argsort(keys), torch.tensor([1, 0]))
    assert pt.sort(keys, out=keys) is keys
    assert (keys.tolist(), keys._version) == ([1, 2], 1)


@contextlib.contextmanager
def side_stream(kind):
    """Yields a function that queues a long wait, and returns a test of whether that has ended."""
    torch = pytest.importorskip("torch")
    own = kind.module.cuda.Stream(non_blocking=True) if kind.name == "cupy" else torch.cuda.Stream()
    stream = torch.cuda.ExternalStream(own.ptr) if kind.name == "cupy" else own

    def hold():
        with torch.cuda.stream(stream):
            torch.cuda._sleep(2 * 10**8)
        return stream.record_event().query

    with own if kind.name == "cupy" else torch.cuda.stream(own):
        yield hold


@pytest.mark.parametrize("dtype", ["float32", "uint8"])
@pytest.mark.parametrize("name", CALLS)
def test_a_call_queues_its_work_behind_that_of_a_side_stream(real_kind, generator, name, dtype):
    kind, others = real_kind, {}
    x, y = generator.integers(0, 99, (2, 12, 35)).astype(dtype)

    def put(array):
        if array.shape not in others:
            others[array.shape] = kind.put(array)
        return others[array.shape]

    with side_stream(kind) as hold:
        source, target, second = kind.put(x), kind.put(0 * x), kind.put(y)
        CALLS[name](target, kind.put(y), put)
        kind.library.copy(target, second)
        has_ended = hold()
        kind.library.copy(target, source)
        found = CALLS[name](target, second, put)
        assert not has_ended()
        assert_alike(kind.get(found), CALLS[name](x, y, np.array))


def test_streams_do_not_share_temporary_memory_at_once(real_kind, generator):
    keys = generator.random((2, 1 << 22))
    on_gpu = [real_kind.put(each) for each in keys]
    importlib.import_module("torch").cuda.synchronize()
    found = []
    for each in on_gpu * 3:
        with side_stream(real_kind):
            found.append(pt.sort(each))
    pt.release_memory()
    for each, own in zip(found, [*np.sort(keys)] * 3, strict=True):
        np.testing.assert_array_equal(real_kind.get(each), own)


def test_the_libraries_mix(real_kind):
    other = Kind("cupy" if real_kind.name == "torch" else "torch")
    found = pt.stencilfun(other.put([2.0]), real_kind.put([1.0, 2]))
    assert real_kind.get(found).tolist() == [2, 4]


def test_temporary_memory_can_be_released(real_kind):
    free_bytes = importlib.import_module("torch").cuda.mem_get_info
    keys = real_kind.put(np.zeros(1 << 25, np.float32))
    pt.sort(keys, out=keys)
    held = free_bytes()[0]
    pt.release_memory()
    assert free_bytes()[0] >= held + (1 << 27)


@pytest.mark.parametrize("is_first", [True, False])
def test_results_outlive_the_module_whichever_began(real_kind, program, is_first):
    make = {"cupy": "cupy.array([2, 1])", "torch": "torch.tensor([2, 1], device=0)"}[real_kind.name]
    code = f"""
import atexit
atexit.register(lambda: print(result.tolist()))
{"" if is_first else "pt.sort([1])"}
import {real_kind.name}
result = pt.sort({make})"""
    assert program(code) == "[1, 2]\n"


def test_calls_go_on_after_a_release():
    keys = np.arange(10**5)
    pt.sort(keys)
    pt.release_memory()
    assert (pt.sort(keys[::-1]) == keys).all()
