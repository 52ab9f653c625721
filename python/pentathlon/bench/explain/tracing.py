"""Runs a benchmark's `--trace`, by itself and under the profiler, and makes profiles of that."""

import json
import math
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from pentathlon.bench.explain import nsight
from pentathlon.bench.explain.records import UNKNOWN, Kernel, Profile
from pentathlon.bench.program import Bench
from pentathlon.stats.results.document import one_line
from pentathlon.stats.results.rows import FLOP, STEPS, Row
from pentathlon.support import processes
from pentathlon.support.errors import EnvironmentFailedError


def _traces(
    bench: Bench, rows: Sequence[Row], folder: Path, wrapper: Sequence[str | Path], timeout: float
) -> dict[str, dict[str, Any]]:
    """The traces, by the rows' names. A row that took too long, or crashed, has none."""
    listing, traces = folder / "rows", folder / "traces"
    listing.write_text("".join(f"{row.key}\n" for row in rows))
    traces.write_text("")
    with (
        (folder / "messages").open("wb") as messages,
        processes.child(
            [*wrapper, *bench.command(f"--rows={listing}", f"--trace={traces}")],
            stdout=processes.DISCARD,
            stderr=messages,
            environment=bench.environment | nsight.ENVIRONMENT,
            grace=0,
        ) as process,
        suppress(subprocess.TimeoutExpired),
    ):
        process.wait(timeout * len(rows))
    return {each["row"]: each for each in map(json.loads, traces.read_text().splitlines())}


def _kernels(
    trace: Mapping[str, Any], sampled: Mapping[str, Sequence[nsight.Launch]]
) -> list[Kernel]:
    launches = {label: len(sample) for label, sample in sampled.items()}
    launches |= {each["label"]: each["launches"] for each in trace["kernels"]}
    counters = {
        label: nsight.counters_of(sample, launches[label]) for label, sample in sampled.items()
    }
    # The profiler's times are the more exact, and the trace has none for kernels outside Kokkos.
    times = {each["label"]: each["us"] for each in trace["kernels"]}
    for label, each in counters.items():
        times[label] = times.get(label, UNKNOWN) if math.isnan(each.us) else each.us
    total = sum(times.values()) or 1.0
    shares = {label: us / total if len(times) > 1 else 1.0 for label, us in times.items()}
    return [
        Kernel(one_line(label), launches[label], share, counters.get(label))
        for label, share in shares.items()
    ]


def _profiler_log(
    program: str, bench: Bench, rows: Sequence[Row], folder: Path, timeout: float
) -> str:
    """If the profiler refuses metrics that the GPU lacks, it runs again without them."""
    log, metrics = folder / "log", list(nsight.METRICS)
    while True:
        log.write_text("")
        _traces(bench, rows, folder, nsight.command(program, metrics, log), timeout)
        text = log.read_text(errors="replace")
        refused = nsight.refused_metrics(text)
        remaining = [metric for metric in metrics if metric not in refused]
        if not remaining or remaining == metrics:
            return text
        metrics = remaining


def profiles_of(
    bench: Bench, rows: Sequence[Row], floor_us: float, timeout: float
) -> tuple[list[Profile], str]:
    """The profiles of `rows`, which all have a time, and the reason if they have no counters."""
    sampled: dict[str, dict[str, list[nsight.Launch]]] = {}
    with tempfile.TemporaryDirectory(prefix="pentathlon-explain-") as scratch:
        folder = Path(scratch)
        traces = _traces(bench, rows, folder, [], timeout)
        if not bench.is_cuda:
            missing = (
                f"Nsight Compute serves CUDA, and this build is {bench.description['backend']}"
            )
        elif not (program := nsight.find()):
            missing = "Nsight Compute (ncu) is not on PATH"
        else:
            log = _profiler_log(program, bench, rows, folder, timeout)
            try:
                sampled = nsight.launches_in(log)
                missing = "" if sampled else one_line(nsight.fault_in(log))
            except ValueError as error:
                missing = one_line(str(error))
    profiles = []
    for row in rows:
        if not (trace := traces.get(str(row.key))):
            raise EnvironmentFailedError(f"{row.key} crashed or hung while it was traced")
        kernels = _kernels(trace, sampled.get(row.key.variant, {}))
        profiles.append(
            Profile(
                row.key.variant,
                row.kind,
                row.timed.median_us,
                floor_us,
                row.bytes,
                kernels,
                trace["allocations"],
                trace["allocated_bytes"],
                trace["fences"],
                flop=row.counters.get(FLOP, 0.0),
                steps=row.counters.get(STEPS, 0.0),
            )
        )
    return profiles, missing
