"""PyTorch's arrays, clock and peers. Only the worker imports this."""

import math
from collections.abc import Callable, Sequence

import torch

from pentathlon.bench.peers import torch_functions
from pentathlon.bench.peers.catalogue import CUDNN, TORCH_COMPILE
from pentathlon.bench.peers.iterate import StepsCase
from pentathlon.bench.peers.measuring import wall_time
from pentathlon.bench.peers.resolve import ResolveCase
from pentathlon.bench.peers.stencil import FilterCase, StencilCase
from pentathlon.bench.peers.tasks import Case, DeviceArray, HostArray, NotApplicableError, Trial
from pentathlon.bench.peers.torch_functions import Function

# About a millisecond, in which the host queues the timed launches.
_HOLD_CYCLES = 2_000_000
# Compiling takes seconds. Inputs from this size get a kernel for their very shape, and the smaller
# ones, whose time is mostly the launch, share one.
_OWN_KERNEL_FROM = 1 << 22
_MAX_KERNELS = 256


class TorchLibrary:
    """PyTorch on a GPU, or on the CPU."""

    def __init__(self, gpu: int | None, flush_bytes: int) -> None:
        self.on_gpu = gpu is not None
        self._device = torch.device("cuda", gpu) if self.on_gpu else torch.device("cpu")
        if self.on_gpu:
            self._start, self._stop = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        self._flush_buffer = torch.ones(flush_bytes // 4, device=self._device)
        self._compiled: dict[tuple[Case, object], Function] = {}

    def prepare(self, peer: str, case: Case, inputs: Sequence[DeviceArray]) -> Trial:
        """Set PyTorch's switches for the peer, and pick its function."""
        if isinstance(case, FilterCase):
            raise NotApplicableError("only CuPy has a call for every large window")
        note = f"PyTorch {torch.__version__}"
        torch.backends.cudnn.enabled = peer == CUDNN
        if isinstance(case, StepsCase):
            if peer != TORCH_COMPILE:
                raise NotApplicableError("only torch.compile is a peer for time steps")
            function = torch_functions.repeated(self._compile(case, inputs, True), case.steps)
            note += ", one compiled call for each step"
        elif peer == TORCH_COMPILE:
            own_kernel = inputs[0].numel() >= _OWN_KERNEL_FROM
            function = self._compile(case, inputs, own_kernel)
            note += "" if own_kernel else ", compiled for any size"
        elif peer == CUDNN:
            if not (isinstance(case, StencilCase) and case.weighs_floats):
                raise NotApplicableError("PyTorch has no cuDNN call for this case")
            if not torch.backends.cudnn.is_available():
                raise NotApplicableError("this PyTorch has no cuDNN")
            function = torch_functions.batched_convolution(case, self.upload)
            note += f", cuDNN {torch.backends.cudnn.version()}"
        elif isinstance(case, StencilCase) and case.weighs_floats:
            function = torch_functions.depthwise_convolution(case, self.upload, len(inputs[0]))
        else:
            function = self._plain(case)
        return Trial(lambda: function(*inputs), note)

    def _plain(self, case: Case) -> Function:
        if isinstance(case, ResolveCase):
            return torch_functions.resolve(case, self.upload)
        if isinstance(case, StepsCase):
            return torch_functions.shifted_slices(case.step, is_periodic=case.is_periodic)
        assert isinstance(case, StencilCase)
        return torch_functions.shifted_slices(case)

    def _compile(self, case: Case, inputs: Sequence[DeviceArray], own_kernel: bool) -> Function:
        purpose = (case, inputs[0].shape if own_kernel else None)
        if purpose not in self._compiled:
            # Otherwise a kernel that was compiled for any size would serve this shape too.
            torch.compiler.reset()
            # A shape with an extent of 1 is compiled on its own, and a sweep may hold many.
            torch._dynamo.config.cache_size_limit = _MAX_KERNELS
            function = torch.compile(self._plain(case), fullgraph=True, dynamic=False)
            self._compiled = {purpose: function}
            if not own_kernel:
                function(*_inputs_of_any_size(case, inputs))
        return self._compiled[purpose]

    def upload(self, array: HostArray) -> DeviceArray:
        """Copy an array to the device."""
        return torch.tensor(array, device=self._device)

    def download(self, array: DeviceArray) -> HostArray:
        """Copy an array to the host."""
        host: HostArray = array.cpu().numpy()
        return host

    def fence(self) -> None:
        """Wait for all queued work."""
        if self.on_gpu:
            torch.cuda.synchronize()

    def time_cold(self, call: Callable[[], object]) -> float:
        """Read a buffer that is larger than the caches, then time the call."""
        self._flush_buffer.sum()
        if not self.on_gpu:
            return wall_time(self, call)
        torch.cuda._sleep(_HOLD_CYCLES)
        self._start.record()
        call()
        self._stop.record()
        self.fence()
        return 1e3 * float(self._start.elapsed_time(self._stop))

    def is_out_of_memory(self, error: Exception) -> bool:
        """Whether the device's memory ran out."""
        return isinstance(error, torch.cuda.OutOfMemoryError)

    def release_memory(self) -> None:
        """Empty the caching allocator."""
        if self.on_gpu:
            torch.cuda.empty_cache()


def _inputs_of_any_size(case: Case, like: Sequence[DeviceArray]) -> list[DeviceArray]:
    """Inputs for the shared kernel's first call, which sets its block sizes, so they are large."""
    smallest = case.shape(1)
    shape = case.shape(max(_OWN_KERNEL_FROM // 4 // math.prod(smallest), 2))
    arrays = [array.new_zeros(shape) for array in like]
    for array in arrays:
        for axis, extent in enumerate(shape):
            if extent != smallest[axis]:
                torch._dynamo.maybe_mark_dynamic(array, axis)
    return arrays


def open_library(gpu: int | None, threads: int, flush_bytes: int) -> TorchLibrary:
    """Start PyTorch on the device that the binaries used."""
    if [int(part) for part in torch.__version__.split(".")[:2]] < [2, 5]:
        raise NotApplicableError(f"needs PyTorch 2.5 or newer, not {torch.__version__}")
    if gpu is None:
        torch.set_num_threads(threads)
    elif torch.cuda.is_available():
        torch.cuda.set_device(gpu)
    else:
        raise NotApplicableError(f"PyTorch {torch.__version__} cannot use the GPU")
    torch.set_grad_enabled(False)
    torch.backends.cudnn.benchmark = True
    # TensorFloat-32 keeps ten bits of a float, which would fail the check.
    torch.backends.cudnn.allow_tf32 = False
    return TorchLibrary(gpu, flush_bytes)
