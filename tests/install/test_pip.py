"""`pip install` of a wheel, of the checkout and of its git URL, used outside the checkout.

To save time, each has only the problem resolve, and is not optimised. Nothing is downloaded: pip,
scikit-build-core and the dependencies are those that this Python has.
"""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("scikit_build_core")

CHECKOUT = Path(__file__).resolve().parents[2]
OFFLINE = [
    *("--no-build-isolation", "--no-deps", "-Ccmake.define.PENTATHLON_PROBLEMS=resolve"),
    "-Ccmake.define.CMAKE_CXX_FLAGS_RELEASE=-O0",
]
USE = """
import pentathlon as pt, pathlib, sys
assert pathlib.Path(pt.__file__).is_relative_to(sys.prefix)
assert pathlib.Path(pt.__file__).with_name("py.typed").exists()
print(pt.resolve([1, 1, 0], [1.0, 2.0, 3.0], 3).tolist())
"""


def run(*command, cwd):
    environment = {key: value for key, value in os.environ.items() if key != "PENTATHLON_BUILD_DIR"}
    ended = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout


@pytest.fixture(scope="module")
def shared_build(tmp_path_factory):
    return f"-Cbuild-dir={tmp_path_factory.mktemp('build')}"


@pytest.mark.parametrize("source", ["wheel", "checkout", "git"])
def test_the_module_and_the_command_work(tmp_path, shared_build, source):
    venv = ["-m", "venv", "--system-site-packages", "--without-pip", "venv"]
    run(sys.executable, *venv, cwd=tmp_path)
    python, command = tmp_path / "venv/bin/python", tmp_path / "venv/bin/pentathlon"
    wanted = [f"git+{CHECKOUT.as_uri()}"] if source == "git" else [shared_build, CHECKOUT]
    if source == "wheel":
        run(python, "-m", "pip", "wheel", *OFFLINE, *wanted, cwd=tmp_path)
        wanted = [*tmp_path.glob("pentathlon-*.whl")]
    run(python, "-m", "pip", "install", *OFFLINE, *wanted, cwd=tmp_path)

    assert run(python, "-c", USE, cwd=tmp_path) == "[0, 1, 0]\n"
    timed = ["run", "--size", "100", "--rounds", "1", "--filter", "j3-c10/", "--out", "run"]
    if source == "wheel":
        run(command, "new", "resolve", "mine.cpp", cwd=tmp_path)
        timed += ["--with", "mine.cpp"]
    assert "rows checked and timed" in run(command, *timed, cwd=tmp_path)
