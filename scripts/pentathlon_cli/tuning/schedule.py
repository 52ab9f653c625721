"""Shares the time among the problems' searches."""

import time
from collections.abc import Callable, Sequence

from pentathlon_cli.tuning.compilers import Compilers
from pentathlon_cli.tuning.search import Search

_POLL_SECONDS = 0.1


def share_time(searches: Sequence[Search], compilers: Compilers, show: Callable[[], None]) -> None:
    """Of the searches whose programs are ready, the one that has had the least time takes a step.

    `show` is called while none is ready.
    """
    spent = dict.fromkeys(searches, 0.0)
    while open_ones := [search for search in searches if not search.descent.has_ended]:
        for search in open_ones:
            search.descent.draw_candidates(max(1, compilers.count // len(open_ones)))
            compilers.order(search.programs, [{}])
        for search in open_ones:
            compilers.order(search.programs, search.descent.needed)
        compilers.tend()
        ready = [
            s for s in open_ones if not compilers.are_busy_with(s.programs, s.descent.needed_now)
        ]
        if ready:
            search, begun = min(ready, key=spent.__getitem__), time.monotonic()
            search.step()
            spent[search] += time.monotonic() - begun
        else:
            show()
            time.sleep(_POLL_SECONDS)
