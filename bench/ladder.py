#!/usr/bin/env python3
"""Measure a small and a large ladder through the real server: positions, results, a rollover."""

import argparse
import http.client
import itertools
import json
import os
import random
import socket
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

CALLS = 2000
ROLES = ["top", "jungle", "mid", "bottom", "support"]


class Ladder:
    """One ladder of a running server, and its queue of the same name."""

    def __init__(self, port: int, name: str, players: int) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port)
        self.name = name
        self.path = f"/v1/ladders/{name}"
        self.players = players
        self.dice = random.Random(players)
        self.tickets = itertools.count()

    def call(self, path: str, body: object = None) -> Any:
        if body is None:
            self.connection.request("GET", path)
        else:
            headers = {"content-type": "application/json"}
            self.connection.request("POST", path, json.dumps(body).encode(), headers)
        response = self.connection.getresponse()
        answer = json.loads(response.read())
        if response.status >= 300:
            raise RuntimeError(f"{path}: {answer}")
        return answer

    def position(self) -> None:
        standing = self.call(f"{self.path}/players/p{self.dice.randrange(self.players)}")
        if not standing["position"] or not standing["top_percent"]:
            raise RuntimeError(f"no position in {standing}")

    def neighbours(self) -> None:
        self.call(f"{self.path}/leaderboard?limit=11&around=p{self.dice.randrange(self.players)}")

    def result(self) -> None:
        drawn = self.dice.sample(range(self.players), 10)
        seats = [{"id": f"p{n}", "role": ROLES[seat % 5]} for seat, n in enumerate(drawn)]
        teams = [{"rank": 1, "players": seats[:5]}, {"rank": 2, "players": seats[5:]}]
        self.call(f"{self.path}/results", {"teams": teams})

    def ticket(self) -> None:
        # From the last player down, whom the rollover reaches last.
        player = f"p{self.players - 1 - next(self.tickets)}"
        self.call("/v1/tickets", {"queue": self.name, "players": [{"id": player}]})


def timed(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - started)


def report(what: str, milliseconds: list[float]) -> None:
    median, p99 = statistics.median(milliseconds), statistics.quantiles(milliseconds, n=100)[98]
    figures = f"median {median:.2f} ms, p99 {p99:.1f} ms, longest {max(milliseconds):.0f} ms"
    print(f"  {what:26}{figures}, of {len(milliseconds)}", flush=True)


def roll_over(ladder: Ladder) -> None:
    report("ticket before a rollover", [timed(ladder.ticket) for _ in range(CALLS)])
    started, waits = time.perf_counter(), list[float]()
    ladder.call(f"{ladder.path}/seasons/1/end", {})
    while ladder.call(ladder.path)["settling"]:
        waits += [timed(ladder.ticket) for _ in range(10)]
    print(f"  {'rollover':26}{time.perf_counter() - started:.1f} s")
    if waits:
        report("ticket during it", waits)


@contextmanager
def serve(command: list[str]) -> Iterator[int]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    environment = {name: value for name, value in os.environ.items() if "EVENMATCH" not in name}
    listen = ["--listen", f"127.0.0.1:{port}"]
    server = subprocess.Popen([*command, *listen], env=environment, stderr=subprocess.DEVNULL)
    try:
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            if server.poll() is not None:
                raise RuntimeError("the server ended")
            time.sleep(0.05)
        yield port
    finally:
        server.terminate()
        server.wait()


def measure(binary: str, database: str | None, players: int, folder: Path) -> None:
    name, dice = f"bench{players}", random.Random(1)
    ratings, config = folder / "ratings.csv", folder / "bench.toml"
    rows = (f"p{n},{dice.gauss(1500, 300):.2f}\n" for n in range(players))
    ratings.write_text("player,rating\n" + "".join(rows))
    config.write_text(f"[queues.{name}]\n")
    store = ["--config", str(config), "--database", database or str(folder / "bench.db")]
    load = [binary, "import-ratings", str(ratings), "--ladder", name, *store]
    loading = timed(lambda: subprocess.run(load, check=True, stdout=subprocess.DEVNULL))
    print(f"{players:,} players, imported in {loading / 1000:.1f} s", flush=True)
    with serve([binary, "serve", *store]) as port:
        ladder = Ladder(port, name, players)
        report("position and percentile", [timed(ladder.position) for _ in range(CALLS)])
        report("page around a player", [timed(ladder.neighbours) for _ in range(CALLS)])
        report("5v5 result with roles", [timed(ladder.result) for _ in range(CALLS)])
        roll_over(ladder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", default="target/release/evenmatch")
    parser.add_argument("--database", help="an empty PostgreSQL database; by default, SQLite")
    parser.add_argument("--players", type=int, nargs="+", default=[10_000, 1_000_000])
    arguments = parser.parse_args()
    for players in arguments.players:
        with tempfile.TemporaryDirectory() as folder:
            measure(arguments.binary, arguments.database, players, Path(folder))


if __name__ == "__main__":
    main()
