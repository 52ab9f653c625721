"""A benchmark binary as its users call it, on the problem in tests/planted."""

import json
import os
import subprocess

import pytest

NO_GPU = "there is no usable GPU"


@pytest.fixture
def bench(build_dir, tmp_path):
    """Run the binary, and give the process the `results` that it wrote. Needs no GPU."""
    out = tmp_path / "out.json"

    def run(*arguments, **environment):
        process = subprocess.run(
            [build_dir / "tests" / "bench_planted", f"--benchmark_out={out}", *arguments],
            env={**os.environ, **environment},
            capture_output=True,
            text=True,
            check=False,
        )
        process.results = json.loads(out.read_text()) if out.exists() else None
        return process

    return run


@pytest.fixture
def measure(bench):
    """`bench` at one size, for tests that need a device."""

    def run(*arguments, **environment):
        process = bench("--size", "100", *arguments, **environment)
        if NO_GPU in process.stderr:
            pytest.skip("a CUDA build with no GPU")
        return process

    return run


def entries(process, variant, mode="cold"):
    every = process.results["benchmarks"]
    return [entry for entry in every if (entry["variant"], entry["mode"]) == (variant, mode)]


def test_right_variants_keep_their_samples_beside_a_floor(measure):
    process = measure()
    assert process.returncode == 0
    for mode in ("cold", "warm"):
        for variant in ("floor", "auto", "naive", "suspect"):
            samples = entries(process, variant, mode)
            assert len(samples) >= 10
            assert all(entry["status"] == "ok" and entry["real_time"] > 0 for entry in samples)
            assert samples[0]["name"].startswith(f"planted/copy/{variant}/{mode}/100")
    assert entries(process, "auto")[0]["picked"] == "naive"
    assert entries(process, "floor")[0]["kind"] == "floor"


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("wrong", "first run: 1 mismatched; to[99] was never written"),
        ("stale", "last timed run: 100 mismatched"),
    ],
)
def test_a_wrong_variant_gets_no_time_and_exit_code_1(measure, fault, message):
    process = measure(PLANTED_FAULT=fault)
    assert process.returncode == 1
    assert message in process.stderr
    for mode in ("cold", "warm"):
        (entry,) = entries(process, "suspect", mode)
        assert entry["status"] == "wrong"
        assert entry["error_occurred"]
        assert not entry.get("real_time")
        # Google Benchmark's compare.py matches names, and would take the 0 for a speed-up.
        assert entry["name"] == f"{entry['run_name']}/wrong"
        assert len(entries(process, "naive", mode)) >= 10


def test_a_round_takes_few_samples_and_still_catches_a_wrong_variant(measure, tmp_path):
    flag = f"--round={tmp_path / 'passed'}"
    assert 3 <= len(entries(measure(flag), "suspect")) <= 5
    first = (tmp_path / "passed").read_text()
    for fault in ("wrong", "stale"):
        process = measure(flag, PLANTED_FAULT=fault)
        assert (process.returncode, entries(process, "suspect")[0]["status"]) == (1, "wrong")
    assert (tmp_path / "passed").read_text() == first != ""


def test_listed_variants_keep_their_order_behind_the_floor(bench, tmp_path):
    names = [f"planted/copy/{name}/cold/7" for name in ("floor", "suspect", "auto", "naive")]
    (tmp_path / "rows").write_text("\n".join(names[1:] + names[:1]))
    listing = bench("--benchmark_list_tests", f"--rows={tmp_path / 'rows'}").stdout
    assert [line.partition("/iterations")[0] for line in listing.splitlines()] == names


def test_a_size_beyond_memory_is_a_visible_skip(measure):
    process = measure("--size", str(2**40))
    assert process.returncode == 0
    (entry,) = entries(process, "naive")
    assert entry["status"] == "skipped"
    assert "memory" in entry["error_message"]


def test_the_context_describes_the_build(measure):
    context = measure("--seed", "5", "--benchmark_filter=floor").results["context"]["pentathlon"]
    assert (context["format_version"], context["seed"]) == (1, 5)
    for key in ("device", "driver", "clocks", "threads", "binding", "kokkos_version", "compiler"):
        assert context[key]


def test_help_and_listing_need_no_device(bench):
    process = bench("--help", CUDA_VISIBLE_DEVICES="")
    assert process.returncode == 0
    assert "--sweep" in process.stdout
    assert "--benchmark_filter" in process.stdout
    listing = bench("--benchmark_list_tests", "--size=7", CUDA_VISIBLE_DEVICES="")
    assert listing.returncode == 0
    assert len(listing.stdout.splitlines()) == 8


@pytest.mark.parametrize(
    ("argument", "message"),
    [
        ("--benchmark_filter=nothing-is-called-this", "no row matches"),
        ("--size=0", "a size must be from 1"),
        ("--sweep=slow", "--sweep is quick, full or survey"),
        ("--sise=3", "unknown argument --sise"),
        ("--benchmark_out=missing/folder/out.json", "missing/folder"),
    ],
)
def test_bad_usage_ends_with_a_plain_message(bench, argument, message):
    process = bench(argument)
    assert process.returncode == 2
    assert message in process.stderr
    assert process.results is None


def test_a_gpu_build_without_a_gpu_says_so(bench):
    if json.loads(bench("--describe").stdout)["backend"] in ("openmp", "serial"):
        pytest.skip("not a GPU build")
    process = bench(CUDA_VISIBLE_DEVICES="", HIP_VISIBLE_DEVICES="-1")
    assert process.returncode == 4
    (line,) = process.stderr.splitlines()
    assert NO_GPU in line
