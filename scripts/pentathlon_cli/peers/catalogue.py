"""Which peers there are, and which cases they serve."""

from pentathlon_cli.peers import resolve, stencil
from pentathlon_cli.peers.tasks import Case

TORCH_EAGER = "torch_eager"
TORCH_COMPILE = "torch_compile"
CUDNN = "cudnn"
CUPY = "cupy"

_PEERS = {
    "resolve": (TORCH_EAGER, TORCH_COMPILE, CUPY),
    "stencil": (TORCH_EAGER, TORCH_COMPILE, CUDNN, CUPY),
}


def find_case(problem: str, case: str) -> Case | None:
    """A suite's case as the peers know it, if they do."""
    if problem == "resolve":
        return resolve.find_case(case)
    return stencil.CASES.get(case) if problem == "stencil" else None


def names(problem: str, case: str) -> tuple[str, ...]:
    """The Python peers of a case; none for most problems."""
    return _PEERS[problem] if find_case(problem, case) else ()
