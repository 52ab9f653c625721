"""Checks and times one peer, by the rules of src/harness/timing/measure.cpp."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median

import numpy as np

from pentathlon.bench.peers.tasks import DeviceArray, Library, Task, Trial

_MAX_EXAMPLES = 3


class MismatchError(Exception):
    """The outputs are wrong. The message has the first few differences."""


@dataclass(frozen=True)
class Workload:
    """A task whose arrays are on a library's device."""

    library: Library
    task: Task
    inputs: Sequence[DeviceArray]
    expected: Sequence[DeviceArray]

    @classmethod
    def upload(cls, library: Library, task: Task) -> "Workload":
        """Copy the task's arrays."""
        inputs = [library.upload(array) for array in task.inputs]
        return cls(library, task, inputs, [library.upload(array) for array in task.expected])


def wall_time(library: Library, call: Callable[[], object]) -> float:
    """What a caller waits for one call, in µs."""
    library.fence()
    start = time.perf_counter_ns()
    call()
    library.fence()
    return (time.perf_counter_ns() - start) / 1e3


def check_and_time(workload: Workload, trial: Trial, mode: str) -> list[float]:
    """One row's samples in µs. Raises MismatchError unless the first and last run are right."""
    library = workload.library
    outputs: list[DeviceArray] = []

    def call() -> None:
        outputs.extend(trial.run())

    def sample() -> float:
        # An output that is let go of returns to the library's pool, and the call takes it again.
        outputs.clear()
        return _time_once(library, mode, call)

    # This run compiles, tunes, and fills the pool, so that no later one allocates from the device.
    call()
    _poison(workload, outputs)
    outputs.clear()
    call()
    _check(workload, outputs, "first")

    samples = [sample()]
    wanted = _samples_wanted(library, samples[0])
    # The check displaced the data from the caches, so the sample after it was not warm.
    if mode == "warm" and wanted > 3:
        samples.clear()
    while len(samples) + 1 < wanted:
        samples.append(sample())
    _poison(workload, outputs)
    samples.append(sample())
    _check(workload, outputs, "last timed")
    return samples


def time_floor(workload: Workload, mode: str) -> float:
    """The median time of a copy of half a step's bytes, which shows whether the device moved."""
    library = workload.library
    step_bytes = workload.task.bytes // workload.task.steps
    source = library.upload(np.ones(max(step_bytes // 16, 1), np.int64))
    target = source + 0

    def copy() -> None:
        target[...] = source

    first = _time_once(library, mode, copy)
    return median(_time_once(library, mode, copy) for _ in range(_samples_wanted(library, first)))


def disturbance(before_us: float, after_us: float) -> float:
    """The share by which two floors differ, if that is over 10% and 1 µs. Otherwise 0."""
    gap, least = abs(before_us - after_us), min(before_us, after_us)
    return gap / max(least, 1.0) if gap > max(1.0, 0.1 * least) else 0.0


def _time_once(library: Library, mode: str, call: Callable[[], object]) -> float:
    return wall_time(library, call) if mode == "warm" else library.time_cold(call)


def _samples_wanted(library: Library, first_us: float) -> int:
    if first_us > 1e5:
        return 3
    return 10 if first_us > 2e3 or not library.on_gpu else 20


def _poison(workload: Workload, outputs: Sequence[DeviceArray]) -> None:
    for output, expected in zip(outputs, workload.task.expected, strict=False):
        output[...] = np.nan if expected.dtype.kind == "f" else 90


def _check(workload: Workload, outputs: Sequence[DeviceArray], when: str) -> None:
    fault = f"wrong result of the {when} run"
    forms = [(tuple(array.shape), array.dtype) for array in outputs]
    if forms != (wanted := [(tuple(array.shape), array.dtype) for array in workload.expected]):
        raise MismatchError(f"{fault}: the outputs are {forms}, not {wanted}")
    bound = workload.task.bound
    for number, (output, expected) in enumerate(zip(outputs, workload.expected, strict=True)):
        right = abs(output - expected) <= bound if bound else output == expected
        if not right.all():
            wrong = np.flatnonzero(~workload.library.download(right))
            found, answer = workload.library.download(output), workload.task.expected[number]
            examples = "; ".join(
                f"output {number}[{index}] is {found.flat[index]}, not {answer.flat[index]}"
                for index in wrong[:_MAX_EXAMPLES]
            )
            raise MismatchError(f"{fault}: {len(wrong)} mismatched; {examples}")
