"""Queues two players, waits for their match, and reports who won. Start `evenmatch serve`, then:

python3 examples/duel.py
"""

import json
import os
import sys
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

URL = os.environ.get("EVENMATCH_URL", "http://127.0.0.1:7700")
KEY = os.environ.get("EVENMATCH_API_KEY")


def call(path: str, body: object = None) -> Any:
    """A POST if there is a body, and otherwise a GET."""
    data = None if body is None else json.dumps(body).encode()
    request = Request(URL + path, data, {"content-type": "application/json"})
    if KEY:
        request.add_header("authorization", f"Bearer {KEY}")
    try:
        with urlopen(request, timeout=60) as response:
            return json.load(response)
    except HTTPError as refusal:
        sys.exit(json.load(refusal)["detail"])
    except URLError as failure:
        sys.exit(f"{URL}: {failure.reason}")


# A ticket that states no rating uses the stored one.
ticket = call("/v1/tickets", {"queue": "duel", "players": [{"id": "ana"}]})
call("/v1/tickets", {"queue": "duel", "players": [{"id": "bo"}]})

while ticket["status"] == "waiting":
    ticket = call(f"/v1/tickets/{ticket['id']}?wait=30s")
if ticket["status"] != "matched":
    sys.exit(f"the ticket is {ticket['status']}")

# Ranks go in the match's order of teams. Ana wins.
match = ticket["match"]
ranks = [1 if team["players"][0]["id"] == "ana" else 2 for team in match["teams"]]
result = call(f"/v1/matches/{match['id']}/result", {"ranks": ranks})

for change in result["changes"]:
    print(f"{change['id']}: {change['rating']['before']:.0f} -> {change['rating']['after']:.0f}")
