#!/usr/bin/env python3
"""Play honestly on a real server, first alone and then beside tokens that use all that they may.

It exits with 1 if honest players wait over twice as long, or if the store or the server's memory
grows past the bounds in docs/limits.md. It needs Linux, to read that memory.
"""

import argparse
import asyncio
import itertools
import json
import multiprocessing
import os
import random
import resource
import socket
import statistics
import string
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

KEY = "the-key-of-the-benchmark"
CONFIG = "[queues.duel]\n"
MIB = 1 << 20
STORE_FOR_A_TOKEN = 2 * MIB
MEMORY_FOR_A_TOKEN = MIB
MEMORY_FOR_CACHES = 96 * MIB
HONEST_PER_SECOND = 20
# A player may make 20 requests a second, and have 16 under way.
REQUESTS_PER_SECOND = 20
STREAMS = 15


class Connection:
    """One kept-alive connection, with one key or token."""

    def __init__(
        self, secret: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self.secret, self.reader, self.writer = secret, reader, writer

    def send(self, method: str, path: str, body: Any = None, accept: str = "*/*") -> None:
        data = b"" if body is None else json.dumps(body, separators=(",", ":")).encode()
        head = (
            f"{method} {path} HTTP/1.1\r\nhost: bench\r\nauthorization: Bearer {self.secret}\r\n"
            f"accept: {accept}\r\ncontent-type: application/json\r\n"
            f"content-length: {len(data)}\r\n\r\n"
        )
        self.writer.write(head.encode() + data)

    async def call(self, method: str, path: str, body: Any = None) -> tuple[int, bytes]:
        self.send(method, path, body)
        head = (await self.reader.readuntil(b"\r\n\r\n")).lower()
        length = head.partition(b"content-length: ")[2].partition(b"\r")[0]
        return int(head.split()[1]), await self.reader.readexactly(int(length or 0))

    async def expect(self, method: str, path: str, body: Any = None) -> Any:
        status, answer = await self.call(method, path, body)
        if status >= 300:
            raise RuntimeError(f"{method} {path} got {status}: {answer!r}")
        return json.loads(answer)


@asynccontextmanager
async def connect(port: int, secret: str) -> AsyncIterator[Connection]:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    try:
        yield Connection(secret, reader, writer)
    finally:
        writer.close()


async def token_of(port: int, player: str) -> str:
    async with connect(port, KEY) as backend:
        return str((await backend.expect("POST", "/v1/tokens", {"player": player}))["token"])


async def play(port: int, player: str, delay: float) -> tuple[float, float]:
    """Queue and finish one match. Give the seconds that the ticket's answer and its match took."""
    await asyncio.sleep(delay)
    async with connect(port, await token_of(port, player)) as own:
        start = time.perf_counter()
        request = {"queue": "duel", "players": [{"id": player}]}
        ticket = await own.expect("POST", "/v1/tickets", request)
        answered = time.perf_counter() - start
        ticket = await own.expect("GET", f"/v1/tickets/{ticket['id']}?wait=10s")
        waited = time.perf_counter() - start
    if ticket["match"]:
        async with connect(port, KEY) as backend:
            path = f"/v1/matches/{ticket['match']['id']}/result"
            await backend.expect("POST", path, {"ranks": [1, 2]})
    return answered, waited


async def honest(port: int, seconds: int) -> list[tuple[float, float]]:
    dice = random.Random(1)
    numbers = range(seconds * HONEST_PER_SECOND)
    return await asyncio.gather(*(play(port, f"p{n}", dice.uniform(0, seconds)) for n in numbers))


def costly_requests(player: str, dice: random.Random) -> Iterator[tuple[str, str, Any]]:
    """The largest legal writes, made of the most words, and the widest reads."""

    def text(characters: int) -> str:
        words = ("".join(dice.choices(string.ascii_letters, k=3)) for _ in range(characters // 4))
        return " ".join(words)

    # Attributes may have 128 different words, and a player may avoid 100 others.
    words = ["".join(dice.choices(string.ascii_letters, k=60)) for _ in range(128)]
    pairs = [f"{first} {second}" for first, second in zip(words[::2], words[1::2], strict=True)]
    padding = {"id": player, "attributes": {"padding": pairs}}
    avoiding = {"id": player, "avoid": [text(76) for _ in range(100)]}
    both = {
        "id": player,
        "avoid": text(400).split(),
        "attributes": {"a": [text(128) for _ in range(4)]},
    }
    profile = {"id": player, "note": text(200), "languages": [text(48) for _ in range(32)]}
    post = {"activity": "raid", "size": 100, "title": text(200), "leader": profile}
    writes = [
        ("POST", "/v1/tickets", {"queue": "duel", "players": [padding]}),
        ("POST", "/v1/tickets", {"queue": "duel", "players": [avoiding]}),
        ("POST", "/v1/tickets", {"queue": "duel", "players": [both]}),
        ("POST", "/v1/groups", post),
    ]
    reads = [
        "/v1/events",
        "/v1/events?after=0&ticket=nobodys",
        "/v1/groups?limit=100",
        "/v1/ladders/duel/leaderboard?limit=1000",
    ]
    while True:
        yield dice.choice(writes)
        yield "GET", dice.choice(reads), None


async def hold_stream(port: int, token: str) -> None:
    """Open a stream, and never read it."""
    async with connect(port, token) as stream:
        stream.send("GET", "/v1/events?after=0", accept="text/event-stream")
        await asyncio.Event().wait()


async def misbehave(port: int, number: int, seconds: int, statuses: Counter[int]) -> None:
    player, dice, start = f"greedy{number}", random.Random(number), time.monotonic()
    token = await token_of(port, player)
    streams = [asyncio.create_task(hold_stream(port, token)) for _ in range(STREAMS)]
    turns = itertools.count(start + dice.random(), 1 / REQUESTS_PER_SECOND)
    async with connect(port, token) as own:
        for (method, path, body), turn in zip(costly_requests(player, dice), turns, strict=True):
            if time.monotonic() > start + seconds:
                break
            await asyncio.sleep(turn - time.monotonic())
            status, answer = await own.call(method, path, body)
            statuses[status] += 1
            if status == 201 and path == "/v1/tickets":
                status, _ = await own.call("DELETE", f"{path}/{json.loads(answer)['id']}")
                statuses[status] += 1
    for stream in streams:
        stream.cancel()


def greedy(port: int, tokens: int, seconds: int) -> Counter[int]:
    """Run the tokens. A real one is on another machine, so they yield the processor to the rest."""
    os.nice(19)
    statuses: Counter[int] = Counter()

    async def all_at_once() -> None:
        await asyncio.gather(*(misbehave(port, n, seconds, statuses) for n in range(tokens)))

    asyncio.run(all_at_once())
    return statuses


@contextmanager
def serve(binary: str, folder: Path) -> Iterator[tuple[int, int]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    (folder / "bench.toml").write_text(CONFIG)
    environment = {name: value for name, value in os.environ.items() if "EVENMATCH" not in name}
    command = [binary, "serve", "--config", "bench.toml", "--listen", f"127.0.0.1:{port}"]
    server = subprocess.Popen(
        command, cwd=folder, env=environment | {"EVENMATCH_API_KEY": KEY}, stderr=subprocess.DEVNULL
    )
    try:
        while True:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            if server.poll() is not None:
                raise RuntimeError("the server ended")
            time.sleep(0.05)
        yield port, server.pid
    finally:
        server.terminate()
        server.wait()


@dataclass
class Run:
    """What honest players felt, in seconds, and what the server used, in bytes."""

    median_wait: float
    p99_wait: float
    p99_answer: float
    store: int
    memory: int


def run(binary: str, tokens: int, seconds: int) -> Run:
    context = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as name, ProcessPoolExecutor(1, context) as pool:
        with serve(binary, Path(name)) as (port, pid):
            others = pool.submit(greedy, port, tokens, seconds)
            answers, waits = zip(*asyncio.run(honest(port, seconds)), strict=True)
            statuses, allowed = others.result(), tokens * seconds * REQUESTS_PER_SECOND
            print(f"{statuses.total()} of {allowed} requests sent: {dict(statuses)}", flush=True)
            peak = Path(f"/proc/{pid}/status").read_text().partition("VmHWM:")[2].split()[0]
        store = (Path(name) / "evenmatch.db").stat().st_size
    p99_wait, p99_answer = (statistics.quantiles(each, n=100)[98] for each in (waits, answers))
    return Run(statistics.median(waits), p99_wait, p99_answer, store, int(peak) << 10)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=Path("target/release/evenmatch"))
    parser.add_argument("--tokens", type=int, default=100)
    parser.add_argument("--seconds", type=int, default=60)
    options = parser.parse_args()
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    binary, tokens = str(options.binary.resolve()), options.tokens
    quiet, loud = (run(binary, count, options.seconds) for count in (0, tokens))

    more_memory = MEMORY_FOR_CACHES + tokens * MEMORY_FOR_A_TOKEN
    rows = [
        ("median wait, ms", 1e-3, quiet.median_wait, loud.median_wait, 2 * quiet.median_wait),
        ("p99 wait, ms", 1e-3, quiet.p99_wait, loud.p99_wait, 2 * quiet.p99_wait),
        ("p99 answer, ms", 1e-3, quiet.p99_answer, loud.p99_answer, 2 * quiet.p99_answer),
        ("store, MiB", MIB, quiet.store, loud.store, quiet.store + tokens * STORE_FOR_A_TOKEN),
        ("peak memory, MiB", MIB, quiet.memory, loud.memory, quiet.memory + more_memory),
    ]
    print(f"{'':18}{'quiet':>10}{'with tokens':>14}{'bound':>10}")
    for what, unit, alone, beside, bound in rows:
        verdict = "" if beside <= bound else "  missed"
        print(f"{what:18}{alone / unit:10.1f}{beside / unit:14.1f}{bound / unit:10.1f}{verdict}")
    return int(any(beside > bound for *_, beside, bound in rows))


if __name__ == "__main__":
    sys.exit(main())
