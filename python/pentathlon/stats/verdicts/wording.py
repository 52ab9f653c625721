"""Numbers as people read them."""

from collections.abc import Iterable
from itertools import groupby

from pentathlon.stats.results.rows import Row

ABSENT = "–"
FLOOR_OF_STEPS = (
    "For time steps the floor is a copy for each step. Fused steps move less, so may take under 1×."
)


def figure(value: float) -> str:
    """Three significant digits, with no exponent."""
    if value >= 99.95:
        return f"{value:,.0f}"
    return f"{value:#.3g}" if value >= 0.001 else f"{value:.6f}"


def duration(microseconds: float) -> str:
    """A time in the unit that suits it."""
    for unit, scale in (("s", 1e6), ("ms", 1e3)):
        if microseconds >= scale * 0.9995:
            return f"{figure(microseconds / scale)} {unit}"
    return f"{figure(microseconds)} µs"


def time_of(row: Row | None) -> str:
    """A row's median, if it has one."""
    return duration(row.timing.median_us) if row and row.timing else ABSENT


def multiple(ratio: float | None) -> str:
    """A ratio, as in "1.25×"."""
    return ABSENT if ratio is None else f"{figure(ratio)}×"


def share(value: float | None) -> str:
    """A share as a percentage, with two digits of a small one."""
    if value is None:
        return ABSENT
    return f"{value:.0%}" if value >= 0.0995 else f"{100 * value:.2g}%"


def change(ratio: float) -> str:
    """A ratio as a signed percentage."""
    return f"{ratio - 1:+,.1%}"


def size(count: int) -> str:
    """A size, as a power of two where it is one or is one more."""
    exponent = count.bit_length() - 1
    if count >= 32 and count - 2**exponent <= 1:
        return f"2^{exponent}{'+1' if count % 2 else ''}"
    return f"{count:,}"


def sizes(chosen: Iterable[int], measured: Iterable[int]) -> str:
    """List `chosen`, with three or more neighbours among `measured` as a range."""
    wanted = set(chosen)
    parts: list[str] = []
    for inside, group in groupby(sorted(wanted.union(measured)), wanted.__contains__):
        names = [size(each) for each in group] if inside else []
        parts.extend([f"{names[0]} to {names[-1]}"] if len(names) > 2 else names)
    return ", ".join(parts)


def counted(count: int, noun: str) -> str:
    """As in "1 row" and "2,000 rows"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
