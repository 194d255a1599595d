"""Skill ratings, even teams and matchmaking simulation for games.

>>> ratings = rate([{"winner": "ana", "loser": "bo"}])
>>> [player["id"] for player in ratings["players"]]
['ana', 'bo']
"""

import json
import warnings
from collections.abc import Mapping, Sequence
from typing import Any, cast

from . import _native, results
from ._inputs import File, Input, Reading, Table, from_file, from_table
from ._native import InputError

__all__ = [
    "File",
    "InputError",
    "Reading",
    "ReadingWarning",
    "Table",
    "compare",
    "fit",
    "rate",
    "results",
    "simulate",
    "split",
]
__version__ = _native.VERSION


class ReadingWarning(UserWarning):
    """Something in a table was guessed or passed over."""


def rate(
    history: Table,
    *,
    model: results.Model | None = None,
    config: File | None = None,
    ladder: str | None = None,
    fit_on: float | None = None,
    predictions: bool = False,
    reading: Reading | None = None,
) -> results.Ratings:
    """Rates the players of a history.

    The settings are those of `ladder` in `config`, with `model` in place of its own. `fit_on=0.5`
    first fits the model to the first half, so only later `predictions` are honest.
    """
    settings = (_config(config), ladder, model)
    answer = _native.rate(from_table(history), reading or Reading(), settings, fit_on, predictions)
    return cast(results.Ratings, _result(answer))


def fit(
    history: Table,
    *,
    model: results.Model | None = None,
    config: File | None = None,
    ladder: str | None = None,
    reading: Reading | None = None,
) -> results.Fit:
    """Fits a model's parameters to a history, starting from those of `ladder` in `config`."""
    settings = (_config(config), ladder, model)
    answer = _native.fit(from_table(history), reading or Reading(), settings)
    return cast(results.Fit, _result(answer))


def compare(
    history: Table,
    *,
    config: File | None = None,
    ladder: str | None = None,
    reading: Reading | None = None,
) -> results.Comparison:
    """Fits every model to the first half of a history, and scores it on the second."""
    settings = (_config(config), ladder, None)
    answer = _native.compare(from_table(history), reading or Reading(), settings)
    return cast(results.Comparison, _result(answer))


def split(
    roster: Table,
    teams: int = 2,
    *,
    roles: Sequence[str] | None = None,
    together: Sequence[Sequence[str]] = (),
    apart: Sequence[Sequence[str]] = (),
    seed: int = 0,
    reading: Reading | None = None,
    **options: object,
) -> results.Split:
    """Divides a roster, or a pasted sign-up list, into even teams.

    `options` are any others that the HTTP API's split takes, such as `bench`, `game` or `time`.
    """
    if "ladder" in options or "group" in options:
        raise InputError("stored ratings need a server: put the ratings in the roster")
    reading = reading or Reading()
    named = {"teams": teams, "roles": roles, "together": together, "apart": apart, "seed": seed}
    given = {"columns": dict(reading.columns), "skip_bad": reading.skip_bad, **named, **options}
    answer = _native.split(from_table(roster), reading, json.dumps(given))
    return cast(results.Split, _result(answer))


def simulate(
    config: File | None = None,
    queue: str | None = None,
    *,
    players: int | None = None,
    days: int | None = None,
    seed: int = 1,
    population: Mapping[str, object] | None = None,
) -> results.Simulation:
    """Sends synthetic players round a queue and its ladder, and gives the health report.

    Without a `config`, the queues are the built-in ones. `population` holds further assumptions,
    with the keys that `evenmatch simulate --print-population` prints.
    """
    sizes = {"players": players, "days": days}
    assumed = {**(population or {}), **{key: n for key, n in sizes.items() if n is not None}}
    answer = _native.simulate(_config(config), queue, json.dumps(assumed), seed)
    return cast(results.Simulation, _result(answer))


def _config(config: File | None) -> Input | None:
    return None if config is None else from_file(config)


def _result(answer: str) -> Any:
    result, notes = json.loads(answer)
    for note in notes:
        warnings.warn(note, ReadingWarning, stacklevel=3)
    return result
