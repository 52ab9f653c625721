"""The rules that name a limiter. They see figures, and never a variant's name.

A counter may be unknown. A condition on it is then neither true nor false, but None, and a figure
that needs it is left out.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from pentathlon.bench.explain.records import UNKNOWN, Counters, Profile
from pentathlon.stats.verdicts import wording

#: A launch that takes less than this is mostly the cost of launching.
_SHORT_LAUNCH_US = 10
_NEAR_THE_FLOOR = 1.3
_IDLE_OCCUPANCY = 0.15
#: A kernel that issues this share of the peak rate does not wait for its accesses.
_BUSY_ISSUE = 0.55
#: A winner that leads by less does nothing that is worth telling.
_SMALL_LEAD = 1.1


Figure = Callable[[Profile, Counters], str]


@dataclass(frozen=True)
class Rule:
    """The first of the `figures` that is known is quoted, for the loser and the winner alike."""

    limiter: str
    conditions: Callable[[Profile, Counters], Sequence[bool | None]]
    figures: Sequence[Figure]

    def applies(self, profile: Profile, main: Counters) -> bool | None:
        """Whether all conditions hold; None if that depends on an unknown counter."""
        conditions = self.conditions(profile, main)
        return False if False in conditions else None if None in conditions else True

    def figure(self, profile: Profile, main: Counters) -> str:
        """Empty if none is known."""
        for figure in self.figures:
            with suppress(_UnknownFigureError):
                return figure(profile, main)
        return ""


class _UnknownFigureError(Exception):
    pass


def _known(value: float) -> float:
    if math.isnan(value):
        raise _UnknownFigureError
    return value


def _less(left: float, right: float) -> bool | None:
    return None if math.isnan(left) or math.isnan(right) else left < right


def _at_least(left: float, right: float) -> bool | None:
    return None if math.isnan(left) or math.isnan(right) else left >= right


def _launches(profile: Profile, _: Counters | None = None) -> str:
    each = wording.duration(profile.us / max(profile.launches, 1))
    return (
        "1 launch of " + each
        if profile.launches == 1
        else f"{profile.launches:,} launches of {each} each"
    )


def _has_short_launches(profile: Profile) -> bool:
    return profile.us < _SHORT_LAUNCH_US * profile.launches


def _is_near_the_floor(profile: Profile) -> bool | None:
    # Several steps to a launch are fused, and the floor says nothing of what limits them.
    if profile.launches < profile.steps:
        return False
    return _at_least(_NEAR_THE_FLOOR, profile.over_floor or UNKNOWN)


def _over_floor(profile: Profile, _: Counters | None = None) -> str:
    floor = "the time of a copy for each step" if profile.steps > 1 else "the floor's time"
    return f"{wording.multiple(_known(profile.over_floor or UNKNOWN))} {floor}"


def _child_blocks(profile: Profile, main: Counters) -> str:
    if not _known(main.child_blocks):
        return _launches(profile)
    return (
        f"{main.child_blocks:,.0f} blocks launched from the device, at {_occupancy(profile, main)}"
    )


def _share_of_peak(_: Profile, main: Counters) -> str:
    return f"{_known(main.bandwidth_share):.0%} of the peak"


def _traffic(profile: Profile, main: Counters) -> str:
    return (
        f"{_share_of_peak(profile, main)}, for {wording.multiple(_known(profile.traffic))} "
        f"the logical bytes, in {_over_floor(profile)}"
    )


def _occupancy(_: Profile, main: Counters) -> str:
    return f"an occupancy of {_known(main.occupancy):.0%}"


def _threads(profile: Profile, main: Counters) -> str:
    count = wording.counted(round(_known(main.threads)), "thread")
    return f"{count}, at {_occupancy(profile, main)}"


def _waves(_: Profile, main: Counters) -> str:
    return f"blocks that fill {_known(main.waves):,.0%} of the GPU"


def _lanes(_: Profile, main: Counters) -> str:
    return f"{_known(main.active_lanes):.1f} of 32 lanes active in an instruction"


def _sectors(_: Profile, main: Counters) -> str:
    return (
        f"{_known(main.sectors_a_request):.1f} sectors a request, "
        f"with {_known(main.used_share):.0%} of their bytes used"
    )


def _conflict_share(main: Counters) -> float:
    return main.bank_conflicts / (main.shared_wavefronts or 1)


def _conflicts(_: Profile, main: Counters) -> str:
    return f"{_known(_conflict_share(main)):.0%} of the accesses to shared memory repeated"


def _issue_rate(_: Profile, main: Counters) -> str:
    return f"{_known(main.issue_share):.0%} of the peak rate"


def _instructions(profile: Profile, main: Counters) -> str:
    millions = _known(main.instructions) / 1e6
    return f"{millions:,.1f} million instructions, at {_issue_rate(profile, main)}"


def _idle_memory(profile: Profile, main: Counters) -> str:
    text = f"{_share_of_peak(profile, main)} bandwidth at {_occupancy(profile, main)}"
    return f"{text}, with the main stall {main.stall}" if main.stall else text


#: The first that applies names the limiter. docs/explain.md lists them.
RULES: Sequence[Rule] = (
    Rule("launches", lambda profile, _: [_has_short_launches(profile)], [_launches]),
    Rule(
        "launches",
        lambda _, main: [_less(0, main.child_blocks), _less(main.occupancy, _IDLE_OCCUPANCY)],
        [_child_blocks],
    ),
    Rule("bandwidth", lambda profile, _: [_is_near_the_floor(profile)], [_traffic, _over_floor]),
    Rule(
        "bandwidth",
        lambda _, main: [_at_least(main.bandwidth_share, 0.7), _at_least(main.used_share, 0.5)],
        [_traffic, _share_of_peak],
    ),
    Rule("too few threads", lambda _, main: [_less(main.waves, 0.5)], [_threads, _waves]),
    Rule(
        "too few threads",
        lambda _, main: [_less(main.occupancy, _IDLE_OCCUPANCY)],
        [_threads, _occupancy],
    ),
    Rule("divergence", lambda _, main: [_less(main.active_lanes, 20)], [_lanes]),
    Rule(
        "uncoalesced access",
        lambda _, main: [
            _less(main.used_share, 0.5),
            _less(8, main.sectors_a_request),
            _less(main.issue_share, _BUSY_ISSUE),
        ],
        [_sectors],
    ),
    Rule(
        "bank conflicts",
        lambda _, main: [
            _less(0.5, _conflict_share(main)),
            _less(main.instructions / 4, main.shared_wavefronts),
        ],
        [_conflicts],
    ),
    Rule(
        "instructions",
        lambda _, main: [_at_least(main.issue_share, _BUSY_ISSUE)],
        [_instructions, _issue_rate],
    ),
    # This one rests on all the others being ruled out.
    Rule(
        "latency",
        lambda profile, main: [rule.applies(profile, main) is False for rule in RULES[:-1]],
        [_idle_memory, _occupancy],
    ),
)


def _by_counters(profile: Profile, main: Counters, winner: Profile) -> tuple[str, str, str]:
    rule = next((rule for rule in RULES if rule.applies(profile, main)), None)
    if rule is None:
        return _by_time(profile, winner)
    other = rule.figure(winner, winner.main_counters) if winner.main_counters else ""
    return rule.limiter, rule.figure(profile, main), other


def _by_time(profile: Profile, winner: Profile) -> tuple[str, str, str]:
    if _has_short_launches(profile):
        return "launches", _launches(profile), _launches(winner)
    if not profile.over_floor:
        return "", wording.duration(profile.us), ""
    limiter = "bandwidth" if _is_near_the_floor(profile) else ""
    return limiter, _over_floor(profile), _over_floor(winner)


def judged(profiles: Sequence[Profile]) -> list[Profile]:
    """Fastest first, each with its limiter and its sentence."""
    ranked = sorted(profiles, key=lambda each: each.us)
    return [_judged(profile, ranked[0]) for profile in ranked]


def _judged(profile: Profile, winner: Profile) -> Profile:
    main = profile.main_counters
    limiter, own, other = _by_counters(profile, main, winner) if main else _by_time(profile, winner)
    if limiter:
        sentence = f"Limited by {limiter}: {own}"
    elif main:
        sentence = f"The counters that could name what limits it are unknown: {own}"
    else:
        sentence = f"Only counters could name what limits it: {own}"
    if profile.us > _SMALL_LEAD * winner.us:
        lead = wording.multiple(profile.us / winner.us)
        sentence += f"; {winner.variant} is {lead} as fast{f', with {other}' if other else ''}"
    return replace(profile, limiter=limiter, sentence=f"{sentence}.")
