"""The benchmarks measure and judge truly. Speed itself is not tested here."""

import csv
import json
import pickle
import subprocess
import sys
from dataclasses import fields, replace
from fractions import Fraction
from pathlib import Path

import evacuation_truth
import pytest
import rescue_truth
from evacuation_scenarios import scenario_of
from facts import states
from task_truth import best_score

import emberplan
from emberplan.core.results import score_of
from emberplan.domains.rescue.compiler import compile_rescue

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"
sys.path.append(str(BENCHMARKS))

import certificates  # noqa: E402
import climb  # noqa: E402
import evacuation_evidence  # noqa: E402
import evacuation_ladder  # noqa: E402
import evacuation_latency  # noqa: E402
import evidence  # noqa: E402
import ladder_command  # noqa: E402
import report  # noqa: E402
import rescue_evidence  # noqa: E402
import rescue_ladder  # noqa: E402
from evacuation_baselines import pyvrp_rounds, routing  # noqa: E402
from measure import Answer, Run, run_function, run_process  # noqa: E402
from rescue_baselines import plain_cpsat, textbook_astar  # noqa: E402
from rescue_contestants import highs, textbook  # noqa: E402

CASES = {case.name: case for case in rescue_truth.load_cases()}
SAMPLE = [
    "assignment",
    "edge-two-regions",
    "edge-no-people",
    "crossing-02",
    "queue-02",
    "horizon-08",
    "tie-02",
]
KNOWN = climb.Scenario(Path("a1.yaml"), "a", "a1", cost=Fraction(10), length=5)


@pytest.fixture
def ladder_here(monkeypatch):
    """Runs a ladder's contestants in this process, since starting one for each is most of the cost."""

    def run_here(function, *arguments, kill_after):
        return Run(function(*arguments), 1, 1, 0)

    monkeypatch.setattr(ladder_command, "warm_up", lambda: None)
    monkeypatch.setattr(climb, "run_function", run_here)
    monkeypatch.setattr(evacuation_ladder, "run_function", run_here)


def answers_of_highs(contestants, paths):
    """From one process of its own, as its library may not share one with OR-Tools."""
    code = (
        f"import sys, pickle, {contestants} as all\n"
        "sys.stdout.buffer.write(pickle.dumps([all.highs(path, 60) for path in sys.argv[1:]]))"
    )
    return pickle.loads(subprocess.check_output([sys.executable, "-c", code, *paths], cwd=BENCHMARKS))


def saved(town, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(town), encoding="utf-8")
    return path


def score_in(answer):
    return None if answer.cost is None else (answer.lost, answer.cost, answer.length)


def record(name, answer, seconds=1.0):
    return climb.Record(name, KNOWN, Run(answer, seconds, seconds, 0))


@pytest.mark.parametrize("script", [rescue_evidence, evacuation_evidence])
def test_a_slice_of_the_evidence_agrees(script, capsys):
    assert script.main(["--count", "10", "--jobs", "1"]) == 0
    output = capsys.readouterr().out
    assert "| all | 10 | 10 | 0 | 0 | 0 |" in output
    assert "_within_horizon" in output


def test_the_evidence_mixes_sizes_and_horizons():
    drawn = [rescue_evidence.draw(number) for number in range(2000)]
    problems = [scenario.problem for _, scenario, _ in drawn]
    assert len(set(problems)) > 1900
    assert {len(problem.trucks) for problem in problems} == {1, 2, 3, 4, 5}
    assert max((problem.height, problem.width) for problem in problems) == (10, 12)
    assert 400 < sum(shortfall is not None for *_, shortfall in drawn) < 600


@pytest.mark.parametrize("verdict", [emberplan.Verdict.DISAGREE, emberplan.Verdict.ERROR])
def test_the_evidence_fails_on_a_fault_and_prints_a_file_that_reproduces_it(verdict, capsys, tmp_path):
    good = rescue_evidence.try_map(0, time_limit=60)
    charged = replace(good.scenario.problem, charge_pickup_turn=True)
    scenario = replace(good.scenario, horizon=9, problem=charged)
    bad = replace(good, scenario=scenario, check=replace(good.check, verdict=verdict))
    assert evidence.tally([good, bad], rescue_evidence.FAMILIES) == 1
    path = tmp_path / "finding.yaml"
    path.write_text(capsys.readouterr().out.partition("| family")[0], encoding="utf-8")
    assert emberplan.load(path) == replace(scenario, path=str(path))


@pytest.mark.parametrize("name", SAMPLE)
def test_textbook_astar_gives_the_reference_answer(name):
    answer, best = textbook_astar.solve(CASES[name].problem, 60), CASES[name].best
    assert (answer.status, answer.cost, answer.length) == ("optimal", best.cost, best.length)


@pytest.mark.parametrize("name", SAMPLE)
def test_plain_cpsat_gives_the_reference_answer_for_the_horizon_it_guessed(name):
    answer = plain_cpsat.solve(CASES[name].problem, 60)
    best = rescue_truth.best_within(CASES[name].front, int(answer.note.removeprefix("guessed horizon ")))
    assert (answer.status, answer.cost, answer.length) == ("optimal_within_horizon", best.cost, best.length)


@pytest.mark.slow
def test_highs_gives_the_least_distress_without_collisions(tmp_path):
    problems = {
        tmp_path / f"{name}.txt": CASES[name].problem
        for name in ("edge-two-regions", "crossing-02", "horizon-08", "tie-02")
    }
    for path, problem in problems.items():
        path.write_text("\n".join(problem.rows), encoding="utf-8")
    for answer, problem in zip(
        answers_of_highs("rescue_contestants", problems), problems.values(), strict=True
    ):
        assert answer.proved
        assert answer.cost == rescue_truth.optimum(problem, collisions=False).cost


def test_a_measured_run_brings_back_exact_figures():
    path = rescue_ladder.LADDER / "r01a-8x8-t2-p4.yaml"
    assert run_function(textbook, str(path), 60, kill_after=90).answer.cost == Fraction(19, 2)


@pytest.mark.usefixtures("ladder_here")
def test_the_ladder_command_writes_its_three_files(tmp_path, capsys):
    solvers = ["cpsat", "textbook"]
    assert rescue_ladder.main(["--rungs", "r01a", "--solvers", *solvers, "--out", str(tmp_path)]) == 0
    output = capsys.readouterr().out
    with (tmp_path / "runs.csv").open(encoding="utf-8", newline="") as file:
        rows = [(row["solver"], row["cost"], row["matches_expected"]) for row in csv.DictReader(file)]
    assert rows == [(solver, "19/2", "True") for solver in solvers]
    assert (tmp_path / "table.md").read_text(encoding="utf-8") == output
    assert (tmp_path / "proved.png").read_bytes().startswith(b"\x89PNG")


def test_every_ladder_map_has_a_row_of_expected_answers():
    listed = [scenario.path for scenario in rescue_ladder.load_ladder()]
    assert listed == sorted(rescue_ladder.LADDER.glob("*.yaml"))


def test_a_process_that_overruns_is_killed():
    assert run_process([sys.executable, "-c", "import time; time.sleep(600)"], 0.2).exit_code is None


def test_peak_memory_is_measured_for_each_child_alone():
    code = (  # run from a parent as small as the benchmarks' own
        "import sys, measure\n"
        "for size in (2**26, 1):\n"
        "    print(measure.run_process([sys.executable, '-c', f'b\"x\" * {size}'], 60).peak_mb)"
    )
    output = subprocess.check_output([sys.executable, "-c", code], cwd=BENCHMARKS)
    large, small = map(float, output.split())
    assert small < 64 < large < 128


def test_a_crash_is_recorded():
    assert run_function(highs, "no such file.yaml", 1, kill_after=60).answer.status == "crashed"


@pytest.mark.parametrize(
    ("answer", "matches"),
    [
        (Answer("optimal", "both", 10, 5, 10), True),
        (Answer("optimal", "cost", 10), True),
        (Answer("optimal", "both", 10, 6, 10), False),
        (Answer("optimal", "both", 11, 5), False),
        (Answer("feasible", "", 9, 5), False),
        (Answer("feasible", "", 10, 4), False),
        (Answer("feasible", "", 12, 5, 11), False),
        (Answer("feasible", "", 12, 4, 9), None),
        (Answer("infeasible"), False),
        (Answer("unknown"), None),
    ],
)
def test_answers_are_held_against_the_known_optimum(answer, matches):
    assert record("any", answer).matches is matches
    assert record("any", answer).proved == bool(matches)


@pytest.mark.parametrize(("never_gives_up", "tried"), [(False, "a1 a1 a2 b1"), (True, "a1 a1 a2 a3 b1")])
def test_a_contestant_leaves_a_family_after_a_rung_with_no_proof(never_gives_up, tried, monkeypatch):
    def only_easy_maps(solve, path, time_limit, kill_after):
        return Run(Answer("optimal", "both", 10, 5) if path == "easy" else Answer("unknown"), 1, 1, 0)

    monkeypatch.setattr(climb, "run_function", only_easy_maps)
    maps = [("a1", "easy"), ("a1", "hard"), ("a2", "hard"), ("a3", "easy"), ("b1", "hard")]
    ladder = [climb.Scenario(Path(name), rung[0], rung) for rung, name in maps]
    records = climb.climb(climb.Contestant("any", highs, never_gives_up), ladder, 1)
    assert [record.scenario.rung for record in records] == tried.split()


def test_the_time_ratio_is_stated_only_as_far_as_it_was_measured():
    proof, nothing = Answer("optimal", "both", 10, 5), Answer("unknown")

    def ratio(*answers):
        records = map(record, ("ours", "peer"), answers, (1.0, 4.0))
        return report.time_ratio(list(records), "ours", "peer", [KNOWN.path])

    assert ratio(proof, proof).startswith("0.25")
    assert ratio(proof, nothing).startswith("at most 0.25")
    assert ratio(nothing, proof).startswith("none")
    assert ratio(proof).startswith("not measured")


@pytest.mark.parametrize("number", range(13))
def test_a_slice_of_the_evidence_with_rules_matches_a_brute_force(number):
    trial = rescue_evidence.try_map(number, 60, ["all"], has_rules=True)
    assert trial.check.verdict == "agree"
    problem = trial.scenario.problem
    if problem.height * problem.width <= 20 and len(problem.trucks) <= 3:
        truth = best_score(compile_rescue(problem).task, trial.scenario.horizon)
        assert score_of(trial.check.results[0]) == truth


def test_a_missed_target_and_proofs_that_differ_fail_the_ladder():
    def failures(*answers):
        hard = climb.Scenario(Path("few1a.yaml"), "few", "few1")
        runs = zip(("astar", "cpsat"), (Run(answer, 1, 1, 0) for answer in answers), strict=True)
        return rescue_ladder.failures([climb.Record(name, hard, run) for name, run in runs], "hard")

    proof = Answer("optimal", "both", 10, 5)
    assert failures(proof, proof) == []
    assert failures(proof, replace(proof, lost=1)) == ["cpsat on few1a contradicts another proof"]
    assert failures(Answer("feasible"), proof) == ["astar on few1a misses its target"]


def test_the_towns_of_the_evidence_differ_and_a_finding_reads_back(tmp_path):
    drawn = [evacuation_evidence.draw(number)[1] for number in range(40)]
    assert len({(town.problem.roads, town.problem.groups) for town in drawn}) == 40
    for town in [*drawn[:5], *(evacuation_evidence.draw(number, True)[1] for number in range(10))]:
        check = emberplan.CheckResult(name=town.name, path="", verdict=emberplan.Verdict.DISAGREE)
        path = tmp_path / "finding.yaml"
        path.write_text(evidence.describe(evidence.Trial("any", town, check)), encoding="utf-8")
        read = emberplan.load(path).problem
        assert all(getattr(read, one.name) == getattr(town.problem, one.name) for one in fields(read))


@pytest.mark.slow
def test_highs_gives_an_evacuation_the_brute_force_answer(tmp_path):
    towns = [evacuation_truth.random_town(seed, most_groups=4) for seed in range(12)]
    paths = [saved(town, tmp_path / f"{number}.yaml") for number, town in enumerate(towns)]
    answers = answers_of_highs("evacuation_contestants", paths)
    assert all(answer.proved for answer in answers)
    assert list(map(score_in, answers)) == list(map(evacuation_truth.best_score, towns))


@pytest.mark.parametrize(("peer", "efforts"), [(routing, (1, 60)), (pyvrp_rounds, (0, 1))])
@pytest.mark.slow
def test_a_routing_library_betters_the_greedy_plan_and_never_the_best(peer, efforts):
    greedy = reached = 0
    for town, best in [case for case in evacuation_truth.load_cases().values() if case[1]][::5]:
        first, last = (score_in(peer.solve(scenario_of(town), 2, effort)) for effort in efforts)
        assert last is None or best <= last <= (first or last)
        greedy, reached = greedy + (first == best), reached + (last == best)
    assert reached > greedy


@pytest.mark.usefixtures("ladder_here")
@pytest.mark.parametrize(("error", "exit_code"), [(0, 0), (1, 1)])
def test_the_evacuation_ladder_holds_answers_against_the_expected(
    error, exit_code, tmp_path, monkeypatch, capsys
):
    town, (lost, distress, length) = evacuation_truth.load_cases()["seats-1"]
    for name in ("ladder/e01a.yaml", "places/ridge.yaml"):
        saved(town, tmp_path / "evacuation" / name)
    expected = f"name,lost,distress,length\ne01a,{lost + error},{distress},{length}\n"
    (tmp_path / "evacuation/ladder/expected.csv").write_text(expected, encoding="utf-8")
    monkeypatch.setenv("EMBERPLAN_REFERENCE_DATA", str(tmp_path))
    monkeypatch.setattr(report, "plot", lambda *_: None)
    assert evacuation_ladder.main(["--solvers", "astar", "--out", str(tmp_path)]) == exit_code
    output = capsys.readouterr().out
    assert f"| ridge | **{lost} / {distress} / {length}** |" in output
    assert "ridge: compiled from its raw files" in output


@pytest.mark.usefixtures("ladder_here")
@pytest.mark.parametrize(("error", "exit_code"), [(0, 0), (-1, 1), (1, 1)])
def test_a_tour_is_held_against_the_published_value(error, exit_code, tmp_path, monkeypatch, capsys):
    cases = evacuation_truth.load_cases().values()
    town, distress = next((town, best[1]) for town, best in cases if best and not best[0])
    saved(town, tmp_path / "evacuation/latency/town9.yaml")
    expected = f"name,offset,distress\ntown9,2,{distress + error}\n"
    (tmp_path / "evacuation/latency/expected.csv").write_text(expected, encoding="utf-8")
    monkeypatch.setenv("EMBERPLAN_REFERENCE_DATA", str(tmp_path))
    monkeypatch.setattr(report, "plot", lambda *_: None)
    assert evacuation_latency.main(["--solvers", "astar", "--out", str(tmp_path)]) == exit_code
    assert (f"**{distress - 2}**" in capsys.readouterr().out) == (not error)


@pytest.mark.usefixtures("ladder_here")
def test_peers_sit_out_the_families_that_they_leave_out():
    peer = climb.Contestant("peer", lambda *_: Answer("feasible"), leaves_out=evacuation_ladder.REAL_FLEETS)
    rungs = [climb.Scenario(Path(name), name, name) for name in ("fleet-ladder", "ladder", "maldon")]
    assert [record.scenario.family for record in climb.climb(peer, rungs, 1)] == ["ladder"]


@pytest.mark.parametrize(
    ("rung", "ours", "peer", "failure"),
    [
        ("f06", {}, {}, None),
        ("f06", {"cost": 105}, {"cost": 105}, "astar on town … 4% … bound"),
        ("maldon", {}, {}, "astar on town … 2% … bound"),
        ("f06", {}, {"lost": 3, "cost": 1}, None),
        ("f06", {}, {"lost": 1, "cost": 999}, "astar on town … worse … routing"),
        ("f06", {}, {"length": 8}, "astar on town … worse … routing"),
        ("f06", {}, {"status": "crashed", "cost": None}, "routing on town crashed"),
        ("f06", {"lost_bound": 1}, {}, "astar on town … not prove lost"),
        ("e08", {}, {}, "astar on town … 1.5% … bound"),
        ("e06", {}, {}, "astar on town misses"),
        ("paradise", {}, {}, "astar on town misses"),
    ],
)
def test_each_evacuation_target_can_fail(rung, ours, peer, failure):
    town = climb.Scenario(Path("town.yaml"), "any", rung)
    plan = Answer("feasible", cost=103, length=9, bound=100, lost=2, lost_bound=2)
    records = [
        climb.Record(name, town, Run(replace(plan, **changes), 1, 1, 0))
        for name, changes in (("astar", ours), ("routing", peer))
    ]
    failures = evacuation_ladder.failures(records, {})
    for found, facts in zip(failures, [failure] if failure else [], strict=True):
        assert states(found, facts)


@pytest.mark.parametrize(
    ("status", "seconds", "count"), [("compiled", 9, 0), ("compiled", 10, 1), ("crashed", 1, 1)]
)
def test_a_town_must_be_compiled_in_time(status, seconds, count):
    assert len(list(evacuation_ladder.failures([], {"town": Run(Answer(status), seconds, 0, 0)}))) == count


@pytest.mark.slow
def test_a_certificate_is_written_and_checked_in_processes_of_their_own(tmp_path):
    path = BENCHMARKS / "ladder" / "r01a-8x8-t2-p4.yaml"
    row = certificates.measure("ladder", path, tmp_path / "certificate.json", 60)
    assert (row["Claim"], row["Target"]) == ("optimal", "met")
