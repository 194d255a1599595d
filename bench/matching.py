#!/usr/bin/env python3
"""Reruns the matching benchmark, and prints its tables as Markdown. Needs Python 3.11.

    cargo build --release && python3 bench/matching.py
    python3 bench/matching.py costs --seed 7 --loads 0.5 2 --queues duel moba
    python3 bench/matching.py fit --rounds 12

`fit` prints new values for crates/matcher/src/weights.rs, fitted on the training seeds alone.

Exits 1 if the referee finds a foul, or if 2% of the players of a trace go unmatched.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median

import referee
import uncertain
from referee import Json

HERE = Path(__file__).parent
BURST = 100_000
MOST_UNMATCHED = 0.02

# The widening window, tuned in hindsight on each trace of this seed.
BASELINE_SEED = 100
TUNED_WINDOW = {
    "duel": {0.2: 57.16, 1.0: 25.99, 5.0: 12.05},
    "squads": {0.2: 221.55, 1.0: 98.44, 5.0: 44.61},
    "dungeon": {0.2: 302.88, 1.0: 135.07, 5.0: 68.08},
    "moba": {0.2: 282.39, 1.0: 164.34, 5.0: 104.51},
    "royale": {0.2: 525.86, 1.0: 259.17, 5.0: 136.82},
}

# On the same seed at load 1: the true cost and the mean wait when ratings are taken for the truth.
DEVIATIONS_IGNORED = {
    "duel": {"mature": (130.88, 3.77), "launch": (257.80, 3.33)},
    "squads": {"mature": (433.17, 16.02), "launch": (788.94, 13.86)},
    "dungeon": {"mature": (293.79, 18.13), "launch": (510.65, 15.85)},
    "moba": {"mature": (499.58, 13.45), "launch": (865.31, 11.75)},
    "royale": {"mature": (700.27, 32.37), "launch": (979.61, 27.72)},
}

# The traces that the weights are fitted on: ratings, load and seed.
MIXED = [("exact", 0.2, 1), ("exact", 0.5, 4), ("mature", 0.3, 6)]
MORE = [("exact", 0.2, 2), ("exact", 0.2, 3), ("exact", 1.0, 5), ("launch", 0.5, 8)]
TRAINING = {
    "duel": [*MIXED, *MORE, ("mature", 1.0, 7)],
    "squads": [*MIXED, *MORE, ("mature", 1.0, 7)],
    "dungeon": [*MIXED, *MORE, ("mature", 1.0, 7)],
    # Its replays are the slowest.
    "moba": MIXED,
    # A thin hour of it has only a hundred matches, so its cost is the noisiest.
    "royale": [*MIXED, *MORE, *(("exact", 0.2, seed) for seed in range(11, 17))],
}


@dataclass(frozen=True)
class Run:
    matches: list[Json]
    verdict: Json
    cpu_secs: float
    megabytes: float


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options = options
        self.folder = folder
        self.failures: list[str] = []
        config = (HERE / "queues.toml").read_text()
        policy = f'policy = "{options.policy}"\ntick ='
        (folder / "queues.toml").write_text(config.replace("tick =", policy))

    def replay(self, queue: str, tickets: list[Json], *flags: str) -> Run:
        trace, output = self.folder / "tickets.jsonl", self.folder / "matches.jsonl"
        write_trace(trace, tickets)
        replay = [self.options.binary, "replay", "--config", self.folder / "queues.toml", trace]
        # Started from a small process, whose memory it does not inherit.
        timed = [sys.executable, "-c", TIMER, output, *replay, *flags]
        usage = subprocess.run(timed, capture_output=True, text=True, check=False)
        if usage.returncode != 0:
            sys.exit(usage.stderr)
        cpu_secs, kilobytes = map(float, usage.stdout.split())
        matches = referee.read_lines(output)
        verdict = referee.judge(queue, tickets, matches)
        if verdict["fouls"]:
            self.failures.append(f"{queue}: {verdict['fouls']}")
        return Run(matches, verdict, cpu_secs, kilobytes / 1000)

    def costs(self) -> Iterator[list[str]]:
        loads, gains, unmatched = self.options.loads, [], 0.0
        yield ["queue", *(f"load {load:g}" for load in loads)]
        for queue in self.options.queues:
            row = [queue]
            for load in loads:
                verdict = self.replay(queue, referee.trace(queue, self.options.seed, load)).verdict
                unmatched = max(unmatched, verdict["unmatched"])
                row.append(f"{verdict['cost']:.2f}")
                window = TUNED_WINDOW[queue].get(load)
                if window and self.options.seed == BASELINE_SEED:
                    gains.append(verdict["cost"] / window - 1)
                    row[-1] += f" / {window:.2f} ({gains[-1]:+.1%})"
            yield row
        mean = f"{fmean(gains):+.1%} on average; " if gains else ""
        yield ["all", f"{mean}at most {unmatched:.1%} unmatched", *[""] * (len(loads) - 1)]
        if unmatched >= MOST_UNMATCHED:
            self.failures.append(f"{unmatched:.1%} of a trace's players went unmatched")

    def uncertainty(self) -> Iterator[list[str]]:
        changes: list[tuple[float, float]] = []
        yield ["queue", "ratings", "true cost", "mean wait"]
        for queue in self.options.queues:
            for age, (cost, wait) in DEVIATIONS_IGNORED[queue].items():
                tickets = uncertain.trace(queue, age, self.options.seed)
                verdict = uncertain.judge(queue, tickets, self.replay(queue, tickets).matches)
                row = [queue, age, f"{verdict['true_cost']:.2f}", f"{verdict['wait']:.2f} s"]
                if self.options.seed == BASELINE_SEED:
                    changes.append((verdict["true_cost"] / cost - 1, verdict["wait"] / wait - 1))
                    row[2] += f" / {cost:.2f} ({changes[-1][0]:+.1%})"
                    row[3] += f" / {wait:.2f} s ({changes[-1][1]:+.0%})"
                yield row
        if changes:
            yield ["all", "", *(f"{fmean(column):+.1%}" for column in zip(*changes, strict=True))]

    def waits(self) -> Iterator[list[str]]:
        yield ["queue", "median estimate", "median wait", "median of estimate / wait"]
        for queue in self.options.queues:
            run = self.replay(queue, referee.trace(queue, self.options.seed), "--estimates")
            pairs = [
                (match["estimated_waits"][seat["ticket"]], seat["wait"])
                for match in run.matches
                for team in match["teams"]
                for seat in team["players"]
                if seat["ticket"] in match.get("estimated_waits", {})
            ]
            medians = (f"{median(column):.1f} s" for column in zip(*pairs, strict=True))
            yield [queue, *medians, f"{median(told / max(real, 1e-3) for told, real in pairs):.2f}"]

    def bursts(self) -> Iterator[list[str]]:
        yield ["queue", "burst", "CPU time", "against a tenth", "memory", "seated"]
        for queue in self.options.queues:
            tickets = referee.trace(queue, self.options.seed, burst=BURST)
            kinds: dict[str, Callable[[list[Json]], list[Json]]] = {
                "as drawn": list,
                "equal ratings": lambda tickets: with_all(tickets, rating=1500),
            }
            if queue == "dungeon":
                kinds["only damage"] = lambda tickets: with_all(tickets, roles=["damage"])
            for kind, change in kinds.items():
                tenth = self.replay(queue, change(tickets[: BURST // 10]))
                run = self.replay(queue, change(tickets))
                yield [
                    queue,
                    kind,
                    f"{run.cpu_secs:.1f} s",
                    f"{run.cpu_secs / tenth.cpu_secs:.0f} times",
                    f"{run.megabytes:.0f} MB",
                    f"{1 - run.verdict['unmatched']:.1%}",
                ]


TIMER = """
import resource, subprocess, sys
subprocess.run(sys.argv[2:], stdout=open(sys.argv[1], "w"), check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1))
"""


def write_trace(path: Path, tickets: list[Json]) -> None:
    path.write_text("".join(json.dumps(t, separators=(",", ":")) + "\n" for t in tickets))


def fit(queues: list[str], rounds: int, folder: Path) -> None:
    paths = []
    for queue in queues:
        for ratings, load, seed in TRAINING[queue]:
            paths.append(folder / f"{queue}-{seed}.jsonl")
            if ratings == "exact":
                write_trace(paths[-1], referee.trace(queue, seed, load))
            else:
                write_trace(paths[-1], uncertain.trace(queue, ratings, seed, load))
    fitter = ["cargo", "bench", "-p", "evenmatch-matcher", "--bench", "lookahead", "--"]
    subprocess.run([*fitter, "fit", str(rounds), *map(str, paths)], cwd=HERE.parent, check=True)


def with_all(tickets: list[Json], **fields: object) -> list[Json]:
    return [t | {"players": [player | fields for player in t["players"]]} for t in tickets]


def print_table(rows: Iterator[list[str]]) -> None:
    for number, row in enumerate(rows):
        print("|", " | ".join(row), "|", flush=True)
        if number == 0:
            print("|" + "---|" * len(row))
    print()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    built = HERE.parent / "target/release/evenmatch"
    parser.add_argument(
        "table", nargs="?", choices=["costs", "uncertainty", "waits", "bursts", "fit"]
    )
    parser.add_argument("--rounds", type=int, default=12, help="passes over the training traces")
    parser.add_argument("--binary", default=os.environ.get("EVENMATCH_BIN", built))
    parser.add_argument("--policy", choices=["lookahead", "eager"], default="lookahead")
    parser.add_argument("--seed", type=int, default=BASELINE_SEED)
    parser.add_argument("--loads", type=float, nargs="+", default=[0.2, 1.0, 5.0])
    parser.add_argument("--queues", nargs="+", choices=TUNED_WINDOW, default=list(TUNED_WINDOW))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.table == "fit":
            fit(options.queues, options.rounds, Path(folder))
            return
        bench = Bench(options, Path(folder))
        for table in [bench.costs, bench.uncertainty, bench.waits, bench.bursts]:
            if options.table in (None, table.__name__):
                print_table(table())
    if bench.failures:
        sys.exit("\n".join(bench.failures))


if __name__ == "__main__":
    main()
