#!/usr/bin/env python3
"""The matching benchmark with ratings that may be off, as real ones are.

    uncertain.py trace QUEUE {mature,launch} [--seed N] [--load FACTOR] > tickets.jsonl
    uncertain.py judge QUEUE tickets.jsonl matches.jsonl

Each player has a `deviation`, and their true skill is normal around their rating. Limits still bind
the ratings. `true_cost` is the referee's cost with spread and team gap taken from true skills.
"""

import argparse
import json
import math
import random
import sys
from statistics import fmean

import referee
from referee import Json

# The share of tickets with each deviation.
DEVIATIONS = {"mature": {60: 70, 140: 20, 280: 10}, "launch": {220: 100}}
DRAWS = 8


def trace(queue: str, age: str, seed: int, load: float = 1.0) -> list[Json]:
    """Ratings are drawn in toward 1500, so that true skills keep their spread of 300."""
    rng, tickets = random.Random(f"{age}:{seed}"), referee.trace(queue, seed, load)
    for ticket in tickets:
        deviation = referee.pick(rng, DEVIATIONS[age])
        kept = math.sqrt(1 - (deviation / 300) ** 2)
        for player in ticket["players"]:
            player["rating"] = round(1500 + (player["rating"] - 1500) * kept)
            player["deviation"] = deviation
    return tickets


def true_skills(rules: Json, ticket: Json) -> list[list[float]]:
    """The same draws for a ticket whatever its match, so that two matchers meet the same luck."""
    rng = random.Random(ticket["id"])
    bonus = rules.get("party_bonus", {}).get(str(len(ticket["players"])), 0)
    return [
        [rng.gauss(player["rating"], player["deviation"]) + bonus for player in ticket["players"]]
        for _ in range(DRAWS)
    ]


def judge(queue: str, tickets: list[Json], matches: list[Json]) -> Json:
    rules, verdict = referee.QUEUES[queue], referee.judge(queue, tickets, matches)
    skills = {ticket["id"]: true_skills(rules, ticket) for ticket in tickets}
    last = referee.DURATION - referee.seconds(rules["timeout"])
    widths: dict[str, list[float]] = {"spread": [], "team_gap": []}
    for match in (match for match in matches if match["at"] <= last):
        teams = [{seat["ticket"] for seat in team["players"]} for team in match["teams"]]
        for draw in range(DRAWS):
            parties = [fmean(skills[name][draw]) for team in teams for name in team]
            means = [fmean(s for name in team for s in skills[name][draw]) for team in teams]
            widths["spread"].append(max(parties) - min(parties))
            widths["team_gap"].append(max(means) - min(means))
    cost = verdict["cost"]
    for name in (name for name in widths if name in rules["costs"]):
        verdict[f"true_{name}"] = round(fmean(widths[name]), 2)
        cost += rules["costs"][name] * (verdict[f"true_{name}"] - verdict[name])
    return verdict | {"true_cost": round(cost, 2)}


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    commands = parser.add_subparsers(dest="command", required=True)
    tracer = commands.add_parser("trace")
    tracer.add_argument("queue", choices=referee.QUEUES)
    tracer.add_argument("age", choices=DEVIATIONS)
    tracer.add_argument("--seed", type=int, default=1)
    tracer.add_argument("--load", type=float, default=1.0)
    judger = commands.add_parser("judge")
    judger.add_argument("queue", choices=referee.QUEUES)
    judger.add_argument("tickets")
    judger.add_argument("matches")
    args = parser.parse_args()

    if args.command == "trace":
        for ticket in trace(args.queue, args.age, args.seed, args.load):
            print(json.dumps(ticket, separators=(",", ":")))
        return 0
    verdict = judge(args.queue, referee.read_lines(args.tickets), referee.read_lines(args.matches))
    print(json.dumps(verdict))
    return 1 if verdict["fouls"] else 0


if __name__ == "__main__":
    sys.exit(main())
