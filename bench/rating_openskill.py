"""Prints a history's leaderboard with `openskill`: the rival in `rating_speed.py`."""

import csv
import sys
from collections import defaultdict
from itertools import groupby
from operator import itemgetter

from openskill.models import PlackettLuce, PlackettLuceRating


def main(path: str) -> None:
    model = PlackettLuce()
    ratings: dict[str, PlackettLuceRating] = defaultdict(model.rating)
    with open(path, encoding="utf-8", newline="") as file:
        for _, rows in groupby(csv.DictReader(file), itemgetter("match")):
            teams = [list(team) for _, team in groupby(rows, itemgetter("team"))]
            before = [[ratings[row["player"]] for row in team] for team in teams]
            after = model.rate(before, ranks=[int(team[0]["rank"]) for team in teams])
            for team, rated in zip(teams, after, strict=True):
                for row, rating in zip(team, rated, strict=True):
                    ratings[row["player"]] = rating
    for player, rating in sorted(ratings.items(), key=lambda item: -item[1].mu):
        print(player, rating.mu, rating.sigma)


if __name__ == "__main__":
    main(sys.argv[1])
