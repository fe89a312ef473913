"""The keys and the zoom that all pages share, in a browser."""

from pathlib import Path

import pytest
from playwright.sync_api import expect


@pytest.fixture
def opened(cli, page):
    def write_and_open(*command):
        assert cli(*command, "--plot", "a.html").code == 0
        page.goto(Path("a.html").resolve().as_uri())

    return write_and_open


def test_space_plays_after_a_click_on_a_zoom_button_but_presses_it_after_tab(page, opened):
    opened("solve", "assignment")
    page.get_by_label("Zoom in").click()
    page.keyboard.press("Space")
    assert page.evaluate("[stage.view.factor, player.timer !== null]") == [1.5, True]
    page.keyboard.press("Home")
    page.get_by_label("Zoom out").focus()
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Space")
    assert page.evaluate("[stage.view.factor, player.timer !== null]") == [2.25, False]


@pytest.mark.parametrize(
    ("command", "choose", "marker"),
    [
        (("solve", "assignment"), "stage.follow(stage.film.actors.at(-1))", "stage.actors.at(-1)"),
        (("solve", "ridge"), "stage.choose('truck', 0)", "stage.marks.trucks[0]"),
        (("simulate", "contained"), "stage.team.buttons[1].click()", "stage.team.pins[1]"),
    ],
    ids=["rescue", "evacuation", "wildfire"],
)
def test_zooming_keeps_in_sight_whoever_is_followed(page, opened, command, choose, marker):
    opened(*command)
    page.keyboard.press("Home")
    page.evaluate(choose)
    for key in "0++++++":
        page.keyboard.press(key)
    view = page.locator(".zoomable").bounding_box()
    page.mouse.move(view["x"] + view["width"] / 2, view["y"] + 5)
    page.mouse.wheel(0, -200)
    page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
    box = page.evaluate(f"{marker}.getBoundingClientRect().toJSON()")
    for start, side in (("x", "width"), ("y", "height")):
        assert 0 < box[start] + box[side] / 2 - view[start] < view[side]


def test_the_arrows_step_after_a_heuristic_is_chosen(editor):
    page = editor()
    page.get_by_role("button", name="Watch A*").click()
    choice, title = page.locator("#heuristic"), page.locator("#search .title h2")
    expect(title).to_have_text("tours")
    choice.focus()
    page.keyboard.press("ArrowDown")
    expect(title).to_have_text("nearest")
    page.keyboard.press("ArrowRight")
    assert (choice.input_value(), page.inner_text("#search output")[:7]) == ("nearest", "Step 1 ")
    choice.click()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(title).to_have_text("zero")
    for key in ("ArrowUp", "End", "Home", "ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    assert (choice.input_value(), page.inner_text("#search output")[:7]) == ("zero", "Step 1 ")
