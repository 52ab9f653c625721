"""The peers in Python, against the real build. Only the last two need PyTorch or CuPy."""

import importlib.util
import json

import pytest

from pentathlon.bench import peers
from pentathlon.bench.attempt import attempt
from pentathlon.bench.program import Bench
from pentathlon.bench.python_bench import PythonBench
from pentathlon.stats.results.rows import RowKey


@pytest.fixture
def rows_of(pentathlon, runnable_build):
    """Run the peers that match a pattern, and return their rows."""

    def rows_of(problem, pattern, sizes="1,210", *flags, **environment):
        place = ["--build-dir", runnable_build, "--out", "out", "--force", "--rounds", "1"]
        choice = ["--python-peers", "--sweep", "full", "--size", sizes, "--filter", pattern]
        ended = pentathlon("run", problem, *choice, "--no-naive", *place, *flags, **environment)
        assert ended.returncode in (0, 1), ended.stderr
        rows = json.loads(pentathlon("compare", "out", "--format", "json").stdout)
        return [row for row in rows if row["variant"] in peers.PEERS]

    return rows_of


@pytest.fixture
def with_torch(tmp_path, rows_of):
    """The statuses and reasons of torch_eager, if `torch` is a module with the given source."""

    def with_torch(source):
        (tmp_path / "modules").mkdir()
        (tmp_path / "modules" / "torch.py").write_text(source)
        rows = rows_of("resolve", "/j3-c10/torch_eager/cold", PYTHONPATH=str(tmp_path / "modules"))
        assert {row["kind"] for row in rows} == {"peer"}
        return {(row["status"], row["reason"]) for row in rows}

    return with_torch


def test_only_stencil_and_resolve_have_peers():
    assert peers.names("stencil") == ("torch_eager", "torch_compile", "cudnn", "cupy")
    assert peers.names("resolve") == ("torch_eager", "torch_compile", "cupy")
    assert peers.names("sort") == ()


def test_peers_that_cannot_run_say_why(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda _: None)
    assert peers.PEERS["torch_eager"].obstacle(on_gpu=False) == "PyTorch is not installed"
    assert peers.PEERS["cudnn"].obstacle(on_gpu=False) == "needs the cuda backend"


def test_a_case_without_a_definition_is_skipped(rows_of):
    (row,) = rows_of("stencil", "/median3x3-u8/torch_eager/cold", "9")
    assert (row["kind"], row["status"]) == ("peer", "skipped")
    assert "does not define this case" in row["reason"]


def test_a_library_that_does_not_load_is_skipped(with_torch):
    outcomes = with_torch("raise ImportError('libcudart.so is missing')")
    assert outcomes == {("skipped", "torch does not load: libcudart.so is missing")}


def test_pytorch_2_5_is_the_minimum(with_torch):
    outcomes = with_torch("__version__ = '2.4.1+cu121'")
    assert outcomes == {("skipped", "needs PyTorch 2.5 or newer, not 2.4.1+cu121")}


def test_a_crash_fails_the_peers_rows_alone(with_torch):
    ((status, reason),) = with_torch("import os; print('last words', flush=True); os._exit(9)")
    assert status == "failed"
    assert "exit code 9; last words" in reason


def test_a_peer_is_checked_after_its_untimed_copy(tmp_path, runnable_build):
    (tmp_path / "peer.py").write_text("""
import pentathlon as pt

def solve(task: pt.SortTask):
    keys = task.xp.asarray(task.keys)
    found = task.xp.sort(keys)[:: 1 if len(keys) < 100 else -1]
    task.copy_out, task.note = lambda: task.xp.copyto(keys, found), "a note"
""")
    bench = PythonBench(Bench(runnable_build / "bin/bench_sort"), tmp_path / "peer.py", "peer", {})
    keys = [RowKey("sort", "u32-uniform", "peer", "warm", size) for size in (50, 100)]
    (right, *_), (wrong,) = attempt(bench, keys, [], 60, lambda _: None).rows.values()
    assert (right["status"], right["kind"], right["note"]) == ("ok", "peer", "a note")
    assert wrong["status"] == "wrong"


@pytest.mark.parametrize("problem", ["resolve", "stencil"])
@pytest.mark.parametrize(("library", "names"), [("torch", "torch_eager|cudnn"), ("cupy", "cupy")])
def test_an_installed_library_is_right_in_each_kind_of_case(rows_of, library, names, problem):
    pytest.importorskip(library, "2.5" if library == "torch" else None)
    cases = (
        "j3-c10|j20-c3-bytes-left|conv5x5-f32-stride2|conv5x5-rgb8|sobel-f32|max3x3-u8|star7-f64"
    )
    rows = rows_of(problem, f"/({cases})/({names})/cold")
    assert "ok" in {row["status"] for row in rows} <= {"ok", "skipped"}


def test_torch_compile_is_right(rows_of):
    pytest.importorskip("torch", "2.5")
    rows = rows_of("resolve", "/j3-c10/torch_compile/cold", "7,210")
    assert [row["status"] for row in rows] == ["ok", "ok"]
