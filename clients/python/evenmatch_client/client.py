"""What a backend does: queue players, wait for matches, report results and follow events."""

import uuid
from collections.abc import Callable, Iterator, Sequence
from typing import Any, cast
from urllib.parse import quote

from .connection import Connection, ProblemError
from .shapes import Attributes, Event, Match, Player, Settled, Standing, Ticket

#: Short enough for the idle timeouts of common proxies.
WAIT = "25s"


class NoMatchError(Exception):
    """A ticket ended with no match. Its `status` and `reason_code` say why."""

    def __init__(self, ticket: Ticket) -> None:
        super().__init__(ticket)
        self.ticket = ticket

    def __str__(self) -> str:
        return self.ticket.get("reason") or f"the ticket is {self.ticket['status']}"


class Client(Connection):
    """A server, called with an API key."""

    def queue(
        self,
        queue: str | Sequence[str],
        *players: str | Player,
        id: str | None = None,
        attributes: Attributes | None = None,
    ) -> Ticket:
        """Puts a player, or a party of several, in one queue or in several."""
        body = {
            # With an id, a ticket that is sent twice is queued once.
            "id": id or str(uuid.uuid4()),
            "queues": [queue] if isinstance(queue, str) else list(queue),
            "players": [{"id": one} if isinstance(one, str) else one for one in players],
            "attributes": attributes or {},
        }
        return cast(Ticket, self.request("POST", "/v1/tickets", body, repeatable=True))

    def ticket(self, id: str, *, wait: str | None = None) -> Ticket:
        """The ticket. With a `wait` such as "10s", the answer is held until there is news."""
        return cast(Ticket, self.request("GET", _path("tickets", id), query={"wait": wait}))

    def cancel(self, ticket_id: str) -> Ticket:
        return cast(Ticket, self.request("DELETE", _path("tickets", ticket_id)))

    def wait_for_match(
        self, ticket_id: str, *, accept: Callable[[Match], bool] = lambda _: True
    ) -> Match:
        """The ticket's match, once it is ready. Raises `NoMatchError` if the ticket ends first.

        In a ready check, `accept` answers for all of the ticket's players.
        """
        while True:
            ticket = self.ticket(ticket_id, wait=WAIT)
            match = ticket["match"]
            if ticket["status"] == "matched" and match:
                return match
            if ticket["status"] not in ("waiting", "proposed"):
                raise NoMatchError(ticket)
            if match and match["status"] == "proposed":
                silent = {one["id"] for one in ticket["players"]} - set(match.get("accepted", []))
                if silent:
                    self._answer(match, sorted(silent), "accept" if accept(match) else "decline")

    def _answer(self, match: Match, players: list[str], answer: str) -> None:
        path = _path("matches", match["id"], answer)
        try:
            self.request("POST", path, {"players": players}, repeatable=True)
        except ProblemError as refusal:
            # The match has fallen apart meanwhile, and the ticket says what comes next.
            if refusal.kind != "wrong-match-status":
                raise

    def match(self, id: str) -> Match:
        return cast(Match, self.request("GET", _path("matches", id)))

    def report(
        self,
        match_id: str,
        *,
        ranks: Sequence[int] = (),
        scores: Sequence[float] = (),
        players: Sequence[dict[str, Any]] = (),
    ) -> Settled:
        """Reports `ranks` or `scores` in the match's order of teams, and what `players` did."""
        given = {"ranks": ranks, "scores": scores, "players": players}
        body = {name: list(values) for name, values in given.items() if values}
        path = _path("matches", match_id, "result")
        return cast(Settled, self.request("POST", path, body, repeatable=True))

    def report_winner(self, match: Match, winner: str | None) -> Settled:
        """Reports that the team of this player won, or for `None` a draw."""
        won = [any(seat["id"] == winner for seat in team["players"]) for team in match["teams"]]
        if winner is not None and not any(won):
            raise ValueError(f"{winner} is not in {match['id']}")
        return self.report(match["id"], ranks=[1 if has or winner is None else 2 for has in won])

    def token_for(self, player: str, *, lifetime: str | None = None) -> str:
        """A token with which the player's own device may call the server."""
        body = {"player": player, "lifetime": lifetime}
        return str(self.request("POST", "/v1/tokens", body, repeatable=True)["token"])

    def standing(self, ladder: str, player: str) -> Standing:
        """Raises a `ProblemError` of the kind `not-found` before the player's first game."""
        return cast(Standing, self.request("GET", _path("ladders", ladder, "players", player)))

    def leaderboard(self, ladder: str, *, order: str | None = None) -> Iterator[Standing]:
        """Everyone, best first. Pages are read as they are needed."""
        query = {"order": order}
        while True:
            page = self.request("GET", _path("ladders", ladder, "leaderboard"), query=query)
            yield from page["players"]
            if page["next"] is None:
                return
            query["after"] = page["next"]

    def events(
        self,
        *,
        after: int | None = None,
        types: str | None = None,
        player: str | None = None,
        queue: str | None = None,
    ) -> Iterator[Event]:
        """Events in order and once each, from now or from a `position` that you kept.

        `types` is such as "match.ready,ladder.*". It blocks while there are none.
        """
        if after is None:
            after = self.request("GET", "/v1/events", query={"limit": 1})["head"]
        return self._follow({"after": after, "types": types, "player": player, "queue": queue})

    def _follow(self, query: dict[str, object]) -> Iterator[Event]:
        while True:
            page = self.request("GET", "/v1/events", query=query | {"wait": WAIT})
            yield from page["events"]
            query["after"] = page["next"]


def _path(*parts: str) -> str:
    return "/v1/" + "/".join(quote(part, safe="") for part in parts)
