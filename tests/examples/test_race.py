"""The example web game, on `evenmatch serve` alone, in two browsers."""

import re
import subprocess
from pathlib import Path
from urllib.error import HTTPError

import pytest
from conftest import BINARY, PHONE, ROOT, Serve, Visit, overflows
from playwright.sync_api import Page, expect
from programs import KEY

GAME = ROOT / "examples/race"


@pytest.mark.parametrize(
    "settings", ["", "[server]\nplayer_requests_per_second = 3\n"], ids=["default", "rate-limited"]
)
def test_two_guests_queue_play_rank_and_take_a_rematch(
    serve: Serve, visit: Visit, settings: str
) -> None:
    server = serve((GAME / "evenmatch.toml").read_text() + settings, KEY, site=GAME / "site")
    ana, bo = visit(server.url), visit(server.url, width=PHONE)

    def points(page: Page) -> int:
        """The points that the page shows are the server's. Gives their total over all tiers."""
        board = server.call("GET", "/v1/ladders/race/leaderboard")["players"]
        [own] = [one for one in board if one["id"][-4:] in page.inner_text("#name")]
        expect(page.locator("#rank")).to_have_text(re.compile(f"{own['tier']}.* {own['points']} p"))
        return int(own["total"])

    for page in ana, bo:
        expect(page.locator("#rank")).to_have_text("Unranked")
        page.get_by_role("button", name="Find a rival").click()
    race(winner=ana, loser=bo)
    placed = points(ana), points(bo)
    assert placed[0] > placed[1]
    expect(bo.locator("#leaders li").first).to_contain_text(ana.inner_text("#name"))

    bo.get_by_role("button", name="Rematch").click()
    ana.get_by_role("button", name="Accept the rematch").click()
    expect(bo.locator("#board")).to_be_visible()
    assert not overflows(bo)
    # The same guest comes back to the same match.
    bo.reload()
    race(winner=bo, loser=ana)
    assert points(ana) < placed[0] and points(bo) > placed[1]


def race(winner: Page, loser: Page) -> None:
    for page in winner, loser:
        expect(page.get_by_role("status")).to_contain_text("Go!")
    assert winner.inner_text("#board").split() == loser.inner_text("#board").split()
    for number in range(1, 17):
        winner.get_by_role("button", name=str(number), exact=True).click()
    expect(winner.get_by_role("status")).to_have_text("You won!")
    expect(loser.get_by_role("status")).to_have_text("You lost.")


def test_a_site_gives_away_only_its_own_visible_files(serve: Serve, tmp_path: Path) -> None:
    site = tmp_path / "site"
    site.mkdir()
    for file in ["site/scores.json", "site/.env", "outside.json"]:
        (tmp_path / file).write_text("1")
    server = serve(key=KEY, site=site)
    assert server.call("GET", "/scores.json") == 1
    for path in ["/.env", "/%2eenv", "/../outside.json", "/..%2foutside.json", "/v1/nothing"]:
        with pytest.raises(HTTPError) as refusal:
            server.call("GET", path)
        assert refusal.value.code == 404
        assert refusal.value.headers["content-type"] == "application/problem+json"


def test_a_site_may_not_hold_the_database(tmp_path: Path) -> None:
    command = [str(BINARY), "serve", "--listen", "127.0.0.1:0", "--site", "."]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=30, check=False)
    assert done.returncode == 1
    assert b"anyone could download evenmatch.db" in done.stderr
