"""`solve visibility`."""

import argparse
import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from pentathlon_cli.data import numpy_files, writing
from pentathlon_cli.data.arrays import Array
from pentathlon_cli.data.memory import shortage
from pentathlon_cli.errors import BadInputError, EnvironmentFailedError, warn
from pentathlon_cli.solve import options
from pentathlon_cli.solve.job import Job, Operation, Outcome
from pentathlon_cli.solve.scene import Scene, read_scene

_SPARSE_EXTENSION = ".npz"
_CSR_OUTPUTS = ("--out", "--columns-out", "--offsets-out")


def _add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.description = (
        "The result is the n×n matrix of distances between nodes that see each other, or, if --out "
        "ends in .npz, the same as a sparse matrix for scipy.sparse.load_npz."
    )
    options.add_input(parser, "--map", "X×Y×Z or X×Y voxels; non-zero is free", required=True)
    options.add_input(parser, "--positions", "n×3 or n×2, in metres", required=True)
    options.add_input(parser, "--nodes", "the 1-based rows of the positions to use (default: all)")
    options.add_input(parser, "--footprint", "K×3 offsets, in voxels, that must be free too")
    parser.add_argument(
        "--voxel", type=float, default=0.3, metavar="H", help="a voxel's side (default: 0.3)"
    )
    parser.add_argument(
        "--radius", type=float, default=25.0, metavar="R", help="the longest edge (default: 25)"
    )
    options.add_output(parser, "--plot", "a .png of the map and the roadmap from above")


def _check_options(args: argparse.Namespace) -> None:
    if not 0 < args.voxel < math.inf:
        raise BadInputError(f"--voxel must be above 0 and finite, not {args.voxel:g}")
    if not args.radius >= 0:
        raise BadInputError(f"--radius must be at least 0, not {args.radius:g}")
    writing.check_destination(args.out, (*writing.ARRAY_EXTENSIONS, _SPARSE_EXTENSION))
    if args.plot:
        writing.check_destination(args.plot, (".png",))


def _require_room_for_dense(nodes: int, out: Path) -> None:
    """The binary checks the device's memory in the same way, but may have to be built first."""
    if lack := shortage(nodes**2 * np.dtype(np.float64).itemsize):
        raise EnvironmentFailedError(
            f"the dense {nodes}×{nodes} result {lack}; "
            f"--out {out.with_suffix(_SPARSE_EXTENSION)} writes the sparse graph instead"
        )


def _sparse_result(results: Mapping[str, Array], nodes: int) -> tuple[Any, writing.Writer]:
    import scipy.sparse  # slow to load

    graph = scipy.sparse.csr_matrix(tuple(results[flag] for flag in _CSR_OUTPUTS), (nodes, nodes))
    # Distances hardly compress, and trying would take longer than finding them.
    return graph, lambda path: numpy_files.write_csr(path, graph)


def _outcome(args: argparse.Namespace, scene: Scene, results: Mapping[str, Array]) -> Outcome:
    nodes, values = len(scene.points), results["--out"]
    if "--columns-out" in results:
        graph, write = _sparse_result(results, nodes)
    else:
        # The matrix is symmetric, so its transpose serves where a format wants the other order.
        by_columns = args.out.suffix.lower() == ".mat"
        graph = values if values.flags.f_contiguous == by_columns else values.T
        write = writing.array_writer(args.out, "D", graph)
    writers = {args.out: write}
    edges = int(np.count_nonzero(values)) // 2
    if args.plot:
        from pentathlon_cli.solve import roadmap_plot  # slow to load

        writers[args.plot] = lambda path: roadmap_plot.save(path, scene, graph, edges)
    form = "sparse " if "--columns-out" in results else ""
    return Outcome(f"{form}{nodes}×{nodes} float64, {edges} edge{'s' * (edges != 1)}", writers)


def _print_scene(args: argparse.Namespace, scene: Scene) -> None:
    nodes, buried = len(scene.points), np.count_nonzero(scene.buried)
    voxels, free = scene.free.size, np.count_nonzero(scene.free)
    print(
        f"The map is {free / voxels:.1%} free ({voxels - free} voxels blocked); "
        f"{buried} of {nodes} nodes are inside obstacles",
        flush=True,
    )
    if buried > nodes / 2:
        warn(f"{args.map}: most nodes are inside obstacles; non-zero means free, and axis 0 is x")


def _prepare(args: argparse.Namespace) -> Job:
    _check_options(args)
    scene = read_scene(args)
    sparse = args.out.suffix.lower() == _SPARSE_EXTENSION
    if not sparse:
        _require_room_for_dense(len(scene.points), args.out)
    _print_scene(args, scene)
    arrays = {"--map": scene.free.view(np.uint8), "--positions": scene.points}
    if scene.footprint is not None:
        arrays["--footprint"] = scene.footprint
    return Job(
        arrays,
        [f"--voxel={args.voxel!r}", f"--radius={args.radius!r}"],
        lambda results: _outcome(args, scene, results),
        _CSR_OUTPUTS if sparse else ("--out",),
    )


OPERATION = Operation(
    "find which points see each other through a map", "visibility", _add_arguments, _prepare
)
