"""The commands and the Python API, with the real solvers where the answer matters."""

import json
import re
import shlex
from fractions import Fraction
from pathlib import Path

import pytest
from sweeps import slow

import emberplan
from emberplan.core.claims import Claim, Outcome
from emberplan.ui.cli.app import app_for

PLAN = ("ULLDDLLLLL", "RRRRRRRRLLLLLLLLL")
EXAMPLES = {
    "walls": ("26", 19),
    "two-exits": ("25/2", 9),
    "spreading-fire": ("12", 12),
    "burn-table": ("3", 11),
    "priorities": ("24", 12),
    "deadlines": ("12", 12),
    "leave-behind": ("71/10", 10),
    "no-following": ("10", 13),
    "constraints": ("1047/35", 24),
    "assignment": ("166/15", 17),
    "crossing": ("259/12", 11),
    "cut-off": (None, None),
    "depot": ("175/2", 23),
    "forest": ("4108/63", 24),
    "queue": ("0", 6),
    "start": ("166/15", 17),
    "tie": ("5", 6),
    "trade-off": ("85/2", 26),
    "parking-3": (None, None),
    **{f"parking-{size}": ("0", None) for size in (4, 6, 8, 50)},
}
COMMANDS = [command.callback.__name__.replace("_", "-") for command in app_for([]).registered_commands]
STUDIES = {
    "audit",
    "check",
    "compare",
    "horizon",
    "needs",
    "simulate",
    "sweep",
}  # with long examples


def words(text):
    return " ".join(text.split())


@pytest.mark.parametrize("solver", ["astar", "cpsat"])
def test_solve_json(cli, solver):
    finished = cli("solve", "assignment", "--solver", solver, "--json", "--out", "result.json")
    [result] = finished.objects
    expected = {
        "format": 1,
        "name": "assignment",
        "kind": "rescue",
        "solver": solver,
        "status": "optimal",
        "cost": 166 / 15,
        "cost_exact": "166/15",
        "length": 17,
        "lower_bound": 166 / 15,
        "lower_bound_exact": "166/15",
        "horizon": None,
        "reason": None,
    }
    assert expected.items() <= result.items()
    assert max(map(len, result["plan"])) == 17
    assert (result["expanded"] is None) == (result["proof_horizon"] is not None) == (solver == "cpsat")
    assert result["seconds"] > 0
    assert (finished.code, finished.err) == (0, "")
    assert Path("result.json").read_text() == finished.out


@pytest.mark.parametrize(
    ("arguments", "code", "status", "cost", "reason"),
    [
        ("assignment --horizon 14", 0, "optimal_within_horizon", "58/5", None),
        ("assignment --horizon 99 --time-limit 0", 0, "optimal_within_horizon", "166/15", None),
        ("assignment --horizon 13", 3, "infeasible_within_horizon", None, "horizon"),
        ("assignment --horizon 0", 3, "infeasible_within_horizon", None, "horizon"),
        ("assignment --heuristic nearest", 0, "optimal", "166/15", None),
        ("start --charge-pickup-turn", 0, "optimal", "68/5", None),
        ("cut-off", 3, "infeasible", None, "the person at (2, 5)"),
        ("cut-off --solver cpsat --horizon 50", 3, "infeasible_within_horizon", None, "the truck at (0, 5)"),
    ],
)
def test_statuses_and_exit_codes(cli, arguments, code, status, cost, reason):
    finished = cli("solve", *arguments.split(), "--json")
    [result] = finished.objects
    assert (finished.code, result["status"], result["cost_exact"]) == (code, status, cost)
    assert result["reason"] is None if reason is None else reason in result["reason"]


def test_the_horizon_option_overrides_the_files(cli):
    Path("a.yaml").write_text("kind: rescue\nmap: .T\nhorizon: 2\n")
    assert cli("solve", "a.yaml", "--json").objects[0]["horizon"] == 2
    assert cli("solve", "a.yaml", "--horizon", 0).code == 3


def test_solve_reads_start_txt_by_default_and_never_the_bundled_one(cli):
    missing = cli("solve")
    assert missing.code == 2
    assert "start.txt: no such file" in missing.err
    Path("start.txt").write_text("TP\n")
    assert cli("solve", "--json").objects[0]["plan"] == ["RLL"]


@pytest.mark.parametrize("name", ["assignment", "start"])
def test_an_example_can_be_piped_back(cli, name):
    [result] = cli("solve", "-", "--json", stdin=cli("examples", name).out).objects
    assert (result["name"], result["cost_exact"]) == ("stdin", "166/15")


@pytest.mark.slow
def test_every_example_is_listed_and_has_its_known_answer(cli):
    rows = [line.split() for line in cli("examples").out.splitlines()[1:]]
    listed = [name for name, kind, *_ in rows if kind in ("rescue", "parking")]
    assert sorted(listed) == sorted(EXAMPLES)
    finished = cli("check", *listed, "--json")
    assert finished.code == 0
    for checked in finished.objects:
        answers = [
            (result["solver"], result["cost_exact"], result["length"]) for result in checked["results"]
        ]
        native = "min-conflicts" if checked["name"].startswith("parking") else "astar"
        assert answers == [(solver, *EXAMPLES[checked["name"]]) for solver in (native, "cpsat")]


def test_the_text_of_a_solution(cli, stand_in):
    stand_in(native=lambda *_: Claim(Outcome.OPTIMAL, PLAN, expanded=1234, proof="By trying."))
    text = words(cli("solve", "assignment").out)
    assert "start (1, 6) (3, 0) 1 U (0, 6) R (3, 1)" in text
    assert "3 L (0, 4) P1 R (3, 3)" in text
    assert "10 L exit L (3, 6) 11 - L (3, 5)" in text
    assert "1 (0, 4) 1 3 4/3 8/3 (2.6667) 2 (3, 8) 2 8 6/5 42/5 (8.4)" in text
    assert "Total distress: 166/15 (11.0667) Length: 17 turns" in text
    assert "Nodes expanded: 1,234 Proof: By trying." in text


@pytest.mark.parametrize(
    ("flags", "after_pickup"), [([], "3/2 (1.5)"), (["--charge-pickup-turn"], "3")], ids=["free", "charged"]
)
def test_the_trace_draws_every_state(cli, flags, after_pickup):
    text = cli("solve", "-", "--trace", *flags, stdin="T.P.F").out
    assert re.findall(r"\|(.*)\|", text) == ["T.P.F", ".TP.F", "..T.F", ".T..F", "T...F", "....F"]
    assert re.findall(r"Turn \d: distress (.*)", text) == ["0", "3/2 (1.5)", *[after_pickup] * 4]


def test_a_trace_leaves_the_json_whole(cli):
    finished = cli("solve", "tie", "--trace", "--json")
    assert json.loads(finished.out)["length"] == 6
    assert "Turn 6" in finished.err


def test_a_large_fleet_is_printed_whole_and_fits_the_screen(cli, stand_in):
    plan = tuple("W" * truck + "L" for truck in range(64))
    stand_in(native=lambda *_: Claim(Outcome.FEASIBLE, plan))
    text = cli("solve", "-", stdin="T\n" * 64).out
    assert text.count("L exit") == 64
    assert text.count("W (") == sum(range(64))
    assert max(map(len, text.splitlines())) <= 100


def test_a_solver_that_stops_early(cli, stand_in):
    stand_in(native=lambda *_: Claim(Outcome.FEASIBLE, PLAN, lower_bound=Fraction(83, 15), reason="no time"))
    finished = cli("solve", "assignment")
    assert finished.code == 0
    assert "Lower bound: 83/15 (5.5333), a gap of 50.00%" in words(finished.out)
    stand_in(native=lambda *_: Claim(Outcome.UNKNOWN, reason="no time"))
    finished = cli("solve", "assignment")
    assert finished.code == 4
    assert "Reason: no time" in words(finished.out)


def test_check_walks_folders_and_goes_on_after_a_bad_file(cli):
    files = {"a.txt": "TX", "deep/b.YAML": "kind: rescue\nmap: TP", ".hidden/c.txt": "?", "notes.md": "?"}
    for name, text in files.items():
        Path("maps", name).parent.mkdir(parents=True, exist_ok=True)
        Path("maps", name).write_text(text)
    finished = cli("check", "maps", "--json")
    assert [(checked["path"], checked["verdict"]) for checked in finished.objects] == [
        ("maps/a.txt", "error"),
        ("maps/deep/b.YAML", "agree"),
    ]
    assert finished.code == 2
    assert "maps/a.txt: line 1: cell (0, 1)" in finished.err
    assert cli("check", "maps").out.endswith("2 scenarios: 1 agree, 1 error\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("solve tie --solver magic", "the solvers are: astar, cpsat"),
        ("solve tie --heuristic magic", "the heuristics are: tours, nearest, zero, prices"),
        ("solve tie --solver cpsat --heuristic zero", "takes no heuristic"),
        ("solve tie --horizon -1", "the horizon must be"),
        ("solve tie --horizon 100001", "the limit of 100,000"),
        ("solve tie --time-limit -1", "the time limit must be"),
        ("solve tie --time-limit nan", "the time limit must be"),
        ("solve tie --seed 2147483648", "the seed must be"),
        ("solve tie --out nowhere/result.json", "there is no folder nowhere"),
        ("solve tie --out .", "this is a folder"),
        ("solve -", "stdin: the map is empty"),
        ("check .", "the folder holds no scenario"),
        ("check", "Missing argument"),
        ("examples magic", "assignment, burn-table"),
    ],
)
def test_bad_usage(cli, arguments, cause):
    finished = cli(*arguments.split())
    assert finished.code == 2
    assert cause in finished.err


@pytest.mark.parametrize("command", ["solve", "check"])
def test_a_name_stays_text(cli, command):
    out = cli(command, "-", stdin='kind: rescue\nmap: T\nname: "[bold]é\\e[2J"').out
    assert r"[bold]é\x1b[2J" in out


@pytest.mark.parametrize("command", ["", *(slow(name) if name in STUDIES else name for name in COMMANDS)])
def test_help_has_examples_that_work(cli, command):
    examples = re.findall(r"^ +emberplan ([^>\n]*)", cli(*command.split(), "--help").out, re.MULTILINE)
    assert examples
    Path("mine.py").write_text("def estimate(state):\n    return 0\n")
    Path("start.txt").write_text("TP")
    Path("answer.txt").write_text("ULLDDLLLLL\nRRRRRRRRLLLLLLLLL")
    Path("handed-in").mkdir()
    Path("handed-in/one.txt").write_text("RLL")
    if command == "grade":
        for name, text in (("maps/one.txt", "TP"), ("class/student-01/one.txt", "RLL")):
            Path(name).parent.mkdir(parents=True)
            Path(name).write_text(text)
    assert [cli(*shlex.split(example)).code for example in examples] == [
        130 if command == "edit" else 0
    ] * len(examples)


def test_version(cli):
    assert re.fullmatch(r"emberplan \d+\.\d+\.\d+(\.dev\d+)?\n", cli("--version").out)


def test_the_api_takes_a_path_a_name_or_a_scenario_and_prints_nothing(tmp_path, capfd):
    file = tmp_path / "tie.txt"
    file.write_text("PTPP")
    for scenario in (file, str(file), "tie", emberplan.load(file)):
        result = emberplan.solve(scenario)
        assert (result.status, result.cost, result.length) == (emberplan.Status.OPTIMAL, Fraction(5), 6)
        assert emberplan.check(scenario).verdict is emberplan.Verdict.AGREE
    assert json.loads(json.dumps(result.to_dict())) == result.to_dict()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("job", [emberplan.solve, emberplan.check])
@pytest.mark.parametrize(
    "options",
    [{"horizon": 1.5}, {"horizon": True}, {"time_limit": "3"}, {"seed": -1}, {"heuristic": "magic"}],
)
def test_the_api_refuses_bad_options(job, options):
    with pytest.raises(emberplan.ScenarioError):
        job("tie", **options)


def test_check_tells_namesakes_apart_by_path(cli):
    for folder in ("one", "two"):
        Path("class", folder).mkdir(parents=True)
        Path("class", folder, "start.txt").write_text("T.P")
    rows = cli("check", "class", "tie").out.splitlines()[1:4]
    assert [row.split()[0] for row in rows] == ["class/one/start.txt", "class/two/start.txt", "tie"]


@pytest.mark.parametrize("command", ["solve", "export-model"])
def test_out_replaces_earlier_output_but_never_a_scenario(cli, command):
    for name in ("mine.yaml", "start.txt"):
        Path(name).write_text("T.P")
        assert cli(command, "tie", "--out", name).code == 2
        assert Path(name).read_text() == "T.P"
    assert [cli(command, "tie", "--out", "out.txt").code for _ in range(2)] == [0, 0]
