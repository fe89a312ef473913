"""Whatever is in the file, the checker says in a few words what is wrong, soon and in little memory."""

import json
import shutil
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest
from certified import DROPPED, ROUNDS, edited, is_false, parts_of, refusal

import emberplan
from emberplan import certificate
from emberplan.certificate import Effort, Unproved, Unreadable, check, read, reading

NO_CLAIM = dict.fromkeys(["lost", "cost_exact", "length", "lost_bound"])
PRICES = {"prices": [1, 1], "rate": "1", "until": 4, "loss": 0, "waits": True, "keep": [[0, [0, None]]]}


def open_proof(scenario, cuts, last_step, **more):
    """Its claim is false, and the checker reads every part of it before it finds that out."""
    prices = PRICES | {"penalties": [[number, 1] for number in range(len(cuts))]} | more
    split = {"split": 0, "turns": [0, None], "inside": [last_step], "outside": []}
    return {
        "format": 1,
        "scenario": scenario,
        "plan": None,
        "claim": NO_CLAIM | {"status": "unknown", "lower_bound_exact": "1000", "horizon": 20},
        "proof": {"lost": [], "distress": [prices, split], "memory": [[[0, 1]], []], "cuts": cuts},
    }


GRID = {
    "kind": "rescue",
    "map": ["T.P", "TPF"],
    "exits": ["left", {"side": "top", "col": 1}],
    "fire": {"burns": [". . 9", ". . 0"]},
    "people": [{"row": 0, "col": 2, "priority": 2, "deadline": 7}, {"row": 1, "col": 1, "priority": 1}],
    "leave_behind": False,
    "following": False,
    "charge_pickup_turn": False,
}
TOWN = {
    "kind": "evacuation",
    "roads": [{"from": "a", "to": "b", "seconds": 50.5, "closes": 900, "one_way": False}],
    "people": [
        {"at": "b", "count": 2, "priority": 1, "deadline": 9},
        {"at": "a", "count": 1, "priority": 1, "wheelchairs": 1, "boarding": 1},
    ],
    "trucks": [{"at": "a", "seats": 2, "wheelchairs": 1, "ready": 0}],
    "shelters": [{"at": "a", "usable": True}, {"at": "b", "capacity": 2}],
    "turn_seconds": 60,
    "boarding": 1,
    "unloading": 1,
    "leave_behind": False,
}
CUTS = [{"trio": [0, 1, 1], "memory": [1]}, {"not_all": [[0, [0, 0]]], "because": []}]
GATES = {"gates": [[0, 0, 0], [1, 0, 0]], "span": 1}
CROWD = {"crowd": [[0, 1, 2]], "gates": [], "side": "before", "span": 2}
CELL = {"cell": [0, 1, 2], "taken": [CROWD], "empty": []}
RESCUE = open_proof(
    GRID, [*CUTS, {"into": [[0, [1, 1]]], **GATES}, {"out_of": [], "trucks": [0], **GATES}], CELL
)
SHELTER = {"split": 1, "shelter": 1, "inside": [{"timetable": "undrivable"}], "outside": []}
EVACUATION = open_proof(TOWN, CUTS, SHELTER, room=[0, 1], until=20)
FEASIBLE = {"status": "feasible", "lost": 0, "lost_bound": 0, "lower_bound_exact": "0"}
PLANS = [
    RESCUE | {"plan": ["RRLU", "RLL"], "claim": FEASIBLE | {"cost_exact": "4", "length": 4}},
    EVACUATION
    | {
        "plan": [[{"group": 1, "turn": 1}, {"shelter": 0}, {"group": 0}, {"shelter": 0}]],
        "claim": FEASIBLE | {"cost_exact": "9", "length": 6},
    },
]
WRONG = [DROPPED, None, True, -1, 0, 1.5, float("nan"), 2**63, 10**400, "", "x" * 10_000, [], [[]], {}]


def test_the_samples_are_read_to_their_last_step():
    assert "way round its gates" in str(refusal(RESCUE))
    assert "can be driven" in str(refusal(EVACUATION))
    assert [refusal(one) for one in PLANS] == [None, None]


@pytest.mark.parametrize(
    ("document", "parts"),
    [(one, "format scenario claim proof") for one in (RESCUE, EVACUATION)]
    + [(one, "plan claim") for one in PLANS],
    ids=["rescue", "evacuation", "rescue plan", "evacuation plan"],
)
def test_any_wrong_value_anywhere_gets_a_short_error(document, parts):
    for number, (path, _) in enumerate(one for one in parts_of(document) if one[0][0] in parts):
        for wrong in WRONG if ROUNDS > 1 else [DROPPED, [], *WRONG[1 + number % 2 :: 2]]:
            damaged = edited(document, path, wrong)
            error = refusal(damaged)
            assert len(str(error)) < 300, path
            if error is None and path[0] == "proof":
                assert not is_false(damaged), path


@pytest.mark.parametrize("wrong", [True, 1.0, "1", -1, 10**400], ids=lambda wrong: repr(wrong)[:9])
def test_only_a_whole_number_in_range_is_one(wrong):
    for path, part in parts_of(RESCUE["proof"]):
        if type(part) is int and not (wrong == -1 and "prices" in path):
            assert isinstance(refusal(edited(RESCUE, ("proof", *path), wrong)), Unreadable), path


@pytest.mark.parametrize("room", [[0, -1], [1, 1], [0], [0, 1, 0], [0, 2**59], [0, 0.5]], ids=str)
def test_room_has_one_modest_price_for_each_shelter_and_none_where_it_cannot_fill(room):
    assert isinstance(refusal(edited(EVACUATION, ("proof", "distress", 0, "room"), room)), Unreadable)


def test_a_rule_that_the_checker_does_not_know_is_not_overlooked():
    for document in (RESCUE, EVACUATION):
        for path, part in [((), document), *parts_of(document)]:
            if isinstance(part, dict):
                error = refusal(edited(document, (*path, "seats?"), 1))
                assert isinstance(error, Unreadable), path


@pytest.mark.parametrize("uses", [[0], [1, 0]], ids=["itself", "each other"])
def test_lemmas_in_a_circle_prove_nothing(uses):
    def using(cut):
        return [{"prices": [0, 0], "rate": "0", "until": 0, "penalties": [[cut, 1]]}]

    cuts = [{"not_all": [], "because": using(cut)} for cut in uses]
    error = refusal(RESCUE | {"proof": {"distress": using(len(uses) - 1), "cuts": cuts}})
    assert isinstance(error, Unreadable)


def test_a_proof_that_is_nested_too_deeply_is_refused():
    steps = []
    for _ in range(2 * sys.getrecursionlimit()):
        steps = [{"split": 0, "turns": [0, None], "inside": steps, "outside": []}]
    assert "too deeply" in str(refusal(RESCUE | {"proof": {"distress": steps}}))


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\xff\xfe\x00",
        b"[" * 100_000,
        b'{"claim": 1, "claim": 2}',
        b"9" * 5_000,
        json.dumps(RESCUE)[:99].encode(),
    ],
    ids=["empty", "not text", "deep", "repeated key", "long number", "cut short"],
)
def test_a_file_that_is_not_json_is_unreadable(tmp_path, content):
    (file := tmp_path / "proof.json").write_bytes(content)
    with pytest.raises(Unreadable, match="JSON"):
        read(str(file))


def test_a_file_past_the_limit_is_refused_by_its_size(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "MAX_MEGABYTES", 1)
    (file := tmp_path / "proof.json").write_text(json.dumps(RESCUE) + " " * 2**20)
    with pytest.raises(Unreadable, match="limit of 1 MB"):
        read(str(file))


def test_the_checker_stops_when_it_is_told_to():
    far = [0, 1, reading.MAX_TURN]
    cell = {"cell": far, "taken": [{"crowd": [far], "gates": [], "side": "after"}], "empty": []}
    asked = iter(range(100))
    endless = edited(RESCUE, ["claim", "horizon"], DROPPED) | {"proof": {"distress": [cell]}}
    endless["claim"]["status"] = "infeasible"
    endless["proof"]["lost"] = [cell]
    with pytest.raises(Unproved, match="out of time"):
        check(endless, Effort(lambda: next(asked) > 50))


def test_a_huge_table_is_refused_before_it_is_made():
    crowd = [{"at": "b", "count": 1, "priority": 1}] * 100
    step = {"prices": [0] * 100, "rate": "1", "until": reading.MAX_TURN}
    document = EVACUATION | {"scenario": TOWN | {"people": crowd}, "proof": {"distress": [step]}}
    document["claim"] = document["claim"] | {"lower_bound_exact": "1000000"}
    tracemalloc.start()
    try:
        assert "limit" in str(refusal(document))
        assert tracemalloc.get_traced_memory()[1] < 100 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("part", ["splits", "cuts"])
def test_wide_windows_are_not_piled_up(part):
    crowd = [{"at": "b", "count": 1, "priority": 1, "deadline": reading.MAX_TURN - 1}] * 250
    scenario = TOWN | {"people": crowd, "boarding": 3_000, "leave_behind": True}
    far = [[person, [reading.MAX_TURN] * 2] for person in range(250)]
    prices = {"prices": [0] * 250, "rate": "1", "until": 0, "penalties": [[cut, 1] for cut in range(20)]}
    steps = [prices]
    for _ in range(100 * (part == "splits")):
        steps = [{"split": 0, "turns": [0, None], "inside": steps, "outside": []}]
    proof = {"lost": steps, "cuts": [{"not_all": far, "because": []}] * 20}
    claim = dict.fromkeys(EVACUATION["claim"]) | {"status": "infeasible"}
    assert "limit" in str(refusal({"scenario": scenario, "plan": None, "claim": claim, "proof": proof}))


def test_the_folder_alone_is_a_checker(tmp_path):
    shutil.copytree(Path(certificate.__file__).parent, tmp_path / "certificate")
    for absent in ("emberplan", "numba"):  # they come first on the path
        (tmp_path / f"{absent}.py").write_text("raise SystemExit('not installed')")
    document = emberplan.certify("assignment", method="branch-and-price").document
    files = [document, edited(document, ["claim", "length"], 1), edited(document, ["proof"], DROPPED)]
    for code, content in enumerate(files):
        (tmp_path / "proof.json").write_text(json.dumps(content))
        command = [sys.executable, "-E", "-m", "certificate", "proof.json"]
        run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
        assert run.returncode == code
        assert (run.stdout + run.stderr).startswith(["proved", "not proved", "cannot be read"][code])


@pytest.mark.parametrize("name", ["town", "rescue"])
def test_a_certificate_that_an_earlier_release_wrote_passes(name):
    document = read(str(Path(__file__).parents[1] / "data" / "format-1" / "certificates" / f"{name}.json"))
    assert document["claim"]["status"].startswith("optimal")
    assert refusal(document) is None
