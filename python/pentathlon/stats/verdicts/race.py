"""The ranking that `solve --race` prints."""

from collections.abc import Mapping
from typing import Any

from pentathlon.stats.results.document import parse_document
from pentathlon.stats.results.runs import join_documents
from pentathlon.stats.verdicts import own_kernels
from pentathlon.stats.verdicts.blocks import Block, Text, print_blocks, section
from pentathlon.stats.verdicts.ranking import Standings
from pentathlon.stats.verdicts.ranking_tables import MEANING_OF_MODE, floor_notes, ranked_rows


def print_race(document: Mapping[str, Any]) -> None:
    """Print every row of one result document, ranked in each mode."""
    run = join_documents([parse_document(document, "the race")], "the race")
    standings = Standings(run)
    blocks: list[Block] = []
    for mode in standings.modes:
        for ranking in standings.in_mode(mode):
            title = f"Race on {run.machine}, {mode}: {MEANING_OF_MODE[mode]}"
            blocks += section(title, ranked_rows(standings, ranking))
    blocks += [Text(each, "quiet") for each in floor_notes(standings.in_mode(standings.modes[0]))]
    print_blocks(blocks + own_kernels.summary(standings, standings.modes[0]))
