"""What all subcommands share, and `build` and `test`."""

import os
import select
import shutil
import subprocess
import sys
import time

import pytest

from pentathlon_cli import processes


@pytest.mark.parametrize("command", [[], ["run"], ["test"], ["build"], ["list"]])
def test_help(pentathlon, command):
    ended = pentathlon(*command, "--help")
    assert (ended.returncode, ended.stderr) == (0, "")
    assert ended.stdout.startswith(" ".join(["usage: pentathlon", *command]))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "required: COMMAND"),
        (["race"], "invalid choice"),
        (["build", "--arch", "hopper"], "such as sm_90"),
        (["build", "--arch", "sm_90", "--preset", "serial"], "for the cuda preset"),
        (["run", "sorting"], "no problem 'sorting'"),
        (["test", "--build-dir", "."], "not a build folder with tests"),
    ],
)
def test_bad_usage_is_one_line(pentathlon, arguments, cause):
    ended = pentathlon(*arguments)
    assert ended.returncode == 2
    assert cause in ended.stderr
    assert ended.stderr.count("\n") == 1


def test_a_users_own_modules_are_not_imported(pentathlon, tmp_path):
    (tmp_path / "argparse.py").write_text("raise SystemExit(9)")
    assert pentathlon("--help").returncode == 0


def test_test_passes_on_arguments_and_the_verdict(pentathlon, tmp_path):
    (tmp_path / "CTestTestfile.cmake").write_text("add_test(good true)\nadd_test(bad false)\n")
    assert pentathlon("test", "--build-dir", ".").returncode == 1
    assert pentathlon("test", "--build-dir", ".", "--", "-R", "good").returncode == 0
    assert pentathlon("test", "--build-dir", ".", "--", "-R", "none").returncode == 1


def test_an_installed_command_builds_nothing(checkout, tmp_path):
    shutil.copytree(
        checkout / "scripts" / "pentathlon_cli",
        tmp_path / "share" / "pentathlon" / "pentathlon_cli",
    )
    (tmp_path / "bin").mkdir()
    command = shutil.copy(checkout / "scripts" / "pentathlon", tmp_path / "bin")
    for subcommand, cause in (("build", "installed copy"), ("list", "bin holds no bench_")):
        ended = subprocess.run([command, subcommand], capture_output=True, text=True, check=False)
        assert ended.returncode == 2
        assert cause in ended.stderr


def test_stopping_a_child_stops_its_children_too(tmp_path):
    stubborn = "trap '' TERM; sleep 600 & echo $! >pid.tmp; mv pid.tmp pid; wait"
    with processes.child(["sh", "-c", stubborn], folder=tmp_path, grace=0.1):
        while not (tmp_path / "pid").exists():
            time.sleep(0.01)
        grandchild = os.pidfd_open(int((tmp_path / "pid").read_text()))
    assert select.select([grandchild], [], [], 30)[0] == [grandchild]


def test_a_child_ends_when_the_command_is_killed(checkout):
    program = (
        "from pentathlon_cli import processes\n"
        "with processes.child(['sleep', '600']) as child:\n"
        "    print(child.pid, flush=True)\n"
        "    child.wait()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", program], cwd=checkout / "scripts", stdout=subprocess.PIPE
    ) as command:
        command.stdout.readline()
        command.kill()
        # The child holds the pipe too, so that ends only with the child.
        assert select.select([command.stdout], [], [], 30)[0]
        assert command.stdout.read() == b""


def test_a_child_is_stopped_without_psutil(monkeypatch):
    monkeypatch.setitem(sys.modules, "psutil", None)
    with processes.child(["sleep", "600"]) as child:
        pass
    assert child.returncode < 0


@pytest.mark.parametrize("name", ["build", "list", "new", "run", "test"])
def test_a_command_that_asks_for_no_module_loads_without_any(checkout, name):
    command = [sys.executable, "-S", "-c", f"import pentathlon_cli.commands.{name}"]
    subprocess.run(command, env={"PYTHONPATH": checkout / "scripts"}, check=True)
