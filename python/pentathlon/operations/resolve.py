"""`resolve`."""

import numpy as np
from numpy.typing import ArrayLike

from pentathlon.operations import arrays
from pentathlon.operations.kinds import any_kind
from pentathlon.operations.library import Array, Variant


def _flags(assigned: Array) -> Array:
    if assigned.dtype in (np.uint8, np.int32):
        return assigned
    if assigned.dtype.kind == "b":
        return assigned.view(np.uint8)
    if arrays.lies_on_gpu(assigned):
        return assigned.astype(bool).view(np.uint8)
    # Any other value is left for the library to refuse.
    if ((assigned == 0) | (assigned == 1)).all():
        return assigned.astype(np.uint8)
    return arrays.whole_numbers("assigned", assigned, np.int32)


def _comparable(gain: Array) -> Array:
    """Floating-point numbers that are in the same order as the gains."""
    if gain.dtype.kind in "iu" and arrays.bound_of(gain) > arrays.EXACT_IN_DOUBLE:
        gain = np.unique(gain, return_inverse=True)[1].reshape(gain.shape)
    return gain.astype(arrays.served_type("resolve", "gain", gain.dtype), copy=False)


@any_kind("assigned")
def resolve(
    assigned: ArrayLike,
    gain: ArrayLike,
    group_size: int,
    *,
    variant: Variant = "auto",
    out: Array | None = None,
) -> Array:
    """In each `group_size` rows and each column, keep the assigned entry with the highest gain.

    `assigned` holds 0 and 1, and the result has its shape and type. A vector is one column. Ties go
    to the lowest row, and NaN ranks below every number.
    """
    given, gains = arrays.as_array("assigned", assigned), arrays.as_array("gain", gain)
    if given.ndim == gains.ndim == 1:
        column = None if out is None else arrays.checked_out(out, given.dtype)[..., None]
        kept = resolve(given[:, None], gains[:, None], group_size, variant=variant, out=column)
        return kept[:, 0] if out is None else out
    flags = _flags(given)
    arguments = {
        "assigned": flags,
        "gain": _comparable(gains),
        "group_size": arrays.integers("group_size", group_size),
    }
    return arrays.result_of("resolve", arguments, variant, flags.dtype, given.dtype, out)
