"""The Python client, and one that openapi-python-client generates, against a real server."""

import importlib
import itertools
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.request import Request

import pytest
from conftest import ROOT, Serve, Server
from evenmatch_client import Client, NoMatchError, ProblemError
from programs import CONFIG, KEY, run


@pytest.fixture
def server(serve: Serve) -> Server:
    return serve(CONFIG, KEY)


class LosesFirstAnswers(Client):
    """Each write reaches the server, but its first answer is lost."""

    seen: frozenset[tuple[str, str]] = frozenset()

    def _send(self, request: Request) -> Any:
        answer, sent = super()._send(request), (request.full_url, repr(request.data))
        if request.method != "GET" and sent not in self.seen:
            self.seen |= {sent}
            raise ConnectionResetError
        return answer


def test_the_readme_runs_from_the_installed_package(serve: Serve, tmp_path: Path) -> None:
    package = ROOT / "clients/python"
    run([sys.executable, "-m", "pip", "install", "--target", tmp_path, package], tmp_path)
    assert len(list(tmp_path.glob("*.dist-info/licenses/LICENSE-*"))) == 2
    readme = (package / "README.md").read_text(encoding="utf-8")
    example = re.findall(r"```python\n(.*?)```", readme, re.DOTALL)[0]
    assert "ana: 1500 -> 1" in run([sys.executable, "-c", example], tmp_path, serve(key=KEY))


def test_a_backend_outlasts_a_restart_and_lost_answers(server: Server) -> None:
    api = LosesFirstAnswers(server.url, KEY)
    events = api.events(types="match.*")
    first = api.queue("duel", "수달 #1/2?")
    server.stop()
    with ThreadPoolExecutor() as threads:
        waits = [
            threads.submit(api.wait_for_match, first["id"]),
            threads.submit(lambda: api.wait_for_match(api.queue("duel", "bo")["id"])),
        ]
        server.start()
    match = waits[0].result()
    assert waits[1].result()["id"] == match["id"]
    assert api.report_winner(match, "수달 #1/2?")["status"] == "finished"
    assert api.standing("duel", "수달 #1/2?")["wins"] == 1
    assert [one["id"] for one in api.leaderboard("duel")] == ["수달 #1/2?", "bo"]
    heard = list(itertools.takewhile(lambda event: event["type"] != "match.finished", events))
    assert [heard[0]["type"], heard[-1]["type"]] == ["match.proposed", "match.ready"]
    assert next(api.events(after=heard[-1]["position"], types="match.*"))["match_id"] == match["id"]


def test_a_write_that_could_count_twice_is_not_repeated(server: Server) -> None:
    with pytest.raises(ConnectionResetError):
        LosesFirstAnswers(server.url, KEY).request(
            "POST", "/v1/keys", {"name": "one", "scope": "backend"}
        )
    assert len(server.call("GET", "/v1/keys")["keys"]) == 1


def test_refusals_are_raised_with_their_cause(server: Server) -> None:
    api = Client(server.url, KEY)
    ticket = api.queue("duel", "ana")
    with pytest.raises(ProblemError) as refusal:
        api.queue("duel", "ana")
    assert refusal.value.kind == "already-queued"
    assert refusal.value.problem["ticket_id"] == ticket["id"]
    api.queue("duel", "bo")
    with pytest.raises(NoMatchError) as ended:
        api.wait_for_match(ticket["id"], accept=lambda _: False)
    assert ended.value.ticket.get("reason_code") == "declined"
    with pytest.raises(ProblemError) as refusal:
        api.queue("duel", "ana")
    assert refusal.value.kind == "cooling-down"
    server.stop()
    with pytest.raises(OSError):
        Client(server.url, KEY, retry_for=0).ticket(ticket["id"])


def test_a_generated_client_runs_the_whole_loop(
    server: Server, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    (tmp_path / "config.yml").write_text("post_hooks: []")
    generate = [sys.executable, "-m", "openapi_python_client", "generate"]
    options = ["--meta=none", "--config=config.yml", "--output-path=generated"]
    command = [*generate, f"--url={server.url}/openapi.json", *options]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", check=True)
    # It reads neither the metrics' format nor JSON lines. Nothing else may be left out.
    assert done.stderr.count("WARNING") == done.stderr.count("Unsupported content_type"), (
        done.stderr
    )
    monkeypatch.syspath_prepend(tmp_path)
    generated, models = (
        importlib.import_module(name) for name in ["generated", "generated.models"]
    )

    def call(secret: str, route: str, *path: str, **given: object) -> Any:
        client = generated.AuthenticatedClient(server.url, secret, raise_on_unexpected_status=True)
        return importlib.import_module(f"generated.api.{route}").sync(*path, client=client, **given)

    proofs = [models.LoginRequest(provider="guest", secret=letter * 16) for letter in "ab"]
    ana, bo = (call("none", "access.post_login", body=proof) for proof in proofs)
    party = call(ana.token, "parties_and_challenges.post_parties", body=models.PartyRequest())
    body = models.PartyTicketInput(queue="duel")
    first = call(ana.token, "parties_and_challenges.post_parties_id_ticket", party.id, body=body)
    assert first.status is models.TicketStatus.WAITING
    body = models.TicketRequest(queue="duel", players=[models.PlayerInput(id=bo.player)])
    second = call(KEY, "tickets.post_tickets", body=body)
    assert call(KEY, "tickets.post_tickets", body=body).ticket_id == second.id

    for player, ticket in [(ana, first), (bo, second)]:
        match = call(player.token, "tickets.get_tickets_id", ticket.id, wait="30s").match
        call(player.token, "matches.post_matches_id_accept", match.id, body=models.AnswerRequest())
    match = call(KEY, "tickets.get_tickets_id", second.id).match
    assert isinstance(match, models.MatchRecord) and match.status is models.MatchStatus.READY
    ranks = [1 if team.players[0].id == ana.player else 2 for team in match.teams]
    body = models.ResultRequest(ranks=ranks)
    settled = call(KEY, "matches.post_matches_id_result", match.id, body=body)
    after = {change.id: change.rating.after for change in settled.changes}
    assert after[ana.player] > 1500 > after[bo.player]
    board = call(KEY, "ladders.get_ladders_ladder_leaderboard", "duel")
    assert [player.id for player in board.players] == [ana.player, bo.player]

    events = call(KEY, "events.get_events", after=0).events
    assert [event.position for event in events] == list(range(1, len(events) + 1))
    [finished] = [event for event in events if isinstance(event, models.EventMatchFinished)]
    assert finished.match_id == match.id
    assert "match.ready" in [event.type_ for event in call(ana.token, "events.get_events").events]
