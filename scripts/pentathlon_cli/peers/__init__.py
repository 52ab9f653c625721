"""PyTorch and CuPy as peers of the stencil and resolve cases. See docs/python-peers.md."""

from pentathlon_cli.peers.catalogue import SUMMARIES, names
from pentathlon_cli.peers.supervisor import measure

__all__ = ["SUMMARIES", "measure", "names"]
