"""The map, the points and the footprint of `solve visibility`, read and checked."""

import argparse
from dataclasses import dataclass

import numpy as np

from pentathlon_cli.data.arrays import Array, shape_text
from pentathlon_cli.data.reading import Source
from pentathlon_cli.errors import warn
from pentathlon_cli.solve import inputs

_HEIGHTS = ("height", "altitude", "alt", "elevation", "h", "up")
_MOST_OFFSET = 2**31 - 1


@dataclass(frozen=True)
class Scene:
    """Always in three dimensions: a 2-D map is one voxel high, and its points lie at z = 0."""

    #: X×Y×Z bool.
    free: Array
    #: n×3 double, in metres.
    points: Array
    #: For each point, whether its own voxel is blocked.
    buried: Array
    #: K×3 int32.
    footprint: Array | None
    voxel_size: float


def _read_map(source: Source) -> Array:
    """Only the mask outlives this call, which is an eighth of a map of doubles."""
    given = inputs.read("map", source)
    voxels = given.of_rank(2, 3)
    if voxels.size == 0:
        raise given.wrong_shape("at least 1 on each axis")
    if voxels.dtype.kind == "f":
        given.refuse_any(np.isnan(voxels), voxels, "must have no NaN voxel")
    free: Array = np.atleast_3d(voxels != 0)
    return free


def _read_coordinates(role: str, source: Source, free: Array) -> inputs.Input:
    """By the columns' names where a header has them, since a third may be a heading or a time."""
    is_flat = free.shape[2] == 1
    thirds = ("z",) if is_flat else ("z", *_HEIGHTS)
    given = inputs.read(role, source, [*(("x", "y", third) for third in thirds), ("x", "y")])
    names = given.content.column_names
    if len(names) == 3:
        doubt = f"its columns {', '.join(names)} are not called x, y and z"
        remedy = (
            f"pick them by their names, as in {source}:{','.join(names[: 2 if is_flat else 3])}"
        )
        if not is_flat:
            warn(f"{source}: {doubt}, but were taken for those; {remedy}")
        elif len(np.unique(given.array[:, 2])) > 1:
            raise given.fault(f"{doubt}, and on a flat map {names[2]} is hardly z; {remedy}")
    return given


def _triples(given: inputs.Input, free: Array) -> Array:
    """Rows of x, y and z, in the file's type."""
    array, is_flat = given.array, free.shape[2] == 1
    if array.shape in ((0,), (0, 0)):
        return array.reshape(0, 3)
    if array.ndim == 2 and array.shape[1] == 3:
        return array
    if array.ndim == 2 and array.shape[1] == 2 and is_flat:
        return np.pad(array, ((0, 0), (0, 1)))
    expected = "n×2 or n×3" if is_flat else f"n×3 for the {shape_text(free.shape)} map"
    transposed = array.ndim == 2 and len(array) in (2, 3)
    raise given.wrong_shape(f"{expected}{'; it may be transposed' if transposed else ''}")


def _read_rows(source: Source | None, count: int) -> Array:
    """The 0-based rows of the positions that are nodes."""
    if source is None:
        return np.arange(count)
    given = inputs.read("nodes", source)
    rows: Array = given.whole_numbers(given.vector(), 1, count, "row numbers of the positions") - 1
    return rows


def _voxels_of(points: Array, voxel_size: float) -> Array:
    """0-based, and still as doubles. np.round would send halves to the even neighbour."""
    with np.errstate(invalid="ignore", over="ignore"):
        fraction, whole = np.modf(points / voxel_size + 1)
        voxels: Array = whole + np.trunc(2 * fraction) - 1
    return voxels


def _read_footprint(source: Source, free: Array) -> Array:
    given = _read_coordinates("footprint", source, free)
    offsets = _triples(given, free)
    if len(offsets) == 0:
        raise given.fault("the footprint is empty; it needs at least one offset")
    whole = given.whole_numbers(offsets, -_MOST_OFFSET, _MOST_OFFSET, "whole offsets in voxels")
    return whole.astype(np.int32)


def read_scene(args: argparse.Namespace) -> Scene:
    """Rows of the positions that are not nodes may hold anything."""
    free = _read_map(args.map)
    positions = _read_coordinates("positions", args.positions, free)
    table = _triples(positions, free)
    rows = _read_rows(args.nodes, len(table))
    points = table[rows].astype(np.float64)
    voxels = _voxels_of(points, args.voxel)
    if bad := inputs.first_index(~((voxels >= 0) & (voxels < free.shape))):
        node, axis = bad
        far_end = (free.shape[axis] - 1) * args.voxel
        cause = (
            f"lies outside the {shape_text(free.shape)} map, whose voxel centres run from "
            f"{'xyz'[axis]} = 0 to {far_end:g} at --voxel {args.voxel:g}"
        )
        point = tuple(points[node].tolist())
        raise positions.fault(
            f"point {node} (row {rows[node] + 1}, counted from 1) at {point} "
            f"{cause if np.isfinite(points[node]).all() else 'is not finite'}"
        )
    buried = ~free[tuple(voxels.astype(np.intp).T)]
    footprint = _read_footprint(args.footprint, free) if args.footprint else None
    return Scene(free, points, buried, footprint, args.voxel)
