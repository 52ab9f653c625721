"""`sort` and `argsort`."""

import numpy as np
from numpy.typing import ArrayLike

from pentathlon.operations import arrays
from pentathlon.operations.kinds import any_kind
from pentathlon.operations.library import Array, Variant, run

_INT64 = np.dtype(np.int64)


def _arguments(
    keys: Array, axis: int | None, offsets: ArrayLike | None, descending: bool
) -> tuple[Array, dict[str, Array | str | None]]:
    served = keys.astype(arrays.served_type("sort", "keys", keys.dtype), copy=False)
    served = served.reshape(-1) if axis is None else served
    arguments: dict[str, Array | str | None] = {"keys": served}
    if axis not in (-1, None):
        arguments["axis"] = arrays.integers("axis", axis)
    if offsets is not None:
        arguments["offsets"] = arrays.whole_numbers("offsets", offsets, np.int32)
    if descending:
        arguments["descending"] = "yes"
    return served, arguments


@any_kind("keys")
def sort(
    keys: ArrayLike,
    axis: int | None = -1,
    offsets: ArrayLike | None = None,
    descending: bool = False,
    *,
    variant: Variant = "auto",
    out: Array | None = None,
) -> Array:
    """A stably sorted copy of `keys`. NaNs come last, also in descending order.

    Each line along `axis` is sorted by itself, or with `offsets`, each segment of a vector between
    m + 1 offsets that rise from 0 to its length. `out=keys` sorts in place.
    """
    given = arrays.as_array("keys", keys)
    served, arguments = _arguments(given, axis, offsets, descending)
    if out is None and served.ndim == 1 and isinstance(variant, str):
        # The library's request for memory would take longer than a small sort.
        arguments["out"] = result = np.empty_like(served)
        run("sort", arguments, variant)
        return result.astype(given.dtype, copy=False)
    return arrays.result_of("sort", arguments, variant, served.dtype, given.dtype, out)


def sort_with_order(
    keys: ArrayLike, axis: int | None, offsets: ArrayLike | None, descending: bool, variant: Variant
) -> tuple[Array, Array]:
    """The results of `sort` and of `argsort` from one call, in the library's types."""
    _, arguments = _arguments(arrays.as_array("keys", keys), axis, offsets, descending)
    results = run("sort", {**arguments, "with_order": "yes"}, variant)
    return results["out"], results["order"]


@any_kind("keys")
def argsort(
    keys: ArrayLike,
    axis: int | None = -1,
    offsets: ArrayLike | None = None,
    descending: bool = False,
    *,
    variant: Variant = "auto",
    out: Array | None = None,
) -> Array:
    """For each place of `sort`'s result, the place that its key came from, as int64.

    Places count within a line along `axis`, and with `offsets` within the whole vector.
    """
    _, arguments = _arguments(arrays.as_array("keys", keys), axis, offsets, descending)
    return arrays.result_of("argsort", arguments, variant, _INT64, _INT64, out)
