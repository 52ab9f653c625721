"""PyTorch and CuPy as peers of the stencil and resolve cases. See docs/python-peers.md."""

import importlib.util
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Peer:
    """A kernel in Python, in a file of this folder."""

    file_name: str
    module: str
    problems: tuple[str, ...]
    summary: str
    needs_gpu: bool = False

    @property
    def file(self) -> Path:
        """It has the peer's `solve`."""
        return Path(__file__).with_name(self.file_name)

    def obstacle(self, *, on_gpu: bool) -> str:
        """Why it cannot run, if that is known without loading its library."""
        if self.needs_gpu and not on_gpu:
            return "needs the cuda backend"
        if importlib.util.find_spec(self.module) is None:
            return f"{'CuPy' if self.module == 'cupy' else 'PyTorch'} is not installed"
        return ""


_BOTH = ("resolve", "stencil")
PEERS = {
    "torch_eager": Peer("torch_eager.py", "torch", _BOTH, "PyTorch's operators, called one by one"),
    "torch_compile": Peer("torch_compile.py", "torch", _BOTH, "The same work under torch.compile"),
    "cudnn": Peer(
        "torch_cudnn.py", "torch", ("stencil",), "PyTorch's convolution by cuDNN", needs_gpu=True
    ),
    "cupy": Peer("cupy_functions.py", "cupy", _BOTH, "CuPy's array functions", needs_gpu=True),
}


def names(problem: str) -> tuple[str, ...]:
    """The Python peers of a problem; none for most."""
    return tuple(name for name, peer in PEERS.items() if problem in peer.problems)
