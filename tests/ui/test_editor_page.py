"""The editor and the HTML player, used as a person would in Chromium."""

import re
import threading
from pathlib import Path

import pytest
from browser import point
from playwright.sync_api import expect

import emberplan
from emberplan.core.budget import Progress
from emberplan.core.claims import Claim, Outcome

expect.set_options(timeout=30_000)

REPAIRS = emberplan.solve("parking-4").steps


def click(page, row, column):
    page.mouse.click(*point(page, row, column))


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def fill(page, label, value):
    field = page.get_by_role("spinbutton", name=label, exact=True)
    field.fill(str(value))
    field.press("Enter")


def downloaded(page, button="Download YAML"):
    with page.expect_download() as download:
        press(page, button)
    download.value.save_as(download.value.suggested_filename)
    return emberplan.load(download.value.suggested_filename)


def test_painting_by_mouse_and_keyboard_with_undo_and_saving(editor):
    page = editor("new.txt")
    press(page, "Clear")
    fill(page, "Rows", 2)
    fill(page, "Columns", 5)
    click(page, 0, 0)
    page.get_by_role("radio", name="Fire").check()
    page.mouse.move(*point(page, 1, 1))
    page.mouse.down()
    page.mouse.move(*point(page, 1, 4))
    page.mouse.up()
    for key in ("ArrowUp", "p", "ArrowLeft", "t", "Delete"):
        page.keyboard.press(key)
    press(page, "Save to new.txt")
    expect(page.locator("#file-notice")).to_have_text("Saved new.txt.")
    assert emberplan.load("new.txt").problem.rows == ("T...P", ".FFFF")

    for _ in range(4):  # the last takes back the whole stroke
        page.keyboard.press("Control+z")
    assert downloaded(page, "Download start.txt").problem.rows == ("T....", ".....")
    press(page, "Redo")
    assert downloaded(page).problem.rows == ("T....", ".FFFF")


def test_solving_playing_stepping_and_scrubbing(editor):
    page = editor()
    press(page, "Cross-check")
    expect(page.locator("#verdict")).to_contain_text("agree; both solvers prove distress 11.0667 (166/15)")
    amounts = page.locator(".meter .amount")
    press(page, "Step forward")
    expect(amounts).to_have_text(["1.33", "1.20"])
    page.get_by_role("slider", name="Position in the plan").fill("8")
    expect(amounts).to_have_text(["2.67", "8.40"])
    expect(page.locator("#controls .caption")).to_contain_text("Truck 2 picks up person 2 at (3, 8)")
    expect(page.locator(".actor.person").last).to_have_css("opacity", "0")
    press(page, "Play")
    press(page, "Pause")
    page.get_by_role("combobox", name="Speed").select_option("50")
    press(page, "Play")
    expect(page.locator("#controls output")).to_have_text("Turn 17 of 17")
    click(page, 2, 2)
    expect(page.locator("#map-notice")).to_contain_text("A plan is showing")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#controls output")).to_have_text("Turn 16 of 17")
    press(page, "Back to editing")
    expect(page.locator(".actor")).to_have_count(4)
    expect(page.locator("#controls")).to_be_hidden()
    expect(page.locator("#result")).to_be_visible()


def test_the_horizon_slider_shows_the_trade(editor):
    page = editor("assignment")
    press(page, "Horizons")
    for horizon, words in ((17, "11.0667"), (16, "11.6 in 14 turns"), (13, "no plan")):
        page.get_by_role("slider", name="Horizon").fill(str(horizon))
        expect(page.locator("#trade-off-text")).to_contain_text(words)
    expect(page.locator("#controls")).to_be_hidden()


@pytest.mark.parametrize("how", ["cancel", "edit"])
def test_the_solver_really_stops(editor, stand_in, how):
    stopped = threading.Event()

    def endless(problem, options, budget):
        while not budget.stop_reason:
            budget.report(Progress("pondering"))
            stopped.wait(0.01)
        stopped.set()
        return Claim(Outcome.UNKNOWN, reason=budget.stop_reason)

    stand_in(native=endless)
    page = editor()
    fill(page, "Seconds allowed (0: no limit)", 0)
    press(page, "A*")
    expect(page.locator("#progress")).to_contain_text("pondering")
    assert not stopped.is_set()
    if how == "cancel":
        press(page, "Cancel")
        expect(page.locator("#reason")).to_have_text("Stopped with no plan: cancelled.")
    else:
        click(page, 2, 2)
    assert stopped.wait(30)


def test_errors_stand_beside_their_cause(editor):
    page = editor()
    page.get_by_label("Examples").select_option("cut-off")
    press(page, "Load")
    expect(page.locator("#file-notice")).to_contain_text("No plan exists")
    press(page, "CP-SAT")
    expect(page.locator("#reason")).to_contain_text("no truck can reach the person at (2, 5)")
    expect(page.locator(".mark.fault")).to_have_count(2)
    fill(page, "Rows", 513)
    expect(page.locator("#setup-notice")).to_have_text("Rows: give a whole number from 1 to 512.")
    fill(page, "Rows", 1)
    fill(page, "People", 200)
    press(page, "Make one at this size")
    expect(page.locator("#random-notice")).to_contain_text("200")
    Path("bad.txt").write_text("T.\n<b")
    page.locator("#upload").set_input_files("bad.txt")
    expect(page.locator("#file-notice")).to_contain_text("Cannot open bad.txt: line 2: cell (1, 0) is '<'")


def test_opening_a_file_and_making_a_random_map(editor):
    page = editor()
    Path("mine.txt").write_bytes("t.p\r\n...\r\n.f.\r\n".encode("utf-16"))
    page.locator("#upload").set_input_files("mine.txt")
    expect(page.locator("#columns")).to_have_value("3")
    assert downloaded(page).problem.rows == ("T.P", "...", ".F.")
    press(page, "Make one at this size")
    expect(page.locator(".actor")).to_have_count(6)


def test_arranging_a_convoy(editor):
    page = editor()
    page.get_by_role("radio", name="Truck sorting").check()
    expect(page.locator(".actor")).to_have_count(8)
    press(page, "Clear")
    click(page, 2, 2)
    for key in ("ArrowLeft", "Enter"):
        page.keyboard.press(key)
    press(page, "A*")
    expect(page.locator("#controls output")).to_have_text("Move 0 of 1")
    page.get_by_role("radio", name="Goal").check()
    click(page, 0, 0)
    click(page, 0, 1)
    press(page, "A*")
    expect(page.locator("#reason")).to_contain_text("parity")
    assert downloaded(page).problem.goal == (2, 1, 3, 4, 5, 6, 7, 8, 0)


def test_parking_with_a_seed(editor):
    page = editor("parking-8")
    fill(page, "N", 10)
    fill(page, "Seed", 4)
    press(page, "Min-conflicts")
    repairs = emberplan.solve(downloaded(page), seed=4).steps
    expect(page.locator("#controls output")).to_have_text(f"Step 0 of {repairs}")
    expect(page.locator(".conflicts")).to_have_attribute("d", re.compile("^M"))


@pytest.mark.parametrize(
    ("name", "end"),
    [
        ("assignment", "Turn 17 of 17"),
        ("sort-easy", "Move 4 of 4"),
        ("parking-4", f"Step {REPAIRS} of {REPAIRS}"),
        ("hill", "Step 6 of 6"),
    ],
)
def test_a_mailed_plan_plays_by_itself(cli, page, name, end):
    hostile = "</script><b>$x</b>"
    text = cli("examples", name).out + f"name: '{hostile}'\n"
    assert cli("solve", "-", "--plot", "plan.html", stdin=text).code == 0
    page.goto(Path("plan.html").absolute().as_uri())
    expect(page.locator("h1")).to_have_text(hostile)
    page.get_by_role("combobox", name="Speed").select_option("50")
    press(page, "Play")
    expect(page.locator("#controls output")).to_have_text(end)


def test_declared_rules_are_drawn_solved_and_kept_through_edits(editor):
    Path("ruled.yaml").write_text(
        "kind: rescue\nmap: |\n  T.P#P\n  ...#P\nexits: [{side: top, col: 0}]\n"
        "fire:\n  burns: |\n    . . . . .\n    . 2 . . .\nleave_behind: true\nfollowing: false\n"
        "people: [{row: 0, col: 4, priority: 3}, {row: 1, col: 4, deadline: 9}]\ncharge_pickup_turn: true\n"
    )
    before, page = emberplan.load("ruled.yaml").problem, editor("ruled.yaml")
    expect(page.locator(".exit.top")).to_have_count(1)
    assert downloaded(page).problem == before
    press(page, "A*")
    expect(page.locator(".left-behind")).to_have_count(2)
    press(page, "Back to editing")
    fill(page, "Columns", 4)
    after = downloaded(page).problem
    assert (after.rows, after.burns[1]) == (("T.P#", "...#"), (None, 2, None, None))
    assert (after.exits, after.leave_behind, after.following) == (before.exits, True, False)
