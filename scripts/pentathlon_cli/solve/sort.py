"""`solve sort`."""

import argparse
from collections.abc import Mapping

import numpy as np

from pentathlon_cli.data import writing
from pentathlon_cli.data.arrays import Array
from pentathlon_cli.solve import inputs, options
from pentathlon_cli.solve.job import Job, Operation, Outcome

_MOST_ROWS = 2**32


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input(parser, "--keys", "a vector of numbers", required=True)
    options.add_input(parser, "--values", "an element or a row for each key, of any type")
    options.add_output(parser, "--values-out", "the values in the order of the sorted keys")
    parser.add_argument("--descending", action="store_true", help="largest first; NaN stays last")


def _widened(keys: Array) -> Array:
    """The binary sorts 4- and 8-byte keys."""
    if keys.itemsize >= 4:
        return keys
    return keys.astype({"f": np.float32, "i": np.int32}.get(keys.dtype.kind, np.uint32))


def _rows_of(values: inputs.Input, keys: inputs.Input) -> Array:
    """The values, with one index on axis 0 for each key."""
    array, count = values.array, keys.array.size
    if count > _MOST_ROWS:
        raise keys.fault(f"has {count} keys; with values, {_MOST_ROWS} is the most")
    if array.shape[:1] == (count,):
        return array
    if inputs.is_vector(array) and array.size == count:
        return array.reshape(-1)
    raise values.wrong_shape(f"one element or row for each of the {count} keys in {keys.source}")


def _prepare(args: argparse.Namespace) -> Job:
    options.require_both_or_neither(args, "--values", "--values-out")
    for path in filter(None, (args.out, args.values_out)):
        writing.check_destination(path, writing.ARRAY_EXTENSIONS)
    keys = inputs.read("keys", args.keys)
    arrays = {"--keys": _widened(keys.vector())}
    if args.values:
        values = inputs.read_any("values", args.values)
        rows = _rows_of(values, keys)
        writing.check_format_holds(args.values_out, values.array.shape, rows.dtype)
        # Row numbers travel in place of the values, which can then have any type.
        arrays["--values"] = np.arange(len(rows), dtype=np.uint32)

    def finish(results: Mapping[str, Array]) -> Outcome:
        result = results["--out"].astype(keys.array.dtype, copy=False).reshape(keys.array.shape)
        writers = {args.out: writing.array_writer(args.out, "keys", result)}
        if args.values:
            moved = rows[results["--values-out"]].reshape(values.array.shape)
            writers[args.values_out] = writing.array_writer(args.values_out, "values", moved)
        order = "descending" if args.descending else "ascending"
        return Outcome(f"{inputs.describe(result)}, {order}, {inputs.range_text(result)}", writers)

    outputs = ("--out", "--values-out") if args.values else ("--out",)
    return Job(arrays, ["--descending"] if args.descending else [], finish, outputs)


OPERATION = Operation("sort keys stably, alone or with values", "sort", _add_arguments, _prepare)
