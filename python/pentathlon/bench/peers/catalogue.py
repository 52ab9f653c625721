"""Which peers there are, and which problems they serve."""

from pentathlon.bench.peers import iterate, resolve, stencil
from pentathlon.bench.peers.tasks import Case, Definition

TORCH_EAGER = "torch_eager"
TORCH_COMPILE = "torch_compile"
CUDNN = "cudnn"
CUPY = "cupy"

SUMMARIES = {
    TORCH_EAGER: "PyTorch's operators, called one by one",
    TORCH_COMPILE: "The same work under torch.compile",
    CUDNN: "PyTorch's convolution by cuDNN",
    CUPY: "CuPy's array functions",
}

_PEERS = {
    "resolve": (TORCH_EAGER, TORCH_COMPILE, CUPY),
    "stencil": (TORCH_EAGER, TORCH_COMPILE, CUDNN, CUPY),
}


def make_case(problem: str, definition: Definition) -> Case:
    """A case of a problem that has peers."""
    if "steps" in definition:
        return iterate.make_case(definition)
    return resolve.make_case(definition) if problem == "resolve" else stencil.make_case(definition)


def names(problem: str) -> tuple[str, ...]:
    """The Python peers of a problem; none for most."""
    return _PEERS.get(problem, ())
