"""Constraints of a user's own: how they are given, and what their faults lead to."""

import pickle
from fractions import Fraction

import pytest

import emberplan
from emberplan.adapters.plugins import user_constraint
from emberplan.checking.settings import Settings

LINE = {"kind": "rescue", "map": ["T.P", "..."]}
SCRIPT = """import emberplan
class Rule(emberplan.Constraint):
    def step(self, memory, turn):
        {step}
    def post(self, model):
        {post}
rule = Rule()
def make():
    return Rule()
"""
KEEP_OFF = {
    "step": "return emberplan.Refusal('mud') if (0, 1) in turn.trucks else memory",
    "post": "[model.cp_model.add(on == 0) for (cell, _), on in model.occupied.items() if cell == (0, 1)]",
}


@pytest.fixture
def script(tmp_path):
    def write(name="Rule", **halves):
        (tmp_path / "rule.py").write_text(SCRIPT.format(**KEEP_OFF | halves))
        return f"{tmp_path / 'rule.py'}:{name}"

    return write


@pytest.mark.parametrize("name", ["Rule", "rule", "make"])
def test_an_object_a_class_or_a_factory(script, name):
    result = emberplan.solve(LINE, method="a-star", constraints=[script(name)])
    assert (result.status, result.cost, result.length) == ("optimal", Fraction(3), 8)


def test_check_verify_and_sweep_honour_it(script):
    given = {"constraints": [script()]}
    checked = emberplan.check(LINE, **given)
    assert (checked.verdict, checked.results[1].cost) == ("agree", 3)
    (grade,) = emberplan.verify(LINE, [{"plan": ["RRLLL"]}], **given)
    assert grade.verdict == "illegal"
    assert all(word in grade.reason for word in ("turn 1", "Rule", "mud"))
    assert grade.first_mistake.turn == 1
    assert emberplan.sweep_horizon(LINE, **given).first_feasible == 8


@pytest.mark.parametrize(
    ("step", "line", "word"),
    [
        ("return 1 / 0", 4, "ZeroDivisionError"),
        ("raise SystemExit", 4, "SystemExit"),
        ("pass", 3, "None"),
        ("return [1]", 3, "hashable"),
        ("return False", 3, "Refusal"),
        ("return emberplan.Refusal", 3, "the class"),
        ("self.n = getattr(self, 'n', 0) + 1; return self.n", 3, "same arguments"),
        ("self.n = getattr(self, 'n', 0) + 1; return self.n // 9", 3, "same arguments"),
        ("while True: __import__('time').sleep(0.01)", 4, "hang"),
    ],
)
def test_a_faulty_step_is_placed(script, monkeypatch, step, line, word):
    monkeypatch.setattr(user_constraint, "_SECONDS_FOR_A_STEP", 0.2 if word == "hang" else 5)
    with pytest.raises(emberplan.ScenarioError, match=f"rule.py: line {line}: .*{word}"):
        emberplan.solve(LINE, method="a-star", constraints=[script(step=step)])


def test_a_faulty_post_is_placed(script):
    with pytest.raises(emberplan.ScenarioError, match=r"rule.py: line 6: .*AttributeError"):
        emberplan.check(LINE, constraints=[script(post="model.nothing")])


def test_a_missing_half_and_another_kind_are_refused(script):
    class Half(emberplan.Constraint):
        def step(self, memory, turn):
            return memory

    with pytest.raises(emberplan.ScenarioError, match="Half has no method 'post'"):
        emberplan.solve(LINE, constraints=[Half])
    with pytest.raises(emberplan.ScenarioError, match="takes no constraints"):
        emberplan.solve("parking-8", constraints=[script()])


def test_an_endless_memory_asks_for_a_horizon(script):
    endless = script(step="return emberplan.Refusal() if turn.pickups else (sum(memory) + 1,)")
    result = emberplan.solve(LINE, method="a-star", constraints=[endless], time_limit=0.2)
    assert result.status == "unknown"
    assert "horizon" in result.reason
    limited = emberplan.solve(LINE, method="a-star", constraints=[endless], horizon=9)
    assert limited.status == emberplan.Status.INFEASIBLE_WITHIN_HORIZON


def test_it_travels_to_workers_and_an_edit_changes_its_fingerprint(script):
    settings = Settings(constraints=[script()])
    edited = Settings(constraints=[script(step="return memory")])
    assert settings.constraint_fingerprints != edited.constraint_fingerprints
    (copy,) = pickle.loads(pickle.dumps(settings)).constraints
    turn = emberplan.Turn((emberplan.Move((0, 0), "R", (0, 1)),), frozenset())
    assert copy.step((), turn) == emberplan.Refusal("mud")
