#!/usr/bin/env python3
"""The shortest path of a round robot on a ROS map, by a probabilistic roadmap.

examples/plan_path.py map.yaml --start=-2,-0.5 --goal=2,0.5 --robot-radius 0.15 --plot path.png

It prints the waypoints. Further flags, such as --seed or --build-dir, go to `pentathlon solve`.
"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from matplotlib.figure import Figure
from PIL import Image
from scipy.sparse.csgraph import dijkstra

IN_CHECKOUT = Path(__file__).resolve().parents[1] / "scripts" / "pentathlon"
START, GOAL = 0, 1


def point(text: str) -> tuple[float, float]:
    """X,Y in metres."""
    x, y = map(float, text.split(","))
    return x, y


def roadmap(args: argparse.Namespace, further: list[str]) -> tuple[Any, Any]:
    """The nodes, of which the start and the goal come first, and the matrix of their distances."""
    with tempfile.TemporaryDirectory() as folder:
        ends, nodes, graph = (Path(folder, f"{name}.npy") for name in ("ends", "nodes", "graph"))
        np.save(ends, [args.start, args.goal])
        flags = {
            "--map": args.map,
            "--robot-radius": args.robot_radius,
            "--positions": ends,
            "--sample": args.sample,
            "--positions-out": nodes,
            "--out": graph,
        }
        program = str(IN_CHECKOUT) if IN_CHECKOUT.exists() else "pentathlon"
        command = [
            program,
            "solve",
            "visibility",
            *(f"{k}={v}" for k, v in flags.items()),
            *further,
        ]
        if code := subprocess.run(command, stdout=sys.stderr, check=False).returncode:
            sys.exit(code)
        return np.load(nodes)[:, :2], np.load(graph)


def shortest_path(graph: Any) -> tuple[list[int], float]:
    """Its nodes and its length."""
    lengths, before = dijkstra(graph, indices=START, return_predecessors=True)
    if np.isinf(lengths[GOAL]):
        for name, node in (("start", START), ("goal", GOAL)):
            if not graph[node].any():
                sys.exit(f"There is no path: the robot does not fit at the {name}, or is shut in")
        sys.exit("There is no path on this roadmap; a larger --sample may find one")
    path = [GOAL]
    while path[0] != START:
        path.insert(0, before[path[0]])
    return path, lengths[GOAL]


def draw(map_file: Path, waypoints: Any, title: str) -> Any:
    """The path over the map's image, in the map's frame."""
    settings = yaml.safe_load(map_file.read_bytes())
    image = Image.open(map_file.parent / settings["image"])
    x, y, _ = map(float, settings["origin"])
    width, height = (pixels * float(settings["resolution"]) for pixels in image.size)
    figure = Figure(figsize=(8, 8), layout="constrained")
    axes = figure.subplots()
    axes.imshow(image.convert("RGB"), extent=(x, x + width, y, y + height))
    axes.plot(*waypoints.T, ".-", color="#0072b2")
    axes.plot(*waypoints[0], "o", color="#009e73", label="start")
    axes.plot(*waypoints[-1], "s", color="#d55e00", label="goal")
    axes.set(xlabel="x (m)", ylabel="y (m)", title=title)
    axes.legend()
    return figure


def main() -> None:
    """Plan, print and draw."""
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("map", type=Path, help="the .yaml of a ROS map")
    parser.add_argument("--start", type=point, required=True, metavar="X,Y")
    parser.add_argument("--goal", type=point, required=True, metavar="X,Y")
    parser.add_argument("--robot-radius", type=float, required=True, metavar="R")
    parser.add_argument("--sample", type=int, default=1000, metavar="N", help="the nodes to draw")
    parser.add_argument("--plot", type=Path, default=Path("path.png"), metavar="FILE")
    args, further = parser.parse_known_args()
    if args.start == args.goal:
        parser.error("the start is the goal")

    nodes, graph = roadmap(args, further)
    path, length = shortest_path(graph)
    summary = f"{length:.2f} m, by {len(path)} waypoints"
    np.savetxt(sys.stdout, nodes[path], "%.4f", ",", header=f"{summary}\nx,y")
    draw(args.map, nodes[path], summary).savefig(args.plot, dpi=150)


if __name__ == "__main__":
    main()
