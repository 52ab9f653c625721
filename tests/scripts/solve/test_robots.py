"""`solve visibility` on a robot's own map."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.ndimage
from PIL import Image

from pentathlon_cli.data import ros_maps
from pentathlon_cli.solve import robots, visibility
from pentathlon_cli.solve.voxel_map import VoxelMap

SETTINGS = {"image": "map.pgm", "resolution": 0.1, "origin": "[-2, 1, 0]", "free_thresh": 0.196}
ON_MAP = "visibility --map map.yaml"


def save_map(pixels, **changes):
    settings = {key: value for key, value in (SETTINGS | changes).items() if value is not None}
    Path("map.yaml").write_text("".join(f"{key}: {value}\n" for key, value in settings.items()))
    Image.fromarray(np.asarray(pixels, np.uint8)).save(settings.get("image", "map.pgm"))


@pytest.fixture
def two_rooms():
    """4 m by 3 m. The wall at x = 0 has a slit at y = 2.5, and a door from y = 3.2 up."""
    pixels = np.full((30, 40), 254)
    pixels[8:, 20] = 0
    pixels[14:16, 20] = 254
    save_map(pixels)


@pytest.mark.parametrize(
    ("pixels", "changes"),
    [
        ([[254, 205, 0], [0, 0, 255]], {"mode": "trinary", "occupied_thresh": 0.65}),
        ([[0, 50, 255], [255, 99, 49]], {"negate": "true", "image": "map.bmp"}),
        (
            [[[255, 255, 110], [0, 255, 255], [0] * 3], [[0] * 3] * 2 + [[255] * 3]],
            {"image": "a.png"},
        ),
        (
            [[[255, 255], [255, 0], [0, 255]], [[255, 99], [0, 0], [255, 255]]],
            {"image": "a.png", "mode": "scale"},
        ),
    ],
)
def test_a_ros_map_has_x_across_and_y_up(pixels, changes):
    save_map(pixels, resolution="5e-1", **changes)
    found = ros_maps.read_map(Path("map.yaml"))
    assert found.content.array.tolist() == [[False, True], [False, False], [True, False]]
    assert (found.voxel_size, found.origin, found.content.warnings) == (0.5, (-1.75, 1.25, 0), ())


@pytest.mark.parametrize("white", [15, 255, 1000, 65535])
def test_white_is_free_at_any_depth(white):
    save_map([[0]])
    Path("map.pgm").write_text(f"P2 3 1 {white} {white} {white // 2} 0\n")
    assert ros_maps.read_map(Path("map.yaml")).content.array.ravel().tolist() == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"origin": "[0, 0, 1.57]"}, "yaw 1.57"),
        ({"origin": "[0, 0, -nan]"}, "yaw must be a finite number"),
        ({"origin": "[0,5, 0, 0]"}, "three numbers"),
        ({"mode": "raw"}, "mode raw"),
        ({"resolution": "0,05"}, "resolution must be a finite number"),
        ({"resolution": 0}, "above 0"),
        ({"free_thresh": None}, "has no free_thresh"),
        ({"free_thresh": 25}, "from 0 to 1"),
        ({"negate": "0\nnegate: 1"}, "line 6 gives negate again"),
        ({"negate": "[0"}, "not valid YAML"),
    ],
)
def test_a_ros_map_that_cannot_be_used(refusal, changes, cause):
    save_map([[254]], **changes)
    assert cause in refusal(ON_MAP, positions=[[-2, 1]])


def test_refusals(refusal, two_rooms):
    drawn = f"{ON_MAP} --sample 5 --positions-out p.npy"
    assert "no place where the robot fits" in refusal(f"{drawn} --robot-radius 1.1")
    assert "no place where the robot fits" in refusal(f"{drawn} --robot-radius 1e300")
    assert "at least 0" in refusal(f"{drawn} --robot-radius -1")
    assert "leave out --voxel" in refusal(f"{drawn} --voxel 0.3")
    assert "X,Y or X,Y,Z" in refusal(f"{drawn} --origin 1")
    assert "--sample needs --positions-out" in refusal(f"{ON_MAP} --sample 5")
    assert "--positions or --sample" in refusal(ON_MAP)
    assert "y = 1.05 to 3.95" in refusal(ON_MAP, positions=[[0, 0]])
    assert "needs" in refusal(
        f"{ON_MAP} --sample {10**12} --positions-out p.npy --out a.npz", code=4
    )
    save_map([[254]], image="map.png")
    assert "would lose the map's image" in refusal(f"{drawn} --plot map.png")
    Path("map.png").unlink()
    assert "map.png is not there" in refusal(drawn)


def test_conservative_lines_are_the_default_on_a_ros_map_alone(gives):
    save_map([[0, 254], [254, 0]], resolution=1)
    ends, slips = [[-1.5, 1.5], [-0.5, 2.5]], np.sqrt([[0.0, 2], [2, 0]])
    assert "2 connected components" in gives(0 * slips, ON_MAP, positions=ends).out
    assert "1 connected component" in gives(slips, f"{ON_MAP} --lines formula", positions=ends).out
    line = "visibility --voxel 1 --origin -1.5,1.5,7"
    gives(slips, line, map=np.eye(2), positions=ends)
    gives(0 * slips, f"{line} --lines conservative --race", map=np.eye(2), positions=ends)


def test_values_that_look_unknown_or_occupied_get_a_warning(solve):
    save_map([[254, 205]], free_thresh=0.25)
    assert "grey 205 free" in solve(ON_MAP, positions=[[-1.95, 1.05]]).err
    for grid in ([[100, 0], [-1, 0]], [[1, 0], [-1, 100]]):
        warning = solve("visibility", map=grid, positions=[[0, 0]]).err
        assert all(part in warning for part in ("values -1, 0, ", "100", "grid == 0"))
    assert not solve("visibility", map=[[255, 0], [0, 255]], positions=[[0, 0]]).err


def test_drawn_nodes_follow_the_given_ones_and_fit(solve, two_rooms):
    line = f"{ON_MAP} --robot-radius 0.3 --sample 60 --positions-out p.npy"
    ended = solve(line, positions=[[-1, 2], [-0.15, 1.5]])
    assert "0 of 62 nodes are inside obstacles, and the footprint does not fit at 1" in ended.out
    nodes = np.load("p.npy")
    assert nodes[:2].tolist() == [[-1, 2, 0], [-0.15, 1.5, 0]]
    assert len(np.unique(nodes, axis=0)) == 62
    assert np.flatnonzero(~np.load("out.npy").any(axis=0)).tolist() == [1]
    solve(line)
    assert np.array_equal(np.load("p.npy"), nodes[2:])
    solve(f"{line} --seed 2")
    assert not np.array_equal(np.load("p.npy"), nodes[2:])


def test_each_place_is_drawn_before_any_repeats(generator):
    places = generator.random((7, 5, 3)) > 0.8
    voxels = robots.draw_voxels(places, 2 * places.sum(), 1)
    drawn, counts = np.unique(voxels, axis=0, return_counts=True)
    assert np.array_equal(drawn, np.argwhere(places))
    assert set(counts) == {2}


def test_the_places_that_fit_are_scipys_erosion(generator):
    free = generator.random((21, 12, 9)) > 0.01
    for share in (0.03, 0.5, 0.9):
        shape = generator.random((9, 3, 3)) < share
        found = robots.places_that_fit(free, np.argwhere(shape) - (4, 1, 1))
        assert np.array_equal(found, scipy.ndimage.binary_erosion(free, shape))
    assert not robots.places_that_fit(free, np.array([[0, -30, 2**31 - 1]])).any()


def test_a_radius_keeps_its_rim():
    assert len(robots.round_footprint(0.15, VoxelMap(np.ones((9, 9, 1)), 0.05))) == 29
    assert len(robots.round_footprint(0.3, VoxelMap(np.ones((9, 9, 9)), 0.1))) == 123


def test_components_join_across_blocks(monkeypatch, solve):
    monkeypatch.setattr(visibility, "_ENTRIES_A_BLOCK", 1)
    chain = [[x, 0] for x in (0, 3, 8, 1, 4, 2, 9)]
    ended = solve("visibility --voxel 1 --radius 1", map=np.ones((10, 1)), positions=chain)
    assert "2 connected components (the largest has 5 of the nodes)" in ended.out


@pytest.mark.parametrize(("radius", "shortest"), [(0, 2.0), (0.2, 2.6), (0.5, None)])
def test_the_example_takes_the_way_that_the_robot_fits(
    two_rooms, checkout, build_dir, radius, shortest
):
    words = f"map.yaml --start=-1,2.45 --goal=1,2.45 --robot-radius {radius} --sample 200"
    ended = subprocess.run(
        [
            sys.executable,
            checkout / "examples/plan_path.py",
            *words.split(),
            "--build-dir",
            build_dir,
        ],
        env=os.environ | {"PENTATHLON_PYTHON": sys.executable},
        capture_output=True,
        text=True,
        check=False,
    )
    if shortest is None:
        assert (ended.returncode, "There is no path" in ended.stderr) == (1, True)
        return
    assert ended.returncode == 0, ended.stderr
    path = np.loadtxt(ended.stdout.splitlines(), delimiter=",")
    assert path[[0, -1]].tolist() == [[-1, 2.45], [1, 2.45]]
    assert shortest <= np.hypot(*np.diff(path, axis=0).T).sum() < 1.3 * shortest
    assert Path("path.png").read_bytes().startswith(b"\x89PNG")
