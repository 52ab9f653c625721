"""Shares the time among the problems' searches."""

import time
from collections.abc import Callable, Sequence
from itertools import zip_longest

from pentathlon_cli.tuning.compilers import Compilers
from pentathlon_cli.tuning.search import Search

_POLL_SECONDS = 0.1
# A confirmation takes as long as about six screenings, so it should have several winners to judge.
_CANDIDATES_FOR_A_COMPILER = 3


def _order_programs(searches: Sequence[Search], compilers: Compilers) -> None:
    """In turns, so that each search soon has a candidate to time."""
    for turn in zip_longest(*(search.descent.needed for search in searches)):
        for search, entries in zip(searches, turn, strict=True):
            if entries is not None:
                compilers.order(search.programs, entries)


def share_time(searches: Sequence[Search], compilers: Compilers, show: Callable[[], None]) -> None:
    """Searches whose programs are ready take steps. `show` is called while none is ready.

    The greatest gain that awaits its confirmation goes first, since it is lost when time runs out.
    Otherwise it is the search that has had the least time.
    """
    spent = dict.fromkeys(searches, 0.0)
    while open_ones := [search for search in searches if not search.descent.has_ended]:
        share = _CANDIDATES_FOR_A_COMPILER * compilers.count // len(open_ones)
        for search in open_ones:
            search.descent.draw_candidates(max(1, min(share, compilers.count)))
        _order_programs(open_ones, compilers)
        compilers.tend()
        ready = [
            s for s in open_ones if not compilers.are_busy_with(s.programs, s.descent.needed_now)
        ]
        if ready:
            search = min(ready, key=lambda each: (-each.descent.gain_at_stake, spent[each]))
            begun = time.monotonic()
            search.step()
            spent[search] += time.monotonic() - begun
        else:
            show()
            time.sleep(_POLL_SECONDS)
