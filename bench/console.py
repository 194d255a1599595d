#!/usr/bin/env python3
"""Time the console's search and a player's page, among few players and then among many.

It exits with 1 if any of them takes over three times as long among the many.
"""

import argparse
import json
import os
import random
import socket
import statistics
import string
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote

IMPORTED_AT_ONCE = 2000
NAMED = 100
GAMES_OF_EACH = 10
ROUNDS = 5


class Service:
    def __init__(self, port: int) -> None:
        self.connection = HTTPConnection("127.0.0.1", port)

    def call(self, method: str, path: str, body: object = None) -> str:
        self.connection.request(method, path, None if body is None else json.dumps(body))
        response = self.connection.getresponse()
        text = response.read().decode()
        assert response.status < 300, f"{path}: {text}"
        return text

    def wait_until(self, path: str, passes: Callable[[str], bool]) -> None:
        while True:
            try:
                if passes(self.call("GET", path)):
                    return
            except ConnectionRefusedError:
                self.connection.close()
            time.sleep(0.2)


def id_of(number: int) -> str:
    """Like Steam's ids, which differ only in their last nine digits."""
    return f"steam:76561198{number * 7919 % 10**9:09}"


def name_of(number: int) -> str:
    return "".join(random.Random(number).choices(string.ascii_letters, k=12))


def add_players(service: Service, numbers: range, dice: random.Random) -> None:
    for start in numbers[::IMPORTED_AT_ONCE]:
        players = [
            {"id": id_of(number), "rating": dice.gauss(1500, 300), "deviation": 60, "games": 50}
            for number in range(start, min(start + IMPORTED_AT_ONCE, numbers.stop))
        ]
        service.call("POST", "/v1/ladders/duel/imports/ratings", {"players": players})
    service.wait_until("/v1/players?search=x", lambda text: not json.loads(text)["is_indexing"])


def measure(service: Service, numbers: range, dice: random.Random) -> dict[str, float]:
    """The median milliseconds of each page, for some of these players, who get names and games."""
    chosen = dice.sample(numbers, NAMED)
    for number in chosen:
        service.call("PUT", f"/v1/players/{id_of(number)}/name", {"display_name": name_of(number)})
        for other in dice.sample([n for n in chosen if n != number], GAMES_OF_EACH):
            teams = [
                {"rank": rank, "players": [{"id": id_of(player)}]}
                for rank, player in enumerate([number, other], 1)
            ]
            service.call("POST", "/v1/ladders/duel/results", {"teams": teams})
    pages: dict[str, Callable[[int], str]] = {
        "search by a whole id": lambda n: f"players?search={quote(id_of(n))}",
        "search by an id's last 8 digits": lambda n: f"players?search={id_of(n)[-8:]}",
        "search by the middle of a name": lambda n: f"players?search={name_of(n)[3:9].upper()}",
        "search that matches everyone": lambda _: "players?search=steam",
        "a player's page": lambda n: f"player?id={quote(id_of(n))}",
    }
    medians = {}
    # Only the second pass counts. During the first, the index takes in the last players.
    for page, address in [*pages.items()] * 2:
        times = []
        for number in chosen * ROUNDS:
            started = time.perf_counter()
            text = service.call("GET", f"/console/{address(number)}")
            times.append(1000 * (time.perf_counter() - started))
            wanted = "steam:7" if "everyone" in page else id_of(number)
            assert f"<bdi>{wanted}" in text or f"<h1>{wanted}" in text, page
        medians[page] = statistics.median(times)
    return medians


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="an optimised build of evenmatch")
    parser.add_argument("--few", type=int, default=10_000)
    parser.add_argument("--many", type=int, default=1_000_000)
    options = parser.parse_args()
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "evenmatch.toml").write_text("[queues.duel]\n", encoding="utf-8")
        command = [options.binary.resolve(), "serve", "--config", "evenmatch.toml"]
        variables = {k: v for k, v in os.environ.items() if not k.startswith("EVENMATCH_")}
        process = subprocess.Popen(
            [*command, "--listen", f"127.0.0.1:{port}"],
            cwd=folder,
            env=variables,
            stderr=subprocess.DEVNULL,
        )
        try:
            service, dice, medians = Service(port), random.Random(1), []
            service.wait_until("/healthz", lambda _: True)
            for numbers in [range(options.few), range(options.few, options.many)]:
                add_players(service, numbers, dice)
                medians.append(measure(service, numbers, dice))
            size = sum(file.stat().st_size for file in Path(folder).iterdir())
        finally:
            process.kill()
            process.wait()
    few, many = medians
    print(f"| page | {options.few:,} players | {options.many:,} players | ratio |")
    print("|---|---|---|---|")
    for page, base in few.items():
        print(f"| {page} | {base:.2f} ms | {many[page]:.2f} ms | {many[page] / base:.2f} |")
    print(f"The store takes {size / 2**20:,.0f} MiB.")
    return int(any(many[page] > 3 * base for page, base in few.items()))


if __name__ == "__main__":
    sys.exit(main())
