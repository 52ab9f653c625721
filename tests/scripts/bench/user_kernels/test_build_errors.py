"""A `--with` build that fails shows why, and blames the file only if it is at fault."""

import shutil

import pytest

from pentathlon.setup import linking
from pentathlon.support.errors import BadInputError, DiskFullError, EnvironmentFailedError

PROJECT = """
cmake_minimum_required(VERSION 3.22)
project(Sdk LANGUAGES NONE)
add_custom_command(OUTPUT product COMMAND sh ${CMAKE_SOURCE_DIR}/compiler DEPENDS %s)
add_custom_target(bench_sort DEPENDS product)
"""


@pytest.mark.parametrize(("generator", "tool"), [("Ninja", "ninja"), ("Unix Makefiles", "make")])
@pytest.mark.parametrize(
    ("library", "compiler", "error", "shown"),
    [
        ("/absent/libkokkos.a", "true", EnvironmentFailedError, "/absent/libkokkos.a"),
        ("compiler", "exit 1", EnvironmentFailedError, "product"),
        ("compiler", "echo No space left on device; exit 1", DiskFullError, "No space left"),
        ("compiler", "echo mine.cpp:1: error; exit 1", BadInputError, "mine.cpp:1: error"),
    ],
)
def test_the_cause_is_shown(
    tmp_path, monkeypatch, capsys, generator, tool, library, compiler, error, shown
):
    if not shutil.which(tool):
        pytest.skip(f"there is no {tool}")
    monkeypatch.setenv("CMAKE_GENERATOR", generator)
    sdk, folder = tmp_path / "sdk", tmp_path / "kernel"
    for each in (sdk, folder):
        each.mkdir()
    (sdk / "CMakeLists.txt").write_text(PROJECT % library)
    (sdk / "Toolchain.cmake").touch()
    (sdk / "compiler").write_text(compiler)
    with (tmp_path / "lock").open("w") as lock, pytest.raises(error):
        linking._build(tmp_path / "mine.cpp", sdk, folder, ["bench_sort"], lock.fileno())
    assert shown in capsys.readouterr().err


def test_a_build_that_is_killed_in_silence_says_how_it_ended(tmp_path):
    (log := tmp_path / "log").touch()
    with pytest.raises(EnvironmentFailedError, match=r"signal 9 .* and printed nothing"):
        linking._report_build(tmp_path / "mine.cpp", -9, log)
