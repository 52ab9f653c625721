"""The map of `solve visibility`, and its place in space."""

import argparse
import math
from dataclasses import dataclass

import numpy as np

from pentathlon_cli.data.arrays import Array
from pentathlon_cli.data.reading import Source
from pentathlon_cli.errors import BadInputError, warn
from pentathlon_cli.solve import inputs

VOXEL_SIZE = 0.3
_MOST_VALUES_SHOWN = 5


@dataclass(frozen=True)
class VoxelMap:
    """Always in three dimensions: a 2-D map is one voxel high."""

    #: X×Y×Z bool.
    free: Array
    voxel_size: float
    #: The centre of the first voxel.
    origin: tuple[float, ...] = (0.0, 0.0, 0.0)
    is_from_ros: bool = False

    @property
    def is_flat(self) -> bool:
        """Then points may leave out their z."""
        return bool(self.free.shape[2] == 1)

    def voxels_of(self, points: Array) -> Array:
        """0-based, and still as doubles. np.round would send halves to the even neighbour."""
        with np.errstate(invalid="ignore", over="ignore"):
            fraction, whole = np.modf((points - self.origin) / self.voxel_size + 1)
            voxels: Array = whole + np.trunc(2 * fraction) - 1
        return voxels

    def centres_of(self, voxels: Array) -> Array:
        """In metres."""
        centres: Array = voxels * self.voxel_size + self.origin
        return centres


def origin_type(text: str) -> tuple[float, ...]:
    """An argparse type for X,Y or X,Y,Z."""
    try:
        numbers = tuple(map(float, text.split(",")))
    except ValueError:
        numbers = ()
    if len(numbers) not in (2, 3) or not all(map(math.isfinite, numbers)):
        raise argparse.ArgumentTypeError(f"must be X,Y or X,Y,Z in finite numbers, not {text!r}")
    return (*numbers, 0.0)[:3]


def _warn_of_many_values(source: Source, voxels: Array, free: Array) -> None:
    flat, is_free = voxels.ravel("K"), free.ravel("K")
    if np.count_nonzero(flat == flat[is_free.argmax()]) == np.count_nonzero(is_free):
        return
    values = flat[:0]
    for block in np.array_split(flat, math.ceil(len(flat) / 2**20)):
        if len(values := np.union1d(values, block)) > _MOST_VALUES_SHOWN:
            break
    if len(values) > 2:
        shown = ", ".join(f"{value:g}" for value in values[:_MOST_VALUES_SHOWN])
        more = f" and more, up to {flat.max():g}" if len(values) > _MOST_VALUES_SHOWN else ""
        warn(
            f"{source}: holds the values {shown}{more}, and all but 0 count as free. For an "
            "occupancy grid save `grid == 0` instead; for a grey image, give its ROS map's .yaml"
        )


def _read_array(source: Source) -> Array:
    """Only the mask outlives this call, which is an eighth of a map of doubles."""
    given = inputs.read("map", source)
    voxels = given.of_rank(2, 3)
    if voxels.size == 0:
        raise given.wrong_shape("at least 1 on each axis")
    if voxels.dtype.kind == "f":
        given.refuse_any(np.isnan(voxels), voxels, "must have no NaN voxel")
    free: Array = voxels != 0
    _warn_of_many_values(source, voxels, free)
    return np.atleast_3d(free)


def read_map(args: argparse.Namespace) -> VoxelMap:
    """From --map, --voxel and --origin."""
    if args.map.path.suffix.lower() not in (".yaml", ".yml"):
        return VoxelMap(_read_array(args.map), args.voxel or VOXEL_SIZE, args.origin or (0.0,) * 3)
    from pentathlon_cli.data import ros_maps  # only these need PyYAML

    ros = ros_maps.read_map(args.map.path)
    if args.voxel not in (None, ros.voxel_size) or args.origin:
        raise BadInputError(
            f"{args.map}: gives the resolution ({ros.voxel_size:g}) and the origin itself; "
            "leave out --voxel and --origin"
        )
    free = inputs.announced("map", args.map, ros.content).array
    return VoxelMap(np.atleast_3d(free), ros.voxel_size, ros.origin, is_from_ros=True)
