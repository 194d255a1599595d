"""The installed package, as an analyst uses it."""

import _thread
import os
import random
import signal
import threading
import typing
from datetime import date
from pathlib import Path

import pytest

import evenmatch
from evenmatch import results

ELO = "[ladders.club]\nmodel = 'elo'\nrating.elo.k = 32\n"
pytestmark = pytest.mark.filterwarnings("error::evenmatch.ReadingWarning")


def duels(count: int) -> list[dict[str, str]]:
    """Games among p0 to p9, in which the higher number mostly wins."""
    dice = random.Random(1)
    pairs = (sorted(dice.sample(range(10), 2), reverse=dice.random() < 0.85) for _ in range(count))
    return [{"winner": f"p{winner}", "loser": f"p{loser}"} for winner, loser in pairs]


def assert_shape(value: typing.Any, shape: typing.Any) -> None:
    """Holds the published types to what the native half really gives."""
    if typing.is_typeddict(shape):
        for key, inner in typing.get_type_hints(shape).items():
            assert_shape(value[key], inner)
    elif typing.get_origin(shape) is list:
        for item in value:
            assert_shape(item, typing.get_args(shape)[0])
    elif typing.get_origin(shape) is typing.Literal:
        assert value in typing.get_args(shape)
    else:
        assert isinstance(value, dict if typing.get_origin(shape) is dict else shape)


def test_an_even_elo_game_moves_sixteen_points() -> None:
    ratings = evenmatch.rate([{"winner": "ana", "loser": "bo"}], config=ELO, predictions=True)
    assert [(p["id"], p["rating"]) for p in ratings["players"]] == [("ana", 1516), ("bo", 1484)]
    assert ratings["predictions"] == [{"match": "1", "team_a": "1", "team_b": "2", "p": 0.5}]
    assert_shape(ratings, results.Ratings)


def test_a_path_text_dicts_and_lists_agree(tmp_path: Path) -> None:
    text = "date;winner;loser\n14.03.2026;감자;7\n"
    path = tmp_path / "club.csv"
    path.write_text(text, encoding="utf-16")
    expected = evenmatch.rate(path)
    assert evenmatch.rate(str(path)) == evenmatch.rate(text) == expected
    assert evenmatch.rate([{"date": date(2026, 3, 14), "winner": "감자", "loser": 7.0}]) == expected
    assert evenmatch.rate([("date", "winner", "loser"), ("2026-03-14", "감자", 7)]) == expected
    assert evenmatch.rate({"date": ["2026-03-14"], "winner": ["감자"], "loser": [7]}) == expected


def test_a_data_frame_with_gaps_is_read_as_its_file(tmp_path: Path) -> None:
    pandas = pytest.importorskip("pandas")
    path = tmp_path / "club.csv"
    path.write_text("match,time,team,player,rank,score\n1,2026-03-14,1,a,1,\n1,,2,b,2,3\n")
    frame = pandas.read_csv(path, parse_dates=["time"])
    assert evenmatch.rate(frame) == evenmatch.rate(frame.convert_dtypes()) == evenmatch.rate(path)


def test_a_polars_frame_is_read_as_its_rows() -> None:
    polars = pytest.importorskip("polars")
    assert evenmatch.rate(polars.DataFrame(duels(20))) == evenmatch.rate(duels(20))


def test_a_real_history_is_rated() -> None:
    path = Path(__file__).parents[3] / "shared/histories/f1.csv.gz"
    if not path.exists() and "EVENMATCH_NO_SKIP" not in os.environ:
        pytest.skip("needs ../shared/histories/f1.csv.gz")
    ratings = evenmatch.rate(path)
    assert ratings["matches"] == 1160
    positions = {player["id"]: player["position"] for player in ratings["players"]}
    assert positions["max-verstappen"] in range(1, 11)


def test_a_fit_predicts_better_and_can_be_rated_with() -> None:
    fit = evenmatch.fit(duels(200), model="elo")
    assert_shape(fit, results.Fit)
    assert fit["log_loss_after"] and fit["log_loss_before"]
    assert fit["log_loss_after"] < fit["log_loss_before"]
    fitted = evenmatch.rate(duels(200), model="elo", fit_on=1)
    assert evenmatch.rate(duels(200), config=fit["toml"]) == fitted


def test_every_model_is_compared() -> None:
    comparison = evenmatch.compare(duels(200))
    assert_shape(comparison, results.Comparison)
    models = {entry["model"] for entry in comparison["models"]}
    assert models == set(typing.get_args(results.Model))
    assert comparison["models"][0]["fitted"]["log_loss"] < 0.69


def test_a_roster_is_split_evenly_within_its_rules() -> None:
    roster = [{"name": name, "rating": 1000 + 100 * n} for n, name in enumerate("abcd")]
    free = evenmatch.split(roster)
    assert_shape(free, results.Split)
    assert (free["gap"], free["optimal"]) == (0, True)
    assert evenmatch.split(roster, together=[["a", "b"]])["gap"] == 200
    assert evenmatch.split("a 1000\nb 1100\nc 1200\nd 1300")["teams"] == free["teams"]


def test_a_simulation_is_decided_by_its_seed() -> None:
    def run(seed: int) -> results.Simulation:
        return evenmatch.simulate(queue="duel", players=200, days=1, seed=seed)

    assert_shape(run(1), results.Simulation)
    assert run(1) == run(1)
    assert run(1)["queues"] != run(2)["queues"]


def test_arranged_games_are_flagged() -> None:
    flags = evenmatch.rate([{"winner": "ana", "loser": "alt"}] * 20)["flags"]
    assert ("ana", "win_trading") in [(flag["player"], flag["kind"]) for flag in flags]


def test_ctrl_c_stops_a_long_simulation() -> None:
    # A shell starts a background job with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, _thread.interrupt_main).start()
        evenmatch.simulate(queue="duel", players=20_000, days=700)


def test_what_is_passed_over_is_a_warning() -> None:
    reading = evenmatch.Reading(columns={"winner": "first"})
    with pytest.warns(evenmatch.ReadingWarning, match="columns not read: `mood`"):
        evenmatch.rate([{"first": "a", "loser": "b", "mood": "fine"}], reading=reading)


def test_bad_input_names_its_place_and_cause() -> None:
    with pytest.raises(evenmatch.InputError, match="line 3, column `loser`: the cell has no value"):
        evenmatch.rate([{"winner": "a", "loser": "b"}, {"winner": "a"}])
    with pytest.raises(evenmatch.InputError, match="did you mean `club`"):
        evenmatch.rate(duels(1), config=ELO, ladder="clubb")
    with pytest.raises(evenmatch.InputError, match="unknown field `benhc`"):
        evenmatch.split("a 1\nb 2", benhc=True)
    with pytest.raises(evenmatch.InputError, match="say which queue"):
        evenmatch.simulate()
    with pytest.raises(FileNotFoundError):
        evenmatch.rate("no such file.csv")
    with pytest.raises(TypeError):
        evenmatch.rate(["winner,loser", "a,b"])
