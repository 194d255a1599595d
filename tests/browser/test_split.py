"""The custom games page, as its users drive it."""

import json
import os
import re
import time
from pathlib import Path

import pytest
from conftest import DESKTOP, PHONE, Serve, Visit, overflows
from playwright.sync_api import Locator, Page, expect

FOUR = "Ana 1600\nBo 1550\nCy 1450\nDi 1400"
NINE = "\n".join(f"선수{number} {1000 + 7 * number**2}" for number in range(1, 10))
KEY = "a-key-that-is-long-enough-for-the-server"


@pytest.fixture
def page(serve: Serve, visit: Visit) -> Page:
    return visit(f"{serve().url}/split", width=PHONE)


def press(target: Locator) -> None:
    """Clicks, and waits until the page has done what the click began."""
    target.click()
    expect(target.page.locator("body")).not_to_have_attribute("aria-busy", "true")


def press_button(page: Page, name: str) -> None:
    press(page.get_by_role("button", name=name, exact=True))


def read(page: Page, roster: str) -> None:
    page.fill("#paste", roster)
    press(page.locator("#read"))


def split(page: Page, roster: str | None = None, **options: str) -> None:
    if roster is not None:
        read(page, roster)
    if options and page.get_attribute("#more", "open") is None:
        page.click("#more summary")
    for name, value in options.items():
        page.fill(f"#options [name={name}]", value)
    press(page.locator("#split"))


def teammates(page: Page) -> list[list[str]]:
    teams = page.locator(".team").all()
    return sorted(sorted(team.locator(".name").all_inner_texts()) for team in teams)


def seat(page: Page, name: str) -> Locator:
    return page.locator(".seat").filter(has=page.get_by_text(name, exact=True))


def standing(page: Page, name: str) -> Locator:
    return page.locator("#players tr").filter(has=page.get_by_text(name, exact=True))


def paste(page: Page, text: str) -> None:
    """Pastes over what the box holds, as a person does."""
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.focus("#paste")
    page.keyboard.press("ControlOrMeta+A")
    page.keyboard.press("ControlOrMeta+V")


def stop_timers(page: Page) -> None:
    """Makes what the page shows only for a moment stay, until the test runs the page's clock."""
    # The clock can only be paused at a time that is still to come.
    page.clock.pause_at(int(time.time()) + 3600)


def clipboard(page: Page) -> str:
    return str(page.evaluate("navigator.clipboard.readText()"))


def win(page: Page, name: str) -> None:
    team = page.locator(".team").filter(has=page.get_by_text(name, exact=True))
    press_button(page, f"{team.locator('h3').inner_text()} won")


@pytest.mark.parametrize("width", [PHONE, DESKTOP])
@pytest.mark.parametrize(
    ("language", "buttons", "words"),
    [
        ("en", ["Example", "Split into teams", "Copy", "Reroll"], ["Copied", "- jungle: Ana"]),
        ("ko", ["예시", "팀 나누기", "복사", "다시 짜기"], ["복사됨", "- 정글: 민수"]),
    ],
)
def test_the_example_is_split_copied_and_rerolled(
    serve: Serve, visit: Visit, width: int, language: str, buttons: list[str], words: list[str]
) -> None:
    page = visit(f"{serve().url}/split", language, width)
    (example, divide, copy, reroll), (copied, line) = buttons, words
    press_button(page, example)
    expect(page.locator(".entry")).to_have_count(10)
    press_button(page, divide)
    first = teammates(page)
    assert [len(team) for team in first] == [5, 5]
    expect(page.locator("#gap")).to_be_in_viewport()
    assert not overflows(page)

    stop_timers(page)
    press_button(page, copy)
    expect(page.locator("#copy")).to_have_text(copied)
    assert line in clipboard(page)
    press_button(page, reroll)
    assert teammates(page) != first


def test_a_bad_line_is_named_and_can_be_corrected(page: Page) -> None:
    split(page, f"{NINE}\n철수 골드9")
    expect(page.locator(".entry")).to_have_count(9)
    expect(page.locator(".problem")).to_contain_text("Line 10 is left out: gold has no division 9")
    expect(page.locator("#cautions")).to_contain_text("left out: 1")
    page.fill(".problem input", "철수 골드1")
    press_button(page, "Add it")
    split(page)
    expect(seat(page, "철수")).to_contain_text("1640")


def test_a_wrong_cell_is_marked_and_a_corrected_one_counts(page: Page) -> None:
    read(page, FOUR)
    rating = page.locator(".entry [name=rating]").first
    rating.fill("Glod 2")
    split(page)
    expect(page.locator(".entry .bad")).to_contain_text("did you mean “gold”?")
    rating.fill("Gold 1")
    split(page)
    expect(page.locator("#gap strong")).to_have_text("20")


def test_players_are_removed_and_added(page: Page) -> None:
    read(page, FOUR)
    press_button(page, "Rules for Di")
    press_button(page, "Remove")
    press_button(page, "Add a player")
    page.keyboard.type("Ed")
    page.keyboard.press("Tab")
    page.keyboard.type("1700")
    split(page)
    assert teammates(page) == [["Ana", "Bo"], ["Cy", "Ed"]]


def test_a_swap_changes_the_balance(page: Page) -> None:
    split(page, FOUR)
    expect(page.locator("#gap")).to_have_text("0 proven the best")
    press(seat(page, "Di"))
    press(seat(page, "Bo"))
    assert teammates(page) == [["Ana", "Bo"], ["Cy", "Di"]]
    expect(page.locator("#gap")).to_have_text("150 was 0 before the swap")
    expect(page.locator("#cautions")).to_contain_text("outside 45\N{EN DASH}55%")

    press_button(page, "한국어")
    expect(page.locator("#cautions")).to_contain_text("우세 팀의 승률")
    assert teammates(page) == [["Ana", "Bo"], ["Cy", "Di"]]


def test_rules_hold_and_a_clash_is_explained(page: Page) -> None:
    read(page, FOUR)
    for name in ("Ana", "Bo", "Cy"):
        press_button(page, f"Rules for {name}")
    parties = page.locator(".entry [name=party]")
    for place in (0, 1):
        parties.nth(place).fill("duo")
    press_button(page, "Rules for Di")
    page.locator(".entry [name=team]").last.fill("2")
    split(page)
    assert teammates(page) == [["Ana", "Bo"], ["Cy", "Di"]]
    expect(page.locator(".team").last).to_contain_text("Di")
    assert not overflows(page)
    parties.nth(2).fill("duo")
    split(page)
    expect(page.get_by_role("alert")).to_contain_text("Ana, Bo and Cy are kept together")
    expect(page.get_by_role("alert")).to_be_in_viewport()


def test_the_winner_is_recorded_after_a_reload_and_moves_the_next_teams(page: Page) -> None:
    split(page, FOUR, group="금요 내전")
    page.reload()
    win(page, "Ana")
    expect(page.locator("#changes .good")).to_have_count(2)
    press_button(page, "Next round")
    expect(page.locator("#round")).to_have_text("Round 2")
    expect(page.locator("#notes")).to_contain_text("4 of 4 players have a rating")
    assert int(seat(page, "Ana").locator(".number").inner_text()) > 1600


def test_a_wrong_winner_is_undone(page: Page) -> None:
    split(page, FOUR)
    win(page, "Ana")
    press_button(page, "Undo")
    win(page, "Bo")
    page.click("#record-link")
    expect(page.locator(".record")).to_have_count(1)
    expect(standing(page, "Ana")).to_contain_text("0-0-1")


@pytest.mark.parametrize(
    "form",
    [
        "[{}] [오후 9:10] {}",
        "2026. 12. 30. 오후 9:12, {} : {}",
        "{} \N{EM DASH} 오늘 오후 9:10\n{}",
    ],
)
def test_a_chat_is_read_as_it_is_pasted(page: Page, form: str) -> None:
    messages = [
        ("민수", "골2 미드/탑"),
        ("지우", "서폿만 실1 ㅋㅋ"),
        ("감자", "몇 시에 해요?"),
        ("감자", "에2 정글 빼고 다"),
        ("구름", "플3(전시즌 에메4) 원딜러"),
        ("민수", "아 저 플4요"),
    ]
    paste(page, "\n".join(form.format(*message) for message in messages))
    expect(page.locator("#reading-notes")).to_contain_text("read 4 players from a chat")
    split(page)
    ratings = {"민수": "1680", "지우": "1480", "감자": "1920", "구름": "1720"}
    for name, rating in ratings.items():
        expect(seat(page, name)).to_contain_text(rating)
    assert not overflows(page)


def test_an_unclear_column_is_asked_about_and_picked(page: Page) -> None:
    sheet = "who,power,wish\nAna,1900,Bo\nBo,1800,\nCy,1300,\nDi,1200,"
    split(page, sheet)
    expect(page.locator("#doubts")).to_contain_text("no column holds a rating")
    expect(page.locator("#result")).to_be_hidden()
    assert "--" not in page.inner_text("body")
    assert not overflows(page)
    page.get_by_label("power", exact=True).select_option("rating")
    expect(page.locator("#doubts li")).to_have_text([re.compile("together or apart")])
    page.get_by_label("wish", exact=True).select_option("party")
    expect(page.locator("#doubts li")).to_have_count(0)
    split(page)
    assert teammates(page) == [["Ana", "Bo"], ["Cy", "Di"]]

    # Next week's sheet has the same headings.
    split(page, sheet.replace("1900,Bo", "1900,Cy"))
    assert teammates(page) == [["Ana", "Cy"], ["Bo", "Di"]]


def test_columns_can_be_accepted_as_they_are_shown(page: Page) -> None:
    read(page, "name,mmr,wish\nAna,1900,Bo\nBo,1800,\nCy,1300,\nDi,1200,")
    press_button(page, "These are right")
    split(page)
    assert teammates(page) == [["Ana", "Di"], ["Bo", "Cy"]]


def test_a_group_over_two_visits(page: Page) -> None:
    read(page, FOUR)
    for name in ("Ana", "Bo"):
        press_button(page, f"Rules for {name}")
    page.locator(".entry [name=team]").last.fill("2")
    page.locator(".entry [name=avoid]").first.fill("Di")
    split(page, group="Friday")
    assert teammates(page) == [["Ana", "Cy"], ["Bo", "Di"]]
    win(page, "Ana")

    # A new tab, in which this week's list is typed over last week's, and Read is not pressed.
    later = page.context.new_page()
    later.goto(page.url)
    later.fill("#paste", "Ana 1600\nBo 1550\nEd 1700\nFy 1300")
    split(later)
    assert teammates(later) == [["Ana", "Bo"], ["Ed", "Fy"]]
    expect(later.locator(".team").last).to_contain_text("Bo")
    expect(later.locator("#notes")).to_contain_text("2 of 4 players have a rating in the group")
    assert int(seat(later, "Ana").locator(".number").inner_text()) > 1600
    win(later, "Ed")

    later.on("dialog", lambda dialog: dialog.accept())
    later.click("#group-link")
    expect(later.locator("#players tr")).to_have_count(6)
    assert not overflows(later)
    press(later.locator(".record button").last)
    expect(later.locator("#players tr")).to_have_count(4)
    expect(later.locator(".record")).to_contain_text("Ana1600 →")
    press_button(later, "Reset Ed")
    expect(standing(later, "Ed")).to_have_count(0)
    expect(later.locator(".record").first).to_contain_text("Ed was reset")


def test_a_group_is_private_to_those_who_have_its_link(serve: Serve, visit: Visit) -> None:
    url = f"{serve().url}/split"
    host, stranger = visit(url), visit(url)
    split(host, FOUR)
    win(host, "Ana")
    split(stranger, FOUR)
    expect(seat(stranger, "Ana")).to_contain_text("1600")

    friend = visit(str(host.get_attribute("#record-link", "href")))
    friend.get_by_role("button", name="Make teams").click()
    expect(friend.locator("[name=group]")).to_have_value("My group")
    split(friend, FOUR)
    expect(friend.locator("#notes")).to_contain_text("4 of 4 players have a rating")

    friend.on("dialog", lambda dialog: dialog.accept())
    friend.click("#group-link")
    friend.click("#delete")
    friend.wait_for_url(url)
    split(host)
    expect(host.get_by_role("alert")).to_contain_text("has been deleted")
    split(host)
    expect(seat(host, "Ana")).to_contain_text("1600")


def test_a_correction_lasts_until_the_paste_says_something_new(page: Page) -> None:
    read(page, FOUR)
    for place in (0, 1):
        page.locator(".entry [name=rating]").nth(place).fill("1000")
    paste(page, FOUR.replace("1550", "1560") + "\nEd 1500")
    expect(page.locator(".entry")).to_have_count(5)
    ratings = [box.input_value() for box in page.locator(".entry [name=rating]").all()]
    assert ratings == ["1000", "1560", "1450", "1400", "1500"]


def test_teams_are_marked_as_stale_after_an_edit(page: Page) -> None:
    split(page, FOUR)
    for box, value in [(".entry [name=rating]", "1610"), ("[name=teams]", "4"), ("#paste", NINE)]:
        expect(page.locator("#stale")).to_be_hidden()
        page.locator(box).first.fill(value)
        expect(page.locator("#stale")).to_be_visible()
        press_button(page, "Split again")
    win(page, "선수1")
    press_button(page, "한국어")
    expect(page.locator("#stale")).to_be_hidden()


def test_copy_and_csv_give_the_screens_figures_after_a_result(page: Page) -> None:
    split(page, FOUR, group="Friday")
    press(seat(page, "Di"))
    press(seat(page, "Bo"))
    win(page, "Cy")
    press_button(page, "한국어")
    stop_timers(page)
    press_button(page, "복사")
    expect(page.locator("#copy")).to_have_text("복사됨")
    assert "(평균 1575," in clipboard(page)
    page.click("#chat summary")
    with page.expect_download() as download:
        press_button(page, "CSV로 저장")
    assert ",Ana,,1600,1575," in download.value.path().read_text(encoding="utf-8")


def test_the_bench_needs_no_roles_and_a_double_tap_skips_no_round(page: Page) -> None:
    read(page, "\n".join(f"선수{number} 골드{number % 4 + 1}" for number in range(12)))
    page.click("#more summary")
    page.check("[name=bench]")
    stop_timers(page)
    for rounds in ("1", "4"):
        split(page, rounds=rounds)
        expect(page.locator("#bench .name")).to_have_count(2)
        number = int(page.inner_text("#round").split()[1])
        page.locator("#next").dblclick()
        page.clock.run_for(1000)
        expect(page.locator("#next")).to_have_attribute("aria-disabled", "false")
        expect(page.locator("#round")).to_have_text(f"Round {number + 1}")


def test_marks_out_of_ten_are_recorded_as_marks(page: Page) -> None:
    split(page, "Ana 8/10\nBo 7\nCy 5\nDi 4")
    win(page, "Ana")
    expect(page.locator("#changes")).to_contain_text("Ana8 → 8.")


def test_an_evenings_plan_rotates_the_bench(page: Page) -> None:
    split(page, f"{FOUR}\nEd 1500", teamSize="2", rounds="5")
    sitters = {page.inner_text("#bench .name")}
    for _ in range(4):
        press_button(page, "Next round")
        sitters.add(page.inner_text("#bench .name"))
    assert len(sitters) == 5
    stop_timers(page)
    press_button(page, "Copy all")
    expect(page.locator("#copy-all")).to_have_text("Copied")
    assert re.findall(r"\[Round (\d)]", clipboard(page)) == list("12345")


def test_each_option_has_other_teams(page: Page) -> None:
    split(page, NINE, options="3")
    first = teammates(page)
    press_button(page, "Option 3")
    assert teammates(page) != first


def test_own_tiers_are_read_once_they_are_given(page: Page) -> None:
    read(page, "Ana, A\nBo, F")
    expect(page.locator(".problem")).to_have_count(2)
    page.click("#more summary")
    page.fill("[name=ownTiers]", "A=1900, F=1200")
    page.keyboard.press("Enter")
    expect(page.locator("#gap strong")).to_have_text("700")


def test_a_file_comes_in_and_files_go_out(page: Page, tmp_path: Path) -> None:
    roster = tmp_path / "roster.csv"
    roster.write_text("이름,티어\n민수,골드2\n=1+1,플4\n", encoding="cp949")
    page.set_input_files("#file", roster)
    split(page)
    page.click("#chat summary")
    saved = []
    for name in ("Save as CSV", "Save as JSON"):
        with page.expect_download() as download:
            press_button(page, name)
        saved.append(download.value.path().read_text(encoding="utf-8"))
    assert saved[0].startswith("\ufeffround,team,name")
    assert ",민수,,1600," in saved[0]
    assert ",'=1+1,,1680," in saved[0]
    assert json.loads(saved[1])["gap"] == 80


def test_names_stay_text_and_fit_the_screen(page: Page) -> None:
    names = ["<img src=x onerror=alert(1)>", "W" * 100]
    split(page, f'"{names[0]}", 1500\n{names[1]}, 1400')
    assert teammates(page) == [[name] for name in names]
    press_button(page, "Draw")
    expect(page.locator("#changes li")).to_have_count(2)
    expect(page.locator("main img")).to_have_count(0)
    assert not overflows(page)


def test_a_locked_server_asks_for_its_key_and_then_goes_on(serve: Serve, visit: Visit) -> None:
    page = visit(f"{serve(key=KEY).url}/split", width=PHONE)
    read(page, FOUR)
    page.fill("#key", "wrong")
    press_button(page, "Use this key")
    expect(page.get_by_role("alert")).to_have_text("The server does not know that key.")
    page.fill("#key", KEY)
    press_button(page, "Use this key")
    split(page)
    page.reload()
    win(page, "Ana")
    expect(page.locator("#changes li")).to_have_count(4)


def test_a_lost_server_loses_nothing(serve: Serve, visit: Visit) -> None:
    server = serve()
    page = visit(f"{server.url}/split")
    read(page, FOUR)
    server.stop()
    split(page)
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    expect(page.locator(".entry")).to_have_count(4)


def test_a_wide_screen_shows_the_teams_beside_the_roster(
    serve: Serve, visit: Visit, tmp_path: Path
) -> None:
    """With EVENMATCH_SCREENSHOTS=docs/images, this renews the pictures in the docs."""
    folder, url = Path(os.environ.get("EVENMATCH_SCREENSHOTS", tmp_path)), f"{serve().url}/split"
    for language, width, name in [("en", DESKTOP, "split.png"), ("ko", PHONE, "split-phone.png")]:
        page = visit(url, language, width)
        press(page.locator("#example"))
        split(page)
        if width == DESKTOP:
            page.set_viewport_size({"width": width, "height": 874})
            page.evaluate("scrollTo(0, 0)")
            expect(page.locator("#paste")).to_be_in_viewport()
        else:
            page.locator("#result").evaluate("node => node.scrollIntoView()")
        expect(page.locator("#teams")).to_be_in_viewport(ratio=1)
        page.screenshot(path=folder / name)
        if width == DESKTOP:
            for _ in range(2):
                win(page, "Ana")
                press_button(page, "Next round")
            page.click("#group-link")
            expect(page.locator(".record")).to_have_count(2)
            page.screenshot(path=folder / "split-group.png")
