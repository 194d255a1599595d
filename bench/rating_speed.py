"""Times `evenmatch rate` against the `openskill` package, whole process against whole
process, and shows that its memory does not grow with the number of matches.

    pip install openskill==6.2.0
    python3 bench/rating_speed.py target/release/evenmatch history.csv.gz
"""

import argparse
import gzip
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 5
PLAYERS = 2000


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def seconds(command: list[str]) -> tuple[float, float]:
    """The wall and CPU time of one run."""
    wall, cpu = time.perf_counter(), children_seconds()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - wall, children_seconds() - cpu


def race(ours: list[str], theirs: list[str]) -> None:
    """The two take turns, and each one's fastest run counts."""
    rounds = [(seconds(ours), seconds(theirs)) for _ in range(ROUNDS)]
    for clock, name in enumerate(["wall", "CPU"]):
        own, other = (min(turn[side][clock] for turn in rounds) for side in (0, 1))
        print(f"{name}: {own:.3f} s against {other:.2f} s, {other / own:.0f} times")


def write_duels(path: Path, matches: int) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.write("match,team,player,rank\n")
        for game in range(matches):
            loser = (game + 1 + game % 997) % PLAYERS
            file.write(f"{game},1,p{game % PLAYERS},1\n{game},2,p{loser},2\n")


def peak_megabytes(command: list[str]) -> float:
    # A child's own figure would include what it inherited from Python.
    measured = ["/usr/bin/time", "--format=%M", *command]
    run = subprocess.run(measured, check=True, capture_output=True)
    return int(run.stderr.split()[-1]) / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("history", type=Path, help="gzipped; it is unpacked first")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "history.csv"
        path.write_bytes(gzip.decompress(arguments.history.read_bytes()))
        ours = [arguments.binary, "rate", str(path), "--model", "plackett-luce"]
        rival = Path(__file__).with_name("rating_openskill.py")
        race(ours, [sys.executable, str(rival), str(path)])
        for matches in (100_000, 2_000_000):
            write_duels(path, matches)
            peak = peak_megabytes(ours)
            print(f"{matches:,} matches of {PLAYERS:,} players: {peak:.1f} MB")


if __name__ == "__main__":
    main()
