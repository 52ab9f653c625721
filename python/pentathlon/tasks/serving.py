"""A kernel's file as the C interface's PentathlonKernel."""

import ctypes
import dataclasses
import json
import os
import sys
from collections.abc import Mapping
from ctypes import c_char_p, c_int, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

from pentathlon.tasks import loading
from pentathlon.tasks.arrays import DeviceArray, at_address
from pentathlon.tasks.definitions import TASKS, DeclinedError, Form, Task, WindowTask

# Of PentathlonStep and PentathlonStatus.
_PREPARE, _SOLVE = 0, 1
_OK, _NOT_APPLICABLE, _FAILED, _OUT_OF_MEMORY = 0, 3, 4, 5

_TakeStep = ctypes.CFUNCTYPE(c_int, c_int, c_char_p, c_void_p, c_size_t)


class _Kernel(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("tasks", c_char_p),
        ("is_peer", c_int),
        ("take_step", _TakeStep),
    )


def _task_of(described: Mapping[str, Any], definition: dict[str, Any]) -> Task:
    stream = described["stream"] if described["gpu"] >= 0 else None

    def array(name: str, form: Form) -> Any:
        if described["name"].endswith(f"{loading.LAYOUT_LEFT}>"):
            form = form._replace(order="F")
        outline = at_address(described["arrays"][name], form)
        device = described["device_type"], described["gpu"]
        return outline if stream is None else DeviceArray(outline, *device)

    if not described["name"]:
        source, *outputs = (array(name, Form(3, "F")) for name in sorted(described["arrays"]))
        return WindowTask(stream, described["threads"], source, outputs, definition)
    kind = TASKS[described["name"].partition("<")[0]]
    members = {name: array(name, form) for name, form in kind.forms.items()}
    integers, reals = iter(described["integers"]), map(float.fromhex, described["reals"])
    for member in dataclasses.fields(kind)[len(dataclasses.fields(Task)) + len(members) :]:
        if member.type is float:
            members[member.name] = next(reals)
        elif member.type is int or member.type is bool:
            members[member.name] = member.type(next(integers))
        else:
            members[member.name] = next(integers), next(integers), next(integers)
    return kind(stream, described["threads"], **members)


def _make_current(stream: int, device: int) -> None:
    """Until a library is imported, its default stream is ordered with the harness's."""
    if (cupy := sys.modules.get("cupy")) and cupy.cuda.get_current_stream().ptr != stream:
        cupy.cuda.ExternalStream(stream, device).use()
    if (torch := sys.modules.get("torch")) and torch.cuda.is_available():
        torch.cuda.set_stream(torch.cuda.ExternalStream(stream, device))


class Kernel:
    """With a peer's `definition` of its case, it is measured as a peer."""

    def __init__(self, file: Path, name: str, definition: dict[str, Any] | None = None) -> None:
        self._cpus = os.sched_getaffinity(0)
        self._file, self._definition = file, definition
        self._solve, tasks = loading.load(file)
        self._task = Task(None, 1)
        self._structure = _Kernel(
            name.encode(), "\n".join(tasks).encode(), definition is not None, _TakeStep(self._step)
        )
        self._as_parameter_ = ctypes.byref(self._structure)

    def _step(self, step: int, task: bytes, answer: int, room: int) -> int:
        try:
            if step == _SOLVE:
                returned = self._solve(self._task)
                if type(returned) is np.ndarray and returned.flags.owndata:
                    raise TypeError("solve returns a new array, but must write into the task's")
                return _OK
            status, text = _OK, self._prepare(task) if step == _PREPARE else self._finish()
        except DeclinedError as error:
            status, text = _NOT_APPLICABLE, str(error)
        except BaseException as error:  # Nothing can be raised through C.
            lacks_memory = isinstance(error, MemoryError) or "OutOfMemory" in type(error).__name__
            status = _OUT_OF_MEMORY if lacks_memory else _FAILED
            text = loading.in_one_line(error, self._file)
        line = text.encode(errors="replace")[: room - 1].decode(errors="ignore").encode() + b"\0"
        ctypes.memmove(answer, line, len(line))
        return status

    def _prepare(self, text: bytes) -> str:
        # OpenMP has bound this thread to one CPU, which a library's new threads would inherit.
        os.sched_setaffinity(0, self._cpus)
        described = json.loads(text)
        self._task = _task_of(described, self._definition or {})
        if self._task.stream is not None:
            _make_current(self._task.stream, described["gpu"])
        return ""

    def _finish(self) -> str:
        if self._task.copy_out:
            self._task.copy_out()
        return self._task.note
