"""Shares the time among the problems' searches."""

import math
import time
from collections.abc import Callable, Sequence
from itertools import zip_longest

from pentathlon_cli.tuning.compilers import Compilers
from pentathlon_cli.tuning.search import Search

_POLL_SECONDS = 0.1
# A confirmation takes as long as about six screenings, so it should have several winners to judge.
_CANDIDATES_FOR_A_COMPILER = 3


def order_programs(searches: Sequence[Search], compilers: Compilers) -> None:
    """Each search's first step comes first, then those with the most to gain, and else in turns."""
    for turn in zip_longest(*(search.descent.needed for search in searches)):
        for search, entries in zip(searches, turn, strict=True):
            if entries is not None:
                descent = search.descent
                is_first = not descent.has_begun and entries in descent.needed_now
                urgency = math.inf if is_first else descent.gain_at_stake
                compilers.order(search.programs, entries, urgency)


def share_time(searches: Sequence[Search], compilers: Compilers, show: Callable[[], None]) -> None:
    """Searches whose programs are ready take steps. `show` is called while none is ready.

    The search with the greatest unconfirmed gain goes first, since that is lost when time runs out.
    Otherwise it is the one that has had the least time.
    """
    spent = dict.fromkeys(searches, 0.0)
    while open_ones := [search for search in searches if not search.descent.has_ended]:
        share = _CANDIDATES_FOR_A_COMPILER * compilers.count // len(open_ones)
        for search in open_ones:
            search.descent.draw_candidates(max(1, min(share, compilers.count)))
        order_programs(open_ones, compilers)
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
