"""Which rows a user asks for."""

import argparse
import re
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

_LARGEST_SIZE = 2**40


class Shard(NamedTuple):
    """Part `number` of `parts`, counted from 1."""

    number: int
    parts: int

    @property
    def folder_name(self) -> str:
        """Its folder within a run's."""
        return f"shard-{self.number}-of-{self.parts}"


@dataclass(frozen=True)
class Request:
    """The flags that choose rows. A run remembers them, so that `--resume` needs none."""

    problems: tuple[str, ...] = ()
    sweep: str = "quick"
    sizes: tuple[int, ...] = ()
    filter: str = ""
    python_peers: bool = False

    def with_flags(self, args: argparse.Namespace) -> "Request":
        """This request, with the flags that were given in place of its own."""
        given: dict[str, Any] = {field.name: getattr(args, field.name) for field in fields(self)}
        given["problems"] = tuple(given["problems"]) or None
        return replace(self, **{name: value for name, value in given.items() if value is not None})


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add a flag for each field of a `Request`, and `--shard`."""
    parser.add_argument("problems", metavar="PROBLEM", nargs="*", help="default: all")
    parser.add_argument(
        "--sweep",
        choices=("quick", "full"),
        help="each operation's first case at a few sizes (default), or every case at every size",
    )
    parser.add_argument(
        "--size",
        dest="sizes",
        metavar="N,...",
        type=_sizes,
        help="these sizes instead of the sweep's, as in 1000,2^20",
    )
    parser.add_argument(
        "--filter",
        metavar="REGEX",
        type=_pattern,
        help="only rows whose problem/case/variant/mode/size matches, with their floor and naive",
    )
    parser.add_argument(
        "--python-peers",
        action="store_true",
        default=None,
        help="also time PyTorch and CuPy on the cases that they serve",
    )
    parser.add_argument(
        "--shard", metavar="K/N", type=_shard, help="measure the Kth of N parts, counted from 1"
    )


def _size(text: str) -> int:
    if match := re.fullmatch(r"2\^([0-9]{1,2})|([0-9]{1,13})", text.strip()):
        size = 1 << int(match[1]) if match[1] else int(match[2])
        if 1 <= size <= _LARGEST_SIZE:
            return size
    raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to 2^40")


def _sizes(text: str) -> tuple[int, ...]:
    return tuple(sorted({_size(part) for part in text.split(",")}))


def _pattern(text: str) -> str:
    try:
        re.compile(text)
    except (re.error, OverflowError) as error:
        raise argparse.ArgumentTypeError(f"{text!r} is not a regular expression: {error}") from None
    return text


def _shard(text: str) -> Shard:
    match = re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", text)
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise argparse.ArgumentTypeError(f"{text!r} is not K/N with K from 1 to N")
    return Shard(int(match[1]), int(match[2]))
