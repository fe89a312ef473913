"""The pages of a route and of a wildfire run, in a browser, against scenarios small enough to work out."""

import io
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from facts import states
from PIL import Image

from emberplan.domains.wildfire.record import AgentRecord, Message, Record
from emberplan.kinds import KINDS

# Slopes of 0, +30%, +40%, 0 and -50%, which cost 10, 13.57, 15.08, 10 and 8.39.
RIDGE = """kind: route
terrain: [[5, 5, 8, 12, 12, 7]]
cell_size: 10
start: {row: 0, col: 0}
goal: {row: 0, col: 5}
"""
HOSTILE = "</script><b>mill"
# Cells of one hectare, few enough for all to be in view.
FIELD = f"""kind: wildfire
terrain: {json.dumps([[0] * 8] * 6)}
cell_size: 100
fuel: humus
wind: {{speed: 1, from: west}}
ignitions: [2, 2]
places: {{"{HOSTILE}": [2, 4]}}
team: {{start: [5, 5], workers: 1}}
"""


def scripted_run(minutes):
    arrival, line = np.full((2, 6, 8), np.inf)
    arrival[2, 2:5] = 0, 10, 20
    line[2, 5], line[3, 5] = 25, 15
    leader = AgentRecord(
        number=0, router=None, track=((0, (5, 5)),), health=0, arrived=None, died=12, led_from=0
    )
    track = ((0, (5, 5)), (1.2, (4, 5)), (1.4, (4, 6)), (1.6, (4, 7)), (30, (3, 7)))
    return Record(
        contained=True,
        ending="contained",
        minutes=minutes,
        stopped_early=False,
        arrival=arrival,
        burned_out=arrival + 10,
        line_built=line,
        unfought_arrival=arrival / 2,
        agents=(leader, replace(leader, number=1, track=track, health=1, died=None, led_from=12)),
        messages=(),
    )


@pytest.fixture
def opened(cli, page):
    def write_and_open(command, scenario):
        Path("a.yaml").write_text(scenario)
        ran = cli(command, "a.yaml", "--plot", "a.html")
        assert ran.code in (0, 3), ran
        page.goto(Path("a.html").resolve().as_uri())
        return page

    return write_and_open


@pytest.fixture
def fire_page(opened, monkeypatch):
    def run_for(minutes):
        kind = replace(KINDS["wildfire"], simulate=lambda *_: scripted_run(minutes))
        monkeypatch.setitem(KINDS, "wildfire", kind)
        page = opened("simulate", FIELD)
        page.locator("canvas[data-frame]").wait_for()
        return page

    return run_for


def seen(page, shape, *cells):
    """The colours on the screen at these places, in rows and columns."""
    screen, box = Image.open(io.BytesIO(page.screenshot())), page.locator(".sheet").bounding_box()
    return [
        screen.getpixel((box["x"] + box["width"] * x / shape[1], box["y"] + box["height"] * y / shape[0]))[:3]
        for y, x in cells
    ]


def test_a_route_opens_drawn_with_its_steep_parts_scale_and_cost(opened):
    page = opened("solve", RIDGE)
    easy, climb, descent = seen(page, (1, 6), (0.5, 1), (0.5, 2.5), (0.5, 5))
    assert (easy, climb, descent) == ((0xD5, 0x5E, 0), (0x7A, 0x0C, 0x2E), (0x17, 0x46, 0xC4))
    assert page.locator(".colour-scale div span").all_inner_texts() == ["5", "8.5", "12"]
    assert page.locator(".steep-parts span").all_inner_texts() == [
        "climb for 20 m, up to 40%",
        "descent for 10 m, up to 50%",
    ]
    for _ in range(2):
        bar, map_width = page.locator(".scale-bar"), page.locator(".sheet").bounding_box()["width"]
        metres = float(bar.inner_text().removesuffix(" m"))
        assert bar.bounding_box()["width"] / metres == pytest.approx(map_width / 60, rel=0.01)
        page.keyboard.press("+")
    page.get_by_role("button", name="at 40 m").click()
    assert page.inner_text(".caption").endswith("after 40 m. Slope +0%. Cost so far: 48.7 of 57.0 m.")
    page.locator(".frame-chart svg").click()  # in the middle, between two steps
    assert page.inner_text("output") in ("Step 2 of 5", "Step 3 of 5")


def test_with_no_route_the_page_says_why_and_marks_the_cliff(opened):
    page = opened("solve", RIDGE.replace("12, 12, 7", "30, 30, 30"))
    assert "steeper than 70%" in page.inner_text(".no-plan")
    assert not page.get_by_role("button", name="Play").is_visible()
    borders = [(0.2, column + 0.005) for column in range(1, 6)]
    marked = seen(page, (1, 6), *borders)
    page.get_by_label("too steep to cross").uncheck()
    changed = [one != two for one, two in zip(marked, seen(page, (1, 6), *borders), strict=True)]
    assert changed == [False, False, True, False, False]


def test_a_very_long_route_is_played_at_fewer_steps(opened, monkeypatch):
    monkeypatch.setattr("emberplan.ui.views.ground_pages.route._MOST_FRAMES", 2)
    page = opened("solve", RIDGE)
    page.keyboard.press("End")
    assert page.inner_text("output") == "Frame 2 of 2"
    assert page.inner_text(".caption").startswith("At (0, 5), 7 m high, after 50 m.")


def test_a_run_plays_its_front_line_agents_and_events(fire_page):
    page = fire_page(40)
    assert states(page.inner_text(".caption"), "Minute 40 … 3.00 ha … 2 cells … 1 agent dead … Con")
    assert page.inner_text(".places span") == HOSTILE
    page.locator(".events li", has_text="agent 0 dies").get_by_role("button").click()
    assert page.inner_text("output") == "Minute 12 of 40"
    assert page.locator(".pin.casualty").text_content() == "0"
    assert page.locator(".pin.leader").text_content() == "1"
    assert page.locator(".events .to-come").count() == 1
    page.get_by_role("button", name="Follow agent 1").click()
    assert page.inner_text(".whereabouts") == "Agent 1: leader, at (4, 7)"
    for _ in range(3):
        page.keyboard.press("ArrowRight")
    cells = [(2, 2), (2, 3), (2, 4), (2, 5), (3, 5), (0, 0)]
    out, burning, ahead, planned, built, ground = seen(page, (6, 8), *np.add(cells, (0.8, 0.7)))
    assert max(out) < 100
    assert (burning, built) == ((255, 0x6A, 0), (0x8F, 0xE3, 255))
    assert ahead == planned == ground


def test_a_long_run_on_wide_ground_fits_a_phone_and_loses_no_fire(fire_page, page, monkeypatch):
    monkeypatch.setattr("emberplan.ui.views.ground_pages.fire_layers._MOST_CELLS", 4)
    page.set_viewport_size({"width": 360, "height": 700})
    fire_page(10_080)
    assert page.inner_text("output") == "Frame 168 of 168"
    pixels = page.evaluate("[...stage.front.canvas.getContext('2d').getImageData(0, 0, 4, 3).data]")
    assert np.argwhere(np.reshape(pixels, (3, 4, 4))[..., 3]).tolist() == [[1, 1], [1, 2]]
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_busy_minute_keeps_its_death_and_tells_messages_in_plain_words(opened, monkeypatch):
    kinds = ("REPORT", "GOTO", "FORM", "PLACE", "UNREACHABLE", "WITHDRAW", "HANDOVER", "HELD")
    messages = tuple(Message(minute=12, sender=0, receiver=1, kind=kind, cell=(4, 5)) for kind in kinds)
    run = replace(scripted_run(40), messages=messages)
    monkeypatch.setitem(KINDS, "wildfire", replace(KINDS["wildfire"], simulate=lambda *_: run))
    page = opened("simulate", FIELD)
    events = page.inner_text(".events")
    assert "agent 0 sends agent 1 to (4, 5)" in events
    assert [kind for kind in kinds if kind in events] == []
    assert "1 agent dead" in page.inner_text(".caption")
    page.evaluate("player.stepTo(12)")
    assert "Agent 0 dies at (5, 5). Agent 1 takes over" in page.inner_text(".caption")
    page.keyboard.press("ArrowLeft")
    assert "dead" not in page.inner_text(".caption")
