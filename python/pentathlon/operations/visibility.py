"""`visibility`."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pentathlon.operations import arrays
from pentathlon.operations.array_libraries import NUMPY
from pentathlon.operations.kinds import any_kind
from pentathlon.operations.library import Array, Variant, run
from pentathlon.operations.recording import RecordedArray

VOXEL_SIZE = 0.3
_MAX_VALUES_SHOWN = 5
#: What an occupancy grid holds for an unknown cell.
_UNKNOWN = -1
_FLOAT64 = np.dtype(np.float64)


def _values_text(voxels: Array) -> str:
    flat = voxels.ravel("K")
    values = flat[:0]
    for block in np.array_split(flat, math.ceil(len(flat) / 2**20)):
        if len(values := np.union1d(values, block)) > _MAX_VALUES_SHOWN:
            break
    shown = ", ".join(f"{value:g}" for value in values[:_MAX_VALUES_SHOWN])
    more = f" and more, up to {flat.max():g}" if len(values) > _MAX_VALUES_SHOWN else ""
    return f"the value{'s' * (len(values) > 1)} {shown}{more}"


def free_voxels(voxels: Array, free: str | None, unknown: str | None) -> Array:
    """A mask of the same shape. A map of other values than two must say which are free."""
    if free not in (None, "zero", "nonzero") or unknown not in (None, "blocked", "free"):
        raise ValueError("`free` must be zero or nonzero, and `unknown` blocked or free")
    if voxels.dtype.kind == "b":
        return voxels == 0 if free == "zero" else voxels
    mask: Array = voxels == 0 if free == "zero" else voxels != 0
    # Any other map may be an occupancy grid, in which 0 is free, or a grey image.
    counts = (np.count_nonzero(voxels == value) for value in (1, 255))
    if free is None and np.count_nonzero(mask) in counts:
        return mask
    if voxels.dtype.kind == "f":
        arrays.refuse_any("map", np.isnan(voxels), voxels, "must have no NaN voxel")
    if free is None:
        raise ValueError(
            f"`map`: holds {_values_text(voxels)}, and not just 0 and 1, or 0 and 255; say which "
            "are free with `free` zero (as in an occupancy grid) or `free` nonzero"
        )
    if unknown is not None:
        return np.where(voxels == _UNKNOWN, unknown == "free", mask)
    return mask


def robot_footprint(radius: float, voxel: float, lines: str, extents: tuple[int, ...]) -> Array:
    """K×3 offsets: those of a disc on a map that is one voxel high, and otherwise of a ball."""
    arguments = {
        "robot_radius": arrays.reals("robot_radius", radius),
        "voxel": arrays.reals("voxel", voxel),
        "extents": arrays.integers("map", extents),
    }
    return run("robot_footprint", {**arguments, "lines": lines})["out"]


def _with_three_columns(rows: Array, is_flat: bool, z: float = 0) -> Array:
    if is_flat and rows.ndim == 2 and rows.shape[1] == 2:
        return np.pad(rows, ((0, 0), (0, 1)), constant_values=z)
    return rows


@any_kind("map", repeats=False)
def visibility(
    map: ArrayLike,
    positions: ArrayLike,
    voxel: float = VOXEL_SIZE,
    radius: float = 25,
    sparse: bool = False,
    *,
    nodes: ArrayLike | None = None,
    footprint: ArrayLike | None = None,
    robot_radius: float | None = None,
    origin: ArrayLike | None = None,
    corner: ArrayLike | None = None,
    lines: str | None = None,
    free: str | None = None,
    unknown: str | None = None,
    variant: Variant = "auto",
    out: Array | None = None,
) -> Any:
    """The n×n distances between the `positions` that see each other through `map`, and 0 elsewhere.

    The map has X×Y×Z or X×Y voxels, `voxel` metres a side, and no edge is longer than `radius`.
    With `sparse` the result is a CSR matrix, SciPy's for a map on the host. The other options are
    those of `pentathlon solve visibility`, and `corner` places the first voxel as a ROS map does.
    """
    mask = free_voxels(arrays.as_array("map", map), free, unknown)
    mask = mask[..., None] if mask.ndim == 2 else mask
    is_flat = mask.shape[2:] == (1,)
    lines = lines or ("formula" if robot_radius is None and corner is None else "conservative")
    place = {"origin": arrays.reals("origin", origin), "corner": arrays.reals("corner", corner)}
    heights = (each.flat[2] for each in place.values() if each is not None and each.size == 3)
    points = arrays.as_array("positions", positions).astype(np.float64, copy=False)
    if nodes is not None:
        points = points[node_rows(nodes, len(points) if points.ndim else 0)]

    offsets = None
    if robot_radius is not None and footprint is not None:
        raise ValueError("`footprint` and `robot_radius` exclude each other")
    if robot_radius is not None and mask.ndim == 3:
        offsets = robot_footprint(robot_radius, voxel, lines, mask.shape)
    if footprint is not None:
        offsets = _with_three_columns(
            arrays.whole_numbers("footprint", footprint, np.int32), is_flat
        )
    arguments = {
        "map": mask.view(np.uint8),
        "positions": _with_three_columns(points, is_flat, next(heights, 0)),
        "footprint": offsets,
        "voxel": arrays.reals("voxel", voxel),
        "radius": arrays.reals("radius", radius),
        **place,
    }
    if not sparse:
        options = {**arguments, "lines": str(lines)}
        return arrays.result_of("visibility", options, variant, _FLOAT64, _FLOAT64, out)

    graph = run(
        "visibility", {**arguments, "lines": str(lines), "sparse": "yes", "out": out}, variant
    )
    parts: list[Any] = [graph["values"], graph["columns"], graph["offsets"]]
    if isinstance(parts[0], RecordedArray):
        return parts[0].recording.library.csr_matrix(*(each.native() for each in parts))
    return NUMPY.csr_matrix(*parts)


def node_rows(nodes: ArrayLike, count: int) -> Array:
    """The 0-based rows for `nodes`, which count from 1 as in MATLAB."""
    rows = arrays.whole_numbers("nodes", nodes, np.int64)
    rule = f"must hold row numbers of the positions from 1 to {count}"
    arrays.refuse_any("nodes", (rows < 1) | (rows > count), rows, rule)
    return rows - 1
