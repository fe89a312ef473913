"""Layers and tables in a council's own words, which must not be read as safer than they are."""

import json
import zipfile
from pathlib import Path

import pytest

import emberplan
from emberplan.core.errors import ScenarioError
from emberplan.ui.views.plots.town_frame import TownFrame


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def line(start, end, **tags):
    geometry = {"type": "LineString", "coordinates": [[start, 0], [end, 0]]}
    return {"type": "Feature", "properties": tags, "geometry": geometry}


def compiled(*lines, **tables):
    features = lines or [line(0, 1000)]
    Path("roads.geojson").write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    keys = {"kind": "evacuation", "roads": {"file": "roads.geojson", "crs": "metres"}}
    usual = {"people": "x,y\n1000,0", "trucks": "x,y\n0,0", "shelters": "x,y\n0,0"}
    for key, text in (usual | tables).items():
        keys[key] = f"{key}.csv"
        Path(keys[key]).write_text(text)
    Path("town.yaml").write_text(json.dumps(keys))
    return emberplan.compile_scenario("town.yaml")


@pytest.mark.parametrize(
    ("tags", "kmh"),
    [
        ({"SPEED_LIMIT": 10}, 10),
        ({"SPEED_MPH": 5}, 8.04672),
        ({"Posted speed": "5 mph"}, 8.04672),
        ({"SPEED_LIMIT": 90}, 30),
        ({"SPEED_LIMIT": 0, "TYPE": "Trail"}, 30),
    ],
)
def test_a_councils_limit_only_slows_a_road(tags, kmh):
    assert compiled(line(0, 1000, **tags))["roads"][0]["seconds"] == pytest.approx(3600 / kmh, abs=0.01)


@pytest.mark.parametrize("kind", ["Walking trail", "FOOTPATH", "Proposed road"])
def test_a_line_of_a_kind_that_is_no_road_is_left_out(kind):
    assert len(compiled(line(0, 1000, ROAD_CLASS="Local"), line(1000, 2000, ROAD_CLASS=kind))["roads"]) == 1


def test_a_layers_own_closing_is_not_lost():
    with pytest.raises(ScenarioError, match="'closes'"):
        compiled(line(0, 1000, closes=60))


@pytest.mark.parametrize(("gap", "is_noted"), [(0, False), (0.02, True), (3, False)])
def test_a_bridge_that_just_misses_its_approach_is_counted(gap, is_noted):
    plain = compiled(line(0, 900), line(900 + gap, 1000, bridge="yes"))
    assert any("ends of bridges" in note for note in plain["derived"]["warnings"]) == is_noted


@pytest.mark.parametrize(
    ("table", "heading", "cell"),
    [
        ("people", "Household", "3 adults"),
        ("people", "Pickup deadline", "soon"),
        ("trucks", "Size", "12 + driver"),
        ("trucks", "Vehicle", "8-seater"),
        ("shelters", "Status", "Closed"),
    ],
)
def test_a_column_that_holds_a_missing_key_is_refused(table, heading, cell):
    with pytest.raises(ScenarioError, match=heading):
        compiled(**{table: f"x,y,{heading}\n0,0,{cell}"})


def test_an_address_is_no_amount():
    assert compiled(people="x,y,Address\n1000,0,12 Mill Lane")["people"][0]["count"] == 1


def test_a_merged_cell_in_an_ods_file_holds_for_each_of_its_rows():
    def cell(text, more=""):
        return f'<table:table-cell office:value-type="string" office:string-value="{text}" {more}/>'

    margin = '<table:table-cell table:number-columns-repeated="2"/>'
    rows = [
        cell("at") + cell("deadline"),
        cell("a") + cell(9, 'table:number-rows-spanned="2"'),
        cell("b") + "<table:covered-table-cell/>",
        cell("a"),
    ]
    data = f'<table:table-row table:number-rows-repeated="3">{margin}</table:table-row>'
    data += "".join(f"<table:table-row>{margin}{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile("people.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", f'<content><table:table table:name="A">{data}</table:table></content>')
    Path("town.yaml").write_text(
        "kind: evacuation\nroads: [{from: a, to: b, seconds: 60}]\n"
        "people: people.ods\ntrucks: [{at: a}]\nshelters: [a]\n"
    )
    assert [group.deadline for group in emberplan.load("town.yaml").problem.groups] == [9, 9, None]


def test_one_far_farm_does_not_cost_a_crowded_town_its_close_up():
    compiled(line(0, 9000), people="x,y\n9000,0\n" + "".join(f"{20 * at},0\n" for at in range(12)))
    problem = emberplan.load("town.yaml").problem
    close_up = TownFrame.around(problem, ()).close_up()
    assert [close_up.holds(group.point) for group in problem.geography.groups] == [False] + [True] * 12


@pytest.mark.parametrize(
    "tags", [{"STATUS": "Proposed"}, {"status": "Under construction"}, {"construction": "yes"}]
)
def test_a_road_that_is_not_built_yet_is_left_out(tags):
    town = compiled(line(0, 1000, highway="residential"), line(1000, 2000, highway="residential", **tags))
    assert len(town["roads"]) == 1


def test_a_deadline_may_be_headed_in_a_planners_words():
    assert compiled(people="x,y,Evacuate by\n1000,0,25")["people"][0]["deadline"] == 25


@pytest.mark.parametrize(
    "edit", [lambda text: text.replace("\n", ",driver\n"), lambda text: text.replace(",0.0,0,", ",0.0,,")]
)
def test_an_edited_drivers_sheet_is_not_overwritten(cli, edit):
    assert [cli("solve", "ridge", "--export", "drivers.csv").code for _ in range(2)] == [0, 0]
    edited = edit(Path("drivers.csv").read_text())
    Path("drivers.csv").write_text(edited)
    assert cli("solve", "ridge", "--export", "drivers.csv").code == 2
    assert Path("drivers.csv").read_text() == edited
