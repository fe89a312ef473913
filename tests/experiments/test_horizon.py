"""Horizon sweeps, against the known fronts and with faulty stand-ins."""

import csv
import signal
from fractions import Fraction
from functools import partial
from pathlib import Path
from xml.etree import ElementTree

import pytest
from rescue_truth import best_within, load_cases
from sweeps import quick_slice

from emberplan import Scenario, ScenarioError
from emberplan.checking.compiling import solve_compiled
from emberplan.core.claims import Claim, Outcome, Score
from emberplan.experiments.horizons.each_horizon import sweep_horizon
from emberplan.kinds import KINDS

CASES = [case for case in load_cases() if case.front is not None]


MAY_BE_EMPTY = ("reason", "first_feasible", "first_proving")


@pytest.mark.parametrize("case", quick_slice(CASES, 8), ids=lambda case: case.name)
def test_every_known_front(case):
    sweep = sweep_horizon(Scenario(name=case.name, kind="rescue", path="-", problem=case.problem))
    assert sweep.verdict == "agree"
    first, last = (case.front[0].length, case.front[-1].length) if case.front else (None, None)
    assert (sweep.first_feasible, sweep.first_optimal) == (first, last)
    horizons = range(max(first - 1, 0), last + 1) if case.front else []
    found = [(p.horizon, None if p.cost is None else Score(p.cost, p.length)) for p in sweep.points]
    assert found == [(horizon, best_within(case.front, horizon)) for horizon in horizons]


@pytest.mark.parametrize(
    ("arguments", "horizons", "first_feasible"),
    [
        ("--from 13 --to 14", [13, 14], 14),
        ("--from 14 --to 15", [14, 15], None),
        ("--from 16", [16, 17], None),
        ("--from 20", [20], None),
        ("--to 15", [13, 14, 15], 14),
        ("--to 0", [0], None),
        ("--from 12 --to 13", [12, 13], None),
    ],
)
def test_a_range_marks_only_what_is_proved(cli, arguments, horizons, first_feasible):
    finished = cli("horizon", "assignment", "--json", *arguments.split())
    [sweep] = finished.objects
    assert [point["horizon"] for point in sweep["points"]] == horizons
    assert (finished.code, sweep["first_feasible"], sweep["first_optimal"]) == (0, first_feasible, 17)


def test_table_and_csv_ignore_the_files_own_horizon(cli):
    text = cli("examples", "assignment").out + "horizon: 14\nname: =cmd"
    out = " ".join(cli("horizon", "-", "--csv", "a.csv", stdin=text).out.split())
    assert "13 no plan - agree" in out
    assert "first feasible 15 58/5 (11.6) 14 agree" in out
    assert "First feasible: 14 turns First optimal: 17 turns" in out
    rows = list(csv.DictReader(Path("a.csv").read_text().splitlines()))
    assert [row["cpsat_cost_exact"] for row in rows] == ["", "58/5", "58/5", "58/5", "166/15"]
    assert (rows[-1]["name"], rows[-1]["mark"]) == ("'=cmd", "first optimal")
    assert all(value for column, value in rows[-1].items() if not column.startswith(MAY_BE_EMPTY))


def test_an_unsolvable_map_and_a_bad_file(cli):
    finished = cli("horizon", "missing", "cut-off", "--plot", "a.png")
    assert (finished.code, "no plan exists" in finished.out, "missing" in finished.err) == (2, True, True)
    assert Path("a.png").read_bytes().startswith(b"\x89PNG")
    assert [sweep["verdict"] for sweep in cli("horizon", "missing", "tie", "--json").objects] == [
        "error",
        "agree",
    ]


PLANNING = KINDS["rescue"].planning
astar = partial(solve_compiled, PLANNING, PLANNING.methods[0].solve)


def wrong_at(horizon, claim):
    return lambda problem, options, budget: (
        claim if options.horizon == horizon else astar(problem, options, budget)
    )


@pytest.mark.parametrize(
    ("sides", "horizon", "outcome", "code", "marks"),
    [
        (["cpsat"], 14, Outcome.INFEASIBLE, 1, (None, None)),
        (["native", "cpsat"], 15, Outcome.INFEASIBLE, 1, (None, None)),
        (["cpsat"], 13, Outcome.UNKNOWN, 4, (None, 17)),
        (["native"], None, Outcome.UNKNOWN, 4, (14, None)),
    ],
)
def test_a_wrong_or_missing_proof(cli, stand_in, sides, horizon, outcome, code, marks):
    stand_in(**dict.fromkeys(sides, wrong_at(horizon, Claim(outcome))))
    finished = cli("horizon", "assignment", "--from", 13, "--json")
    [sweep] = finished.objects
    assert (finished.code, (sweep["first_feasible"], sweep["first_optimal"])) == (code, marks)
    assert [p["horizon"] for p in (*sweep["points"], sweep["unlimited"]) if p["verdict"] != "agree"] == [
        horizon
    ]


def test_a_crash_exits_1(cli, stand_in):
    stand_in(cpsat=lambda *_: 1 / 0)
    finished = cli("horizon", "tie")
    assert (finished.code, "ZeroDivisionError" in finished.out) == (1, True)


def test_ctrl_c_keeps_what_is_done(cli, stand_in):
    def interrupted_at_15(problem, options, budget):
        claim = astar(problem, options, budget)
        if options.horizon == 15:
            signal.raise_signal(signal.SIGINT)
        return claim

    stand_in(cpsat=interrupted_at_15)
    finished = cli("horizon", "assignment", "tie", "--json", "--csv", "a.csv", "--plot", "a.svg")
    [sweep] = finished.objects
    assert (finished.code, sweep["verdict"], sweep["first_feasible"]) == (130, "inconclusive", None)
    assert [Fraction(point["cost_exact"]) for point in sweep["points"]][-1] == Fraction(166, 15)
    assert len(Path("a.csv").read_text().splitlines()) == 4
    assert Path("a.svg").exists()


@pytest.mark.parametrize("command", ["horizon", "compare"])
def test_a_name_in_a_plot_stays_text(cli, command):
    text = 'kind: rescue\nmap: TP\nname: "$\\\\oops$ <b> 火\\e"'
    assert cli(command, "-", "--plot", "a.SVG", stdin=text).code == 0
    assert r"$\oops$ <b> 火\x1b" in [element.text for element in ElementTree.parse("a.SVG").iter()]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("horizon tie --from 5 --to 4", "greater than the last"),
        ("horizon tie --to 100001", "the limit of 100,000"),
        ("horizon tie --plot a.jpg", ".png or .svg"),
        ("horizon tie --csv a.svg --plot ./a.svg", "different names"),
        ("compare tie --csv nowhere/a.csv", "no folder nowhere"),
        ("compare . --csv map.txt", "another file"),
    ],
)
def test_bad_usage_is_refused_before_any_work(cli, arguments, cause):
    Path("map.txt").write_text("TP")
    finished = cli(*arguments.split())
    assert (finished.code, finished.out, cause in finished.err) == (2, "", True)


def test_the_api_refuses_a_bad_range():
    with pytest.raises(ScenarioError, match="first horizon"):
        sweep_horizon("tie", first=1.5)


def test_a_cheaper_plan_that_saves_fewer_refutes_nothing(cli):
    Path("far.yaml").write_text("kind: rescue\nmap: T.P\nleave_behind: true\n")
    sweep = sweep_horizon("far.yaml")
    assert (sweep.verdict, sweep.first_feasible, sweep.first_optimal) == ("agree", 1, 5)
    assert [point.lost for point in sweep.points] == [None, 1, 1, 1, 1, 0]
    assert "least lost" in cli("horizon", "far.yaml", "--from", "4", "--csv", "far.csv").out
    assert [row["lost"] for row in csv.DictReader(Path("far.csv").read_text().splitlines())] == ["1", "0"]
