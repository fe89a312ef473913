"""`solve --plot`, for every kind and format. The HTML player is tested in a browser, beside the editor."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image

import emberplan
from emberplan.ui.views.kinds import VIEWS

LENGTHS = {"assignment": 17, "sort-easy": 4, "parking-4": emberplan.solve("parking-4").steps, "hill": 6}


def metered(film):
    return sum(
        [rate for first, rate in meter.rates if first <= turn][-1]
        for meter in film.meters
        for turn in range(1, meter.until + 1)
    )


@pytest.mark.parametrize("name", ["leave-behind", "burn-table", "priorities", "two-exits"])
def test_a_film_under_declared_rules_adds_up_to_the_result(name):
    scenario = emberplan.load(name)
    result = emberplan.solve(scenario)
    film = VIEWS["rescue"].film(scenario.problem, result)
    assert metered(film) == pytest.approx(float(result.cost))
    assert sum(actor.is_left_behind for actor in film.actors) == result.lost
    for truck in (actor for actor in film.actors if actor.shape == "truck"):
        (row, column), (down, right) = truck.cells[-1], truck.leaves_by
        assert not scenario.problem.contains((row + down, column + right))


def test_a_still_names_what_the_rules_add(cli):
    assert cli("solve", "leave-behind", "--plot", "plan.svg").code == 0
    words = set(ElementTree.parse("plan.svg").getroot().itertext())
    assert {"left behind", "wall", "exit", "burns from the turn shown"} <= words


@pytest.mark.parametrize("name", LENGTHS)
def test_a_gif_has_a_frame_for_the_start_and_each_step(cli, name):
    assert cli("solve", name, "--plot", "plan.gif").code == 0
    with Image.open("plan.gif") as movie:
        assert movie.n_frames == LENGTHS[name] + 1


@pytest.mark.parametrize(
    "name", ["assignment", "sort-easy", "parking-4", "cut-off", "sort-swapped", "parking-3"]
)
def test_a_still_keeps_the_name_as_text_with_or_without_a_plan(cli, name):
    text = cli("examples", name).out + "name: '$\\x$ <b>'\n"
    assert cli("solve", "-", "--plot", "plan.SVG", stdin=text).code in (0, 3, 4)
    assert "$\\x$ <b>: " in "".join(ElementTree.parse("plan.SVG").getroot().itertext())


@pytest.mark.parametrize("suffix", ["png", "gif", "html"])
@pytest.mark.parametrize("text", [".", "P", "kind: convoy\nstart: _", "kind: parking\nsize: 2"])
def test_the_emptiest_scenarios_can_be_drawn(cli, text, suffix):
    assert cli("solve", "-", "--plot", f"plan.{suffix}", stdin=text).code in (0, 3, 4)
    assert Path(f"plan.{suffix}").stat().st_size > 1000


def test_a_page_refers_to_nothing_outside_itself(cli):
    cli("solve", "hill", "--plot", "plan.html")
    page = Path("plan.html").read_text(encoding="utf-8")
    assert set(re.findall(r'(?:src|href)="(\w*)', page)) == {"data"}
    assert re.findall(r"https?://[^\"]*", page) == ["http://www.w3.org/2000/svg"]


@pytest.mark.parametrize("charge", [False, True])
def test_the_meters_add_up_to_the_referees_distress(charge):
    scenario = emberplan.load("crossing", charge_pickup_turn=charge)
    result = emberplan.solve(scenario)
    film = VIEWS["rescue"].film(scenario.problem, result)
    assert metered(film) == pytest.approx(float(result.cost))
    assert [actor.cell_on(result.length) for actor in film.actors] == [None] * len(film.actors)


def test_what_cannot_be_drawn_is_refused_before_solving(cli):
    assert ".png or .svg or .gif or .html" in cli("solve", "tie", "--plot", "plan.pdf").err
    finished = cli("solve", "-", "--plot", "plan.gif", stdin="kind: parking\nsize: 1001")
    assert (finished.code, finished.out, "the limit is 1,000" in finished.err) == (2, "", True)
    assert cli("solve", "-", "--plot", "plan.png", stdin="kind: parking\nsize: 1001").code == 0
