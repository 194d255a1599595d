"""Every page of the console: empty and full, in both languages, with markup in every name."""

import json
import re
import signal
from typing import Any
from urllib.parse import quote, urlencode

import pytest
from conftest import DESKTOP, PHONE, Serve, Server, Visit, overflows
from playwright.sync_api import Page, expect

KEY = "a-key-that-is-long-enough-for-the-server"


def marked(word: str) -> str:
    """A name that would make an element if it were ever taken for markup."""
    return f"\"'><mark>{word}</mark>&amp;?#"


QUEUE, LADDER, LONELY, TIER, ROLE, REGION, ANA, BO, SMURF, TITLE = map(
    marked, ["q", "ladder", "lonely", "tier", "role", "seoul", "아나", "bo", "smurf", "raid"]
)
NAME = marked("name")
CONFIG = f"""
[queues.{json.dumps(QUEUE)}]
tick = "20ms"
policy = "eager"
ladder = {json.dumps(LADDER)}
roles = {{ {json.dumps(ROLE)} = 1 }}
limits = {{ spread = 900 }}

[queues.{json.dumps(LONELY)}]
tick = "20ms"
team_size = 50
timeout = "1s"
ladder = {json.dumps(LADDER)}

[ladders.{json.dumps(LADDER)}]
placement = {{ games = 1 }}
tiers = [{{ name = {json.dumps(TIER)}, share = 99 }}, {{ name = "Top", share = 1 }}]

[alerts.wait]
p90 = "500ms"
min_players = 5
"""
TITLES = {
    "": ("Live queues", "실시간 큐"),
    "/health": ("Health", "매칭 상태"),
    "/alerts": ("Alerts", "알림"),
    "/matches": ("Matches", "매치"),
    "/players": ("Players", "플레이어"),
    "/leaderboard": ("Leaderboards", "리더보드"),
    "/flags": ("Flags and disputes", "의심 계정·분쟁"),
    "/experiments": ("Experiments", "실험"),
    "/audit": ("Audit log", "감사 기록"),
    "/board": ("Group board", "파티 모집"),
}
BOTH_LANGUAGES = pytest.mark.parametrize(("language", "width"), [("en", DESKTOP), ("ko", PHONE)])


def join(server: Server, queue: str, player: str) -> str:
    seat = {"id": player, "latency": {REGION: 20}}
    return str(server.call("POST", "/v1/tickets", {"queue": queue, "players": [seat]})["id"])


def duel(server: Server) -> str:
    join(server, QUEUE, ANA)
    match = server.call("GET", f"/v1/tickets/{join(server, QUEUE, BO)}?wait=20s")["match"]
    server.call("POST", f"/v1/matches/{match['id']}/result", {"ranks": [1, 2]})
    return str(match["id"])


def on_ladder(server: Server, route: str, body: Any) -> None:
    server.call("POST", f"/v1/ladders/{quote(LADDER, safe='')}/{route}", body)


@pytest.fixture
def full(serve: Serve) -> Server:
    """A server with matches, an alert, two pages of players, a flagged account and a group."""
    server = serve(CONFIG)
    for player in range(5):
        join(server, LONELY, f"waiter{player}")
    veterans = [{"id": f"v{n}", "rating": 1200 + 25 * n, "deviation": 50} for n in range(60)]
    on_ladder(server, "imports/ratings", {"players": veterans})
    for victim in range(32, 60):
        teams = [
            {"rank": rank, "players": [{"id": player}]}
            for rank, player in [(1, SMURF), (2, f"v{victim}")]
        ]
        on_ladder(server, "results", {"teams": teams})
    for _ in range(3):
        duel(server)
    post = {"activity": TITLE, "title": TITLE, "leader": {"id": ANA}, "roles": {ROLE: 3}}
    server.call("POST", "/v1/groups", post)
    return server


def assert_is_sound(page: Page) -> None:
    page.wait_for_load_state()
    assert page.locator("mark").count() == 0, page.url
    assert not overflows(page), page.url
    assert not re.search(r"\b(NaN|inf)\b", page.content()), page.url


@BOTH_LANGUAGES
def test_every_page_of_an_empty_store_says_so(
    serve: Serve, visit: Visit, language: str, width: int
) -> None:
    server = serve()
    page = visit(f"{server.url}/console", language, width)
    for path, titles in TITLES.items():
        page.click(f"nav a[href='/console{path}']:not(.brand)")
        expect(page.locator("h1")).to_have_text(titles[language == "ko"])
        expect(page.locator(".no-data").first).to_be_visible()
        assert_is_sound(page)
    for path in [
        "match?id=m1",
        "nope",
        "queue?name=no",
        "health?queue=no",
        "leaderboard?ladder=no",
    ]:
        answer = page.goto(f"{server.url}/console/{path}")
        assert answer is not None and answer.status == 404, path
        expect(page.locator("h1")).to_have_text(re.compile("Not found|찾을 수 없습니다"))
        if language == "ko":
            assert not re.search("[a-z]", page.get_by_role("alert").inner_text()), path


@BOTH_LANGUAGES
def test_every_page_of_a_full_store_shows_names_as_text(
    full: Server, visit: Visit, language: str, width: int
) -> None:
    page = visit(f"{full.url}/console/alerts", language, width)
    expect(page.locator("#body .alert")).to_contain_text(f"queues.{LONELY}.limits")
    full.call("PUT", f"/v1/players/{quote(ANA, safe='')}/name", {"display_name": NAME})
    on_ladder(full, f"players/{quote(ANA, safe='')}/adjust", {"points": 5, "reason": TITLE})
    standing = urlencode({"ladder": LADDER, "id": ANA})
    result = urlencode({"ladder": LADDER, "id": duel(full), "queued": "true"})
    shown = {
        f"/queue?{urlencode({'name': QUEUE})}": [QUEUE, REGION],
        f"/queue/state?{urlencode({'name': QUEUE})}": [QUEUE],
        f"/players?{urlencode({'search': '<MARK>'})}": [ANA, NAME, LADDER],
        "/audit": [ANA, TITLE, LADDER],
        "/config": ["<mark>tier</mark>"],
        "/config/edit": [],
        "/experiments/start": [QUEUE],
        f"/match/void?{result}": [ANA, TIER],
        f"/match/correct?{result}": [ANA, BO],
        **{
            f"/player/{form}?{standing}": [ANA]
            for form in ["suspend", "adjust", "void", "merge", "cooldown", "export", "erase"]
        },
        "": [QUEUE, LONELY, REGION],
        "/alerts": [LONELY],
        f"/health?{urlencode({'queue': QUEUE})}": [LADDER, ROLE, REGION],
        "/matches": [QUEUE, REGION],
        f"/match?id={duel(full)}": [ANA, BO, QUEUE, ROLE, REGION, "900"],
        "/leaderboard": [SMURF, TIER],
        f"/player?{urlencode({'id': ANA})}": [ANA, NAME, TIER, TITLE],
        "/flags": [SMURF],
        "/board": [TITLE, ANA, ROLE],
        f"/board?{urlencode({'text': marked('none')})}": [],
        f"/player?{urlencode({'id': marked('nobody')})}": [],
    }
    for path, names in shown.items():
        page.goto(f"{full.url}/console{path}")
        for name in names:
            expect(page.locator("main")).to_contain_text(name)
        assert_is_sound(page)


def test_links_lead_from_a_queue_to_a_match_a_player_and_the_splitter(
    full: Server, visit: Visit
) -> None:
    page = visit(full.url)
    page.get_by_role("link", name=QUEUE).click()
    page.get_by_role("link", name="Health report").click()
    page.get_by_role("link", name="Week", exact=True).click()
    expect(page.get_by_role("img", name="Wait by rating band")).to_be_visible()
    page.get_by_role("link", name="Matches").click()
    page.locator("tbody a").first.click()
    expect(page.get_by_role("heading", name="Why this match")).to_be_visible()
    page.get_by_role("link", name=ANA).click()
    expect(page.locator("h1")).to_have_text(ANA)
    expect(page.get_by_role("img", name="Rating, change by").locator("circle")).to_have_count(4)
    page.get_by_role("link", name="Team splitter").click()
    expect(page.locator("#paste")).to_be_visible()


def test_the_leaderboard_is_paged_and_searched(full: Server, visit: Visit) -> None:
    page = visit(f"{full.url}/console/leaderboard")
    page.get_by_role("link", name="Next page").click()
    board = full.call("GET", f"/v1/ladders/{quote(LADDER, safe='')}/leaderboard")["players"]
    expect(page.locator("tbody a")).to_have_text([player["id"] for player in board[50:]])
    page.get_by_role("searchbox").fill(SMURF)
    page.keyboard.press("Enter")
    page.get_by_role("link", name=SMURF).click()
    expect(page.locator("h1")).to_have_text(SMURF)
    expect(page.get_by_role("heading", name="Flags")).to_be_visible()


def test_live_figures_refresh_and_say_when_they_are_stale(serve: Serve, visit: Visit) -> None:
    server = serve(CONFIG)
    page = visit(f"{server.url}/console", "en", PHONE)
    expect(page.locator("tbody a")).to_have_count(0)
    match = duel(server)
    expect(page.locator("tbody a")).to_have_text(match)

    # A refresh replaces the table, so it is found and used in one step.
    page.evaluate("document.querySelector('.scroll').scrollLeft = 90")
    duel(server)
    expect(page.locator("tbody a")).to_have_count(2)
    assert page.evaluate("document.querySelector('.scroll').scrollLeft") == 90

    page.locator("tbody").select_text()
    expect(page.locator("#held")).to_be_visible()
    page.evaluate("getSelection().removeAllRanges()")
    expect(page.locator("#held")).to_be_hidden()

    server.process.send_signal(signal.SIGSTOP)
    expect(page.locator("#stale")).to_be_visible()


def test_a_chosen_language_is_kept(serve: Serve, visit: Visit) -> None:
    page = visit(f"{serve().url}/console/matches?queue=duel")
    page.get_by_role("link", name="한국어").click()
    expect(page.locator(".tabs [aria-current]")).to_have_text("duel")
    page.get_by_role("link", name="리더보드").click()
    expect(page.locator("html")).to_have_attribute("lang", "ko")


def test_a_key_logs_in_to_the_page_that_was_asked_for(serve: Serve, visit: Visit) -> None:
    page = visit(f"{serve(key=KEY).url}/console/flags")
    page.get_by_label("API key").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("That key is not valid.")
    page.get_by_label("API key").fill(KEY)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Flags and disputes")
    cookies = page.context.cookies()
    page.get_by_role("button", name="Log out").click()
    expect(page.get_by_label("API key")).to_be_visible()
    page.context.add_cookies(cookies)
    page.reload()
    expect(page.get_by_label("API key")).to_be_visible()
