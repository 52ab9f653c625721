"""Advice, and peers that win."""

from made_up_runs import row, write_run
from pentathlon.stats.results.runs import load_run
from pentathlon.stats.verdicts.advice import advice
from pentathlon.stats.verdicts.ranking import Standings


def test_advice_names_the_exceptions_the_peers_and_the_gain(pentathlon, tmp_path):
    rows = []
    for size, naive, peer in ((64, 10, 30), (4096, 90, 10)):
        rows += [
            row("floor", 5, size),
            row("auto", 20, size, picked="tiled"),
            row("tiled", 20, size),
        ]
        rows += [row("naive", naive, size), row("cub", peer, size, kind="peer")]
    run = write_run(tmp_path / "run", rows)
    (found,) = advice(Standings(load_run(run)), "cold")
    choice, peers, gain = found.sentences
    assert choice.endswith("but name these: in keys, naive at 2^6 keys.")
    assert "the peer cub beats all variants at 2^12" in peers
    assert "4.00× the floor" in gain
    assert found.brief == "the peer cub"
    assert "0.500× cub, which beats all variants" in pentathlon("compare", run).stdout


def test_a_lead_of_under_a_microsecond_is_no_win(tmp_path):
    rows = [row("floor", 4), row("auto", 4.5), row("cub", 4, kind="peer")]
    (found,) = advice(Standings(load_run(write_run(tmp_path, rows))), "cold")
    choice, gain = found.sentences
    assert "no variant is clearly" in choice
    assert "little is left to gain" in gain


def test_a_floor_of_time_steps_is_explained_and_bounds_no_gain(pentathlon, tmp_path):
    steps = {"counters": {"steps": 96}}
    rows = [row("floor", 400), row("auto", 100, **steps), row("naive", 420, **steps)]
    run = write_run(tmp_path / "run", rows)
    (found,) = advice(Standings(load_run(run)), "cold")
    assert found.sentences[-1] == "A time step takes 0.250× the time of a copy."
    assert "a copy for each step" in " ".join(pentathlon("compare", run).stdout.split())
    assert pentathlon("report", run, "--out", tmp_path / "page.html").returncode == 0
    assert "a copy for each step" in (tmp_path / "page.html").read_text()
