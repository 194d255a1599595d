"""Schemathesis hooks that get its requests past "not found".

A made-up id names nothing, so most requests are given a ticket, match, group or result that is
made for them, and their players. All else in a request stays as Schemathesis generated it.
Until a route has succeeded once, every other request to it has as little as possible that was
generated, so that its success is not left to luck.
"""

import itertools
import os
import random
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import requests
import schemathesis

Case: TypeAlias = "schemathesis.Case[Any]"

dice = random.Random(os.environ["STAGE_SEED"])
numbers = itertools.count()
succeeded: set[str] = set()
attempts: Counter[str] = Counter()
admin = requests.Session()
admin.headers["authorization"] = f"Bearer {os.environ['STAGE_KEY']}"

STAGED_SHARE = 0.85
TOKEN_SHARE = 0.2
#: What the test's config has, by the fields that name it.
CONFIGURED = {
    "queue": ["duel", "checked", "roles"],
    "queues": ["duel", "checked", "roles"],
    "ladder": ["duel"],
    "role": ["tank", "healer"],
    "roles": ["tank", "healer"],
}
PLAYER_FIELDS = {"id", "name", "player", "players", "culprits", "left", "around", "void_players"}


@dataclass
class Scene:
    """What one request can refer to."""

    players: list[str] = field(default_factory=lambda: [f"p{next(numbers)}" for _ in range(3)])
    path: dict[str, object] = field(default_factory=dict)
    query: dict[str, object] = field(default_factory=dict)
    #: A body that the route accepts. Generated fields are laid over it.
    body: dict[str, Any] = field(default_factory=dict)


@schemathesis.hook
def before_call(context: object, case: Case, kwargs: dict[str, Any]) -> None:
    case.headers["authorization"] = str(admin.headers["authorization"])
    if re.fullmatch(r"[0-9.]+ *[a-z]+", str(case.query.get("wait"))):
        case.query["wait"] = "1ms"
    attempts[case.operation.label] += 1
    is_plain = case.operation.label not in succeeded and attempts[case.operation.label] % 2 == 1
    if not is_plain and dice.random() > STAGED_SHARE:
        return
    scene = stage(case.operation.path)
    case.path_parameters |= {k: v for k, v in scene.path.items() if k in case.path_parameters}
    if is_plain:
        case.query = dict(scene.query)
        if isinstance(case.body, dict):
            is_bare = attempts[case.operation.label] % 4 == 1
            case.body = scene.body or ({} if is_bare else recast(case.body, scene))
        return
    case.query = recast(case.query, scene) | scene.query
    if isinstance(case.body, dict):
        generated = recast(case.body, scene)
        # The fewer generated fields there are, the likelier it is that each one is acted on.
        share = dice.choice([0, 0.3, 1]) if scene.body else 1
        case.body = scene.body | {k: v for k, v in generated.items() if dice.random() < share}
    if case.operation.definition.raw.get("x-player-token") and dice.random() < TOKEN_SHARE:
        secret = call("POST", "/v1/tokens", player=scene.players[0])["token"]
        case.headers["authorization"] = f"Bearer {secret}"


@schemathesis.hook
def after_call(context: object, case: Case, response: schemathesis.Response) -> None:
    if response.status_code < 300:
        if case.operation.label == "PUT /v1/config":
            # Even an empty text is a config, and later requests need the test's own.
            call("POST", "/v1/configs/1/restore", confirm=True)
        succeeded.add(case.operation.label)
        with Path("succeeded").open("a", encoding="utf-8") as file:
            print(case.operation.label, file=file)


def recast(value: Any, scene: Scene, name: str = "") -> Any:
    """The same JSON, with names that exist in most of the places that take one."""
    if isinstance(value, dict):
        return {key: recast(inner, scene, key) for key, inner in value.items()}
    if isinstance(value, list):
        return [recast(inner, scene, name) for inner in value]
    known = scene.players if name in PLAYER_FIELDS else CONFIGURED.get(name)
    if known and isinstance(value, str) and dice.random() < STAGED_SHARE:
        return dice.choice(known)
    return value


def stage(route: str) -> Scene:
    scene = Scene(path={"ladder": "duel", "queue": "roles", "name": "inbox", "version": 1})
    for pattern, set_up in SET_UPS:
        if re.match(pattern, route):
            set_up(scene, route)
    return scene


def ticket(scene: Scene, route: str) -> None:
    scene.body = {"queue": "roles", "players": [{"id": scene.players[0]}]}
    if "{id}" in route:
        scene.path["id"] = queue(scene.players[0], "roles")
        scene.body = {}


def match(scene: Scene, route: str) -> None:
    del scene.players[2:]
    is_proposed = route.endswith(("accept", "decline")) or dice.random() < 0.1
    name = "checked" if is_proposed else "duel"
    # A pool of their own keeps the pair from meeting anyone else.
    tickets = [queue(player, name, pool=scene.players[0]) for player in scene.players]
    scene.path["id"] = call("GET", f"/v1/tickets/{tickets[0]}?wait=30s")["match"]["id"]
    if route.endswith(("accept", "decline", "leave")):
        scene.body = {"players": scene.players[:1]}
    if route.endswith("result"):
        scene.body = {"ranks": [1, 2]}
    if route.endswith("rematch") and not is_proposed:
        call("POST", f"/v1/matches/{scene.path['id']}/result", ranks=[1, 2])
        scene.query, scene.body = {"as": scene.players[0]}, {"rated": False}
    if route.endswith("backfill") and not is_proposed:
        scene.body = {"wanted": [{"team": 0}], "left": [seated(scene)], "timeout": "5s"}
        call("PUT", f"/v1/matches/{scene.path['id']}/backfill", **scene.body)


def seated(scene: Scene) -> str:
    return str(call("GET", f"/v1/matches/{scene.path['id']}")["teams"][0]["players"][0]["id"])


def direct_match(scene: Scene, route: str) -> None:
    teams = [{"players": [{"id": player}]} for player in scene.players[:2]]
    scene.body = {"queue": "hosted", "teams": teams}
    if "{id}" in route:
        scene.path["id"] = call("POST", "/v1/matches", **scene.body)["id"]
        scene.body = {"address": "relay-1"}


def room(scene: Scene, route: str) -> None:
    leader, member, guest = scene.players
    kind, action = route.split("/")[2], route.rpartition("/")[2]
    terms: dict[str, dict[str, Any]] = {
        "parties": {"require_ready": False},
        "lobbies": {"queue": "roles"},
        "challenges": {"queue": "duel", "player": guest},
    }
    scene.query, scene.body = {"as": leader}, terms[kind]
    if action == kind:
        return
    made = call("POST", f"/v1/{kind}?as={leader}", **scene.body)
    scene.path |= {"id": made["id"], "player": leader}
    if kind != "challenges":
        call("POST", f"/v1/{kind}/join?as={member}", code=made["code"])
        call("POST", f"/v1/{kind}/{made['id']}/invite?as={leader}", player=guest)
    if action in ("accept", "decline", "join"):
        scene.query = {"as": guest}
    bodies: dict[str, dict[str, Any]] = {
        "join": {"code": made.get("code")},
        "accept": {"with_party": False},
        "invite": {"player": f"p{next(numbers)}"},
        "ticket": {"queue": "roles"},
        "{player}": {"ready": True},
        **{act: {"player": member} for act in ["remove", "hand-over"]},
    }
    scene.body = bodies.get(action, {})
    if action == "ticket":
        call("PUT", "/v1/queues/roles/state", state="open")


def login(scene: Scene, route: str) -> None:
    scene.body = {"provider": "guest", "secret": scene.players[0] * 16}
    if route.endswith("refresh"):
        scene.body = {"refresh_token": call("POST", "/v1/login", **scene.body)["refresh_token"]}


def config(scene: Scene, route: str) -> None:
    # An earlier request may have started an experiment.
    call("POST", "/v1/configs/1/restore", confirm=True)
    if route.startswith("/v1/config"):
        source = call("GET", "/v1/config")["source"]
        scene.body = {} if route.endswith("restore") else {"source": source}
        return
    scene.body = {"queue": "roles", "rules": {"costs": {"wait": 6}}, "decides": "wait"}
    scene.body["length"] = "2d"
    if route.endswith("end"):
        call("POST", "/v1/experiments", **scene.body)
        scene.body = {"adopt": False}


def merge(scene: Scene, route: str) -> None:
    scene.path["id"], scene.body = scene.players[1], {"into": f"p{next(numbers)}"}


def group(scene: Scene, route: str) -> None:
    leader, member, applicant = ({"id": player} for player in scene.players)
    scene.body = {"activity": "roles", "leader": leader, "size": 4}
    if "{id}" in route:
        scene.path["id"] = call("POST", "/v1/groups", **scene.body)["id"]
        path = f"/v1/groups/{scene.path['id']}"
        call("POST", f"{path}/apply", player=member)
        call("POST", f"{path}/accept", player=member["id"])
        if not route.endswith(("apply", "invite")):
            call("POST", f"{path}/apply", player=applicant)
        bodies: dict[str, dict[str, Any]] = {
            "ticket": {"queue": "roles"},
            "apply": {"player": applicant},
            **{act: {"player": applicant["id"]} for act in ["invite", "accept", "refuse"]},
            **{act: {"player": member["id"]} for act in ["remove", "hand-over", "leave"]},
        }
        scene.body = bodies.get(route.rpartition("/")[2], {})
        if route.endswith("ticket"):
            call("PUT", "/v1/queues/roles/state", state="open")


def result(scene: Scene, route: str) -> None:
    teams = [{"rank": n, "players": [{"id": id}]} for n, id in enumerate(scene.players, 1)]
    played = f"r{next(numbers)}"
    call("POST", "/v1/ladders/duel/results", id=played, teams=teams)
    scene.path["id"] = played if "/results/" in route else scene.players[0]
    if route.endswith(("/results", "/results/{id}")):
        scene.body = {"teams": teams}
    if route.endswith("/suspend"):
        scene.body = {"reason": "cheating"}
    if route.endswith("/friends"):
        scene.body = {"players": scene.players}
    if route.endswith("/imports/matches"):
        scene.body = {"matches": [{"id": f"r{next(numbers)}", "result": {"teams": teams}}]}


def season(scene: Scene, route: str) -> None:
    now = call("GET", "/v1/ladders/duel")["season"]
    # How many seasons have ended depends on how fast each settled. With `randint`, so would the
    # number of draws, and with it every later request.
    scene.path["season"] = now if route.endswith("end") else 1 + int(dice.random() * now)


def key(scene: Scene, route: str) -> None:
    scene.body = {"name": scene.players[0], "scope": "read-only"}
    if "{id}" in route:
        scene.path["id"] = call("POST", "/v1/keys", **scene.body)["id"]
        scene.body = {}


def token(scene: Scene, route: str) -> None:
    scene.body = {"player": scene.players[0]}


def custom_game(scene: Scene, route: str) -> None:
    names = scene.players[:2]
    scene.body = {"roster": "\n".join(f"{name} 1500" for name in names)}
    if route.endswith(("assess", "results")) or "{key}" in route:
        scene.body["teams"] = [[{"name": name}] for name in names]
    if route.endswith("results") or "{key}" in route:
        secret = call("POST", "/v1/split/groups")["key"]
        scene.body |= {"ranks": [1, 2], "options": {"group": secret}}
        if "{key}" in route:
            played = call("POST", "/v1/split/results", **scene.body)["id"]
            scene.path |= {"key": secret, "id": played}
    if "/groups" in route:
        scene.body = {"player": names[0]} if route.endswith("resets") else {}


SET_UPS = [
    (r"/v1/tickets|/v1/players/", ticket),
    (r"/v1/matches/(?!.*host)", match),
    (r"/v1/matches$|.*/host", direct_match),
    (r"/v1/(parties|lobbies|challenges)", room),
    (r"/v1/login", login),
    (r"/v1/config($|/)|.*/restore|/v1/experiments", config),
    (r"/v1/groups", group),
    (r"/v1/ladders/|/v1/players/", result),
    (r".*/merge", merge),
    (r".*\{season\}", season),
    (r"/v1/keys", key),
    (r"/v1/tokens$", token),
    (r"/v1/split", custom_game),
]


def queue(player: str, name: str, pool: str | None = None) -> str:
    # An earlier request may have paused it.
    call("PUT", f"/v1/queues/{name}/state", state="open")
    seat = {"id": player, "attributes": {"pool": pool or player}}
    return str(call("POST", "/v1/tickets", queue=name, players=[seat])["id"])


def call(method: str, path: str, /, **body: Any) -> Any:
    response = admin.request(method, os.environ["STAGE_URL"] + path, json=body or None, timeout=60)
    assert response.ok, f"could not stage {method} {path}: {response.text}"
    return response.json()
