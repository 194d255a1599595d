"""The shapes of results: plain dicts, as the command's `--json` prints them.

Each type names the keys that are always there. A result may hold more.
"""

from typing import Any, Literal, TypedDict

Model = Literal["even", "elo", "glicko2", "factor-graph", "plackett-luce", "bradley-terry"]


class Player(TypedDict):
    id: str
    rating: float
    deviation: float
    conservative: float
    games: int
    tier: str | None
    division: int | None
    points: int | None
    position: int | None


class Prediction(TypedDict):
    """The chance `p` that `team_a` finishes ahead, given no draw, from earlier matches only."""

    match: str
    team_a: str
    team_b: str
    p: float


class Flag(TypedDict):
    """A suspicion for a person to review, such as `smurf` or `win_trading`."""

    player: str
    kind: str
    evidence: str


class Ratings(TypedDict):
    model: Model
    players: list[Player]
    """Best first."""
    matches: int
    unrated: int
    flags: list[Flag]
    predictions: list[Prediction]
    """Empty unless they were asked for."""


class Estimate(TypedDict):
    """A measured number with its 95% interval."""

    value: float
    low: float
    high: float


class Fit(TypedDict):
    model: Model
    config: dict[str, Any]
    toml: str
    """A config with the fitted parameters. Save it, or pass it as `config`."""
    matches: int
    log_loss_before: float | None
    log_loss_after: float | None
    party_bonus: dict[str, Estimate]
    role_weights: dict[str, Estimate]


class Band(TypedDict):
    predicted: float
    observed: float
    matches: float


class Score(TypedDict):
    log_loss: float
    accuracy: float
    calibration_error: float
    calibration: list[Band]


class ComparedModel(TypedDict):
    model: Model
    fitted: Score
    unfitted: Score
    behind: Estimate


class Comparison(TypedDict):
    matches: int
    scored: int
    models: list[ComparedModel]
    """Best first."""
    recommended: Model
    reason: str


class Seat(TypedDict):
    name: str
    role: str | None
    rating: float


class Team(TypedDict):
    players: list[Seat]
    mean: float
    win_chance: float


class Split(TypedDict):
    gap: float
    optimal: bool
    teams: list[Team]
    bench: list[str]
    notes: list[str]
    text: str
    """Ready to paste into a chat."""


class Simulation(TypedDict):
    queue: str
    seed: int
    queues: list[dict[str, Any]]
    ladders: list[dict[str, Any]]
    alerts: list[dict[str, Any]]
    truth: dict[str, Any]
    """What happened by true skill."""
    population: dict[str, Any]
    """What was assumed."""
