"""The limiters of made-up and stored counters, and the reading of the profiler's CSV."""

from dataclasses import replace
from pathlib import Path

import pytest

from made_up_runs import row, write_run
from pentathlon.bench.explain import limiters, nsight, records, tables

H100 = Path(__file__).resolve().parents[4] / "results/h100"
HEALTHY = records.Counters(
    us=100,
    dram_bytes=3e8,
    bandwidth_share=0.9,
    sectors_a_request=4,
    used_share=1,
    active_lanes=32,
    instructions=1e7,
    issue_share=0.2,
    occupancy=0.8,
    occupancy_limit="warps",
    waves=40,
    threads=1e7,
    child_blocks=0,
    registers=32,
    spills=0,
    bank_conflicts=0,
    shared_wavefronts=0,
    stall="waiting for global memory",
)


def profile(variant, us, launches=1, **changes):
    kernels = [records.Kernel("<k>", launches, 1.0, replace(HEALTHY, us=us, **changes))]
    return records.Profile(variant, "variant", us, 100, 3e8, kernels, 0, 0, 0)


@pytest.mark.parametrize(
    ("changes", "limiter", "figure"),
    [
        ({"launches": 200}, "launches", "200 launches of 4.00 µs each"),
        ({"bandwidth_share": 0.85, "dram_bytes": 24e8}, "bandwidth", "8.00× the logical bytes"),
        ({"waves": 0.001, "threads": 256, "active_lanes": 3}, "too few threads", "256 threads"),
        ({"active_lanes": 15.1}, "divergence", "15.1 of 32"),
        (
            {"bandwidth_share": 0.8, "used_share": 0.12, "sectors_a_request": 32},
            "uncoalesced access",
            "32.0 sectors",
        ),
        ({"bank_conflicts": 31e6, "shared_wavefronts": 32e6}, "bank conflicts", "97%"),
        ({"issue_share": 0.8}, "instructions", "80% of the peak rate"),
        (
            {"issue_share": 0.7, "used_share": 0.15, "sectors_a_request": 11},
            "instructions",
            "70% of the peak rate",
        ),
        ({}, "latency", "waiting for global memory"),
    ],
)
def test_each_fault_is_named_with_its_figure_and_the_winners(changes, limiter, figure):
    slow = profile("slow", 800, **({"bandwidth_share": 0.1} | changes))
    winner, loser = limiters.judged([slow, profile("quick", 100)])
    assert (winner.limiter, loser.limiter) == ("bandwidth", limiter)
    own, _, other = loser.sentence.partition("; quick is 8.00× as fast, with ")
    assert figure in own
    assert other


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        (
            "domain/extract-2d",
            {
                "strided": "uncoalesced access",
                "divergent": "divergence",
                "one_block": "too few threads",
                "conflicts": "bank conflicts",
                "row_launches": "launches",
                "tiled": "bandwidth",
            },
        ),
        ("visibility/dense", {"naive": "too few threads", "pairwise": "divergence"}),
        ("resolve/j3-c10", {"branchy": "divergence", "tiled": "bandwidth"}),
        ("sort/u32-uniform", {"dynamic": "launches", "naive": "too few threads"}),
    ],
)
def test_an_h100s_counters_give_the_planted_faults_and_the_docs_accounts(case, expected):
    saved = records.load_all(H100 / "faults") + records.load_all(H100 / "profiles")
    (stored,) = (each for each in saved if f"{each.problem}/{each.case}" == case)
    nameless = [replace(each, variant="x", limiter="") for each in stored.variants]
    found = zip(stored.variants, limiters.judged(nameless), strict=True)
    assert {each.variant: judged.limiter for each, judged in found}.items() >= expected.items()


def test_the_profilers_lines_are_summed_by_label_and_scaled_to_all_launches():
    """The file has the columns that we read, for three sorts of 2^16 keys on an H100."""
    log = Path(__file__).with_name("sort.csv").read_text()
    found = nsight.launches_in(f"==PROF== Connected\n{log}")
    assert {name: list(labels) for name, labels in found.items()} == {
        "cub_merge": [
            f"DeviceMergeSort{part}Kernel" for part in ("BlockSort", "Partition", "Merge")
        ],
        "dynamic": ["sort_node"],
        "tiled": [
            f"pentathlon::sort::{step}" for step in ("sort_tiles", "cut_buckets", "merge_buckets")
        ],
    }
    merges = found["cub_merge"]["DeviceMergeSortMergeKernel"]
    nanoseconds = sum(each["gpu__time_duration.sum"] for each in merges)
    counters = nsight.counters_of(merges, 2 * len(merges))
    assert (counters.us, counters.child_blocks) == (pytest.approx(2 * nanoseconds / 1000), 0)
    assert counters.us > 10
    assert nsight.counters_of(found["dynamic"]["sort_node"], 1).child_blocks > 100
    assert "does not let this user" in nsight.fault_in("==ERROR== ERR_NVGPUCTRPERM - no")


def test_counters_stand_under_a_short_name_without_the_views():
    kernel = records.Kernel("Kokkos::View::initialization [Sort::bins]", 1, 1.0, HEALTHY)
    profiles = limiters.judged([replace(profile("quick", 100), kernels=[kernel])])
    explanation = records.Explanation("sort", "keys", 1024, "Test GPU", "", profiles, {})
    assert tables.all_of(explanation)[-1].rows[0][1].text == "initialization"


def test_the_report_draws_a_roofline_and_refuses_a_damaged_file(pentathlon, tmp_path):
    run = write_run(tmp_path / "run", [row("quick", 100), row("slow", 800)])
    profiles = limiters.judged(
        [profile("quick", 100), profile("slow", 800, active_lanes=3, bandwidth_share=0.1)]
    )
    explanation = records.Explanation("sort", "keys", 1024, "Test GPU", "", profiles, {})
    saved = records.save(explanation, run)
    assert records.load_all(run) == [explanation]
    assert pentathlon("report", run, "--out", "page.html").returncode == 0
    page = (tmp_path / "page.html").read_text()
    assert all(
        part in page for part in ("Roofline: sort/keys", "Limited by divergence", "&lt;k&gt;")
    )
    saved.write_text(saved.read_text().replace('"waves": 40', '"waves": "many"'))
    ended = pentathlon("report", run, "--out", "page.html")
    assert (ended.returncode, saved.name in ended.stderr) == (2, True)


def test_fused_steps_below_their_floor_are_not_taken_for_bound_by_memory():
    single = replace(profile("naive", 104, launches=8), steps=8)
    fused = replace(profile("fused", 25, launches=2, bandwidth_share=0.4, issue_share=0.7), steps=8)
    winner, loser = limiters.judged([single, fused])
    assert (winner.limiter, loser.limiter) == ("instructions", "bandwidth")
    assert "1.04× the time of a copy for each step" in loser.sentence
