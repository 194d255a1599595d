"""Splits the rosters whose optima are known, and prints each gap and how long the command took.

Usage: python3 bench/rosters.py target/release/evenmatch
"""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

ROSTERS = Path(__file__).parents[1] / "crates/evenmatch/tests/split/rosters"
ROLES = ["--roles", "top,jungle,mid,adc,support"]
RUNS = 9


def row(binary: str, case: dict[str, Any]) -> str:
    command = [binary, "split", ROSTERS / case["file"], "--json", "--teams", str(case["teams"])]
    command += ROLES if case["roles"] else []
    seconds = []
    for _ in range(RUNS):
        started = time.perf_counter()
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        seconds.append(time.perf_counter() - started)
    if run.returncode == 0:
        answer = json.loads(run.stdout)
        found = gap(answer["gap"], is_proven=answer["optimal"])
    else:
        found = "impossible" if "no split is possible" in run.stderr else run.stderr.strip()
    known = gap(case["gap"], is_proven=case["proven"]) if "gap" in case else "impossible"
    return f"| {case['file']} | {known} | {found} | {1000 * statistics.median(seconds):.0f} |"


def gap(points: float, *, is_proven: bool) -> str:
    return f"{points:.2f}, {'proven' if is_proven else 'not proven'}"


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print("| roster | best known | evenmatch | median ms |\n|---|---|---|--:|")
    for case in json.loads((ROSTERS / "expected.json").read_text(encoding="utf-8")):
        print(row(sys.argv[1], case), flush=True)


if __name__ == "__main__":
    main()
