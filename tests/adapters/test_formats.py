"""Files that are not YAML scenarios or rescue maps, and large tables of numbers."""

import json
import shutil
from pathlib import Path

import pytest
import yaml

import emberplan
from emberplan.adapters.scenarios.documents import parse_document
from emberplan.adapters.scenarios.sources import Source

FAULTS = Path(__file__).parents[1] / "data" / "faults"


@pytest.mark.parametrize(
    "name", ["size-line.txt", "size-line-remarks.txt", "one-line-board.yaml", "none-as-space.yaml"]
)
def test_boards_from_courses(name):
    assert emberplan.solve(FAULTS / name).length == 2


@pytest.mark.parametrize(
    "text",
    [
        "3 3\n1 2 3\n4 x 6\n7 5 8",
        "3x3\n1,2,3\n4,-1,6\n7,5,8",
        "8\n123\n406\n758",
        "3\n1 2 3 4 0 6 7 5 8",
        "3 1 2 3 4 0 6 7 5 8",
        "123406758",
        "[1, 2, 3, 4, None, 6, 7, 5, 8]",
        "Puzzle 1\nStart:\n1 2 3\n4 _ 6\n7 5 8\nGoal:\n1 2 3\n4 5 6\n7 8 _",
    ],
)
def test_a_board_alone(tmp_path, text):
    (tmp_path / "a.txt").write_text(text)
    problem = emberplan.load(tmp_path / "a.txt").problem
    assert (problem.width, problem.start) == (3, (1, 2, 3, 4, 0, 6, 7, 5, 8))


@pytest.mark.parametrize(
    "content",
    [
        b"type octile\nheight 1\nwidth 2\nmap\nT.\n",
        b"version 1\n0\ta.map\t4\t3\t0\t0\t3\t0\t3\n",
        b"ncols 2\nnrows 2\n1 2\n3 0\n",
        b"x,y\n1,2\n3,0\n",
        b"II*\0\x08\0\0\0",
        b"\x89PNG\r\n",
        b'{"type": "Feature", "properties": {"kind": "route"}}',
        b'{"name": "a", "kind": "rescue", "solver": "astar"}',
        b"1 2\n3 _\n\nScenario: a\nStatus: optimal (proved)",
        b"4\n1 2 3\n4 0 6\n7 5 8",
    ],
)
def test_another_file_never_passes_for_a_map_or_a_board(tmp_path, content):
    (tmp_path / "a.txt").write_bytes(content)
    with pytest.raises(emberplan.ScenarioError, match=r"a\.txt: .{,200}$"):
        emberplan.load(tmp_path / "a.txt")


def test_walls_are_a_rescue_map():
    assert parse_document(Source("####\nT.#P\n####\n", Path("a.txt"))).values["kind"] == "rescue"


@pytest.mark.parametrize("flags", [[], ["--jobs", 1]])
def test_trips_are_held_to_their_lengths(cli, flags):
    shutil.copy(FAULTS / "yard.map", ".")
    wrong = "0 maps/yard.map 4 3 0 0 3 2 4.41421\n0 yard.map 4 3 0 0 3 0 4\n"
    Path("yard.map.scen").write_text((FAULTS / "yard.map.scen").read_text() + wrong)
    for reused in (False, True):
        finished = cli("check", "yard.map.scen", "--json", "--out", "log.jsonl", *flags)
        rows = sorted(map(json.loads, finished.out.splitlines()), key=lambda row: row["name"])
        assert [row["results"][0]["cost"] for row in rows] == [3, 5, 5, 3]
        assert [row["verdict"] for row in rows] == ["agree", "agree", "disagree", "disagree"]
        assert (finished.code, {row["reused"] for row in rows}) == (1, {reused})
    assert emberplan.solve("yard.map.scen#2").cost == 5


@pytest.mark.parametrize("flow", [True, False, None])
def test_runs_of_numbers_read_as_yaml_reads_them(flow):
    rows = [[row * -1.5 + column for column in range(40)] for row in range(3)]
    text = yaml.safe_dump({"terrain": rows, "zone": 1}, default_flow_style=flow)
    for extra in ("", "" if flow else f"name: '{rows[0]}'\n"):
        document = parse_document(Source(text + extra, Path("a.yaml")))
        assert document.values == yaml.load(text + extra, yaml.BaseLoader)
        assert document.lines["zone",] == text.count("\n", 0, text.index("zone")) + 1


@pytest.mark.parametrize(("kind", "listed"), [("parking", False), ("wildfire", False), ("convoy", True)])
def test_horizon_is_listed_only_where_it_is_taken(tmp_path, kind, listed):
    (tmp_path / "a.yaml").write_text(f"kind: {kind}\nqqq: 1\n")
    with pytest.raises(emberplan.ScenarioError, match="the keys are") as refusal:
        emberplan.load(tmp_path / "a.yaml")
    assert ("horizon" in str(refusal.value).split("the keys are")[1]) == listed
