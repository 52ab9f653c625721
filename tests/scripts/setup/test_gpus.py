"""One GPU is built for and runs, on a machine whose slowest card is first on the PCI bus."""

import os
import subprocess

import pytest

from pentathlon.bench.program import Bench
from pentathlon.setup import binaries, gpus
from pentathlon.support.errors import BadInputError

NVIDIA_SMI = """
if [ "$1" = -L ]; then
  echo 'GPU 0: Tesla T4 (UUID: GPU-a0)'
  echo 'GPU 1: NVIDIA A100 (UUID: GPU-b1)'
  echo '  MIG 3g.20gb     Device  0: (UUID: MIG-c0)'
  echo '  MIG 3g.20gb     Device  1: (UUID: MIG-d1)'
  echo 'GPU 2: NVIDIA H100 (UUID: GPU-b2ff)'
else
  printf '0, GPU-a0, 7.5\\n1, GPU-b1, 8.0\\n2, GPU-b2ff, 9.0\\n'
fi
"""
NONE = ("", None)


@pytest.fixture(autouse=True)
def mixed_machine(program, monkeypatch):
    monkeypatch.setenv("PATH", str(program("nvidia-smi", NVIDIA_SMI).parent), prepend=os.pathsep)
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)


def choice(device):
    return gpus.environment(device)["CUDA_VISIBLE_DEVICES"], gpus.architecture(device)


@pytest.mark.parametrize("order", ["FASTEST_FIRST", "PCI_BUS_ID"])
@pytest.mark.parametrize(
    ("visible", "device", "expected"),
    [
        (None, 0, ("GPU-a0", "sm_75")),
        (None, 1, ("MIG-c0", "sm_80")),
        (None, 2, ("GPU-b2ff", "sm_90")),
        (None, 3, NONE),
        ("2,0", 0, ("GPU-b2ff", "sm_90")),
        ("2, 0", 1, ("GPU-a0", "sm_75")),
        ("2,0", 2, NONE),
        ("GPU-a0,GPU-b2", 1, ("GPU-b2ff", "sm_90")),
        ("GPU-b", 0, NONE),
        ("GPU-absent", 0, NONE),
        ("MIG-d1", 0, ("MIG-d1", "sm_80")),
        ("MIG-GPU-b1/2/0", 0, ("MIG-GPU-b1/2/0", "sm_80")),
        ("MIG-unlisted", 0, ("MIG-unlisted", None)),
        ("0,-1,2", 2, NONE),
        ("7,0", 1, NONE),
        ("", 0, NONE),
        ("NoDevFiles", 0, NONE),
    ],
)
def test_how_devices_are_counted(monkeypatch, order, visible, device, expected):
    monkeypatch.setenv("CUDA_DEVICE_ORDER", order)
    if visible is not None:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    assert choice(device) == expected


def test_an_unlisted_instance_has_the_architecture_of_the_only_card(program, monkeypatch):
    program("nvidia-smi", "echo '0, GPU-b1, 8.0'")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "MIG-unlisted")
    assert choice(0) == ("MIG-unlisted", "sm_80")


def test_without_nvidia_smi_cuda_counts_in_the_same_order(program, monkeypatch):
    program("nvidia-smi", "exit 9")
    assert choice(1) == ("1", None)
    assert gpus.environment(1)["CUDA_DEVICE_ORDER"] == "PCI_BUS_ID"
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "3,GPU-a0")
    assert [choice(device)[0] for device in range(3)] == ["3", "GPU-a0", ""]


def test_a_missing_gpu_is_refused_before_anything_is_built(monkeypatch):
    with pytest.raises(BadInputError, match=r"no GPU 3.*nvidia-smi"):
        binaries.chosen_build(None, device=3)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "2")
    with pytest.raises(BadInputError, match=r"no GPU 1.*CUDA_VISIBLE_DEVICES=2"):
        binaries.chosen_build("cuda", device=1)


def test_the_gpu_that_is_built_for_is_the_one_that_is_recorded(program, monkeypatch):
    monkeypatch.setenv("KOKKOS_DEVICE_ID", "1")
    fields = '"format_version": 1, "summary": "", "backend": "cuda"'
    answer = f"""echo '{{{fields}, "device": "'"$seen"'"}}'"""
    bench = program("bench", f"seen=$CUDA_VISIBLE_DEVICES/$KOKKOS_DEVICE_ID; {answer}")
    assert binaries.chosen_build("cuda", device=2).architecture == "sm_90"
    assert Bench(bench, 2).context["device"] == "GPU-b2ff/0"
    assert binaries.chosen_build("cuda").architecture == "sm_75"
    assert Bench(bench).context["device"] == "GPU-a0/0"


def test_solve_and_test_run_on_gpu_0(program, pentathlon, tmp_path):
    tell = 'echo "saw $CUDA_VISIBLE_DEVICES" >&2; exit 4'
    (tmp_path / "lib").mkdir()
    library = """#include <cstdlib>
        int status = std::system("echo saw $CUDA_VISIBLE_DEVICES >&2");"""
    compile_it = ["c++", "-shared", "-fPIC", "-xc++", "-", "-olib/libpentathlon.so"]
    subprocess.run(compile_it, input=library, text=True, cwd=tmp_path, check=True)
    (tmp_path / "keys.csv").write_text("2\n1\n")
    solved = pentathlon("solve", "sort", "--keys=keys.csv", "--out=out.csv", "--build-dir=bin")
    assert "saw GPU-a0" in solved.stderr

    program("ctest", tell)
    (tmp_path / "CTestTestfile.cmake").touch()
    assert "saw GPU-a0" in pentathlon("test", "--build-dir=.").stderr
