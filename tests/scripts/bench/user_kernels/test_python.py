"""Kernels in Python. On a GPU these need CuPy."""

import json
import shutil

import numpy as np
import pytest

from pentathlon.bench.program import Bench
from pentathlon.bench.python_bench import PythonBench
from pentathlon.support.errors import BadInputError
from pentathlon.tasks import loading
from pentathlon.tasks.arrays import DeviceArray

SORT = """import numpy as np
import pentathlon as pt

kept = {}

def solve(task: pt.SortTask[np.uint32]):
    xp, keys = task.xp, task.xp.asarray(task.keys)
    %s
"""
REMEMBERS = "keys[...] = (kept if len(keys) == 5000 else {}).setdefault(0, xp.sort(keys))"


@pytest.fixture
def rank_sort(rank, tmp_path):
    def rank_sort(body):
        (tmp_path / "mine.py").write_text(SORT % body)
        return rank("mine.py", problem="sort", sizes="5000")

    return rank_sort


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        ("pt.sort(keys, out=keys); print({})", "ok", ""),
        ("keys[:-1].sort()", "wrong", "breaks the rule"),
        (REMEMBERS, "wrong", "mismatched"),
        ("keys[len(keys)]", "failed", "(mine.py, line 8)"),
        ("task.keys = xp.sort(keys)", "failed", "write into it"),
        ("raise SystemExit(0)", "failed", "SystemExit"),
        ("import os; os.abort()", "failed", "crashed: mine.py"),
        ("task.decline('too hard')", "skipped", "too hard"),
    ],
)
def test_the_same_defences_hold(rank_sort, rows_of, body, status, reason):
    ended = rank_sort(body)
    assert ended.returncode == (status in ("wrong", "failed")), ended.stderr
    row = rows_of("mine")[0]
    assert row["status"] == status
    assert reason in (row["reason"] or "")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def solve(task:\n", "SyntaxError"),
        ("import no_such_module\n", "PENTATHLON_PYTHON"),
        ("def solve(task): pass\n", "must define"),
        ("def solve(task: int): pass\n", "int is no task"),
        (SORT.replace("uint32", "int8") % "pass", "int8 is none of uint32"),
        (SORT % "pass", "serves no case of resolve"),
    ],
)
def test_a_file_that_is_no_kernel_is_refused(rank, tmp_path, source, cause):
    (tmp_path / "mine.py").write_text(source)
    ended = rank("mine.py")
    assert ended.returncode == 2
    assert cause in ended.stderr
    assert "Traceback" not in ended.stderr


@pytest.mark.parametrize(
    ("annotation", "names"),
    [
        ("pt.FetchTask | pt.SortTask[np.int64]", ["FetchTask", "SortTask<std::int64_t>"]),
        ("'pt.StencilTask'", ["StencilTask<float>", "StencilTask<double>"]),
        ("pt.SortPairsTask[np.floating]", ["SortPairsTask<float>", "SortPairsTask<double>"]),
        ("pt.SortTask[np.uint32 | np.float64]", ["SortTask<std::uint32_t>", "SortTask<double>"]),
    ],
)
def test_the_annotation_names_the_tasks(tmp_path, monkeypatch, annotation, names):
    monkeypatch.syspath_prepend(tmp_path)
    source = f"import numpy as np, pentathlon as pt\r\ndef solve(task: {annotation}): pass\r\n"
    (tmp_path / "mine.py").write_text(source, "utf-8-sig")
    assert loading.load(tmp_path / "mine.py")[1] == names


def test_a_gpus_array_is_exported_where_it_lies():
    memory = np.asfortranarray(np.arange(6.0).reshape(2, 3))
    shared = np.from_dlpack(DeviceArray(memory, 1, 0))
    assert (shared.ctypes.data, shared.strides) == (memory.ctypes.data, memory.strides)
    with pytest.raises((RuntimeError, BufferError), match="device"):
        np.from_dlpack(DeviceArray(memory, 2, 0))


def test_it_races_on_a_users_data(command, runnable_build, tmp_path):
    keys = np.random.default_rng(1).integers(0, 99, 300, np.uint32)
    np.save(tmp_path / "keys.npy", keys)
    (tmp_path / "mine.py").write_text(SORT % "pt.sort(keys, out=keys)")
    flags = ["--race", "--with", "mine.py", "--build-dir", runnable_build]
    ended = command("solve", "sort", "--keys", "keys.npy", "--out", "out.npy", *flags)
    assert ended.returncode == 0, ended.stderr
    assert "mine" in ended.stdout
    assert (np.load(tmp_path / "out.npy") == np.sort(keys)).all()


def test_it_is_explained_and_gated(command, runnable_build, tmp_path):
    (tmp_path / "mine.py").write_text(SORT % "keys.sort()")
    chosen = ["--with", "mine.py", "--size", "100"]
    ended = command(
        "explain", "sort/u32-uniform", *chosen, "--build-dir", runnable_build, "--format", "json"
    )
    assert '"mine"' in json.dumps(json.loads(ended.stdout))
    rows = ["--filter", "/mine/warm", "--threshold", "1000"]
    ended = command("gate", runnable_build, runnable_build, "sort", *chosen, *rows)
    assert ended.returncode == 0, ended.stderr


def test_a_change_to_a_neighbour_is_noticed(runnable_build, tmp_path):
    (tmp_path / "mine.py").write_text("import helper")
    (tmp_path / "helper.py").write_text("size = 1")
    bench = PythonBench(Bench(runnable_build / "bin" / "bench_sort"), tmp_path / "mine.py", "mine")
    (tmp_path / "helper.py").write_text("size = 2")
    with pytest.raises(BadInputError, match="has changed"):
        bench.command()


def test_a_build_without_the_library_is_named(command, runnable_build, tmp_path):
    (tmp_path / "bin").mkdir()
    shutil.copy(runnable_build / "bin" / "bench_resolve", tmp_path / "bin")
    (tmp_path / "mine.py").write_text(SORT % "pass")
    ended = command("run", "--with", "mine.py", "--build-dir", tmp_path)
    assert ended.returncode == 2
    assert "libpentathlon.so, which is not there" in ended.stderr
