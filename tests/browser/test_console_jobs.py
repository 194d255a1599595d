"""Each job that the console is for, done to its end, and then checked through the API."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any
from urllib.error import HTTPError

import pytest
from conftest import PHONE, Serve, Server, Visit, overflows
from playwright.sync_api import Page, expect

KEY = "a-key-that-is-long-enough-for-the-server"
CONFIG = """
[queues.duel]
tick = "20ms"
policy = "eager"
timeout = "5m"

[queues.checked]
tick = "20ms"
policy = "eager"
ready_check = "1m"
cooldowns = ["1h"]
results_from = "players"

[queues.raid]
tick = "20ms"
teams = 1
team_size = 3
roles = { tank = 1, damage = 2 }

[ladders.duel]
placement = { games = 1 }

[alerts.wait]
p90 = "1s"
min_players = 5
"""


@pytest.fixture
def server(serve: Serve) -> Server:
    return serve(CONFIG, KEY)


def log_in(server: Server, visit: Visit, scope: str = "admin", **screen: Any) -> Page:
    key = server.call("POST", "/v1/keys", {"name": "mina", "scope": scope})
    page = visit(f"{server.url}/console", **screen)
    page.locator("#key").fill(key["secret"])
    page.keyboard.press("Enter")
    expect(page.locator(".queues")).to_be_visible()
    return page


def follow(page: Page, *links: str) -> None:
    for link in links:
        page.locator("main").get_by_role("link", name=link, exact=True).first.click()


def send(page: Page, reason: str, *choices: str) -> None:
    """Ticks some options of the form, gives the reason, and waits until it is done."""
    for choice in choices:
        page.get_by_label(choice).check()
    page.locator("[name=reason]").fill(reason)
    page.locator("button.primary").click()
    expect(page.locator("#done")).to_be_visible()


def match(server: Server, queue: str, *players: str) -> Any:
    for player in players:
        ticket = server.call("POST", "/v1/tickets", {"queue": queue, "players": [{"id": player}]})
    return server.call("GET", f"/v1/tickets/{ticket['id']}?wait=20s")["match"]


def report(server: Server, *order: str, ladder: str = "duel") -> str:
    """The result of a match that was made elsewhere, with its players from first to last."""
    teams = [{"rank": rank, "players": [{"id": id}]} for rank, id in enumerate(order, 1)]
    body = {"teams": teams, "create": True}
    return str(server.call("POST", f"/v1/ladders/{ladder}/results", body)["id"])


def standing(server: Server, player: str, ladder: str = "duel") -> Any:
    return server.call("GET", f"/v1/ladders/{ladder}/players/{player}")


def logged(server: Server) -> list[tuple[str, str | None]]:
    """The audit log, oldest first. Every entry must name the key that logged in."""
    entries = server.call("GET", "/v1/audit")["entries"][::-1]
    assert all(entry["by"].startswith("mina (") for entry in entries)
    return [(entry["action"]["act"], entry["reason"]) for entry in entries]


def test_a_demotion_is_found_by_a_name_and_explained_on_a_phone(
    server: Server, visit: Visit
) -> None:
    report(server, "steam:7656", "bo")
    report(server, "steam:7656", "bo", ladder="arena")
    server.call("PUT", "/v1/players/steam:7656/name", {"display_name": "날쌘 Tiger"})
    page = log_in(server, visit, width=PHONE)
    page.get_by_role("searchbox").fill("tIG")
    page.keyboard.press("Enter")
    expect(page.locator("tbody")).to_contain_text("arena, duel")
    follow(page, "steam:7656", "duel", "Adjust points")
    before = standing(server, "steam:7656")["total"]
    page.get_by_label("Points to give").fill("many")
    page.get_by_label("Reason").fill("bought wins")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("whole number")
    expect(page.get_by_label("Reason")).to_have_value("bought wins")
    page.get_by_label("Points to give").fill("-150")
    send(page, "bought wins")

    newest = page.locator("#history tbody tr").first
    for words in ["demoted from", "adjustment -150", "bought wins", "mina"]:
        expect(newest).to_contain_text(words)
    page.wait_for_load_state()
    assert page.locator("#history .scroll").evaluate("it => it.scrollWidth <= it.clientWidth")
    assert not overflows(page)
    assert standing(server, "steam:7656")["total"] == before - 150
    assert logged(server) == [("adjust", "bought wins")]


def test_a_result_from_elsewhere_opens_adds_up_and_is_corrected_and_voided(
    server: Server, visit: Visit
) -> None:
    report(server, "ana", "bo", "cy")
    played = report(server, "ana", "bo", "cy")
    page = log_in(server, visit)
    page.goto(f"{server.url}/console/player?id=ana")
    follow(page, played)
    expect(page.locator("main")).to_contain_text("made elsewhere")
    expect(page.locator("h2").first).to_contain_text("expected place")
    page.wait_for_load_state()
    for cell in page.locator("td[data-label=Rating]").all():
        total, *parts = map(float, re.findall(r"[+-]\d+\.\d", cell.inner_text()))
        assert parts and sum(parts) == pytest.approx(total)

    follow(page, "Correct")
    page.get_by_label("Place of team 1").fill("2")
    page.get_by_label("Place of team 2").fill("1")
    send(page, "the host swapped them")
    expect(page.get_by_role("heading", name="Team 2")).to_contain_text("place 1")
    expect(page.locator("main")).to_contain_text("the host swapped them")
    stored = server.call("GET", f"/v1/ladders/duel/results/{played}")
    assert [team["rank"] for team in stored["result"]["teams"]] == [2, 1, 3]

    other = report(server, "di", "ed")
    page.goto(f"{server.url}/console/match?id={other}")
    follow(page, "Void")
    expect(page.locator("form tbody tr")).to_have_count(2)
    assert not server.call("GET", f"/v1/ladders/duel/results/{other}")["void"]
    send(page, "the server crashed")
    expect(page.get_by_role("heading", name="Refunds")).to_be_visible()
    assert server.call("GET", f"/v1/ladders/duel/results/{other}")["void"]
    assert logged(server) == [("correct", "the host swapped them"), ("void", "the server crashed")]


def test_a_flagged_account_on_any_ladder_is_confirmed_suspended_and_voided(
    server: Server, visit: Visit
) -> None:
    veterans = [{"id": f"v{n}", "rating": 1200 + 25 * n, "deviation": 50} for n in range(60)]
    server.call("POST", "/v1/ladders/zone/imports/ratings", {"players": veterans, "create": True})
    for victim in range(32, 60):
        last = report(server, "smurf", f"v{victim}", ladder="zone")
    page = log_in(server, visit)
    page.get_by_role("link", name="Flags and disputes").click()
    follow(page, "Review")
    send(page, "plays like a pro", "Confirm")
    follow(page, "Suspend")
    send(page, "smurfing", "Every ladder", "A week")
    for ladder in ["zone", "duel", "raid"]:
        assert standing(server, "smurf", ladder)["suspension"]["until"]
    follow(page, "Void their results")
    expect(page.locator("main")).to_contain_text("Players who would move: 29")
    send(page, "refund the victims")
    follow(page, "Lift a suspension")
    send(page, "appeal", "duel")

    assert server.call("GET", "/v1/ladders/zone/flags")["flags"][0]["status"] == "confirmed"
    assert server.call("GET", f"/v1/ladders/zone/results/{last}")["void"]
    assert "suspension" not in standing(server, "smurf")
    assert "suspension" in standing(server, "smurf", "zone")
    acts = ["review", *["suspend"] * 4, "void_player", "reinstate"]
    assert [act for act, _ in logged(server)] == acts


def test_a_dispute_is_settled_in_korean(server: Server, visit: Visit) -> None:
    teams = [{"players": [{"id": player}]} for player in ["ana", "bo"]]
    made = server.call("POST", "/v1/matches", {"queue": "checked", "teams": teams, "rated": True})
    for player, scores in [("ana", [3, 1]), ("bo", [2, 3])]:
        device = replace(server, key=server.call("POST", "/v1/tokens", {"player": player})["token"])
        device.call("POST", f"/v1/matches/{made['id']}/result", {"scores": scores})
    page = log_in(server, visit, language="ko", width=PHONE)
    page.get_by_role("link", name="의심 계정·분쟁").click()
    follow(page, "판정")
    send(page, "리플레이 확인", "bo 승리: 1팀 2위, 2팀 1위, 점수 2–3")
    teams = server.call("GET", f"/v1/matches/{made['id']}")["result"]["teams"]
    assert [team["score"] for team in teams] == [2, 3]
    assert standing(server, "bo", "checked")["wins"] == 1
    assert server.call("GET", "/v1/disputes")["matches"] == []
    assert logged(server) == [("settle_dispute", "리플레이 확인")]


def test_a_match_names_who_declined_and_their_cooldown_is_lifted(
    server: Server, visit: Visit
) -> None:
    proposed = match(server, "checked", "ana", "bo")["id"]
    server.call("POST", f"/v1/matches/{proposed}/decline", {"players": ["bo"]})
    page = log_in(server, visit)
    follow(page, proposed)
    expect(page.locator(".alert")).to_contain_text("Declined by bo")
    follow(page, "bo", "Lift the cooldown")
    send(page, "a power cut")
    assert server.call("GET", "/v1/players/bo")["cooldown_until"] is None
    assert logged(server) == [("lift_cooldown", "a power cut")]


def test_an_account_is_merged_exported_and_erased(server: Server, visit: Visit) -> None:
    report(server, "Ash", "bo")
    report(server, "ash", "cy")
    page = log_in(server, visit)
    page.goto(f"{server.url}/console/player?id=Ash")
    follow(page, "Merge")
    page.get_by_label("The id that goes on").fill("ash")
    send(page, "one person", "cannot be undone")
    assert standing(server, "ash")["wins"] == 2

    follow(page, "Export")
    page.get_by_label("Reason").fill("they asked")
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    export = json.loads(Path(download.value.path()).read_text(encoding="utf-8"))
    assert export["ladders"][0]["acts"][0]["reason"] == "one person"

    follow(page, "ash", "Erase")
    send(page, "ash asked", "cannot be undone")
    with pytest.raises(HTTPError, match="404"):
        standing(server, "ash")
    assert logged(server) == [("merge", None), ("export", None), ("erase", "(erased) asked")]


def test_a_read_only_login_is_offered_no_form_and_refused_each(
    server: Server, visit: Visit
) -> None:
    played = report(server, "ana", "bo")
    page = log_in(server, visit, "read-only")
    for path in ["player?id=ana", f"match?id={played}", "queue?name=duel", "config", "experiments"]:
        page.goto(f"{server.url}/console/{path}")
        expect(page.locator("a.button")).to_have_count(0)
    for path in ["player/erase?id=ana", "player/export?id=ana", "config/edit"]:
        page.goto(f"{server.url}/console/{path}")
        expect(page.locator("h1")).to_have_text("Not allowed")
    assert logged(server) == []


def test_a_stuck_queue_shows_its_cause_and_is_steered(server: Server, visit: Visit) -> None:
    for number in range(8):
        player = {"id": f"p{number}", "roles": ["damage"]}
        server.call("POST", "/v1/tickets", {"queue": "raid", "players": [player]})
    page = log_in(server, visit)
    expect(page.locator(".queue", has_text="raid")).to_contain_text("long waits")
    follow(page, "See the cause")
    expect(page.locator("main")).to_contain_text("too few players for tank")
    follow(page, "Pause, drain or open")
    send(page, "no tanks", "Drain")
    follow(page, "Close a region")
    page.get_by_label("Region").fill("seoul")
    send(page, "an outage")
    assert server.call("GET", "/v1/queues")["queues"][2]["state"] == "draining"
    assert server.call("GET", "/v1/regions")["regions"]["seoul"]["closed"]
    assert logged(server) == [("set_queue_state", "no tanks"), ("set_region", "an outage")]


def test_a_live_match_is_aborted_so_that_its_player_can_be_erased(
    server: Server, visit: Visit
) -> None:
    played = match(server, "duel", "ana", "bo")["id"]
    server.call("POST", f"/v1/matches/{played}/result", {"ranks": [1, 2]})
    live = match(server, "duel", "ana", "bo")["id"]
    page = log_in(server, visit)
    page.goto(f"{server.url}/console/player?id=ana")
    follow(page, live, "Abort the match")
    send(page, "to erase a player")
    assert server.call("GET", f"/v1/matches/{live}")["status"] == "aborted"
    follow(page, "ana", "Erase")
    send(page, "they asked", "cannot be undone")
    assert [act for act, _ in logged(server)] == ["abort_match", "erase"]

    page.goto(f"{server.url}/console/match?id={played}")
    expect(page.locator(".team .pill", has_text="erased")).to_have_count(1)
    expect(page.locator(".team a")).to_have_text(["bo"])
    expect(page.get_by_role("link", name="Correct", exact=True)).to_have_count(0)


def test_the_findings_of_an_edit_are_in_korean(server: Server, visit: Visit) -> None:
    page = log_in(server, visit, language="ko", width=PHONE)
    page.get_by_role("link", name="규칙", exact=True).click()
    follow(page, "편집")
    edits = [
        (CONFIG.replace("timeout", "timeuot"), ["알 수 없는 키입니다 (혹시 `timeout`인가요?)"]),
        (
            CONFIG + '[server]\nretention = "1d"\n',
            ["레이팅 범위 제한이 없어", "1d보다 오래된 티켓"],
        ),
    ]
    for source, findings in edits:
        page.locator("[name=source]").fill(source)
        page.get_by_role("button", name="미리 보기").click()
        for finding in findings:
            expect(page.locator("#preview")).to_contain_text(finding)
        expect(page.locator("#preview [lang=en]")).to_have_count(0)


def test_the_rules_are_previewed_changed_and_taken_back(server: Server, visit: Visit) -> None:
    server.call(
        "POST", "/v1/tickets", {"queue": "raid", "players": [{"id": "a", "roles": ["tank"]}]}
    )
    page = log_in(server, visit)
    page.get_by_role("link", name="Rules", exact=True).click()
    follow(page, "Edit")
    page.get_by_label("Config").fill(CONFIG.replace("timeout", "timeuot"))
    page.get_by_role("button", name="Preview").click()
    expect(page.locator(".finding")).to_contain_text("did you mean `timeout`")
    expect(page.get_by_role("button", name="Put in force")).to_have_count(0)

    changed = CONFIG.replace('"5m"', '"90s"').replace("tank", "healer")
    page.get_by_label("Config").fill(changed)
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("#difference")).to_contain_text('+timeout = "90s"')
    expect(page.locator("#notes")).to_contain_text("now 90 seconds")
    expect(page.locator("#preview")).to_contain_text("would end: 1")

    changed += '[server]\nretention = "1d"\n'
    page.get_by_label("Config").fill(changed)
    page.get_by_label("Reason").fill("shorter waits")
    page.get_by_role("button", name="Put in force").click()
    expect(page.get_by_role("alert")).to_contain_text("changed since its preview")
    assert server.call("GET", "/v1/config")["version"] == 1
    send(page, "shorter waits", "cannot be undone")
    assert server.call("GET", "/v1/config")["source"] == changed

    follow(page, "Go back to it")
    send(page, "too many expired")
    assert server.call("GET", "/v1/config")["source"] == CONFIG
    assert logged(server) == [
        ("change_config", "shorter waits"),
        ("change_config", "too many expired"),
    ]
    follow(page, "Its health")
    expect(page.locator(".tabs [aria-current]").last).to_have_text("Version 3")


def test_an_experiment_is_started_and_adopted(server: Server, visit: Visit) -> None:
    page = log_in(server, visit)
    page.get_by_role("link", name="Experiments").click()
    follow(page, "Start an experiment")
    page.get_by_label("as TOML").fill("costs.wait = 11")
    send(page, "is it worth it", "duel", "Mean wait")
    expect(page.get_by_role("heading", name="duel")).to_contain_text("running")
    [running] = server.call("GET", "/v1/experiments")["experiments"]
    assert running["rules"] == {"costs": {"wait": 11}}

    page.goto(f"{server.url}/console/config/restore?version=1")
    expect(page.locator("main")).to_contain_text("ends or changes the experiment on duel")

    page.get_by_role("link", name="Experiments").click()
    follow(page, "End or adopt")
    send(page, "it is", "Adopt version B")
    assert server.call("GET", "/v1/experiments")["experiments"] == []
    assert "wait = 11" in server.call("GET", "/v1/config")["source"]
    assert [reason for _, reason in logged(server)] == ["is it worth it", "it is"]


def test_a_past_season_and_a_match_past_retention_still_show(serve: Serve, visit: Visit) -> None:
    server = serve(CONFIG + '[server]\nretention = "1s"\n', KEY)
    played = match(server, "duel", "ana", "bo")["id"]
    server.call("POST", f"/v1/matches/{played}/result", {"ranks": [1, 2]})
    server.call("POST", "/v1/ladders/duel/seasons/1/end", {})
    page = log_in(server, visit)
    expect(page.locator("main")).to_contain_text("No matches yet.")
    page.goto(f"{server.url}/console/player?id=ana")
    expect(page.locator("td[data-label=Season]")).to_have_text("1")
    follow(page, played)
    expect(page.locator("main")).to_contain_text("past retention")
    expect(page.get_by_role("heading", name="Team 1")).to_contain_text("place 1")


def test_only_an_admin_sees_the_addresses_in_the_rules(serve: Serve, visit: Visit) -> None:
    allocator = '[allocator]\nkind = "agones"\nurl = "http://127.0.0.1:1/a-secret"\n'
    server = serve(CONFIG + allocator, KEY)
    # The difference then has the address among its unchanged lines.
    server.call("PUT", "/v1/config", {"source": CONFIG + allocator + "attempts = 2\n"})
    for scope, count in [("admin", 2), ("read-only", 0)]:
        page = log_in(server, visit, scope)
        page.get_by_role("link", name="Rules", exact=True).click()
        expect(page.locator("#difference")).to_contain_text("+attempts")
        page.wait_for_load_state()
        assert page.content().count("a-secret") == count
