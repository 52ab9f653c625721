"""The peer `torch_eager`: PyTorch's operators, called one by one, without cuDNN."""

from pentathlon.bench.peers import torch_functions, work
from pentathlon.bench.peers.work import Call, PeerTask
from pentathlon.tasks.definitions import IterateTask, ResolveTask


@work.set_up_once
def _call_for(task: PeerTask) -> Call:
    if isinstance(task, IterateTask):
        task.decline("only torch.compile is a peer for time steps")
    torch = torch_functions.start(task)
    if isinstance(task, ResolveTask):
        groups = work.groups_of(task, torch.from_dlpack)
        function, inputs = torch_functions.resolve(torch, groups), [groups.assigned, groups.gain]
        return torch_functions.returning(task, function, inputs, [groups.output])
    stencil = torch_functions.stencil_of(torch, task)
    if stencil.weighs_floats:
        function = torch_functions.convolution(torch, stencil, is_depthwise=True)
    else:
        function = torch_functions.shifted_slices(torch, stencil)
    return torch_functions.returning(task, function, [stencil.input], stencil.outputs)


def solve(task: PeerTask) -> None:
    """Its results are left for `task.copy_out`."""
    _call_for(task)()
