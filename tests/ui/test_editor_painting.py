"""Setting up a scenario in the editor, by mouse, keys and touch."""

from itertools import combinations, compress, product
from pathlib import Path

import pytest
from browser import point
from playwright.sync_api import expect

import emberplan
from emberplan.domains.rescue.rulebook import rulebook_of
from emberplan.domains.rescue.rules import Exit, Needs

expect.set_options(timeout=30_000)


def drag(page, first, *others):
    page.mouse.move(*point(page, *first))
    page.mouse.down()
    for cell in others:
        page.mouse.move(*point(page, *cell))
    page.mouse.up()


def brush(page, name):
    page.locator("#brushes").get_by_role("radio", name=name).check()


def enter(page, field, value):
    page.fill(field, str(value))
    page.press(field, "Enter")


def opened(editor, rows, rules=""):
    Path("mine.yaml").write_text(f"kind: rescue\nmap: {rows}\n{rules}")
    return editor("mine.yaml")


def scenario(page):
    with page.expect_download() as download:
        page.dispatch_event("#download-yaml", "click")
    download.value.save_as("downloaded.yaml")
    return emberplan.load("downloaded.yaml")


def test_a_resize_says_what_it_cuts_off_and_growing_brings_it_back(editor):
    page = opened(
        editor,
        ["T..", "...", "F#P"],
        "exits: [top, {side: left, row: 2}]\npeople: [{row: 2, col: 2, priority: 3}]\n"
        "fire: {burns: ['. . .', '. . .', '. . 9']}\n",
    )
    before = scenario(page).problem
    page.fill("#rows", "2")
    drag(page, (0, 1))  # the click that ends the typing must not wipe the notice
    expect(page.locator("#setup-notice")).to_contain_text("1 person, 1 fire, 1 wall, 1 exit and 1 burn turn")
    assert scenario(page).problem.rows == ("TT.", "...")
    enter(page, "#columns", 2)
    enter(page, "#rows", 3)
    enter(page, "#columns", 3)
    after = scenario(page).problem
    assert after.rows == ("TT.", "...", "F#P")
    assert (after.exits, after.needs, after.burns) == (before.exits, before.needs, before.burns)


def test_typed_values_outlast_a_click_on_the_map(editor):
    page = opened(editor, ["T..", "..P"])
    page.fill("#horizon", "12")
    drag(page, (0, 1))
    page.fill("#rows", "9")
    drag(page, (1, 0))
    page.fill("#columns", "600")
    drag(page, (0, 2))
    expect(page.locator("#setup-notice")).to_have_text("Columns: give a whole number from 1 to 512.")
    expect(page.locator("#columns")).to_have_value("600")
    page.click("#native")
    expect(page.locator("#solve-notice")).to_contain_text("Correct “Columns” first")
    page.click("#save")
    expect(page.locator("#file-notice")).to_contain_text("Correct “Columns” first")
    page.press("#columns", "Escape")
    expect(page.locator("#columns")).to_have_value("3")
    page.locator("#horizon").press_sequentially("7")
    page.keyboard.press("Control+z")
    expect(page.locator("#horizon")).to_have_value("12")
    made = scenario(page)
    assert (made.horizon, made.problem.rows) == (12, ("TTT", "T.P", *["..."] * 7))


def test_nothing_moves_when_notices_come_and_go(editor):
    page = editor()
    page.set_viewport_size({"width": 1024, "height": 700})

    def places():
        return [point(page, 1, 1), *(page.locator(it).bounding_box() for it in ("#native", "#spread"))]

    before = places()
    page.click("#load-example")
    expect(page.locator("#file-notice")).not_to_be_empty()
    assert places() == before
    enter(page, "#rows", 0)
    page.check("#exit-right")
    enter(page, "#spread", 30)
    expect(page.locator("#fire-view")).to_be_visible()
    assert places() == before
    page.press("#rows", "Escape")
    page.click("#native")
    expect(page.locator("#controls")).to_be_visible()
    assert places() == before


def test_a_drag_paints_only_the_cells_that_it_crosses_at_any_zoom(editor):
    page = opened(editor, ["....."] * 4)
    brush(page, "Fire")
    drag(page, (0, 1), (-1, 1), (-1, 4), (0, 4))  # out, along the outside, and in again
    drag(page, (3, 2), (3, 7))  # far out in one jump
    drag(page, (2, -0.8), (2, 1))  # from outside
    before = point(page, 1, 2)
    page.keyboard.press("+")
    page.keyboard.press("Shift+ArrowUp")
    assert point(page, 1, 2) != before
    drag(page, (1, 2))
    assert scenario(page).problem.rows == (".F..F", "..F..", "FF...", "..FFF")


def test_walls_exits_needs_and_rules(editor):
    page = opened(editor, ["T...", "...P", "...."])
    page.click("#exit-left")
    expect(page.locator("#rules-notice")).to_contain_text("last exit")
    brush(page, "Exit")
    drag(page, (1, 0))
    drag(page, (2.7, 1), (2.9, 3))
    page.check("#exit-top")
    brush(page, "Wall")
    drag(page, (1, 2), (2, 2))
    expect(page.locator("#map-notice")).to_have_text("The wall closed 1 exit.")
    brush(page, "Select")
    drag(page, (1, 3))
    enter(page, "#priority", 4)
    enter(page, "#deadline", 9)
    page.fill("#priority", "0")
    drag(page, (0, 0))
    expect(page.locator("#person-notice")).to_contain_text("Priority: give a whole number")
    page.check("#leave-behind")
    page.uncheck("#following")
    expect(page.locator("#rules")).to_contain_text("may be left behind. Trucks may not follow")
    problem = scenario(page).problem
    assert problem.rows == ("T...", "..#P", "..#.")
    ways = {("left", 0), ("left", 2), ("bottom", 1), ("bottom", 3), ("top", None)}
    assert set(problem.exits) == {Exit(*way) for way in ways}
    assert (problem.needs, problem.leave_behind, problem.following) == ((Needs((1, 3), 4, 9),), True, False)


def test_the_fire_at_any_turn_and_a_random_map_that_keeps_the_rules(editor):
    rules = "horizon: 40\ncharge_pickup_turn: true\nleave_behind: true\nexits: [left, top]\n"
    page = opened(editor, ["F#...", ".#...", "....P", "T...."], rules)
    enter(page, "#spread", 2)
    burns = rulebook_of(scenario(page).problem).burn_turns
    expect(page.locator("#fire-turn")).to_have_attribute("max", str(max(burns.values())))
    page.mouse.move(*point(page, 0, 2))
    expect(page.locator("#cursor")).to_contain_text(f"burns from turn {burns[0, 2]}")
    page.fill("#fire-turn", "6")
    cells = list(product(range(4), range(5)))
    drawn = page.locator("#stage .fires").evaluate(
        "(path, cells) => cells.map(([r, c]) => path.isPointInFill(new DOMPoint(100*c + 50, 100*r + 50)))",
        cells,
    )
    assert set(compress(cells, drawn)) == {cell for cell, turn in burns.items() if turn <= 6}

    page.click("#random")
    expect(page.locator(".actor")).to_have_count(6)
    made = scenario(page)
    assert (made.horizon, made.problem.spreads_every, len(made.problem.exits)) == (40, 2, 2)
    assert made.problem.charge_pickup_turn
    assert made.problem.leave_behind


def test_on_a_phone_a_pinch_zooms_and_a_tap_paints(editor, page):
    page.set_viewport_size({"width": 390, "height": 800})
    opened(editor, ["." * 200] * 200)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    device = page.context.new_cdp_session(page)

    def touch(phase, *points):
        fingers = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(points)]
        device.send("Input.dispatchTouchEvent", {"type": phase, "touchPoints": fingers})

    x, y = point(page, 100, 100)
    touch("touchStart", (x - 10, y))
    touch("touchStart", (x - 10, y), (x + 10, y))
    touch("touchMove", (x - 150, y), (x + 150, y))
    touch("touchEnd")
    assert point(page, 100, 100) == pytest.approx((x, y), abs=2)
    assert point(page, 100, 101)[0] - point(page, 100, 100)[0] > 10
    touch("touchStart", point(page, 101, 99))
    touch("touchEnd")
    assert scenario(page).problem.trucks == ((101, 99),)


def test_on_a_tablet_a_swipe_scrolls_from_beside_the_map_and_paints_on_it(editor, page):
    page.set_viewport_size({"width": 820, "height": 1180})
    device = page.context.new_cdp_session(page)
    device.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    opened(editor, ["." * 12] * 3)

    def swipe(first, last):
        (x, top), (_, bottom) = point(page, *last), point(page, *first)
        for phase, share in (("touchStart", 0), *(("touchMove", step / 4) for step in (1, 2, 3, 4))):
            finger = {"x": x, "y": bottom + share * (top - bottom)}
            device.send("Input.dispatchTouchEvent", {"type": phase, "touchPoints": [finger]})
        device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe((2, 1), (0, 1))
    assert page.evaluate("scrollY") == 0
    swipe((5, 4), (0, 4))
    expect(page.locator("h1")).not_to_be_in_viewport()
    assert scenario(page).problem.trucks == ((0, 1), (1, 1), (2, 1))


def test_far_into_a_large_map_the_cursor_and_whole_row_numbers_stay_in_sight(editor):
    page = opened(editor, ["." * 200] * 200)
    frame = page.locator("#stage > svg").bounding_box()

    def is_in_sight(selector):
        box = page.locator(selector).last.bounding_box()
        ends = (("x", "width"), ("y", "height"))
        return all(0 <= box[at] - frame[at] <= frame[size] - box[size] for at, size in ends)

    brush(page, "Select")
    drag(page, (180, 20))
    page.keyboard.press("Shift+Tab")
    page.focus("#stage")  # as by the keyboard, which shows the cursor
    for _ in range(10):
        page.keyboard.press("+")
        assert is_in_sight(".cursor")
    assert is_in_sight(".of-row >> text=180")


def test_undo_in_a_field_keeps_it_in_step_with_the_map(editor):
    page = opened(editor, ["T..", "..P"])
    page.locator("#rows").select_text()
    page.keyboard.type("4\n")
    page.keyboard.press("Control+z")
    assert (page.input_value("#rows"), len(scenario(page).problem.rows)) == ("2", 2)
    page.keyboard.press("Control+y")
    assert (page.input_value("#rows"), len(scenario(page).problem.rows)) == ("4", 4)
    page.locator("#columns").select_text()
    page.keyboard.type("5\n")
    page.press("#time-limit", "Control+z")  # the browser's own undo reaches back to the last field typed in
    assert (page.input_value("#columns"), scenario(page).problem.width) == ("5", 5)


def test_a_parking_start_is_set_shown_and_never_stale(editor):
    page = editor("parking-4")
    for cell in ((0, 1), (1, 3), (2, 0)):
        drag(page, cell)
    start = scenario(page).problem.start
    assert start == (1, 3, 0, 3)
    clashes = [(a, b) for a, b in combinations(range(4), 2) if abs(start[a] - start[b]) in (0, b - a)]
    expect(page.locator("#rules")).to_contain_text(f"{len(set().union(*clashes))} CCVs in conflict")
    enter(page, "#size", 6)
    expect(page.locator("#setup-notice")).to_contain_text("starting board is gone")
    assert scenario(page).problem.start is None
    enter(page, "#size", 4)
    assert scenario(page).problem.start == start
    page.click("#clear-start")
    assert scenario(page).problem.start is None
