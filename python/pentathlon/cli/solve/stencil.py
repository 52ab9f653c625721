"""`solve stencil`."""

import argparse
import math
from collections.abc import Sequence
from decimal import Decimal, InvalidOperation

import numpy as np

from pentathlon.cli.solve import inputs, options
from pentathlon.cli.solve.job import Job, Operation, Outcome
from pentathlon.io import writing
from pentathlon.io.arrays import Array, shape_text
from pentathlon.operations import stencil_types
from pentathlon.operations.arrays import EXACT_IN_DOUBLE, magnitude
from pentathlon.operations.gaussian import MAX_SIGMA, gaussian
from pentathlon.operations.library import Variant
from pentathlon.operations.separable import Separable
from pentathlon.operations.stencil import iterate, stencilfun
from pentathlon.support.errors import BadInputError, warn

#: From this many reads on, a CPU needs many minutes.
_LONG_WORK = 10**12


def _exact_number(text: str) -> Decimal:
    """A float would lose the last digits of a 64-bit integer."""
    try:
        float(text)
        return Decimal(text)
    except (ValueError, InvalidOperation):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number") from None


def _sigmas(text: str) -> tuple[float, ...]:
    sigmas = tuple(float(_exact_number(each)) for each in text.split(","))
    if not all(0 <= sigma <= MAX_SIGMA for sigma in sigmas):
        raise argparse.ArgumentTypeError(f"each sigma must be from 0 to {MAX_SIGMA:.0f}: {text!r}")
    return sigmas


def _step_count(text: str) -> int:
    count = _exact_number(text)
    if not (count.is_finite() and 0 <= count < 2**63 and count == int(count)):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 0 or more")
    return int(count)


def _boundaries(text: str) -> tuple[str, ...]:
    return tuple(mode.strip() for mode in text.lower().split(","))


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input(parser, "--input", "an array of rank 1 to 3", required=True)
    function = parser.add_mutually_exclusive_group(required=True)
    options.add_input(function, "--weights", "a window of weights, which are not flipped")
    function.add_argument(
        "--op", choices=("sum", "min", "max", "median"), help="reduce each window"
    )
    function.add_argument(
        "--gaussian",
        type=_sigmas,
        metavar="SIGMA,...",
        help="blur with SciPy's Gaussian weights: one sigma for all axes, or one for each",
    )
    parser.add_argument(
        "--window", type=options.positive_numbers, metavar="W,...", help="the extents, for --op"
    )
    parser.add_argument(
        "--shape", choices=("full", "same", "valid"), help="default: full, and with --steps same"
    )
    parser.add_argument(
        "--steps",
        type=_step_count,
        metavar="N",
        help="apply the stencil N times, each time to the last result",
    )
    parser.add_argument(
        "--stride",
        type=options.positive_numbers,
        default=(1,),
        metavar="S,...",
        help="keep every S-th output: one number, or one for each axis",
    )
    parser.add_argument(
        "--boundary",
        type=_boundaries,
        default=("constant",),
        metavar="MODE,...",
        help="what stands outside the array, on all axes or on each: constant, nearest, wrap, "
        "reflect, mirror",
    )
    parser.add_argument(
        "--padding",
        type=_exact_number,
        default=Decimal(0),
        metavar="V",
        help="the value of a constant boundary, which may be -inf, inf or nan (default: 0)",
    )
    parser.add_argument(
        "--round", action="store_true", help="round the result to whole numbers, as for a PNG"
    )


def _refuse_if_crossed(given: inputs.Input, window: Sequence[int], is_stated: bool) -> None:
    """A row and a column are valid together, but only meant if both axes were stated."""
    along, across = ([k for k, n in enumerate(s) if n > 1] for s in (given.array.shape, window))
    is_meant = is_stated and min(len(window), given.array.ndim) > 1
    if len(along) == len(across) == 1 and along != across and not is_meant:
        turned = options.with_commas([1] * along[0] + [window[across[0]]])
        raise given.fault(
            f"runs along axis {along[0]}, but the window along axis {across[0]}; transpose one of "
            f"them, as --window {turned} does. To slide across a vector, give it two axes, and "
            "state both of the window's in --window or in an .npy file of weights"
        )


def _print_window(window: Sequence[int], extents: Sequence[int]) -> None:
    """Missing extents are 1, where NumPy's users expect one number to serve each axis."""
    used = [*window, *[1] * (len(extents) - len(window))]
    hint = ""
    if len(window) == 1 and window[0] > 1 and math.prod(extents[1:]) > 1:
        square = options.with_commas([window[0]] * len(used))
        hint = f" (along axis 0 only; --window {square} slides along every axis)"
    print(f"Window: {shape_text(used)}{hint}", flush=True)


def _for_the_padding(array: Array, args: argparse.Namespace) -> Array:
    """The integers of a text file count as doubles, if only those can hold the padding."""
    if (
        array.dtype.kind == "f"
        or stencil_types.integer_padding(array.dtype, args.op, args.padding) is not None
    ):
        return array
    terms = math.prod(args.window) if args.op == "sum" else 1
    return array.astype(np.float64) if magnitude(array) * terms <= EXACT_IN_DOUBLE else array


def _blur(given: inputs.Input, array: Array, sigmas: tuple[float, ...]) -> Separable:
    """One sigma serves each axis, but not one that a file format adds to a vector."""
    if len(sigmas) == 1:
        sigmas = tuple(sigmas[0] if n > 1 or given.content.exact_rank else 0 for n in array.shape)
    if len(sigmas) != array.ndim:
        raise given.fault(
            f"has {array.ndim} axes, but --gaussian has {len(sigmas)} values; give one, or one for "
            "each axis, with 0 for an axis that is to stay as it is"
        )
    return gaussian(sigmas, np.float32 if array.dtype == np.float32 else np.float64)


def _shape_of(args: argparse.Namespace) -> str:
    if args.steps is None:
        return str(args.shape or "full")
    if args.shape not in (None, "same") or max(args.stride) > 1:
        raise BadInputError(
            "--steps keeps the input's extents, so it takes no --stride, and no --shape but same"
        )
    return "same"


def _prepare(args: argparse.Namespace) -> Job:
    shape = _shape_of(args)
    options.require_both_or_neither(args, "--op", "--window")
    writing.check_destination(args.out, writing.ARRAY_EXTENSIONS)
    given = inputs.read("input", args.input, is_matrix=len(args.window or args.gaussian or ()) > 1)
    array = given.of_rank(
        1 if given.content.exact_rank else max(len(args.stride), len(args.boundary[:3])), 3
    )
    function: Array | Separable | str
    if args.weights:
        weights = inputs.read("weights", args.weights)
        function, is_stated = weights.of_rank(1, 3), weights.content.exact_rank
        window = function.shape
    elif args.gaussian:
        function, is_stated = _blur(given, array, args.gaussian), True
        window = function.shape
        print(f"Window: {shape_text(window)}", flush=True)
    else:
        function, window, is_stated = args.op, args.window, True
        _print_window(window, array.shape)
        array = array if given.content.exact_type else _for_the_padding(array, args)
    _refuse_if_crossed(given, window, is_stated)
    if not args.padding.is_zero() and "constant" not in args.boundary:
        warn("--padding has no effect, since no --boundary is constant")
    if (reads := array.size * math.prod(window) * (args.steps or 1)) > _LONG_WORK and (
        args.weights or args.steps or args.op == "median"
    ):
        warn(f"the {shape_text(window)} window reads {reads:.1e} elements, which takes long")

    def job(variant: Variant) -> Outcome:
        # One order in memory gives the same sums from every file. This one has the kernels for
        # fixed windows, which slide along the first axes.
        ordered = np.asarray(array, order="F" if array.ndim == 3 else "C")
        outside = (args.boundary, args.padding)
        if args.steps is None:
            how = f"shape {shape}"
            result = stencilfun(
                function, ordered, args.window, shape, args.stride, *outside, variant=variant
            )
        else:
            how = f"after {args.steps:,} step{'s' * (args.steps != 1)}"
            result = iterate(function, ordered, args.window, args.steps, *outside, variant=variant)
        if args.round and result.dtype.kind == "f":
            result = np.rint(result)
        return Outcome(
            f"{inputs.describe(result)}, {how}, {inputs.range_text(result)}",
            {args.out: writing.array_writer(args.out, "output", result)},
        )

    return job


OPERATION = Operation(
    "weigh or reduce each sliding window, once or for many steps",
    "stencil",
    _add_arguments,
    _prepare,
)
