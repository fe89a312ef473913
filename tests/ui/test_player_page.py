"""The page that `solve --plot` writes, used in Chromium by keys, pointer and touch."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

import emberplan
from emberplan.ui.views.pictures import write_picture

WIDE = {"kind": "rescue", "map": ["." * 200] * 198 + ["." * 198 + "PT", "T" + "." * 199]}


@pytest.fixture
def show(page, tmp_path):
    def solve_and_open(source):
        scenario = emberplan.load(source)
        result = emberplan.solve(scenario)
        write_picture(tmp_path / "plan.html", scenario, result)
        page.emulate_media(reduced_motion="reduce")
        page.goto((tmp_path / "plan.html").as_uri())
        return result

    return solve_and_open


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def cell_under(page, locator):
    """Read off the screen, by where it lies on the ground."""
    ground, (x, y) = page.locator(".earth").bounding_box(), middle(locator)
    side = ground["width"] / page.evaluate("player.film.columns")
    return int((y - ground["y"]) // side), int((x - ground["x"]) // side)


def map_width(page):
    return page.locator(".earth").bounding_box()["width"]


def style(locator, name):
    return locator.evaluate_all(f"all => all.map((one) => getComputedStyle(one).{name})")


def test_keys_need_no_focus_and_trucks_drive_their_own_paths(page, show):
    result, position = show("assignment"), page.locator("output")
    expect(page.locator(".facts")).to_contain_text("11.0667 (166/15)")
    press(page, "PageDown", "Home", *["ArrowRight"] * 4, "ArrowLeft")
    expect(position).to_have_text("Turn 3 of 17")
    starts = emberplan.load("assignment").problem.trucks
    for truck, (row, column), moves in zip(page.locator(".truck").all(), starts, result.plan, strict=True):
        count = moves[:3].count
        assert cell_under(page, truck) == (row + count("D") - count("U"), column + count("R") - count("L"))
    colours = style(page.locator(".truck path:first-child"), "fill")
    assert style(page.locator("#stage .driven"), "stroke") == colours
    assert len(set(colours)) == len(starts)
    page.get_by_role("button", name="Step forward").click()
    press(page, "Space")
    expect(page.locator(".play")).to_have_text("Pause")
    press(page, "End")
    expect(position).to_have_text("Turn 17 of 17")


def test_a_large_map_zooms_pans_and_follows_a_truck(page, show):
    show(WIDE)
    whole, truck = map_width(page), page.locator(".truck").first
    assert truck.bounding_box()["width"] > 5 * whole / 200
    page.mouse.move(600, 300)
    pointed_at = "pointIn(stage.svg, {clientX: 600, clientY: 300}).map((units) => Math.floor(units / 100))"
    cell = page.evaluate(pointed_at)
    page.mouse.wheel(0, -200)
    expect(page.locator(".zoomed")).to_have_count(1)
    assert page.evaluate(pointed_at) == cell
    press(page, "+", "+")
    x, y = middle(truck)
    page.mouse.down()
    page.mouse.move(560, 270)
    page.mouse.up()
    press(page, "Shift+ArrowRight")
    assert middle(truck) == pytest.approx((x - 120, y - 30), abs=1)
    press(page, "0")
    assert map_width(page) == pytest.approx(whole)
    page.get_by_label("Zoom in").click()
    press(page, "0", "Tab")  # a focused zoom button leaves other keys alone
    assert map_width(page) == pytest.approx(whole)
    expect(page.get_by_label("Zoom out")).to_be_focused()

    page.get_by_label("Follow truck 1").click()
    press(page, *["PageDown"] * 10)
    assert map_width(page) > 20 * 200
    expect(truck).to_be_in_viewport(ratio=1)


def test_a_phone_pinches_and_the_theme_follows_the_system(page, show, tmp_path):
    page.set_viewport_size({"width": 360, "height": 700})
    show("forest")
    whole, touch = map_width(page), page.context.new_cdp_session(page)
    for kind, apart in (("touchStart", 30), ("touchMove", 45), ("touchMove", 60)):
        fingers = [{"x": 180 + side * apart, "y": 220} for side in (-1, 1)]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert map_width(page) == pytest.approx(2 * whole, rel=0.05)

    emberplan.record_search("sort-easy").save(tmp_path / "search.html")
    for name in ("plan.html", "search.html"):
        page.goto((tmp_path / name).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        for scheme in ("light", "dark"):
            page.emulate_media(color_scheme=scheme)
            red = int(style(page.locator(".card"), "backgroundColor")[0][4:].split(",")[0])
            assert (red < 128) == (scheme == "dark")


def test_rules_the_spreading_fire_and_those_left_behind(page, show):
    show("leave-behind")
    expect(page.locator(".film-rules")).to_contain_text("The fire spreads by one cell every 3 turns.")
    expect(page.locator(".film-legend")).to_contain_text("wall")
    expect(page.locator(".those-left button")).to_have_text(["Person 2", "Person 4"])
    burns = "document.querySelector('.fires').isPointInFill(new DOMPoint(650, 250))"  # next to the fire
    press(page, "ArrowRight", "ArrowRight")
    assert not page.evaluate(burns)
    press(page, "ArrowRight")
    assert page.evaluate(burns)


def test_sorting_shows_its_goal_and_the_truck_that_moved(page, show):
    show("sort-easy")
    trucks = page.locator(".truck").all()
    before = [cell_under(page, truck) for truck in trucks]
    press(page, "ArrowRight")
    entered = {cell_under(page, truck) for truck in trucks} - set(before)
    assert entered == {cell_under(page, page.locator("#stage .moved"))}
    press(page, "End")
    expect(page.locator(".goal-board .placed")).to_have_text(list("12345678"))


def test_parking_marks_just_the_ccvs_in_conflict(cli, page):
    cli("solve", "parking-8", "--plot", "plan.html")
    page.emulate_media(reduced_motion="reduce")
    page.goto(Path("plan.html").absolute().as_uri())
    expect(page.locator(".film-rules")).to_contain_text("a row, a column or a diagonal")
    cells = [cell_under(page, ccv) for ccv in page.locator(".ccv").all()]
    in_line = [(r, c) for r, c in cells if any(r != s and abs(c - d) in (0, abs(r - s)) for s, d in cells)]
    assert in_line
    assert [cell_under(page, ccv) for ccv in page.locator(".ccv.conflicted").all()] == in_line
    press(page, "End")
    expect(page.locator(".ccv.conflicted")).to_have_count(0)


def test_a_page_with_no_plan_says_why_and_outlines_everybody(page, show):
    show({"kind": "rescue", "map": ["TPF" + "P" * 15]})
    expect(page.locator(".no-plan")).to_contain_text("No plan existsNo truck can reach the people at (0, 3)")
    marks = page.locator("#stage .fault").all()
    assert [cell_under(page, mark) for mark in marks] == [(0, column) for column in range(3, 18)]
    expect(page.get_by_role("button")).to_have_text(["+", "\N{MINUS SIGN}", "Fit"])
    expect(page.get_by_role("slider")).to_have_count(0)
