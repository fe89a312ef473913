"""An evacuation's plain form and its CSV files: reading, refusing and spelling out."""

import json
import sys
from pathlib import Path

import jsonschema
import pytest
from evacuation_truth import random_town

import emberplan

SCHEMA = jsonschema.Draft202012Validator(emberplan.json_schema())
TOWN = {
    "kind": "evacuation",
    "roads": [
        {"from": "a", "to": "b", "seconds": 90.5, "closes": 1500, "name": "Mill Lane, east"},
        {"from": "b", "to": "c", "seconds": 60, "one_way": True},
    ],
    "people": [{"at": "b", "count": 2, "deadline": 9, "name": "Müller"}, {"at": "c"}],
    "trucks": [{"at": "a", "seats": 4}],
    "shelters": ["c"],
}
ROADS = 'from,to,seconds,closes,one_way,name\na,b,90.5,1500,,"Mill Lane, east"\nb,c,60,,true,\n'


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def plain(town):
    Path("town.yaml").write_text(json.dumps(town))
    return emberplan.compile_scenario("town.yaml")


@pytest.mark.parametrize("seed", range(25))
def test_spelling_out_keeps_all_that_was_said_and_fits_the_schema(cli, seed):
    spelled = plain(town := random_town(seed))
    for key in ("roads", "people", "trucks"):
        assert all(said.items() <= full.items() for said, full in zip(town[key], spelled[key], strict=True))
    SCHEMA.validate(town)
    SCHEMA.validate(spelled)
    assert cli("compile", "town.yaml", "--out", "again.yaml").code == 0
    assert emberplan.compile_scenario("again.yaml") == spelled


@pytest.mark.parametrize(
    "wrong",
    [
        {"roads": [{"from": "a"}]},
        {"trucks": [{"at": "a", "seats": -1}]},
        {"people": [{"at": "a", "size": 2}]},
    ],
)
def test_the_schema_refuses_wrong_keys(wrong):
    assert not SCHEMA.is_valid(TOWN | wrong)


@pytest.mark.parametrize(
    "saved",
    [
        ROADS.encode(),
        ROADS.replace("\n", "\r").encode("utf-8-sig"),
        b"\r\nFrom; To ;Seconds;Closes;One way;Name;Note;\r\n;;;;;;;\r\n"
        b"a;b;90,5;1500,0;FALSE;Mill Lane, east;x;\r\n"
        b"\r\nb;c;60;;TRUE\r\n;;;;;;;\r\n",
        b"sep=;\nto;from;seconds;closes;oneway;name\nb;a;90.5;1500;0;Mill Lane, east\nc;b;60;;Y;\n",
        "from\tto\tseconds\tcloses\tone_way\tname\na\tb\t90,5\t1500\t\tMill Lane, east\nb\tc\t60\t\t1".encode(
            "utf-16"
        ),
        ROADS.replace("90.5", '"90,5"').encode(),
    ],
)
def test_a_table_reads_the_same_however_a_spreadsheet_saved_it(saved):
    Path("roads.csv").write_bytes(saved)
    Path("people.csv").write_text(
        "Name;At;Count;Deadline;County\nMüller;b;2,0;9;Butte\n\n;c;1\n", encoding="utf-8-sig"
    )
    read = plain(TOWN | {"roads": "roads.csv", "people": "people.csv"})
    assert "'County'" in read.pop("derived")["warnings"][-1]
    assert read == plain(TOWN)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        ("from,to,seconds\n", "no rows"),
        ("a,b,60\n", "headings.*'from'.*'to'.*'seconds'.*has 'a'"),
        ("from,to,seconds\n\na,b,soon\n", "roads.csv: line 3: 'seconds'.*number.*'soon'"),
        ("from,to,seconds\na,b,nan\n", "line 2: 'seconds' must be a finite number"),
        ("from,to,seconds\na,b,-1\n", "line 2: 'seconds' must be at least 0"),
        ("from,to,seconds\na,b,90,5\n", "line 2: .*more cells.*3 headings"),
        ('from,to,seconds\na,b,"1,500"\n', "may be thousands or decimals"),
        ("from;to;seconds\na;b;1.500\nb;c;2,5\n", "may be thousands or decimals"),
        ("from,to,seconds,close\na,b,1,2\n", "unknown column 'close'; call it 'closes'"),
        ("from,to,seconds,Seconds\na,b,1,2\n", "both give 'seconds'"),
        ('from,to,seconds\n"a,b,1\nb,c,2\n', "not valid CSV"),
        pytest.param("from,to,seconds\n" + "a,b,1\n" * 500_001, "the limit of 500,000 roads", id="long"),
    ],
)
def test_a_bad_table_is_refused(text, message):
    Path("roads.csv").write_text(text)
    with pytest.raises(emberplan.ScenarioError, match=message):
        plain(TOWN | {"roads": "roads.csv"})


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"people": [{"at": "bb"}]}, r"'people\[0\]': no road.*'bb'.*mean 'b'"),
        ({"people": [{"at": "b", "count": 5, "parts": 1}]}, "some of its 5 people fit no truck"),
        ({"people": [{"at": "b", "cuont": 5}]}, "did you mean 'count'"),
        ({"people": [{"count": 2}]}, "it has no place"),
        ({"people": [{"at": [1, 2]}]}, "'at' is a place's name"),
        ({"people": [{"at": {"lon": 1, "lat": 2}}]}, "needs roads with coordinates"),
        ({"people": [{"at": "b"}] * 1001}, "the limit of 1,000 groups"),
        ({"trucks": [{"at": "b"}] * 101}, "the limit of 100 trucks"),
        ({"shelters": ["b"] * 1001}, "the limit of 1,000 shelters"),
        ({"shelters": []}, "'shelters': give at least one"),
        ({"roads": [{"from": "a", "to": "b"}]}, r"the key 'roads\[0\].seconds' is missing"),
        ({"roads": "nowhere.csv"}, "nowhere.csv does not exist"),
        ({"fire": "fire.tif"}, "'fire' needs roads with coordinates"),
        ({"margin": 5}, "'margin' does nothing without a 'fire'"),
        (
            {"roads": [*TOWN["roads"], {"from": "d", "to": "e", "seconds": 1}], "people": [{"at": "e"}]},
            "2 pieces.*no truck",
        ),
    ],
)
def test_a_bad_scenario_is_refused(keys, message):
    with pytest.raises(emberplan.ScenarioError, match=message):
        plain(TOWN | keys)


def test_a_county_is_no_slip_for_a_count():
    Path("people.csv").write_text("at,County\nb,Butte\n")
    assert plain(TOWN | {"people": "people.csv"})["people"] == [{"at": "b", "count": 1, "priority": 1}]


def test_only_map_files_need_the_extra(monkeypatch):
    for library in ("shapely", "pyproj", "pyogrio", "networkx", "rasterio"):
        monkeypatch.setitem(sys.modules, library, None)
    Path("roads.csv").write_text(ROADS)
    assert len(plain(TOWN | {"roads": "roads.csv"})["roads"]) == 2
    with pytest.raises(emberplan.ScenarioError, match=r'need shapely; run: pip install .*"shapely>='):
        emberplan.load("town")
