"""`solve fetch`."""

import argparse
from collections.abc import Mapping

import numpy as np

from pentathlon_cli.data import writing
from pentathlon_cli.data.arrays import Array
from pentathlon_cli.data.reading import Source
from pentathlon_cli.errors import warn
from pentathlon_cli.solve import inputs, options
from pentathlon_cli.solve.job import Job, Operation, Outcome

_MOST_COUNT = 2**31 - 1
_ROUNDING = 2.0**-24
_TOLERATED_DRIFT = 1e-3
_BLOCK = 4096


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input(parser, "--data", "a vector of N samples", required=True)
    options.add_input(parser, "--periods", "one for each trial, from 1 to N", required=True)
    options.add_input(parser, "--bins", "one for each trial (default: floor(period))")
    options.add_input(parser, "--repeats", "one for each trial (default: floor(N / period))")


def _samples(data: inputs.Input) -> Array:
    values = data.vector()
    with np.errstate(over="ignore"):
        samples = values.astype(np.float32, copy=False)
    data.refuse_any(np.isinf(samples) & np.isfinite(values), values, "must fit float32")
    if not np.array_equal(samples, values, equal_nan=True):
        print("The samples are rounded to float32")
    return samples


def _periods(given: inputs.Input, samples: int) -> Array:
    periods = given.vector().astype(np.float64)
    if bad := inputs.first_index(~((periods >= 1) & (periods <= samples))):
        raise given.fault(
            f"trial {bad[0]} (counted from 0) has the period {periods[bad]}, which must be from 1 "
            f"to the number of samples, {samples}"
        )
    return periods


def _counts(role: str, source: Source, trials: int) -> Array:
    given = inputs.read(role, source)
    if given.vector().size != trials:
        raise given.wrong_shape(f"one number for each of the {trials} periods")
    return given.whole_numbers(given.vector(), 0, _MOST_COUNT, "whole numbers").astype(np.int32)


def _explicit_counts(
    args: argparse.Namespace, data: inputs.Input, periods: Array
) -> dict[str, Array]:
    bins = _counts("bins", args.bins, len(periods))
    repeats = _counts("repeats", args.repeats, len(periods))
    reach = np.floor((repeats - 1) * periods + 0.5) + bins
    if bad := inputs.first_index((reach > data.array.size) & (bins > 0) & (repeats > 0)):
        raise data.fault(
            f"has {data.array.size} samples, but trial {bad[0]} (counted from 0) needs "
            f"{reach[bad]:.0f} for its {bins[bad]} bins in {args.bins} and {repeats[bad]} repeats "
            f"in {args.repeats}"
        )
    return {"--bins": bins, "--repeats": repeats}


def _warn_of_drift(data: inputs.Input, arrays: Mapping[str, Array], sums: Array) -> None:
    """Each addition rounds by up to 2^-24 of the running sum, which stays small if samples cancel.

    So the bound is 2^-24 of a bin for each sample of typical size that its running sum comes to.
    """
    samples, periods = arrays["--data"], arrays["--periods"]
    repeats = arrays.get("--repeats", np.floor(len(samples) / periods))
    if sums.size == 0 or repeats.max() * _ROUNDING <= _TOLERATED_DRIFT:
        return
    finite = np.nan_to_num(samples, nan=0, posinf=0, neginf=0)
    sizes = np.abs(finite)
    if float(sizes.max()) * repeats.max() <= 1 / _ROUNDING and (finite == np.floor(finite)).all():
        return  # every sum is exact
    typical = sizes.sum(dtype=np.float64) / max(1, np.count_nonzero(sizes))
    # A bin's sum may also rise and fall again, with the level of all samples.
    levels = np.add.reduceat(finite, np.arange(0, len(finite), _BLOCK), dtype=np.float64).cumsum()
    peaks = np.fmax(np.fmax.reduce(np.abs(sums), axis=0), np.abs(levels).max() / periods)
    bounds = np.minimum(repeats, peaks / typical) * _ROUNDING
    if bounds[trial := int(bounds.argmax())] > _TOLERATED_DRIFT:
        warn(
            f"{data.source}: sums are in float32, and a bin of trial {trial} adds "
            f"{repeats[trial]:.0f} samples that are not centred on zero, so rounding may put it "
            f"off by up to {bounds[trial]:.1%}; subtract the mean, or fold shorter pieces"
        )


def _prepare(args: argparse.Namespace) -> Job:
    options.require_both_or_neither(args, "--bins", "--repeats")
    writing.check_destination(args.out, writing.ARRAY_EXTENSIONS)
    data = inputs.read("data", args.data)
    samples = _samples(data)
    periods = _periods(inputs.read("periods", args.periods), len(samples))
    arrays = {"--data": samples, "--periods": periods}
    if args.bins:
        arrays |= _explicit_counts(args, data, periods)

    def finish(results: Mapping[str, Array]) -> Outcome:
        result = results["--out"]
        _warn_of_drift(data, arrays, result)
        return Outcome(
            f"{inputs.describe(result)} (bins × trials), {inputs.range_text(result)}",
            {args.out: writing.array_writer(args.out, "output", result)},
        )

    return Job(arrays, [], finish)


OPERATION = Operation("fold samples at many trial periods", "domain", _add_arguments, _prepare)
