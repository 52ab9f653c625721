"""The peer `cupy`: CuPy's array functions, and its `ndimage`."""

from typing import Any

from pentathlon.bench.peers import work
from pentathlon.bench.peers.work import Call, PeerTask, Stencil
from pentathlon.tasks.definitions import IterateTask, ResolveTask


def _resolve(cupy: Any, groups: work.Groups) -> Call:
    rows = cupy.arange(groups.gain.shape[1]).reshape(-1, 1)

    def keep_best() -> None:
        best = cupy.where(groups.assigned, groups.gain, -cupy.inf).argmax(axis=1, keepdims=True)
        cupy.multiply(groups.assigned, rows == best, out=groups.output)

    return keep_best


def _sum(cupy: Any, ndimage: Any, stencil: Stencil) -> Call:
    """It has no call for a sum. These are the passes that its `uniform_filter` makes."""
    (first, ones), (second, more) = (
        (axis, cupy.ones(extent, stencil.input.dtype))
        for axis, extent in enumerate(stencil.window)
        if extent > 1
    )

    def add_up() -> None:
        lines = ndimage.correlate1d(stencil.input, ones, first, mode=stencil.boundary)
        ndimage.correlate1d(lines, more, second, stencil.outputs[0], stencil.boundary)

    return add_up


def _filter(cupy: Any, ndimage: Any, stencil: Stencil) -> Call:
    if stencil.weights:
        call, arguments = ndimage.correlate, [*map(cupy.asarray, stencil.weights)]
    elif stencil.function == "gauss":
        call, arguments = ndimage.gaussian_filter, [[(n - 1) / 8 for n in stencil.window]]
    else:
        is_median = stencil.function == "median"
        call = ndimage.median_filter if is_median else ndimage.maximum_filter
        arguments = [stencil.window]
    kept = tuple(slice(None, None, step) for step in stencil.stride)
    whole = cupy.empty_like(stencil.input) if max(stencil.stride) > 1 else None

    def apply() -> None:
        for argument, output in zip(arguments, stencil.outputs, strict=True):
            target = output if whole is None else whole
            call(stencil.input, argument, output=target, mode=stencil.boundary)
            if whole is not None:
                output[...] = whole[kept]

    return apply


@work.set_up_once
def _call_for(task: PeerTask) -> Call:
    if isinstance(task, IterateTask):
        task.decline("only torch.compile is a peer for time steps")
    cupy = work.library(task, "cupy")
    task.note = f"CuPy {cupy.__version__}"
    cupy.get_default_memory_pool().free_all_blocks()
    if isinstance(task, ResolveTask):
        return _resolve(cupy, work.groups_of(task, cupy.from_dlpack))
    stencil = work.stencil_of(task, cupy.from_dlpack, cupy.asnumpy)
    if max(stencil.stride) > 1:
        task.note += ", which has no stride, so it computes all outputs and copies some"
    make = _sum if stencil.function == "sum" else _filter
    return make(cupy, work.library(task, "cupyx.scipy.ndimage"), stencil)


def solve(task: PeerTask) -> None:
    """It is right for finite gains, which the cases have."""
    _call_for(task)()
