#!/usr/bin/env python3
"""The whole loop on your own results: import, queue, match, report, and watch the leaderboard.

    python3 examples/from_history.py history.csv

It runs a server of its own on a temporary store, and fails if that server breaks a promise.
Options that it does not know go to `evenmatch import`.
"""

import argparse
import json
import os
import random
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

Json = dict[str, Any]
Ratings = dict[str, float]
Teams = list[list[str]]

# Nobody else will arrive, so waiting gains nothing, and the last few players must meet each other.
CONFIG = """
[queues.ranked]
team_size = {team_size}
tick = "200ms"
policy = "eager"
limits.spread = 5000
limits.team_gap = [{{ after = "0s", max = 25 }}, {{ after = "10s", max = 5000 }}]
"""
ROWS_SHOWN = 8


@dataclass
class Api:
    url: str
    key: str

    def call(self, method: str, path: str, body: Json | None = None) -> Json:
        headers = {"authorization": f"Bearer {self.key}", "content-type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        request = Request(self.url + path, data, headers, method=method)
        try:
            with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
                return dict(json.load(response))
        except HTTPError as refusal:
            sys.exit(f"{method} {path}: {json.load(refusal)['detail']}")


def main() -> None:
    options, import_options = parse_arguments()
    binary, dice = find_binary(), random.Random(options.seed)
    with TemporaryDirectory() as folder:
        config, database = Path(folder, "evenmatch.toml"), Path(folder, "evenmatch.db")
        config.write_text(CONFIG.format(team_size=options.team_size))
        store = ["--config", str(config), "--database", str(database)]

        print(f"1. Import {options.history}", flush=True)
        command = [binary, "import", options.history, "--ladder", "ranked", *store]
        if status := subprocess.run(command + import_options, check=False).returncode:
            sys.exit(status)

        with serve(binary, store, Path(folder, "log")) as api:
            before = leaderboard(api)
            players = choose(list(before), options.players, 2 * options.team_size, dice)
            print(f"\n2. Queue {len(players)} of those players, by id alone", flush=True)
            matches = find_matches(api, players)
            check_seats(matches, {player: before[player] for player in players})
            show_balance(matches, before, dice)

            print(f"\n3. Report {len(matches)} results, each drawn by its win chance", flush=True)
            winners = {player for match in matches for player in play(api, match, dice)}
            after = leaderboard(api)
            check_moves(before, after, winners, set(players) - winners)
            show_moves(before, after, winners, set(players))


def parse_arguments() -> tuple[argparse.Namespace, list[str]]:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("history", help="any file that `evenmatch import` reads")
    parser.add_argument("--players", type=int, default=200, help="how many to queue (200)")
    parser.add_argument("--team-size", type=int, default=5, help="players in a team (5)")
    parser.add_argument("--seed", type=int, default=1, help="picks players and winners (1)")
    return parser.parse_known_args()


def find_binary() -> str:
    built = Path(__file__).resolve().parents[1] / "target/release/evenmatch"
    named = os.environ.get("EVENMATCH_BIN")
    found = shutil.which(named) if named else shutil.which(built) or shutil.which("evenmatch")
    return found or sys.exit("no evenmatch: run `cargo build --release`, or set EVENMATCH_BIN")


@contextmanager
def serve(binary: str, store: list[str], log: Path) -> Iterator[Api]:
    key = secrets.token_hex(16)
    command = [binary, "serve", *store, "--listen=127.0.0.1:0", "--log=info", "--log-format=json"]
    with log.open("wb") as lines:
        server = subprocess.Popen(
            command, stderr=lines, env=os.environ | {"EVENMATCH_API_KEY": key}
        )
    try:
        while server.poll() is None:
            for line in log.read_bytes().split(b"\n")[:-1]:
                if b'"address"' in line:
                    yield Api(f"http://{json.loads(line)['address']}", key)
                    return
            time.sleep(0.05)
        sys.exit(log.read_text(encoding="utf-8"))
    finally:
        server.terminate()
        server.wait()


def leaderboard(api: Api) -> Ratings:
    """Every player's rating, best first."""
    ratings: Ratings = {}
    query = {"order": "rating", "limit": "1000"}
    while True:
        page = api.call("GET", f"/v1/ladders/ranked/leaderboard?{urlencode(query)}")
        ratings |= {player["id"]: player["rating"] for player in page["players"]}
        if not page.get("next"):
            return ratings
        query["after"] = page["next"]


def choose(known: list[str], wanted: int, seats: int, dice: random.Random) -> list[str]:
    """As many as are wanted and known, in whole matches."""
    count = min(wanted, len(known)) // seats * seats
    require(count > 0, f"a match needs {seats} players: try a smaller --team-size")
    return dice.sample(known, count)


def find_matches(api: Api, players: list[str]) -> list[Json]:
    # The pause lets everyone arrive before the first match forms, however slow this machine is.
    api.call("PUT", "/v1/queues/ranked/state", {"state": "paused"})
    requests = [{"queue": "ranked", "players": [{"id": player}]} for player in players]
    tickets = [api.call("POST", "/v1/tickets", request) for request in requests]
    api.call("PUT", "/v1/queues/ranked/state", {"state": "open"})

    matches = {}
    for ticket in tickets:
        while ticket["status"] == "waiting":
            ticket = api.call("GET", f"/v1/tickets/{ticket['id']}?wait=10s")
        require(ticket["status"] == "matched", f"ticket {ticket['id']} is {ticket['status']}")
        matches[ticket["match"]["id"]] = ticket["match"]
    return list(matches.values())


def play(api: Api, match: Json, dice: random.Random) -> list[str]:
    """Stands in for the game. Gives the winners."""
    ranks = [1, 2] if dice.random() < match["win_chance"] else [2, 1]
    api.call("POST", f"/v1/matches/{match['id']}/result", {"ranks": ranks})
    return teams_of(match)[ranks.index(1)]


def check_seats(matches: list[Json], imported: Ratings) -> None:
    seats = [seat for match in matches for team in match["teams"] for seat in team["players"]]
    require(sorted(seat["id"] for seat in seats) == sorted(imported), "not one seat each")
    for seat in seats:
        is_same = abs(seat["rating"] - imported[seat["id"]]) < 0.1
        require(is_same, f"{seat['id']} was not matched on their imported rating")


def check_moves(before: Ratings, after: Ratings, winners: set[str], losers: set[str]) -> None:
    # A rating may stand still, while its player works off what an earlier game held back.
    rose = {player for player in before if after[player] > before[player]}
    fell = {player for player in before if after[player] < before[player]}
    require(rose <= winners, f"{sorted(rose - winners)} rose without a win")
    require(fell <= losers, f"{sorted(fell - losers)} fell without a loss")
    require(bool(rose and fell), "the results moved no ratings")
    print(f"   {len(rose)} of {len(winners)} winners rose, and {len(fell)} losers fell.")


def show_balance(matches: list[Json], ratings: Ratings, dice: random.Random) -> None:
    made = [teams_of(match) for match in matches]
    print("   match   team A  team B    gap  spread  A wins")
    for match, teams in zip(matches[:ROWS_SHOWN], made, strict=False):
        first, second = means(teams, ratings)
        print(
            f"   {match['id']:<7}{first:7.0f}{second:8.0f}{gap(teams, ratings):7.1f}"
            f"{spread(teams, ratings):8.0f}{match['win_chance']:8.0%}"
        )
    players, size = [player for match in made for team in match for player in team], len(made[0][0])
    by_lot = [dice.sample(players, 2 * size) for _ in range(1000)]
    drawn = [[lobby[:size], lobby[size:]] for lobby in by_lot]
    for title, games in [(f"All {len(made)} matches", made), ("Teams by lot", drawn)]:
        gaps = [gap(teams, ratings) for teams in games]
        print(
            f"   {title + ':':<17}mean gap {fmean(gaps):.1f}, widest {max(gaps):.1f}; "
            f"mean spread {fmean(spread(teams, ratings) for teams in games):.0f}"
        )


def show_moves(before: Ratings, after: Ratings, winners: set[str], played: set[str]) -> None:
    was, now = ({player: n for n, player in enumerate(board, 1)} for board in (before, after))
    print("          place        rating")
    for player in [player for player in after if player in played][:ROWS_SHOWN]:
        print(
            f"   {was[player]:5} > {now[player]:<5}{before[player]:5.0f} > {after[player]:<5.0f}"
            f" {'won ' if player in winners else 'lost'}  {player}"
        )
    moved = sum(was[player] != now[player] for player in played)
    print(f"   {moved} of the {len(played)} changed place on a leaderboard of {len(after)}.")


def teams_of(match: Json) -> Teams:
    return [[seat["id"] for seat in team["players"]] for team in match["teams"]]


def means(teams: Teams, ratings: Ratings) -> list[float]:
    return [fmean(ratings[player] for player in team) for team in teams]


def gap(teams: Teams, ratings: Ratings) -> float:
    first, second = means(teams, ratings)
    return abs(first - second)


def spread(teams: Teams, ratings: Ratings) -> float:
    everyone = [ratings[player] for team in teams for player in team]
    return max(everyone) - min(everyone)


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        sys.exit(f"error: {otherwise}")


if __name__ == "__main__":
    main()
