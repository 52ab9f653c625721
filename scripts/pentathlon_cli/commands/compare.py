"""`pentathlon compare`: rank the variants of a run, or judge a new run against an old one."""

import argparse
import math
import re
import shlex
from collections.abc import Callable
from pathlib import Path

from pentathlon_cli.errors import EXIT_FINE, EXIT_WRONG_RESULT, BadInputError
from pentathlon_cli.results.rows import MODES
from pentathlon_cli.results.runs import Run, load_run
from pentathlon_cli.verdicts import change_tables, ranking_tables, records
from pentathlon_cli.verdicts.blocks import Block, Text, print_blocks, to_markdown, write_out
from pentathlon_cli.verdicts.changes import judge
from pentathlon_cli.verdicts.ranking import Standings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument("old", metavar="DIR", type=Path, help="a run's folder, or one result file")
    parser.add_argument(
        "new", metavar="NEW_DIR", type=Path, nargs="?", help="a run to judge against DIR"
    )
    parser.add_argument(
        "--mode", choices=MODES, help="default: cold for a table of one run, otherwise both"
    )
    parser.add_argument(
        "--threshold",
        metavar="PERCENT",
        type=_percentage,
        default=5.0,
        help="the smallest change between two runs that counts (default: 5)",
    )
    parser.add_argument(
        "--format",
        choices=("table", "markdown", "csv", "json"),
        default="table",
        help="csv and json always hold every row (default: table)",
    )
    parser.add_argument("--detail", action="store_true", help="show every row in the tables")
    parser.add_argument(
        "--filter",
        metavar="REGEX",
        type=_pattern,
        help="only rows whose problem/case/variant/mode/size matches, with their floor and naive",
    )


def run(args: argparse.Namespace) -> int:
    """Print the verdicts. Return 1 for a wrong result, a failure or a regression."""
    runs = [load_run(path) for path in (args.old, args.new) if path]
    if args.filter:
        runs = [_filtered(each, args.filter) for each in runs]
    return _judge_two(args, *runs) if args.new else _rank_one(args, *runs)


def print_summary(folder: Path) -> int:
    """Print the ranking of a run at a glance, and return the exit code that it deserves."""
    standings = Standings(load_run(folder))
    print_blocks([*ranking_tables.summary(standings, standings.modes[0]), _hint(folder)])
    return _exit_code(standings.run)


def _rank_one(args: argparse.Namespace, only: Run) -> int:
    standings = Standings(only)
    mode = args.mode or standings.modes[0]
    if mode not in standings.modes:
        raise BadInputError(f"{only.name} has no {mode} rows")
    hint = [_hint(args.old)] if args.format == "table" and not args.detail else []
    _show(
        args.format,
        lambda: [*ranking_tables.summary(standings, mode, detail=args.detail), *hint],
        lambda: records.run_records(standings, args.mode),
    )
    return _exit_code(only)


def _judge_two(args: argparse.Namespace, old: Run, new: Run) -> int:
    threshold = args.threshold / 100
    changes = judge(old, new, threshold, args.mode)
    _show(
        args.format,
        lambda: change_tables.summary(old, new, changes, threshold, detail=args.detail),
        lambda: records.change_records(changes),
    )
    return EXIT_WRONG_RESULT if any(change.is_regression for change in changes) else EXIT_FINE


def _show(
    form: str, blocks: Callable[[], list[Block]], rows: Callable[[], list[records.Record]]
) -> None:
    if form == "table":
        print_blocks(blocks())
    elif form == "markdown":
        write_out(to_markdown(blocks()))
    else:
        write_out(records.to_csv(rows()) if form == "csv" else records.to_json(rows()))


def _hint(folder: Path) -> Text:
    command = shlex.join(["pentathlon", "compare", str(folder), "--detail"])
    return Text(f"To rank every size and list the skips: {command}", "quiet")


def _exit_code(only: Run) -> int:
    return EXIT_WRONG_RESULT if any(row.broken for row in only.rows.values()) else EXIT_FINE


def _filtered(whole: Run, pattern: re.Pattern[str]) -> Run:
    part = whole.matching(pattern)
    if not part.rows:
        raise BadInputError(f"no row of {whole.name} matches the filter {pattern.pattern!r}")
    return part


def _percentage(text: str) -> float:
    try:
        value = float(text.removesuffix("%"))
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a percentage from 0")
    return value


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"{text!r} is not a regular expression: {error}") from None
