"""`new`, and what `--with` makes of a file."""

import json
import os
import re
from pathlib import Path

import numpy as np
import pytest

PLANTED = Path(__file__).with_name("planted.cpp")
FIRST_CASES = {
    "sort": ("sort", "1,1000"),
    "stencil": ("stencil", "1,1000"),
    "iterate": ("stencil", "1,1000"),
    "resolve": ("resolve", "1,100"),
    "extract": ("domain", "1,1000"),
    "fetch": ("domain", "1,16"),
    "visibility": ("visibility", "1,200"),
}
DECLINES = """#include <pentathlon/task.hpp>
#include "reason.hpp"
int main() {}
void solve(const pentathlon::ResolveTask<int, double>& task) { task.decline(reason); }
"""


@pytest.mark.parametrize("file", ["a folder/mine.cpp", "a folder/mine.py"])
@pytest.mark.parametrize("operation", FIRST_CASES)
def test_each_first_attempt_is_right(command, rank, rows_of, operation, file):
    assert command("new", operation, file).returncode == 0
    problem, sizes = FIRST_CASES[operation]
    ended = rank(file, problem=problem, sizes=sizes)
    assert ended.returncode == 0, ended.stderr
    assert {row["status"] for row in rows_of("mine")} == {"ok"}


def test_the_tutorials_steps_are_right_side_by_side(rank, rows_of, checkout):
    steps = sorted((checkout / "examples" / "resolve-tutorial").glob("*.cpp"))
    assert rank(*steps, sizes="1000").returncode == 0
    assert [rows_of(step.stem)[0]["status"] for step in steps] == ["ok"] * 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["sort", "mine.cpp"], "exists"),
        (["--problem", "mine", "."], "exists"),
        (["sorting", "other.cpp"], "no operation 'sorting'"),
        (["sort", "other.txt"], "must end in"),
        (["sort", "mine.cpp/other.cpp"], "not a folder"),
        (["--problem", "a/b", "other"], "cannot name a problem"),
    ],
)
def test_new_refuses_and_leaves_all_as_it_was(pentathlon, tmp_path, arguments, cause):
    (tmp_path / "mine.cpp").write_text("precious")
    ended = pentathlon("new", *arguments)
    assert (ended.returncode, cause in ended.stderr) == (2, True), ended.stderr
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"mine.cpp": "precious"}


def test_a_file_is_compiled_again_only_when_it_or_its_header_changes(rank, rows_of, tmp_path):
    (tmp_path / "mine.cpp").write_text(DECLINES)
    header = tmp_path / "reason.hpp"
    header.write_text('const char* reason = "first";')
    assert "Compiling mine.cpp" in rank("mine.cpp", sizes="1").stderr
    header.touch()
    assert "mine.cpp" not in rank("mine.cpp", sizes="1").stderr

    header.write_text('const char* reason = "other";')
    os.utime(header, (1e9, 1e9))
    assert "Compiling mine.cpp" in rank("mine.cpp", sizes="1").stderr
    assert rows_of("mine")[0]["reason"] == "other"

    ended = rank("mine.cpp", problem="sort")
    assert ended.returncode == 2
    assert (
        "serves no case of sort: its solve takes ResolveTask<std::int32_t, double>" in ended.stderr
    )


def test_a_compile_error_shows_the_compilers_words(rank, tmp_path):
    (tmp_path / "mine.cpp").write_text("#include <cstdint>\n#error my own words\n#include <none>\n")
    ended = rank("mine.cpp")
    assert ended.returncode == 2
    assert "mine.cpp:2" in ended.stderr
    assert "my own words" in ended.stderr
    assert "CMakeFiles" not in ended.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("files", [["naive.cpp"], ["floor.cpp"], ["mine.cpp", "mine.cc"]])
def test_a_name_that_is_taken_is_refused_before_compiling(rank, tmp_path, files):
    for file in files:
        (tmp_path / file).touch()
    ended = rank(*files)
    assert (ended.returncode, "is taken" in ended.stderr) == (2, True), ended.stderr
    assert "Compiling" not in ended.stderr


def test_explain_traces_the_kernel(command, runnable_build):
    flags = ["--size", "64", "--with", PLANTED, "--build-dir", runnable_build]
    ended = command("explain", "resolve/j3-c10", *flags)
    assert ended.returncode == 0, ended.stderr
    assert re.search(r"planted +pentathlon::resolve::naive +1 +100%", ended.stdout)


def test_a_gate_judges_the_kernel_too(command, runnable_build):
    flags = ["--size", "4", "--filter", "j3-c10/planted/warm", "--format", "json"]
    ended = command("gate", runnable_build, runnable_build, "--with", PLANTED, *flags)
    assert "planted" in {row["variant"] for row in json.loads(ended.stdout)}, ended.stderr


@pytest.mark.parametrize(("fault", "code"), [("", 0), ("remember", 1), ("crash", 1)])
def test_a_race_on_the_users_data_takes_the_kernel(command, runnable_build, tmp_path, fault, code):
    gain = np.random.default_rng(1).random((64, 50))
    np.save(tmp_path / "gain.npy", gain)
    np.save(tmp_path / "assigned.npy", np.ones(gain.shape, np.int32))
    data = ["--assigned", "assigned.npy", "--gain", "gain.npy", "--group-size", "64"]
    race = ["--race", "--with", PLANTED, "--build-dir", runnable_build]
    ended = command("solve", "resolve", *data, "--out", "kept.npy", *race, PLANTED_FAULT=fault)
    assert ended.returncode == code, ended.stderr
    assert ("planted takes" in " ".join(ended.stdout.split())) == (code == 0)
    assert (np.load(tmp_path / "kept.npy") == (gain == gain.max(axis=0))).all()
