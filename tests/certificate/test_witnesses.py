"""Where trucks queue, the solver's witnesses satisfy the checker; and it has none for what can be driven."""

from dataclasses import replace

import pytest
from certified import ROUNDS, parts_of

import emberplan
from emberplan.core.budget import Budget
from emberplan.domains.rescue.compiler import compile_rescue
from emberplan.domains.rescue.distance_table import DistanceTable
from emberplan.domains.rescue.generator import generate
from emberplan.domains.rescue.rules import RescueProblem
from emberplan.solvers.branch_and_price.rescue.matching import Network
from emberplan.solvers.branch_and_price.rescue.traffic import Traffic
from emberplan.solvers.routing.rescue.model import RescueModel


@pytest.mark.parametrize("following", [True, False])
def test_queues_get_a_full_certificate(following):
    stated = set()
    for seed in range(18 * ROUNDS):
        family = ("gate", "depot")[seed % 2]
        problem = replace(
            generate(family, seed=seed, height=4, width=6, trucks=3, people=3), following=following
        )
        scenario = emberplan.Scenario(name=family, kind="rescue", path="", problem=problem)
        made = emberplan.certify(scenario, method="branch-and-price")
        assert made.claim["status"] == "optimal", (seed, made.why_weaker)
        parts = (part for _, part in parts_of(made.document["proof"]) if isinstance(part, dict))
        stated |= {("crowd" in part, part["span"]) for part in parts if "gates" in part}
    assert stated >= {(is_crowd, 1 if following else 2) for is_crowd in (True, False)}


@pytest.mark.parametrize(("following", "shortest"), [(True, 4), (False, 6)])
def test_a_witness_is_found_just_where_the_horizon_is_too_short(following, shortest):
    """The nearer truck fetches the person on turn 1. Without following, each truck leaves a gap."""
    distances = DistanceTable(compile_rescue(RescueProblem(("PTTT",), following=following)).task, Budget())
    traffic = Traffic(RescueModel(distances, Budget()), Network(distances, Budget()))
    assert traffic.witness([(0, 1)], 3) == []
    assert traffic.witness([(0, 1)], shortest - 1) is not None
    assert traffic.witness([(0, 1)], shortest) is None
    assert traffic.witness([(0, 1)], None) is None
