"""The peer `torch_compile`: the sum of shifted slices, or the arg-max, under torch.compile."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from pentathlon.bench.peers import torch_functions, work
from pentathlon.bench.peers.torch_functions import Function
from pentathlon.bench.peers.work import Array, Call, PeerTask
from pentathlon.tasks.definitions import IterateTask, ResolveTask

# Compiling takes seconds. Inputs from this size get a kernel for their very shape, and the smaller
# ones, whose time is mostly the launch, share one.
_OWN_KERNEL_FROM = 1 << 22
_MAX_KERNELS = 256

#: A process serves one case. This has its latest function, by the shape or by None for any.
_compiled: dict[Hashable, Function] = {}


def _compile(
    torch: Any, function: Function, shape: Hashable, first_call: Callable[[Function], object]
) -> Function:
    if shape not in _compiled:
        # Otherwise a kernel that was compiled for any size would serve this shape too.
        torch.compiler.reset()
        # A shape with an extent of 1 is compiled on its own, and a sweep may hold many.
        torch._dynamo.config.cache_size_limit = _MAX_KERNELS
        _compiled.clear()
        _compiled[shape] = torch.compile(function, fullgraph=True, dynamic=False)
        if shape is None:
            first_call(_compiled[shape])
    return _compiled[shape]


def _of_any_size(torch: Any, like: Sequence[Array], growing: Sequence[bool]) -> list[Array]:
    """Inputs for the shared kernel's first call, which sets its block sizes, so they are large."""
    side = round((_OWN_KERNEL_FROM / 16) ** (1 / sum(growing)))
    shape = [
        side + k if grows else n
        for k, (n, grows) in enumerate(zip(like[0].shape, growing, strict=True))
    ]
    arrays = [array.new_zeros(shape) for array in like]
    for array in arrays:
        for axis in (axis for axis, grows in enumerate(growing) if grows):
            torch._dynamo.maybe_mark_dynamic(array, axis)
    return arrays


def _repeated(step: Function, steps: int) -> Function:
    def apply(*fields: Array) -> Sequence[Array]:
        for _ in range(steps):
            fields = tuple(step(*fields))
        return fields

    return apply


@work.set_up_once
def _call_for(task: PeerTask) -> Call:
    torch = torch_functions.start(task)
    if isinstance(task, ResolveTask):
        groups = work.groups_of(task, torch.from_dlpack)
        function, growing = torch_functions.resolve(torch, groups), [True, False, False]
        inputs, outputs = [groups.assigned, groups.gain], [groups.output]
    else:
        stencil = torch_functions.stencil_of(torch, task)
        function = torch_functions.shifted_slices(torch, stencil)
        growing = [extent > 1 for extent in stencil.window]
        inputs, outputs = [stencil.input], [*stencil.outputs]
    # An axis of one element may have any stride, and each new one would need a kernel.
    inputs = [each.reshape(-1).view(each.shape) for each in inputs]
    has_own_kernel = isinstance(task, IterateTask) or inputs[0].numel() >= _OWN_KERNEL_FROM
    function = _compile(
        torch,
        function,
        inputs[0].shape if has_own_kernel else None,
        lambda compiled: compiled(*_of_any_size(torch, inputs, growing)),
    )
    if isinstance(task, IterateTask):
        function = _repeated(function, task.steps)
        task.note += ", one compiled call for each step"
    elif not has_own_kernel:
        task.note += ", compiled for any size"
    return torch_functions.returning(task, function, inputs, outputs)


def solve(task: PeerTask) -> None:
    """Its results are left for `task.copy_out`."""
    _call_for(task)()
