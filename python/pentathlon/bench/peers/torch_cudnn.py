"""The peer `cudnn`: PyTorch's convolution, by the algorithm that cuDNN finds fastest."""

from pentathlon.bench.peers import torch_functions, work
from pentathlon.bench.peers.work import Call, PeerTask
from pentathlon.tasks.definitions import IterateTask


@work.set_up_once
def _call_for(task: PeerTask) -> Call:
    if isinstance(task, IterateTask):
        task.decline("only torch.compile is a peer for time steps")
    torch = torch_functions.start(task, uses_cudnn=True)
    stencil = torch_functions.stencil_of(torch, task)
    if not stencil.weighs_floats:
        task.decline("PyTorch has no cuDNN call for this case")
    if not torch.backends.cudnn.is_available():
        task.decline("this PyTorch has no cuDNN")
    task.note += f", cuDNN {torch.backends.cudnn.version()}"
    function = torch_functions.convolution(torch, stencil, is_depthwise=False)
    return torch_functions.returning(task, function, [stencil.input], stencil.outputs)


def solve(task: PeerTask) -> None:
    """Its results are left for `task.copy_out`."""
    _call_for(task)()
