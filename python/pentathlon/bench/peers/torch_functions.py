"""The problems as a user of PyTorch would write them."""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import product
from operator import add
from typing import Any

import numpy as np

from pentathlon.bench.peers import work
from pentathlon.bench.peers.work import Array, Call, PeerTask, Stencil
from pentathlon.tasks.definitions import ResolveTask, Task

Function = Callable[..., Sequence[Array]]


def start(task: Task, *, uses_cudnn: bool = False) -> Any:
    """PyTorch, with its switches set."""
    torch = work.library(task, "torch")
    if [int(part) for part in torch.__version__.split(".")[:2]] < [2, 5]:
        task.decline(f"needs PyTorch 2.5 or newer, not {torch.__version__}")
    if task.stream is None:
        torch.set_num_threads(task.threads)
    elif torch.cuda.is_available():
        torch.cuda.empty_cache()
    else:
        task.decline(f"PyTorch {torch.__version__} cannot use the GPU")
    task.note = f"PyTorch {torch.__version__}"
    torch.set_grad_enabled(False)
    torch.backends.cudnn.enabled = uses_cudnn
    torch.backends.cudnn.benchmark = True
    # TensorFloat-32 keeps ten bits of a float, which would fail the check.
    torch.backends.cudnn.allow_tf32 = False
    return torch


def stencil_of(torch: Any, task: PeerTask) -> Stencil:
    """The task is not one of resolve."""
    assert not isinstance(task, ResolveTask)
    stencil = work.stencil_of(task, torch.from_dlpack, lambda tensor: tensor.cpu().numpy())
    if stencil.function:
        task.decline("only CuPy has a call for every large window")
    return stencil


def returning(
    task: Task, function: Function, inputs: Sequence[Array], outputs: Sequence[Array]
) -> Call:
    """PyTorch returns new tensors. A user would keep those, so their copy is not timed."""
    results: list[Array] = []

    def call() -> None:
        # A result that is let go of returns to the pool, and the call takes it again.
        results.clear()
        results.extend(function(*inputs))

    task.copy_out = lambda: [to.copy_(made) for to, made in zip(outputs, results, strict=True)]
    return call


def resolve(torch: Any, groups: work.Groups) -> Function:
    """An arg-max over each group. It is right for finite gains, which the cases have."""
    rows = torch.arange(groups.gain.shape[1], device=groups.gain.device).reshape(-1, 1)

    def keep_best(assigned: Array, gain: Array) -> Sequence[Array]:
        is_assigned = assigned != 0
        best = torch.where(is_assigned, gain, -torch.inf).argmax(1, keepdim=True)
        return [(is_assigned & (rows == best)).to(assigned.dtype)]

    return keep_best


def shifted_slices(torch: Any, stencil: Stencil) -> Function:
    """One slice of the padded input for each place in the window, which a compiler can fuse."""
    halo, is_periodic = stencil.halo, stencil.boundary == "wrap"
    places = list(product(*map(range, stencil.window)))
    padding = [reach for reach in reversed(halo) for _ in range(2)]
    factors = [each.ravel().tolist() for each in stencil.weights]
    step_z, step_y, step_x = stencil.stride

    def apply(array: Array) -> Sequence[Array]:
        depth, height, width = array.shape
        if is_periodic:
            shifts = [[r - at for r, at in zip(halo, each, strict=True)] for each in places]
            slices = [array.roll(each, (0, 1, 2)) for each in shifts]
        else:
            padded = torch.nn.functional.pad(array, padding)
            slices = [
                padded[z : z + depth : step_z, y : y + height : step_y, x : x + width : step_x]
                for z, y, x in places
            ]
        if not factors:
            return [reduce(torch.maximum, slices)]
        return [
            reduce(
                add, [part * factor for part, factor in zip(slices, each, strict=True) if factor]
            ).to(array.dtype)
            for each in factors
        ]

    return apply


def convolution(torch: Any, stencil: Stencil, *, is_depthwise: bool) -> Function:
    """The slices are the batch, or else channels, for which PyTorch has a direct kernel of its own.

    A window across slices takes conv3d.
    """
    functional, depth = torch.nn.functional, len(stencil.input)
    weights = torch.tensor(np.stack(stencil.weights), device=stencil.input.device)
    if stencil.window[0] > 1:
        return lambda array: functional.conv3d(
            array[None], weights[:, None], stride=stencil.stride, padding=stencil.halo
        ).unbind(0)
    options = {"stride": stencil.stride[1:], "padding": stencil.halo[1:]}
    if not is_depthwise:
        return lambda array: functional.conv2d(array[:, None], weights, **options).unbind(1)
    weights = weights.repeat(depth, 1, 1, 1)
    return lambda array: (
        functional.conv2d(array, weights, groups=depth, **options)
        .unflatten(0, (depth, -1))
        .unbind(1)
    )
