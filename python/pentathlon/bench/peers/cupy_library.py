"""CuPy's arrays, clock and peers. Only the worker imports this."""

from collections.abc import Callable, Sequence

import cupy
from cupyx.scipy import ndimage

from pentathlon.bench.peers.iterate import StepsCase
from pentathlon.bench.peers.stencil import FilterCase, StencilCase
from pentathlon.bench.peers.tasks import Case, DeviceArray, HostArray, NotApplicableError, Trial

# Spins for about a millisecond, in which the host queues the timed launches.
_HOLD = """
extern "C" __global__ void hold() {
  const long long start = clock64();
  while (clock64() - start < 2000000) {}
}
"""


class CupyLibrary:
    """CuPy on the current GPU."""

    on_gpu = True

    def __init__(self, flush_bytes: int) -> None:
        self._device = cupy.cuda.Device()
        self._flush_buffer = cupy.ones(flush_bytes // 4, cupy.float32)
        self._hold = cupy.RawKernel(_HOLD, "hold")
        self._start, self._stop = cupy.cuda.Event(), cupy.cuda.Event()

    def prepare(self, peer: str, case: Case, inputs: Sequence[DeviceArray]) -> Trial:
        """Pick the function, and allocate what it lets a caller allocate."""
        note = f"CuPy {cupy.__version__}"
        if isinstance(case, StepsCase):
            raise NotApplicableError("only torch.compile is a peer for time steps")
        if isinstance(case, FilterCase):
            return Trial(_filter(case, *inputs), note)
        if not isinstance(case, StencilCase):
            return Trial(_resolve(*inputs), note)
        if max(case.stride) > 1:
            note += ", which has no stride, so it computes all outputs and copies some"
        return Trial(_stencil(case, *inputs), note)

    def upload(self, array: HostArray) -> DeviceArray:
        """Copy an array to the device."""
        return cupy.asarray(array)

    def download(self, array: DeviceArray) -> HostArray:
        """Copy an array to the host."""
        host: HostArray = array.get()
        return host

    def fence(self) -> None:
        """Wait for all queued work."""
        self._device.synchronize()

    def time_cold(self, call: Callable[[], object]) -> float:
        """Read a buffer that is larger than the caches, then time the call between events."""
        self._flush_buffer.sum()
        self._hold((1,), (1,), ())
        self._start.record()
        call()
        self._stop.record()
        self.fence()
        return 1e3 * float(cupy.cuda.get_elapsed_time(self._start, self._stop))

    def is_out_of_memory(self, error: Exception) -> bool:
        """Whether the device's memory ran out."""
        return isinstance(error, cupy.cuda.memory.OutOfMemoryError)

    def release_memory(self) -> None:
        """Empty the memory pool."""
        cupy.get_default_memory_pool().free_all_blocks()


def open_library(gpu: int, _threads: int, flush_bytes: int) -> CupyLibrary:
    """Start CuPy on the device that the binaries used."""
    cupy.cuda.Device(gpu).use()
    return CupyLibrary(flush_bytes)


def _resolve(assigned: DeviceArray, gain: DeviceArray) -> Callable[[], Sequence[DeviceArray]]:
    rows = cupy.arange(assigned.shape[1]).reshape(-1, 1)
    output = cupy.empty_like(assigned)

    def keep_best() -> Sequence[DeviceArray]:
        best = cupy.where(assigned, gain, -cupy.inf).argmax(axis=1, keepdims=True)
        return [cupy.multiply(assigned, rows == best, out=output)]

    return keep_best


def _stencil(case: StencilCase, array: DeviceArray) -> Callable[[], Sequence[DeviceArray]]:
    weights = [cupy.asarray(each) for each in case.weights]
    outputs = [cupy.empty_like(array) for _ in range(len(weights) or 1)]

    def apply() -> Sequence[DeviceArray]:
        if not weights:
            return [ndimage.maximum_filter(array, case.window, output=outputs[0], mode="constant")]
        for each, output in zip(weights, outputs, strict=True):
            ndimage.correlate(array, each, output=output, mode="constant")
        return [output[case.kept].copy() for output in outputs] if max(case.stride) > 1 else outputs

    return apply


def _filter(case: FilterCase, array: DeviceArray) -> Callable[[], Sequence[DeviceArray]]:
    weights, output = cupy.asarray(case.weights), cupy.empty_like(array)

    def apply() -> Sequence[DeviceArray]:
        case.apply(ndimage, array, weights, output)
        return [output]

    return apply
