"""Parking through the commands and the functions, as users meet it."""

import json
from pathlib import Path

import pytest

import emberplan
from emberplan.checking.settings import Settings, Watcher
from emberplan.checking.solving import solve_for_proof


def scenario(size):
    Path(f"{size}.yaml").write_text(f"kind: parking\nsize: {size}\n")
    return f"{size}.yaml"


def grade(cli, text, *options, file="parking-4"):
    Path("plan.txt").write_text(text, encoding="utf-8")
    [row] = cli("verify", file, "plan.txt", "--json", *options).objects
    return row


def test_solve_as_json_and_as_a_function(cli):
    [found] = cli("solve", "parking-8", "--json", "--seed", 4, "--start", "greedy", "--tries", 9).objects
    assert [found[key] for key in ("solver", "status", "cost", "length")] == [
        "min-conflicts",
        "optimal",
        0,
        None,
    ]
    same = emberplan.solve("parking-8", seed=4, start="greedy", tries=9)
    assert (found["plan"], found["steps"]) == (list(same.plan), same.steps)


def test_only_cpsat_proves_that_there_is_no_plan(cli):
    assert cli("solve", "parking-3", "--restarts", 0).code == 4
    assert cli("solve", "parking-3", "--solver", "cpsat").code == 3
    assert solve_for_proof(emberplan.load("parking-3"), Settings(tries=1), Watcher()).status == "infeasible"


def test_verdicts(cli):
    finished = cli("check", *map(scenario, (1, 2, 3, 4, 6)), "parking-50")
    assert (finished.code, finished.out.count("min-conflicts gave up, and CP-SAT proves")) == (0, 2)
    assert emberplan.check("parking-50", tries=0, restarts=0).verdict == "inconclusive"
    assert "would not fit" in emberplan.check(scenario(700)).reason
    timed_out = emberplan.check("parking-3", tries=10**15, time_limit=0.3)
    assert (timed_out.verdict, timed_out.results[1].status) == ("inconclusive", "infeasible")


def test_a_log_is_reused_only_under_the_same_limits(cli):
    for options, records in (((), 1), ((), 1), (("--tries", 0), 2), (("--tries", 0), 2)):
        cli("check", "parking-8", "--out", "a.jsonl", *options)
        assert len(Path("a.jsonl").read_text().splitlines()) == records
    assert cli("check", "parking-50", "--out", "b.jsonl", "--tries", 0).code == 4
    assert cli("check", "parking-50", "--out", "b.jsonl").code == 0


def test_compare_gives_the_limits_to_the_solver_that_takes_them(cli):
    runs = cli("compare", "parking-50", "--tries", 2, "--restarts", 1, "--json").objects
    assert [(run["status"], run["steps"]) for run in runs] == [("unknown", 4), ("optimal", None)]
    assert "repairs" in cli("compare", "parking-8").out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("solve parking-8 --horizon 3", "has no horizon"),
        ("check parking-8 --horizon 3", "has no horizon"),
        ("compare parking-8 --horizon 3", "has no horizon"),
        ("solve parking-8 --solver cpsat --tries 3", "cpsat does not take the option 'tries'"),
        ("solve tie --start greedy", "astar does not take the option 'start'"),
        ("compare tie --restarts 0", "no rescue solver takes the option 'restarts'"),
        ("solve parking-8 --start best", "random or greedy"),
        ("solve parking-8 --tries -1", "number of tries"),
        ("solve parking-8 --heuristic zero", "takes no heuristic"),
        ("generate parking --size 3", "has no plan"),
        ("generate parking --size 8 --unsolvable", "has a plan"),
        ("generate parking --size 0", "from 1 to"),
    ],
)
def test_bad_options(cli, command, message):
    finished = cli(*command.split())
    assert (finished.code, message in finished.out + finished.err) == (2, True)


@pytest.mark.parametrize(
    ("keys", "message"),
    [("size: 0", "at least 1"), ("size: 10000001", "10,000,000"), ("size: 8\nhorizon: 2", "no horizon")],
)
def test_bad_scenarios(cli, keys, message):
    finished = cli("solve", "-", stdin=f"kind: parking\n{keys}")
    assert (finished.code, message in finished.err) == (2, True)


def test_a_huge_board_is_summarised_and_written_whole(cli):
    file = scenario(200_000)
    shown = cli("solve", file, "--trace", "--out", "a.json").out
    assert len(shown) < 3000
    assert "The trace stops here" in shown
    assert sorted(json.loads(Path("a.json").read_text())["plan"]) == list(range(200_000))
    assert cli("verify", file, "a.json").code == 0
    assert "only a summary" in grade(cli, shown, file=file)["reason"]


@pytest.mark.parametrize("size", [1, 4, 12, 50])
@pytest.mark.parametrize("options", [(), ("--trace",), ("--json",)])
def test_our_output_is_read_back(cli, size, options):
    assert grade(cli, cli("solve", scenario(size), *options).out, file=scenario(size))["valid"]


def test_our_drawing_alone_is_read_back(cli):
    drawing = cli("solve", scenario(12)).out.partition("Columns")[0]
    assert grade(cli, drawing, file=scenario(12))["valid"]


def test_stated_conflicts_are_checked(cli):
    assert [grade(cli, f"1 3 0 2\nconflicts: {count}")["verdict"] for count in (0, 2)] == [
        "optimal",
        "misstated",
    ]


def test_a_given_origin_is_obeyed(cli):
    assert [grade(cli, "2 4 1 3", "--origin", origin)["valid"] for origin in (0, 1)] == [False, True]


@pytest.mark.parametrize("solvable", [True, False])
def test_generated_files(cli, solvable):
    made = emberplan.generate("parking", count=8 if solvable else 2, solvable=solvable, out="lots")
    assert [emberplan.load(one.path).problem for one in made] == [one.problem for one in made]
    assert len({one.problem for one in made}) > 1
    assert {emberplan.solve(one).plan is not None for one in made} == {solvable}


def test_export_model(cli):
    [exported] = cli("export-model", "parking-8", "--out", "a.pbtxt", "--json").objects
    assert exported["variables"] == Path("a.pbtxt").read_text().count("ccv_") == 64


def test_no_solution_is_the_right_answer_for_three(cli):
    Path("answer.txt").write_text("no solution")
    [graded] = cli("verify", "parking-3", "answer.txt", "--json").objects
    assert (graded["verdict"], graded["valid"]) == ("optimal", True)
