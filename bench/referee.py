#!/usr/bin/env python3
"""Writes ticket traces, and judges the matches made from them. Needs Python 3.11, nothing else.

    referee.py trace QUEUE [--seed N] [--load FACTOR] [--burst TICKETS] > tickets.jsonl
    referee.py judge QUEUE tickets.jsonl matches.jsonl

`judge` prints one JSON object, and exits 1 if any match breaks a rule of queues.toml.
"""

import argparse
import json
import math
import random
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any, TypeVar

Json = dict[str, Any]
Key = TypeVar("Key")

QUEUES = tomllib.loads(Path(__file__).with_name("queues.toml").read_text())["queues"]
DURATION = 3600.0  # one trace runs from night to peak and back
UNMATCHED_COST = 2000.0  # per player; above the cost of any ordinary match
SLACK = 1e-6

PING = {
    "seoul": {"seoul": 10, "tokyo": 40, "singapore": 85},
    "tokyo": {"seoul": 40, "tokyo": 12, "singapore": 75},
    "singapore": {"seoul": 85, "tokyo": 75, "singapore": 15},
}
HOMES = {"seoul": 55, "tokyo": 30, "singapore": 15}
LANES = {"top": 21, "jungle": 17, "mid": 29, "adc": 21, "support": 12}
DUNGEON_ROLES: dict[tuple[str, ...], int] = {
    ("damage",): 46,
    ("tank",): 11,
    ("healer",): 13,
    ("damage", "tank"): 11,
    ("damage", "healer"): 9,
    ("tank", "damage"): 3,
    ("healer", "damage"): 3,
    (): 4,
}


@dataclass(frozen=True)
class Population:
    night: float  # tickets a second
    peak: float
    party_sizes: dict[int, int]
    pings: bool = False


POPULATIONS = {
    "duel": Population(0.1, 10, {1: 1}),
    "squads": Population(0.5, 10, {1: 70, 2: 20, 3: 7, 5: 3}),
    "moba": Population(1, 10, {1: 75, 2: 20, 3: 3, 5: 2}, pings=True),
    "royale": Population(2, 12, {1: 60, 2: 22, 3: 18}, pings=True),
    "dungeon": Population(0.3, 6, {1: 85, 2: 15}),
}


def pick(rng: random.Random, weights: dict[Key, int]) -> Key:
    return rng.choices(list(weights), list(weights.values()))[0]


def draw_roles(rng: random.Random, queue: str, size: int) -> list[list[str]]:
    """Role wishes for one party, in order of preference; none means any role."""
    if queue == "dungeon":
        return [list(pick(rng, DUNGEON_ROLES))] + [["damage"] for _ in range(size - 1)]
    wishes: list[list[str]] = []
    open_lanes = dict(LANES)
    for _ in range(size):
        first = pick(rng, open_lanes)
        del open_lanes[first]
        second = rng.choice([lane for lane in LANES if lane != first])
        wishes.append([] if rng.random() < 0.08 else [first, second])
    return wishes


def draw_ticket(rng: random.Random, queue: str, number: int, at: float) -> Json:
    population = POPULATIONS[queue]
    size = pick(rng, population.party_sizes)
    centre, scatter = (rng.gauss(1500, 300), 0) if size == 1 else (rng.gauss(1500, 280), 110)
    players: list[Json] = [
        {"id": f"p{number}-{seat}", "rating": round(rng.gauss(centre, scatter))}
        for seat in range(size)
    ]
    if "roles" in QUEUES[queue]:
        for player, wishes in zip(players, draw_roles(rng, queue, size), strict=True):
            if wishes:
                player["roles"] = wishes
    if population.pings:
        home = pick(rng, HOMES)
        for player in players:
            line = min(30, rng.expovariate(1 / 8))
            player["latency"] = {region: round(ms + line) for region, ms in PING[home].items()}
    return {"at": round(at, 3), "id": f"t{number}", "queue": queue, "players": players}


def arrivals(rng: random.Random, population: Population, load: float) -> Iterator[float]:
    at = 0.0
    while True:
        busy = 0.5 - 0.5 * math.cos(2 * math.pi * at / DURATION)
        rate = population.night * (population.peak / population.night) ** busy
        at += rng.expovariate(load * rate)
        if at >= DURATION:
            return
        yield at


def trace(queue: str, seed: int, load: float = 1.0, burst: int = 0) -> list[Json]:
    rng = random.Random(f"{queue}:{seed}")
    times = [0.0] * burst if burst else list(arrivals(rng, POPULATIONS[queue], load))
    return [draw_ticket(rng, queue, number, at) for number, at in enumerate(times)]


def seconds(text: str) -> float:
    return float(text.removesuffix("s"))


def limit_at(limit: float | Json | list[Json] | None, waited: float) -> float:
    """A limit's value once the match's longest-waiting ticket has waited so long."""
    if limit is None:
        return math.inf
    if isinstance(limit, list):
        return float([s["max"] for s in limit if seconds(s["after"]) <= waited + SLACK][-1])
    if isinstance(limit, dict):
        return float(min(limit["max"], limit["start"] + limit["per_second"] * waited))
    return limit


class Foul(Exception):
    """A match that breaks a rule."""


def require(holds: bool, why: str) -> None:
    if not holds:
        raise Foul(why)


def check_line_up(rules: Json, tickets: dict[str, Json], match: Json) -> None:
    """Teams are full, parties are whole and together, and roles are ones that players accept."""
    require(len(match["teams"]) == rules["teams"], "wrong number of teams")
    for team in match["teams"]:
        seats = team["players"]
        require(len(seats) == rules["team_size"], "wrong team size")
        require(all(seat["ticket"] in tickets for seat in seats), "unknown ticket")
        members = {
            (name, player["id"]): player
            for name in {seat["ticket"] for seat in seats}
            for player in tickets[name]["players"]
        }
        seated = sorted((seat["ticket"], seat["id"]) for seat in seats)
        require(seated == sorted(members), "a party is split, or a player is not on the ticket")
        if "roles" in rules:
            require(Counter(seat.get("role") for seat in seats) == rules["roles"], "wrong roles")
            for seat in seats:
                accepted = members[seat["ticket"], seat["id"]].get("roles") or rules["roles"]
                require(seat["role"] in accepted, "a role that the player did not accept")


def measure(rules: Json, tickets: dict[str, Json], match: Json) -> list[Json]:
    """One row of measures for each player of a match, after checking the limits."""
    rows, ticket_ratings, team_ratings = [], [], []
    for team in match["teams"]:
        ratings = []
        for seat in team["players"]:
            ticket = tickets[seat["ticket"]]
            player = next(p for p in ticket["players"] if p["id"] == seat["id"])
            bonus = rules.get("party_bonus", {}).get(str(len(ticket["players"])), 0)
            ratings.append(player["rating"] + bonus)
            ticket_ratings.append(fmean(p["rating"] for p in ticket["players"]) + bonus)
            pings = player.get("latency")
            require(not pings or match.get("region") in pings, "a region with no known latency")
            wishes = player.get("roles")
            rows.append(
                {
                    "ticket": ticket["id"],
                    "wait": match["at"] - ticket["at"],
                    "latency": pings[match["region"]] if pings else 0,
                    "off_role": bool(wishes) and seat["role"] != wishes[0],
                }
            )
        team_ratings.append(fmean(ratings))
    shared = {
        "spread": max(ticket_ratings) - min(ticket_ratings),
        "team_gap": max(team_ratings) - min(team_ratings),
    }
    rows = [row | shared for row in rows]
    waited = max(row["wait"] for row in rows)
    require(min(row["wait"] for row in rows) >= -SLACK, "matched before arriving")
    require(waited <= seconds(rules["timeout"]) + SLACK, "matched after the timeout")
    ticks = match["at"] / seconds(rules["tick"])
    require(abs(ticks - round(ticks)) < SLACK, "matched between ticks")
    for name, limit in rules["limits"].items():
        worst = max(row[name] for row in rows)
        require(worst <= limit_at(limit, waited) + SLACK, f"{name} over its limit")
    return rows


def judge(queue: str, ticket_list: list[Json], matches: list[Json]) -> Json:
    rules = QUEUES[queue]
    tickets = {ticket["id"]: ticket for ticket in ticket_list}
    rows: list[Json] = []
    used: set[str] = set()
    fouls: Counter[str] = Counter()
    for match in matches:
        try:
            check_line_up(rules, tickets, match)
            names = [
                name for team in match["teams"] for name in {s["ticket"] for s in team["players"]}
            ]
            require(len(set(names)) == len(names) and used.isdisjoint(names), "a ticket used twice")
            rows += measure(rules, tickets, match)
            used.update(names)
        except Foul as foul:
            fouls[str(foul)] += 1

    # The last tickets of a trace have nobody coming after them, so they are not scored.
    last = DURATION - seconds(rules["timeout"])
    rows = [row for row in rows if tickets[row["ticket"]]["at"] <= last]
    players = sum(len(t["players"]) for t in ticket_list if t["at"] <= last)
    unmatched = players - len(rows)
    cost = sum(price * row[name] for row in rows for name, price in rules["costs"].items())
    verdict = {
        "queue": queue,
        "cost": round((cost + unmatched * UNMATCHED_COST) / players, 2),
        "players": players,
        "unmatched": round(unmatched / players, 4),
    }
    if rows:
        waits = sorted(row["wait"] for row in rows)
        verdict |= {name: round(fmean(row[name] for row in rows), 2) for name in rules["costs"]}
        verdict["wait_p99"] = round(waits[int(0.99 * len(waits))], 1)
    return verdict | {"fouls": dict(fouls)}


def read_lines(path: str | Path) -> list[Json]:
    with open(path, encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    commands = parser.add_subparsers(dest="command", required=True)
    tracer = commands.add_parser("trace")
    tracer.add_argument("queue", choices=QUEUES)
    tracer.add_argument("--seed", type=int, default=1)
    tracer.add_argument("--load", type=float, default=1.0, help="multiplies the arrival rate")
    tracer.add_argument("--burst", type=int, default=0, help="this many tickets, all at time 0")
    judger = commands.add_parser("judge")
    judger.add_argument("queue", choices=QUEUES)
    judger.add_argument("tickets")
    judger.add_argument("matches")
    args = parser.parse_args()

    if args.command == "trace":
        for ticket in trace(args.queue, args.seed, args.load, args.burst):
            print(json.dumps(ticket, separators=(",", ":")))
        return 0
    verdict = judge(args.queue, read_lines(args.tickets), read_lines(args.matches))
    print(json.dumps(verdict))
    return 1 if verdict["fouls"] else 0


if __name__ == "__main__":
    sys.exit(main())
