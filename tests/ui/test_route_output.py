"""A route's figures, text, picture and exports; why there is none; and reading one back."""

import json
import math
import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from facts import states

from emberplan.core.terrain import Terrain
from emberplan.domains.route import cut_off
from emberplan.domains.route.rules import Costs, RouteProblem


def scenario(heights, goal, **more):
    start, goal = {"row": 0, "col": 0}, dict(zip(("row", "col"), goal, strict=True))
    size = {} if isinstance(heights, str) else {"cell_size": 10}
    keys = {"kind": "route", "terrain": heights, **size, "start": start, "goal": goal, **more}
    Path("trip.yaml").write_text(json.dumps(keys))
    return "trip.yaml"


def graded(cli, text):
    Path("plan.txt").write_text(text)
    return cli("verify", "trip.yaml", "plan.txt", "--json").objects[0]


def test_figures_of_a_route_worked_by_hand(cli):
    found = cli("solve", scenario([[0, 3, 2, 2]], (0, 3)), "--json").objects[0]["route"]
    speeds = [
        77.6346 / (math.pi * 20.9482 * (1 + ((angle + 2.8292) / 20.9482) ** 2)) + 0.2228 - 0.0004 * angle
        for angle in (math.degrees(math.atan(slope)) for slope in (0.3, -0.1, 0))
    ]
    assert found == pytest.approx(
        {"cost_unit": "m", "distance_m": 30, "climb_m": 3, "descent_m": 1, "steepest_step": 0.3}
        | {"steepest_ground": 0.3, "time_s": sum(10 / speed for speed in speeds), "time_model": "crew"}
    )


def test_a_level_walk_along_a_hillside_is_timed_by_its_own_model(cli):
    result = cli("solve", scenario([[0] * 3, [9] * 3], (0, 2), cost_model="tobler"), "--json").objects[0]
    found = result["route"]
    assert (found["steepest_step"], found["steepest_ground"]) == pytest.approx((0, 0.9))
    assert (found["time_s"], found["time_model"]) == (result["cost"], "tobler")


def test_costs_are_decimals_with_their_unit(cli):
    file = scenario([[0, 0], [0, 0]], (1, 1))
    assert "14.142136 m" in cli("solve", file, "--out", "best.json").out
    for command in (["check", file], ["compare", file], ["verify", file, "best.json"]):
        assert "14.142 m" in cli(*command).out
    assert "not 14.142136 m" in graded(cli, "SE\ncost: 15 m")["reason"]


@pytest.mark.parametrize("steps", [0, 40, 1100])
def test_printed_routes_read_back_unless_summarised(cli, steps):
    file = scenario([[0] * (steps + 1)], (0, steps))
    printed = cli("solve", file).out
    assert len(printed.splitlines()) < 25
    grade = graded(cli, printed)
    assert "only a summary" in grade["reason"] if steps > 80 else grade["verdict"] == "optimal"
    grade = graded(cli, cli("solve", file, "--trace").out)
    assert (grade["verdict"], grade["length"]) == ("optimal", steps)


def reached(problem, cell):
    seen, waiting = {cell}, [cell]
    while waiting:
        fresh = {beside for beside, _ in problem.steps_from(waiting.pop())} - seen
        seen |= fresh
        waiting += fresh
    return seen


@pytest.mark.parametrize("reach", [2, 400])
def test_reasons_for_no_route_agree_with_a_flood_fill(monkeypatch, reach):
    monkeypatch.setattr(cut_off, "_REACH", reach)
    monkeypatch.setattr(cut_off, "_BAND", 3)
    dice, remedies = np.random.default_rng(1), set()
    for _ in range(150):
        shape = dice.integers(1, 9, 2)
        start, goal = (tuple(dice.integers(shape).tolist()) for _ in range(2))
        closed = dice.random(shape) < 0.2
        closed[start] = closed[goal] = False
        widths = np.linspace(10, 11, shape[0])
        terrain = Terrain(heights=dice.integers(0, 20, shape) * 1.0, cell_widths=widths, cell_height=8.0)
        problem = RouteProblem(terrain=terrain, closed=closed, start=start, goal=goal)

        def opens(limit, problem=problem):
            return problem.goal in reached(replace(problem, costs=Costs(max_slope=limit)), problem.start)

        reason = cut_off.explain_no_plan(problem)
        assert (reason is None) == opens(0.7)
        if reason is None:
            continue
        size = len(reached(problem, start if reason.startswith("the start") else goal))
        assert ("its own cell" if size == 1 else f"of {size} cells") in reason
        limit = re.search(r"max_slope: ([\d.]+) (\w+)", reason)
        assert not opens((round(float(limit[1]) * 1000) - 1) / 1000 if limit else 2)
        assert not limit or limit[2] == "or" or opens(float(limit[1]))
        remedies.add(limit and limit[2])
    assert {None, "would"} <= remedies


def test_no_route_is_explained_and_drawn(cli):
    finished = cli("solve", scenario([[0, 0, 9]], (0, 2)), "--json", "--plot", "none.png")
    assert finished.code == 3
    assert states(finished.objects[0]["reason"], "goal … (0, 2) … own cell … 70% … max_slope: 0.9 would")
    assert Path("none.png").read_bytes().startswith(b"\x89PNG")


def test_a_plot_keeps_a_name_as_text(cli):
    Path("yard.map").write_text("type octile\nheight 2\nwidth 2\nmap\n.@\n..\n")
    file = scenario("yard.map", (1, 1), name="$x^$ <b>")
    assert cli("solve", file, "--plot", "trip.svg").code == 0
    words = " ".join(ElementTree.parse("trip.svg").getroot().itertext())
    assert all(word in words for word in ("$x^$ <b>", "closed", "start", "goal", "distance on the map"))


def test_exports_are_in_degrees_and_read_back(cli):
    rasterio = pytest.importorskip("rasterio")
    # The first cell's centre is where UTM zone 31 has its origin: 3 degrees east, on the equator.
    place = {"crs": "EPSG:32631", "transform": rasterio.Affine(10, 0, 499_995, 0, -10, 5)}
    with rasterio.open("ground.tif", "w", "GTiff", 3, 2, 1, dtype="float32", **place) as raster:
        raster.write(np.array([[[5, 6, 7], [5, 6, 7]]], "float32"))
    file = scenario("ground.tif", (1, 2), name="<a> & b")
    for export in ("trip.geojson", "trip.gpx"):
        assert cli("solve", file, "--export", export).code == 0
        text = Path(export).read_text()
        assert graded(cli, text)["verdict"] == "optimal"
        assert graded(cli, text[:-30])["verdict"] == "unreadable"
    line = json.loads(Path("trip.geojson").read_text())["features"][0]["geometry"]["coordinates"]
    assert line[0] == [3, 0, 5]
    assert line[-1] == pytest.approx([3.00018, -0.00009, 7], abs=1e-6)
    gpx = ElementTree.parse("trip.gpx")
    assert gpx.findtext(".//{*}name") == "<a> & b"
    assert [float(height.text) for height in gpx.findall(".//{*}ele")] == [5, 6, 7]
    assert "reads this file" in cli("solve", file, "--out", "ground.tif").err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("trip.yaml --export a.gpx", "coordinate system"),
        ("trip.yaml --export a.kml", ".geojson or .gpx"),
        ("trip.yaml --plot a.pdf", ".png or .svg"),
        ("trip.yaml --plot a.png --out a.png", "different names"),
        ("assignment --export a.gpx", "no --export"),
    ],
)
def test_files_that_cannot_be_made_are_refused_before_solving(cli, arguments, message):
    scenario([[0, 0]], (0, 1))
    finished = cli("solve", *arguments.split())
    assert (finished.code, finished.out) == (2, "")
    assert message in finished.err
