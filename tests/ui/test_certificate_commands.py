"""Writing and checking certificates, and the verdict that rests on one."""

import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

import emberplan
from emberplan.checking.certifying import certify_scenario
from emberplan.checking.compiling import compiled_of
from emberplan.checking.settings import Settings, Watcher
from emberplan.core.claims import Claim, Node, Outcome
from emberplan.kinds import KINDS

YARD = {"kind": "rescue", "name": "yard", "map": ["P.T..P", "..F...", "P....."]}
LANE = {
    "kind": "evacuation",
    "people": [{"at": "a", "count": 2}, {"at": "b", "count": 1}],
    "trucks": [{"at": "hall", "seats": 2}],
    "shelters": ["hall"],
    "roads": [{"from": "hall", "to": "a", "seconds": 60}, {"from": "a", "to": "b", "seconds": 120}],
}


@pytest.fixture
def yard(cli):
    Path("yard.yaml").write_text(json.dumps(YARD))
    return "yard.yaml"


@pytest.fixture
def altered(monkeypatch):
    """altered(METHOD, change) passes each claim of a rescue's method through `change`."""

    def install(name, change):
        kind = KINDS["rescue"]
        methods = tuple(
            replace(one, solve=lambda *given, real=one.solve: change(real(*given)))
            if one.name == name
            else one
            for one in kind.planning.methods
        )
        monkeypatch.setitem(KINDS, "rescue", replace(kind, planning=replace(kind.planning, methods=methods)))

    return install


@pytest.fixture
def stuck_cpsat(monkeypatch):
    kind = KINDS["rescue"]
    stuck = replace(kind.planning.methods[-1], solve=lambda *_: Claim(Outcome.UNKNOWN, reason="too large"))
    methods = (*kind.planning.solvers["astar"], stuck)
    monkeypatch.setitem(KINDS, "rescue", replace(kind, planning=replace(kind.planning, methods=methods)))


def without_proof(claim):
    return replace(claim, certificate={})


def stored(file="proof.json"):
    return json.loads(Path(file).read_text())


def edit(change):
    document = stored()
    change(document)
    Path("proof.json").write_text(json.dumps(document))


@pytest.mark.parametrize("scenario", [YARD, LANE], ids=lambda one: one["kind"])
@pytest.mark.parametrize("method", [None, "a-star"])
def test_a_certificate_holds_the_result_and_passes(cli, scenario, method):
    Path("a.yaml").write_text(json.dumps(scenario))
    options = ("--method", method) if method else ()
    [result] = cli("solve", "a.yaml", "--certificate", "proof.json", "--json", *options).objects
    assert (result["method"], result["status"]) == (method or "branch-and-price", "optimal")
    assert result["certificate"] == {"claim": stored()["claim"], "why_weaker": None}
    assert stored()["claim"].items() <= result.items()
    assert stored()["plan"] == result["plan"]
    assert [stored()["scenario"]] == cli("compile", "a.yaml", "--json").objects
    finished = cli("check-certificate", "proof.json", "a.yaml", "--json")
    assert (finished.code, finished.objects[0]["claim"]) == (0, stored()["claim"])
    assert cli("verify", "a.yaml", "proof.json", "--json").objects[0]["verdict"] == "optimal"


def test_no_plan_within_a_given_horizon_is_certified_for_that_horizon(cli, yard):
    assert cli("solve", yard, "--horizon", 5, "--certificate", "proof.json").code == 3
    assert (stored()["claim"]["status"], stored()["claim"]["horizon"]) == ("infeasible_within_horizon", 5)
    assert "horizon" not in stored()["scenario"]
    finished = cli("check-certificate", "proof.json", yard)
    assert finished.code == 0
    assert "no plan of at most 5 turns" in finished.out
    assert "longer plans" in finished.out


def test_a_proof_that_shows_less_claims_less_and_says_so(cli, yard, altered):
    altered("branch-and-price", without_proof)
    [result] = cli("solve", yard, "--certificate", "proof.json", "--json").objects
    assert (result["status"], stored()["claim"]["status"]) == ("optimal", "feasible")
    assert Fraction(stored()["claim"]["lower_bound_exact"]) < Fraction(result["cost_exact"])
    assert result["certificate"]["why_weaker"]
    assert "less than the result" in cli("solve", yard, "--certificate", "proof.json").out
    finished = cli("check-certificate", "proof.json")
    assert (finished.code, "that the plan is the best" in finished.out) == (0, True)


def test_an_interrupted_run_has_a_certificate_that_passes():
    watcher = Watcher()
    watcher.interrupt.set()
    made = certify_scenario(emberplan.load(YARD), None, Settings(), watcher)
    assert made.claim["status"] == "unknown"
    assert emberplan.check_certificate(made, YARD).proved


def test_methods_that_contradict_each_other_are_a_fault(cli, yard, altered):
    altered("a-star", lambda claim: Claim(Outcome.INFEASIBLE))
    assert cli("solve", yard, "--method", "a-star", "--certificate", "proof.json").code == 1
    assert not Path("proof.json").exists()


def test_a_plan_that_the_checker_refuses_is_a_fault(cli, yard, monkeypatch):
    kind = KINDS["rescue"]
    blind = replace(kind.planning, referee=lambda *given: replace(kind.planning.referee(*given), length=1))
    first, prover, *_ = blind.methods
    unscored = replace(prover, solve=lambda *given: replace(prover.solve(*given), score=None))
    monkeypatch.setitem(KINDS, "rescue", replace(kind, planning=replace(blind, methods=(first, unscored))))
    finished = cli("solve", yard, "--certificate", "proof.json")
    assert (finished.code, "the checker refuses" in finished.err) == (1, True)


@pytest.mark.parametrize(
    ("other", "difference"),
    [
        (YARD | {"name": "elsewhere"}, None),
        (YARD | {"following": False}, "following is true"),
        (YARD | {"horizon": 50}, "horizon is absent"),
        (YARD | {"map": ["P.T..P", "...F..", "P....."]}, "map[1]"),
        (YARD | {"people": [{"row": 0, "col": 5, "priority": 2}]}, "people[1].priority is 1"),
        ("hill", "kind"),
    ],
)
def test_another_scenario_is_told_by_its_first_difference(other, difference):
    checked = emberplan.check_certificate(emberplan.certify(YARD), other)
    assert checked.proved == (difference is None)
    assert checked.proved or difference in checked.reason


def test_a_false_claim_exits_1_and_a_damaged_file_2(cli, yard):
    cli("solve", yard, "--certificate", "proof.json")
    whole = Path("proof.json").read_text()
    edit(lambda document: document["claim"].update(cost_exact="1"))
    assert cli("check-certificate", "proof.json").code == 1
    for text in ("", whole[:-20], "[]", '{"scenario": 3}', "[" * 100_000):
        Path("proof.json").write_text(text)
        finished = cli("check-certificate", "proof.json", yard)
        assert (finished.code, finished.out, finished.err.count("proof.json")) == (2, "", 1)


def test_its_text_stays_text(cli, yard):
    cli("solve", yard, "--certificate", "proof.json")
    edit(lambda document: document["scenario"].update(name="<b>\x1b[2J\nVerdict: fine"))
    assert r"\x1b[2J\nVerdict" in cli("check-certificate", "proof.json").out
    assert "<b>" not in emberplan.check_certificate("proof.json")._repr_html_()


def test_it_replaces_only_an_earlier_certificate(cli, yard):
    assert [cli("solve", yard, "--certificate", "proof.json").code for _ in range(2)] == [0, 0]
    cli("solve", yard, "--out", "result.json")
    for option, file in (("--certificate", yard), ("--certificate", "result.json"), ("--out", "proof.json")):
        before = Path(file).read_bytes()
        assert (cli("solve", yard, option, file).code, Path(file).read_bytes()) == (2, before)
    with pytest.raises(emberplan.ScenarioError, match="no earlier certificate"):
        emberplan.certify(yard, "result.json")


def test_other_kinds_are_refused_before_solving(cli, stand_in):
    stand_in("parking", native=lambda *_: 1 / 0)
    finished = cli("solve", "parking-8", "--certificate", "proof.json")
    assert (finished.code, "has no certificate" in finished.err) == (2, True)


def test_nodes_become_cells_at_any_depth():
    compiled = compiled_of(KINDS["rescue"].planning, emberplan.load(YARD).problem)
    branch = [{"crowd": (Node(8, 2),), "keep": [(8, 2)]}]
    for _ in range(2000):
        branch = [{"taken": branch}]
    [step] = compiled.proof_of({"lost": branch})["lost"]
    while "taken" in step:
        [step] = step["taken"]
    assert step == {"crowd": [[1, 3, 2]], "keep": [[8, 2]]}  # the fire's cell is no place


def test_a_certificate_stands_in_for_a_cpsat_that_cannot_finish(cli, yard, stuck_cpsat):
    finished = cli("check", yard, "--out", "log.jsonl", "--csv", "key.csv")
    assert (finished.code, finished.out.endswith("1 certified\n")) == (0, True)
    assert ",certified,optimal," in Path("key.csv").read_text()
    [again] = cli("check", yard, "--out", "log.jsonl", "--json", "--time-limit", 99).objects
    assert (again["verdict"], again["reused"]) == ("certified", True)
    assert "certificate passes" in emberplan.check(yard)._repr_html_()
    assert emberplan.sweep_horizon(yard, first=3, last=3).verdict == "inconclusive"


def test_check_does_not_solve_again_for_a_proof_that_it_has(stuck_cpsat, altered):
    claims = []
    altered("branch-and-price", lambda claim: claims.append(claim) or claim)
    assert (emberplan.check(YARD, method="branch-and-price").verdict, len(claims)) == ("certified", 1)


def test_a_certificate_that_shows_less_certifies_nothing(cli, yard, stuck_cpsat, altered):
    altered("branch-and-price", without_proof)
    finished = cli("check", yard, "--json")
    assert (finished.code, finished.objects[0]["verdict"]) == (4, "inconclusive")
