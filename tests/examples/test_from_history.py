"""examples/from_history.py, on a real history and on made-up ones."""

import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import BINARY, ROOT


def test_real_players_come_back_in_balanced_matches() -> None:
    history = ROOT.parent / "shared/histories/halo2_teams.csv.gz"
    if not history.exists():
        assert "EVENMATCH_NO_SKIP" not in os.environ, f"this test needs {history}"
        pytest.skip(f"needs {history}")
    done = example(history)
    assert done.returncode == 0, done.stderr
    assert "Queue 200 of" in done.stdout
    made, by_lot = re.findall(r"mean gap (\S+), widest (\S+);", done.stdout)
    assert float(made[1]) <= 25 < float(by_lot[0])


def test_a_small_history_fills_as_many_matches_as_it_can(tmp_path: Path) -> None:
    done = example(duels(tmp_path, players=25), "--team-size", "2")
    assert done.returncode == 0, done.stderr
    assert "Queue 24 of" in done.stdout
    assert "All 6 matches" in done.stdout


def test_a_history_that_cannot_be_used_is_refused_with_its_cause(tmp_path: Path) -> None:
    for history, cause in [(duels(tmp_path, players=4), "needs 10 players"), ("no.csv", "no.csv")]:
        done = example(history)
        assert done.returncode == 1
        assert cause in done.stderr
        assert "Traceback" not in done.stderr


def duels(folder: Path, players: int) -> Path:
    """Games in which the lower number always wins."""
    dice, history = random.Random(1), folder / "duels.csv"
    games = [sorted(dice.sample(range(players), 2)) for _ in range(10 * players)]
    history.write_text("winner,loser\n" + "".join(f"p{won},p{lost}\n" for won, lost in games))
    return history


def example(*arguments: object) -> "subprocess.CompletedProcess[str]":
    command = [sys.executable, str(ROOT / "examples/from_history.py"), *map(str, arguments)]
    variables = os.environ | {"EVENMATCH_BIN": str(BINARY)}
    return subprocess.run(command, env=variables, capture_output=True, text=True, check=False)
