"""The search for one problem's entries: a descent along one entry at a time in each group.

Compiling takes most of the time. So a candidate changes an entry in every group at once, and each
change is scored on its group's shapes alone. Several candidates may be drawn at a time, to compile
side by side. Each group's change that looks fastest in a few rounds is built without the rest, and
must then win fresh rounds and slow no other group.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pentathlon_cli.errors import EnvironmentFailedError
from pentathlon_cli.files import whole_file
from pentathlon_cli.results.rows import RowKey
from pentathlon_cli.tuning.programs import Programs
from pentathlon_cli.tuning.rounds import CandidateFailedError, Timer, Turns, rows_of
from pentathlon_cli.tuning.space import Entries, Group
from pentathlon_cli.verdicts import paired, wording
from pentathlon_cli.verdicts.statistics import Moves


class _Test(NamedTuple):
    rounds: int
    chance: float
    """Of passing it for a change that does nothing."""


_SCREENING = _Test(4, 0.2)
_CONFIRMATION = _Test(10, 0.01)
_LEAST_GAIN = 0.01

_KEPT = "kept"
_SLOWER = "slower"
_UNCLEAR = "no clear gain"
_FAILED = "passed over"


@dataclass
class Progress:
    """What a later command needs to go on. A change is written as `name=value`."""

    kept: dict[str, int] = field(default_factory=dict)
    candidates: list[dict[str, int]] = field(default_factory=list)
    """Those that are drawn and not yet timed."""
    promising: dict[str, int] = field(default_factory=dict)
    """Changes that await their confirmation, at most one in a group."""
    gains: dict[str, float] = field(default_factory=dict)
    """What each change seemed to gain when it was last timed, as a logarithm."""
    outcomes: dict[str, str] = field(default_factory=dict)
    beaten: list[str] = field(default_factory=list)
    """The values that kept ones replaced."""
    suspects: list[str] = field(default_factory=list)
    """Changes of a candidate that failed. Each is then tried alone."""


def _word(name: str, value: int) -> str:
    return f"{name}={value}"


def _words(changes: Entries) -> list[str]:
    return [_word(name, value) for name, value in changes.items()]


def _is_slower(moves: Moves, test: _Test) -> bool:
    return bool(np.median(moves) > _LEAST_GAIN) and paired.chance_if_alike(moves) <= test.chance


class Search:
    """It saves its progress after each step, and begins with that, or with the start's entries."""

    def __init__(
        self,
        programs: Programs,
        groups: Sequence[Group],
        shipped: Entries,
        timer: Timer,
        tell: Callable[[str], None],
    ) -> None:
        self.programs, self.groups, self.shipped, self.timer = programs, groups, shipped, timer
        self._tell = tell
        self._file = programs.folder / "progress.json"
        given = programs.start.entries
        self.progress = Progress({n: given[n] for g in groups for n in g.values if n in given})
        if self._file.exists():
            self.progress = Progress(**json.loads(self._file.read_bytes()))
            tried = wording.counted(len(self.progress.outcomes), "value")
            tell(f"{programs.problem}: resuming after {tried}")

    @property
    def has_ended(self) -> bool:
        """Whether no value is left that is worth trying."""
        return not (self.progress.candidates or self.progress.promising or self._next_changes())

    def draw_candidates(self, most: int) -> None:
        """Unless earlier ones still await their outcomes."""
        candidates = self.progress.candidates
        if not (candidates or self.progress.promising):
            while len(candidates) < most and (changes := self._next_changes()):
                candidates.append(changes)

    @property
    def needed_now(self) -> list[Entries]:
        """The programs of the next step. The shipped one is for the closing table."""
        kept, candidates = self.progress.kept, self.progress.candidates
        return [{}, kept, kept | (candidates[0] if candidates else self.progress.promising)]

    @property
    def needed_later(self) -> list[Entries]:
        """Those of the other candidates."""
        return [self.progress.kept | changes for changes in self.progress.candidates[1:]]

    def step(self) -> None:
        """Time the next candidate, or with none left confirm what they gained."""
        progress = self.progress
        self.programs.compiled({})
        if progress.candidates:
            self._add_promising(self._winners(progress.candidates[0], _SCREENING))
            del progress.candidates[0]
        else:
            confirmed = self._winners(progress.promising, _CONFIRMATION)
            if confirmed == progress.promising:
                self._keep(confirmed)
                confirmed = {}
            progress.promising = confirmed
        self._save()
        self.programs.keep_only(*self.needed_now, *self.needed_later)

    def served(self, rows: Iterable[RowKey]) -> list[RowKey]:
        """Each once, if the build has its case. The graph's need Kokkos Kernels."""
        return [row for row in dict.fromkeys(rows) if row.case in self.programs.case_names]

    def give_up_changes(self, cause: str) -> None:
        """Go back to the shipped table."""
        self._record(self.progress.kept, _FAILED, cause)
        self.progress.kept, self.progress.promising, self.progress.candidates = {}, {}, []
        self._save()

    def _value(self, name: str) -> int:
        return self.progress.kept.get(name, self.shipped[name])

    def _add_promising(self, winners: Entries) -> None:
        """A winner that a better one of its group displaces has no outcome, and is tried again."""
        rivals, gains = [*self.progress.promising.items(), *winners.items()], self.progress.gains
        self.progress.promising = dict(
            max(its_own, key=lambda change: gains.get(_word(*change), 0))
            for group in self.groups
            if (its_own := [change for change in rivals if change[0] in group.values])
        )

    def _keep(self, changes: Entries) -> None:
        progress = self.progress
        progress.beaten += _words({name: self._value(name) for name in changes})
        for name, value in changes.items():
            gain = progress.gains[_word(name, value)]
            self._record({name: value}, _KEPT, wording.change(np.exp(-gain)))
        kept = {**progress.kept, **changes}
        progress.kept = {name: kept[name] for name in kept if kept[name] != self.shipped[name]}

    def _untried(self, group: Group) -> Iterator[tuple[int, str, int]]:
        """Each entry's nearest untried value on either side, after its distance in steps.

        A side ends at a value that was slower, failed or is drawn already.
        """
        drawn = [change for changes in self.progress.candidates for change in _words(changes)]
        for name, values in group.values.items():
            now = self._value(name)
            above, below = [v for v in values if v > now], [v for v in values[::-1] if v < now]
            for side in (above, below):
                for distance, value in enumerate(side):
                    change = _word(name, value)
                    is_beaten = change in self.progress.beaten
                    outcome = _SLOWER if is_beaten else self.progress.outcomes.get(change)
                    if outcome is None and change not in drawn:
                        yield distance, name, value
                    if outcome != _UNCLEAR:
                        break

    def _next_changes(self) -> dict[str, int]:
        changes = {}
        for group in self.groups:
            if nearest := min(self._untried(group), key=lambda each: each[0], default=None):
                _, name, value = nearest
                if _word(name, value) in self.progress.suspects:
                    return {name: value}
                changes[name] = value
        return changes

    def _winners(self, changes: Entries, test: _Test) -> dict[str, int]:
        """Those of the changes that pass the test. The others get their outcomes."""
        is_final = test is _CONFIRMATION
        changed = {name: group for group in self.groups for name in changes if name in group.values}
        scored = self.groups if is_final else changed.values()
        rows = self.served(row for group in scored for row in rows_of(group))
        self._tell(f"{'confirming' if is_final else 'trying'} {', '.join(_words(changes))}")
        old = self.programs.compiled(self.progress.kept)
        try:
            turns = self.timer.take_turns(old, self._candidate(changes), rows, test.rounds)
        except CandidateFailedError as failure:
            if len(changes) == 1 or is_final:
                self._record(changes, _FAILED, str(failure))
            else:
                self._tell(f"{failure}; trying each change alone")
                self.progress.suspects += _words(changes)
            return {}

        winners = {}
        for name, group in changed.items():
            moves = self._moves(turns, group, name)
            if _is_slower(-moves, test):
                winners[name] = changes[name]
                self.progress.gains[_word(name, changes[name])] = -float(np.median(moves))
            else:
                outcome = _SLOWER if _is_slower(moves, test) else _UNCLEAR
                self._record(
                    {name: changes[name]}, outcome, wording.change(np.exp(np.median(moves)))
                )
        others = [group for group in scored if group not in changed.values()]
        if winners == changes and any(_is_slower(self._moves(turns, g), test) for g in others):
            self._record(changes, _SLOWER, "on other shapes")
            return {}
        return winners

    def _candidate(self, changes: Entries) -> Path:
        try:
            return self.programs.compiled({**self.progress.kept, **changes})
        except EnvironmentFailedError:
            raise CandidateFailedError("does not compile") from None

    @staticmethod
    def _moves(turns: Turns, group: Group, name: str = "") -> Moves:
        """A threshold acts only where it changes the variant. Other rows would add their noise."""
        rows = [row for row in rows_of(group) if row in turns.old.us]
        if name in group.thresholds:
            rows = [row for row in rows if turns.old.picked[row] != turns.new.picked[row]]
        return turns.moves(rows) if rows else np.zeros(1)

    def _record(self, changes: Entries, outcome: str, detail: str = "") -> None:
        for change in _words(changes):
            self.progress.outcomes[change] = outcome
            self._tell(f"{change}: {outcome}{f' ({detail})' if detail else ''}")

    def _save(self) -> None:
        with whole_file(self._file) as partial:
            partial.write_text(json.dumps(asdict(self.progress)))
