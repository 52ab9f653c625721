#!/usr/bin/env python3
"""The shortest path of a round robot on a map, by a probabilistic roadmap.

examples/plan_path.py map.yaml --start=-2,-0.5 --goal=2,0.5 --robot-radius 0.15 --plot path.png

It prints the waypoints.
"""

import argparse
import contextlib
import math
import os
import sys
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from scipy.sparse.csgraph import dijkstra

sys.path.append(str(Path(__file__).resolve().parents[1] / "python"))  # for a checkout

import pentathlon as pt
from pentathlon.cli.solve.voxel_map import VoxelMap, origin_type, read_map
from pentathlon.io.reading import Source
from pentathlon.support.errors import CommandError

START, GOAL = 0, 1


def point(text: str) -> tuple[float, ...]:
    """X,Y or X,Y,Z in metres."""
    return tuple(map(float, text.split(",")))


def draw_nodes(world: VoxelMap, args: argparse.Namespace) -> Any:
    """The start, the goal, and centres of voxels at which a square inside the robot fits."""
    axes = (0, 1) if world.is_flat else (0, 1, 2)
    reach = int(
        min(args.robot_radius / world.voxel_size / math.sqrt(len(axes)), max(world.free.shape))
    )
    fits = pt.ndimage.minimum_filter(world.free, 2 * reach + 1, mode="constant", axes=axes)
    places = np.flatnonzero(fits)
    chosen = np.random.default_rng(args.seed).choice(places, min(args.sample, len(places)), False)
    centres = world.centres_of(np.transpose(np.unravel_index(chosen, fits.shape)))
    floor = world.centres_of(np.zeros(3))[2]
    return np.vstack([(*args.start, floor)[:3], (*args.goal, floor)[:3], centres])


def roadmap(world: VoxelMap, nodes: Any, args: argparse.Namespace) -> Any:
    """The distances of the nodes between which the robot can drive straight, as a sparse matrix."""
    return pt.visibility(
        world.free,
        nodes,
        world.voxel_size,
        args.radius,
        sparse=True,
        robot_radius=args.robot_radius,
        origin=None if world.is_from_ros else world.origin,
        corner=world.origin if world.is_from_ros else None,
    )


def shortest_path(graph: Any) -> tuple[list[int], float]:
    """Its nodes and its length."""
    lengths, before = dijkstra(graph, indices=START, return_predecessors=True)
    if np.isinf(lengths[GOAL]):
        for name, node in (("start", START), ("goal", GOAL)):
            if graph[node].nnz == 0:
                sys.exit(f"There is no path: the robot does not fit at the {name}, or is shut in")
        sys.exit("There is no path on this roadmap; a larger --sample may find one")
    path = [GOAL]
    while path[0] != START:
        path.insert(0, before[path[0]])
    return path, lengths[GOAL]


def plot(world: VoxelMap, waypoints: Any, file: Path) -> None:
    """The map and the path from above."""
    figure = Figure(layout="tight")
    axes = figure.subplots()
    low, high = world.centres_of(np.array([(0, 0, 0), world.free.shape]) - 0.5)
    sides = low[0], high[0], low[1], high[1]
    axes.imshow(world.free.mean(axis=2).T, "gray", vmin=0, vmax=1, origin="lower", extent=sides)
    axes.plot(waypoints[:, 0], waypoints[:, 1], "o-")
    axes.set(xlabel="x (m)", ylabel="y (m)")
    figure.savefig(file)


def parse_arguments() -> argparse.Namespace:
    """Those about the map are as for `pentathlon solve visibility`."""
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("map", type=Source.parse, help="a ROS or Moving AI map, or an array")
    parser.add_argument("--start", type=point, required=True, metavar="X,Y[,Z]")
    parser.add_argument("--goal", type=point, required=True, metavar="X,Y[,Z]")
    parser.add_argument("--robot-radius", type=float, required=True, metavar="R")
    parser.add_argument("--sample", type=int, default=1000, metavar="N", help="the nodes to draw")
    parser.add_argument("--seed", type=int, default=1, metavar="N", help="of those nodes")
    parser.add_argument("--plot", type=Path, default=Path("path.png"), metavar="FILE")
    parser.add_argument("--radius", type=float, default=25, metavar="R", help="the longest edge")
    parser.add_argument("--voxel", type=float, metavar="H", help="a voxel's side")
    parser.add_argument("--origin", type=origin_type, metavar="X,Y[,Z]")
    parser.add_argument("--free", choices=("zero", "nonzero"))
    parser.add_argument("--unknown", choices=("blocked", "free"))
    parser.add_argument("--build-dir", metavar="DIR", help="that has the library")
    args = parser.parse_args()
    if len(args.start) != len(args.goal) or len(args.start) not in (2, 3):
        parser.error("the start and the goal must both be X,Y, or both X,Y,Z")
    if args.start == args.goal:
        parser.error("the start is the goal")
    if not 0 <= args.robot_radius < math.inf:
        parser.error("--robot-radius must be at least 0, and finite")
    if args.sample < 1:
        parser.error("--sample must be at least 1")
    return args


def main() -> None:
    """Plan, draw and print."""
    args = parse_arguments()
    if args.build_dir:
        os.environ["PENTATHLON_BUILD_DIR"] = args.build_dir
    try:
        with contextlib.redirect_stdout(sys.stderr):
            world = read_map(args)
        if len(args.start) == 2 and not world.is_flat:
            raise ValueError("this map has layers, so the start and the goal need a Z")
        nodes = draw_nodes(world, args)
        path, length = shortest_path(roadmap(world, nodes, args))
        plot(world, nodes[path], args.plot)
    except (CommandError, ValueError, OSError, RuntimeError) as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    axes = len(args.start)
    header = f"{length:.2f} m, by {len(path)} waypoints\n{','.join('xyz'[:axes])}"
    np.savetxt(sys.stdout, nodes[path, :axes].round(10), "%.15g", ",", header=header)


if __name__ == "__main__":
    main()
