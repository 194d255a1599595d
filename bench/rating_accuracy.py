"""Scores the rating models on real histories, and fails if `even` misses a target.

    python3 bench/rating_accuracy.py target/release/evenmatch ../shared/histories

The folder holds the histories and their scorer, `score.py`.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean

# The lowest log loss of Elo, TrueSkill, Plackett-Luce and Bradley-Terry on each
# history, at their defaults or tuned on its first half.
BASELINES = {
    "halo2_1v1": 0.5765,
    "halo2_teams": 0.6586,
    "afl": 0.6357,
    "football": 0.5035,
    "tennis_atp": 0.6121,
    "f1": 0.4598,
    "lol": 0.6565,
    "smash": 0.5439,
    "trackmania": 0.6207,
}
LEAST_GAIN, LEAST_FITTED_GAIN = 0.035, 0.046
# Almost all luck: a fit that scores worse than this has invented skill.
CONTROL, WORST_CONTROL = "riichi", 0.70
OTHERS = ["elo", "glicko2", "factor-graph", "plackett-luce", "bradley-terry"]


def log_loss(binary: Path, history: Path, options: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        predictions = Path(folder) / "predictions.csv"
        rate = [str(binary), "rate", str(history), "--predictions", str(predictions)]
        subprocess.check_output(rate + options)
        scorer = history.with_name("score.py")
        score = subprocess.check_output([sys.executable, scorer, history, predictions])
    return float(json.loads(score)["log_loss"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("histories", type=Path)
    arguments = parser.parse_args()
    names = [*BASELINES, CONTROL]

    def row(label: str, *options: str) -> dict[str, float]:
        losses = {
            name: log_loss(arguments.binary, arguments.histories / f"{name}.csv.gz", list(options))
            for name in names
        }
        cells = [f"{loss:.4f}" for loss in losses.values()]
        print(label, *cells, f"{mean_gain(losses):+.1%}", sep=" | ", flush=True)
        return losses

    print("model", *names, "gain", sep=" | ")
    fitted = row("even, fitted", "--fit-on", "0.5")
    unfitted = row("even")
    rivals = [mean_gain(row(model, "--model", model)) for model in OTHERS]
    targets = {
        "below every baseline": all(unfitted[n] < best for n, best in BASELINES.items()),
        "the mean gain": mean_gain(unfitted) >= LEAST_GAIN,
        "the fitted gain": mean_gain(fitted) >= LEAST_FITTED_GAIN,
        "the control": max(fitted[CONTROL], unfitted[CONTROL]) <= WORST_CONTROL,
        "the best defaults": mean_gain(unfitted) > max(rivals),
    }
    if missed := [target for target, is_met in targets.items() if not is_met]:
        sys.exit(f"missed: {', '.join(missed)}")


def mean_gain(losses: dict[str, float]) -> float:
    return fmean(1 - losses[name] / best for name, best in BASELINES.items())


if __name__ == "__main__":
    main()
