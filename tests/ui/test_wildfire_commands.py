"""`simulate` and its outputs. A scripted run pins the figures; real runs show that the parts fit."""

import json
import signal
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import rasterio
from facts import states
from PIL import Image

import emberplan
from emberplan.domains.wildfire.record import AgentRecord, Message, Record
from emberplan.kinds import KINDS

GRID = rasterio.Affine(50, 0, 500_000, 0, -50, 4_800_000)
# Cells of one hectare, whose (0, 0) is the raster's (10, 20).
CROPPED = """kind: wildfire
terrain: heights.tif
window: {rows: [10, 30], cols: [20, 40]}
resample: 2
fuel: humus
wind: {speed: 1, from: west}
ignitions: [14, 24]
team: {start: [20, 30], workers: 1}
minutes: 100
"""
SMALL = """kind: wildfire
terrain: {generate: plains, size: 24}
fuel: humus
ignitions: [12, 12]
minutes: 60
"""


def scripted_run():
    never = np.full((10, 10), np.inf)
    arrival, line, unfought = never.copy(), never.copy(), never.copy()
    arrival[2, 2:5] = 0, 10, 20
    unfought[2, 2:8] = 0, 10, 20, 30, 60, 90
    line[2, 5], line[3, 5] = 25, 15
    leader = AgentRecord(
        number=0, router=None, track=((0, (5, 5)),), health=0, arrived=None, died=12, led_from=0
    )
    track = ((0, (5, 5)), (2, (4, 5)))
    worker = AgentRecord(
        number=1, router="greedy", track=track, health=0.5, arrived=2, died=None, led_from=12
    )
    return Record(
        contained=True,
        ending="contained",
        minutes=40,
        stopped_early=False,
        arrival=arrival,
        burned_out=arrival + 10,
        line_built=line,
        unfought_arrival=unfought,
        agents=(leader, worker),
        messages=(
            Message(minute=0, sender=1, receiver=0, kind="POS", cell=(5, 5)),
            Message(minute=1, sender=0, receiver=1, kind="GOTO", cell=(4, 5)),
        ),
    )


@pytest.fixture
def scripted(cli, monkeypatch):
    """Runs `simulate` on CROPPED with the scripted run, in which fields may be changed."""
    layout = {"driver": "GTiff", "height": 40, "width": 40, "count": 1, "dtype": "float32"}
    with rasterio.open("heights.tif", "w", crs="EPSG:32612", transform=GRID, **layout) as file:
        file.write(np.ones((1, 40, 40), "float32"))
    Path("a.yaml").write_text(CROPPED)

    def command(*arguments, during=lambda *_: None, **changes):
        def run(*given):
            during(*given)
            return replace(scripted_run(), **changes)

        monkeypatch.setitem(KINDS, "wildfire", replace(KINDS["wildfire"], simulate=run))
        return cli("simulate", "a.yaml", *arguments)

    return command


def test_json_counts_cells_in_the_whole_raster(scripted):
    finished = scripted("--json", "--out", "run.json", "--log")
    [run] = finished.objects
    assert (finished.code, Path("run.json").read_text()) == (0, finished.out)
    assert "GOTO" in finished.err
    expected = {"format": 1, "contained": True, "minutes": 40, "burned_hectares": 3, "unfought_hectares": 6}
    expected |= {"casualties": 1, "line": [[16, 30], [14, 30]], "line_metres": 200, "unfought_minutes": 100}
    assert {key: run[key] for key in expected} == expected
    assert (run["agents"][1]["route"], run["messages"][1]["cell"]) == ([[20, 30], [18, 30]], [18, 30])
    manual = (Path(__file__).parents[2] / "docs/wildfire.md").read_text(encoding="utf-8")
    assert [key for key in (*run, *run["agents"][0], *run["messages"][0]) if f"`{key}`" not in manual] == []


def test_text(scripted):
    text = " ".join(scripted().out.split())
    for words in (
        "0.0 ignition at (14, 24) 1.0 first order",
        "agent 0 sends agent 1 to (18, 30) 12.0 agent 0 dies at (20, 30)",
        "1 greedy 2.0 50% leader from minute 12.0",
        "contained at minute 40",
        "3.00 ha, against 6.00 ha if left alone to minute 100 (50% saved)",
        "Casualties: 1",
        "not a tool for decisions on a live fire",
    ):
        assert words in text
    assert "0.0 1 0 POS (20, 30)" not in text
    assert "0.0 1 0 POS (20, 30)" in " ".join(scripted("--log").out.split())


def test_an_early_end_is_no_saving(scripted):
    finished = scripted("--json", contained=False, ending="reached the edge", minutes=20)
    [run] = finished.objects
    assert (finished.code, run["burned_hectares"], run["unfought_hectares"]) == (0, 3, 3)


def test_overrides_reach_the_run(scripted):
    heard = []
    scripted(
        "--tactic", "head-on", "--router", "annealing", "--seed", 7, during=lambda *run: heard.extend(run)
    )
    problem, seed, _ = heard
    assert (problem.team.tactic, problem.team.workers[0].router, seed) == ("head-on", "annealing", 7)


def test_ctrl_c_prints_the_run_so_far(scripted):
    cut_short = {"contained": False, "ending": "stopped early", "stopped_early": True}
    finished = scripted("--json", during=lambda *_: signal.raise_signal(signal.SIGINT), **cut_short)
    assert (finished.code, finished.objects[0]["reason"]) == (130, "interrupted")


def test_the_geotiff_lies_on_the_map(scripted):
    assert scripted("--export", "arrival.tif").code == 0
    with rasterio.open("arrival.tif") as file:
        assert (file.crs.to_epsg(), file.res, file.read(1, masked=True).count()) == (32612, (100, 100), 3)
        assert [value[0] for value in file.sample([GRID @ (column, 14.5) for column in (24.5, 29.5)])] == [
            0,
            20,
        ]


def test_the_map_names_what_it_shows(scripted):
    Path("a.yaml").write_text(CROPPED + "name: $x^2$ <b>")
    assert scripted("--plot", "map.svg").code == 0
    words = set(ElementTree.parse("map.svg").getroot().itertext())
    assert {
        "ignition",
        "line",
        "route",
        "casualty",
        "left alone to minute 100",
        "fire arrives, minute",
    } <= words
    assert {"wind 1 m/s from 270°", "$x^2$ <b>: contained at minute 40"} <= words


def test_the_animation_shows_the_fire_burn_and_go_out(scripted, monkeypatch):
    monkeypatch.setattr("emberplan.ui.views.plots.fire_animation._FRAMES", 3)
    assert scripted("--plot", "run.gif").code == 0
    with Image.open("run.gif") as movie:
        burning = []
        for frame in (0, movie.n_frames - 1):
            movie.seek(frame)
            burning.append((np.abs(np.asarray(movie.convert("RGB"), int) - (255, 106, 0)).sum(2) < 40).sum())
    assert burning[0] > burning[1] + 1000


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--plot", "a.jpg"), ".gif"),
        (("--export", "a.gpx"), ".tif"),
        (("--export", "heights.tif"), "the scenario reads this file"),
        (("--out", "a.png", "--plot", "a.png"), "different names"),
        (("--out", "nowhere/a.json"), "no folder"),
        (("--tactic", "run"), "flanks, head-on"),
        (("--router", "cpsat"), "astar, greedy, annealing"),
        (("--seed", "-1"), "seed"),
    ],
)
def test_bad_options_are_refused_before_the_run(scripted, arguments, cause):
    finished = scripted(*arguments, during=lambda *_: pytest.fail("it ran"))
    assert (finished.code, finished.out) == (2, "")
    assert cause in finished.err


def test_each_command_knows_its_kinds(cli):
    Path("a.yaml").write_text(SMALL)
    assert cli("check", "a.yaml", "--json").objects[0]["verdict"] == "skipped"
    for arguments, cause in (
        (("solve", "a.yaml", "--plot", "a.png"), "use 'simulate'"),
        (("simulate", "assignment"), "use 'solve'"),
        (("simulate", "a.yaml", "--export", "a.tif"), "coordinate reference system"),
        (("simulate", "a.yaml", "--router", "greedy"), "no team"),
    ):
        finished = cli(*arguments)
        assert finished.code == 2
        assert cause in finished.err


def test_a_fire_left_alone_equals_its_comparison(cli):
    [run] = cli("simulate", "-", "--json", stdin=SMALL).objects
    assert run["burned_hectares"] == run["unfought_hectares"] > 0
    assert (run["agents"], run["tactic"], run["casualties"]) == ([], None, 0)


def test_a_seed_gives_the_same_bytes_as_the_function(cli):
    Path("a.yaml").write_text(SMALL + "team: {start: [20, 4], workers: 1, router: annealing}")
    result = emberplan.simulate("a.yaml", seed=5)
    assert result.messages
    assert cli("simulate", "a.yaml", "--seed", 5, "--json").out == json.dumps(result.to_dict()) + "\n"


def test_the_time_limit_still_gives_a_result_and_a_map(cli):
    finished = cli(
        "simulate", "-", "--time-limit", 1e-9, "--plot", "a.png", stdin=SMALL + "team: {start: [1, 1]}"
    )
    assert (finished.code, Path("a.png").read_bytes()[1:4]) == (4, b"PNG")
    assert states(finished.out, "stopped early … minute 0 … time limit")
