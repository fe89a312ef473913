"""An exported model is read and solved by OR-Tools alone."""

import re
from fractions import Fraction
from pathlib import Path

import pytest
from facts import states
from ortools.sat import cp_model_pb2
from ortools.sat.python import cp_model


@pytest.mark.parametrize(
    ("arguments", "distress", "length"),
    [
        ("assignment --out a.pb", "166/15", 17),
        ("assignment --out a.pbtxt --horizon 16", "58/5", 14),
        ("assignment --out a.TXT --charge-pickup-turn", "68/5", 17),
        ("crossing --out a.pb", "259/12", 11),
        ("queue --out a.pbtxt", "0", 6),
    ],
)
def test_the_file_solves_to_the_known_optimum(cli, arguments, distress, length):
    [exported] = cli("export-model", *arguments.split(), "--json").objects
    assert (exported["horizon"] == length) == exported["holds_optimum"] == ("--horizon" not in arguments)
    data = Path(exported["file"]).read_bytes()
    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    is_binary = exported["file"].endswith(".pb")
    assert model.proto.parse_text_format(
        str(cp_model_pb2.CpModelProto.FromString(data)) if is_binary else data.decode()
    )
    solver.parameters.num_workers = 1
    assert solver.solve(model) == cp_model.OPTIMAL
    factor, *offset = map(Fraction, re.findall(r"[\d/]+", model.name))
    assert solver.objective_value == factor * (Fraction(distress) + sum(offset)) + length
    assert exported["variables"] == len(model.proto.variables)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("tie --out a.xml", ".pb for a binary model"),
        ("tie --out nowhere/a.pb", "no folder nowhere"),
        ("tie --out start.txt", "this may be a scenario"),
        ("cut-off --out a.pb", "there is no plan"),
        ("forest --out a.pb --time-limit 1e-9", "proved no optimum"),
        ("assignment --out a.pb --horizon 100000", "at the horizon 100000, the CP-SAT model would not fit"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(cli, arguments, cause):
    Path("start.txt").write_text("TP")
    finished = cli("export-model", *arguments.split())
    assert (finished.code, cause in finished.err) == (2, True)
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [("start.txt", "TP")]


def test_an_earlier_model_is_replaced_and_the_horizon_is_explained(cli):
    assert "3 turns, as given" in cli("export-model", "cut-off", "--horizon", 3, "--out", "a.txt").out
    assert states(cli("export-model", "tie", "--out", "a.txt").out, "6 turns … least … optimum")
