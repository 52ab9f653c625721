"""The rules that name a limiter. They see figures, and never a variant's name."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from pentathlon_cli.explain.records import Counters, Profile
from pentathlon_cli.verdicts import wording

#: A launch that takes less than this is mostly the cost of launching.
_SHORT_LAUNCH_US = 10
_NEAR_THE_FLOOR = 1.3
_IDLE_OCCUPANCY = 0.15
#: A kernel that issues this share of the peak rate does not wait for its accesses.
_BUSY_ISSUE = 0.55
#: A winner that leads by less does nothing that is worth telling.
_SMALL_LEAD = 1.1


@dataclass(frozen=True)
class Rule:
    """`figure` serves for the loser and the winner alike."""

    limiter: str
    applies: Callable[[Profile, Counters], bool]
    figure: Callable[[Profile, Counters], str]


def _launches(profile: Profile) -> str:
    each = wording.duration(profile.us / max(profile.launches, 1))
    return (
        "1 launch of " + each
        if profile.launches == 1
        else f"{profile.launches:,} launches of {each} each"
    )


def _has_short_launches(profile: Profile) -> bool:
    return profile.us < _SHORT_LAUNCH_US * profile.launches


def _is_near_the_floor(profile: Profile) -> bool:
    return profile.us <= _NEAR_THE_FLOOR * profile.floor_us


def _over_floor(profile: Profile) -> str:
    return f"{wording.multiple(profile.over_floor)} the floor's time"


def _conflict_share(counters: Counters) -> float:
    return counters.bank_conflicts / max(counters.shared_wavefronts, 1)


#: The first that applies names the limiter. docs/explain.md lists them.
RULES = (
    Rule(
        "launches",
        lambda profile, _: _has_short_launches(profile),
        lambda profile, _: _launches(profile),
    ),
    Rule(
        "launches",
        lambda _, main: main.child_blocks > 0 and main.occupancy < _IDLE_OCCUPANCY,
        lambda profile, main: (
            f"{main.child_blocks:,.0f} blocks launched from the device, "
            f"at an occupancy of {main.occupancy:.0%}"
            if main.child_blocks
            else _launches(profile)
        ),
    ),
    Rule(
        "bandwidth",
        lambda profile, main: (
            _is_near_the_floor(profile) or (main.bandwidth_share >= 0.7 and main.used_share >= 0.5)
        ),
        lambda profile, main: (
            f"{main.bandwidth_share:.0%} of the peak, "
            f"for {wording.multiple(profile.traffic)} the logical bytes, in {_over_floor(profile)}"
        ),
    ),
    Rule(
        "too few threads",
        lambda _, main: main.waves < 0.5 or main.occupancy < _IDLE_OCCUPANCY,
        lambda _, main: (
            f"{wording.counted(round(main.threads), 'thread')}, "
            f"at an occupancy of {main.occupancy:.0%}"
        ),
    ),
    Rule(
        "divergence",
        lambda _, main: main.active_lanes < 20,
        lambda _, main: f"{main.active_lanes:.1f} of 32 lanes active in an instruction",
    ),
    Rule(
        "uncoalesced access",
        lambda _, main: (
            main.used_share < 0.5 and main.sectors_a_request > 8 and main.issue_share < _BUSY_ISSUE
        ),
        lambda _, main: (
            f"{main.sectors_a_request:.1f} sectors a request, "
            f"with {main.used_share:.0%} of their bytes used"
        ),
    ),
    Rule(
        "bank conflicts",
        lambda _, main: (
            _conflict_share(main) > 0.5 and main.shared_wavefronts > main.instructions / 4
        ),
        lambda _, main: f"{_conflict_share(main):.0%} of the accesses to shared memory repeated",
    ),
    Rule(
        "instructions",
        lambda _, main: main.issue_share >= _BUSY_ISSUE,
        lambda _, main: (
            f"{main.instructions / 1e6:,.1f} million instructions, "
            f"at {main.issue_share:.0%} of the peak rate"
        ),
    ),
    Rule(
        "latency",
        lambda _profile, _main: True,
        lambda _, main: (
            f"{main.bandwidth_share:.0%} of the peak bandwidth "
            f"at an occupancy of {main.occupancy:.0%}, with the main stall {main.stall}"
        ),
    ),
)


def _by_counters(profile: Profile, main: Counters, winner: Profile) -> tuple[str, str, str]:
    rule = next(rule for rule in RULES if rule.applies(profile, main))
    other = rule.figure(winner, winner.main_counters) if winner.main_counters else ""
    return rule.limiter, rule.figure(profile, main), other


def _by_time(profile: Profile, winner: Profile) -> tuple[str, str, str]:
    if _has_short_launches(profile):
        return "launches", _launches(profile), _launches(winner)
    limiter = "bandwidth" if _is_near_the_floor(profile) else ""
    return limiter, _over_floor(profile), _over_floor(winner)


def judged(profiles: Sequence[Profile]) -> list[Profile]:
    """Fastest first, each with its limiter and its sentence."""
    ranked = sorted(profiles, key=lambda each: each.us)
    return [_judged(profile, ranked[0]) for profile in ranked]


def _judged(profile: Profile, winner: Profile) -> Profile:
    main = profile.main_counters
    limiter, own, other = _by_counters(profile, main, winner) if main else _by_time(profile, winner)
    sentence = (
        f"Limited by {limiter}: {own}"
        if limiter
        else f"Only counters could name what limits it: {own}"
    )
    if profile.us > _SMALL_LEAD * winner.us:
        lead = wording.multiple(profile.us / winner.us)
        sentence += f"; {winner.variant} is {lead} as fast{f', with {other}' if other else ''}"
    return replace(profile, limiter=limiter, sentence=f"{sentence}.")
