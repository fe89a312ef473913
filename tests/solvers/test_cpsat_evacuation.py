"""CP-SAT's methods for an evacuation, against the reference answers and a brute force."""

import json

import pytest
from evacuation_truth import best_score, load_cases, random_town

import emberplan

CASES = load_cases()
METHODS = ["whole-model", "staged"]


@pytest.fixture
def saved(tmp_path):
    def save(town):
        path = tmp_path / "town.yaml"
        path.write_text(json.dumps(town), encoding="utf-8")
        return path

    return save


def proved(path, method):
    result = emberplan.solve(path, method=method)
    assert result.status.startswith(("optimal", "infeasible")), result.reason
    return None if result.plan is None else (result.lost, result.cost, result.length)


@pytest.mark.parametrize("method", METHODS)
def test_reference_answers(saved, method):
    assert {name: proved(saved(town), method) for name, (town, _) in CASES.items()} == {
        name: best for name, (_, best) in CASES.items()
    }


@pytest.mark.parametrize("method", METHODS)
def test_seeded_towns_match_the_brute_force(saved, method):
    for seed in range(40):
        town = random_town(seed)
        assert proved(saved(town), method) == best_score(town), seed
