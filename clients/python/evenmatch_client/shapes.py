"""The commonly used fields of the API's JSON. The server's /openapi.json describes all of them."""

from typing import Any, Literal, NotRequired, Required, TypedDict

Attributes = dict[str, bool | float | str | list[str]]


class Player(TypedDict, total=False):
    """A player on a ticket. Without a `rating`, the stored one is used."""

    id: Required[str]
    rating: float
    roles: list[str]
    character: str
    latency: dict[str, float]
    region: str
    platform: str
    crossplay: bool
    attributes: Attributes
    avoid: list[str]
    avoid_as_teammate: list[str]


class Seat(TypedDict):
    id: str
    rating: float
    ticket: NotRequired[str]
    role: NotRequired[str]
    platform: NotRequired[str]
    attributes: NotRequired[Attributes]


class Team(TypedDict):
    players: list[Seat]
    rating: float
    side: NotRequired[str]


class GameServer(TypedDict):
    address: str
    name: NotRequired[str]
    data: NotRequired[dict[str, Any]]


class Match(TypedDict):
    id: str
    at: str
    queue: str
    ladder: str
    status: Literal["proposed", "allocating", "ready", "disputed", "finished", "aborted"]
    teams: list[Team]
    region: NotRequired[str]
    attributes: NotRequired[Attributes]
    accepted: NotRequired[list[str]]
    deadline: NotRequired[str]
    server: NotRequired[GameServer]


class Ticket(TypedDict):
    id: str
    status: Literal["waiting", "proposed", "matched", "cancelled", "expired"]
    queues: list[str]
    players: list[Player]
    waited: float
    match: Match | None
    estimated_wait: NotRequired[float]
    reason: NotRequired[str]
    reason_code: NotRequired[str]


class RatingChange(TypedDict):
    before: float
    after: float


class Change(TypedDict):
    id: str
    kind: str
    rating: RatingChange
    rank: dict[str, Any]


class Settled(TypedDict):
    """What a result did."""

    match_id: str
    ladder: str
    status: Literal["finished", "pending", "disputed"]
    changes: list[Change]


class Standing(TypedDict):
    """A player on a ladder. The parts of the rank are `None` during placement."""

    id: str
    rating: float
    deviation: float
    games: int
    wins: int
    losses: int
    draws: int
    tier: str | None
    division: int | None
    points: int | None
    position: int | None


class Event(TypedDict):
    """Which fields an event has depends on its `type`."""

    position: int
    at: str
    type: str
    ticket: NotRequired[dict[str, Any]]
    match: NotRequired[Match]
    match_id: NotRequired[str]
    player: NotRequired[str]
    changes: NotRequired[list[Change]]
