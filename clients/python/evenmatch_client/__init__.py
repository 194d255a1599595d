"""A backend's client for an evenmatch server."""

from .client import Client, NoMatchError
from .connection import ProblemError
from .shapes import Event, Match, Player, Settled, Standing, Ticket

__all__ = [
    "Client",
    "Event",
    "Match",
    "NoMatchError",
    "Player",
    "ProblemError",
    "Settled",
    "Standing",
    "Ticket",
]
