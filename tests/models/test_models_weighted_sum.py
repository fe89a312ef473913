import random
from itertools import product

import pytest
from ortools.sat.python import cp_model

from emberplan.models.weighted_sum import WeightedSum


@pytest.mark.parametrize("bits", [3, 47, 49, 63, 64, 130])
def test_a_limit_is_exact_to_the_last_bit(bits):
    dice = random.Random(bits)
    weights = [dice.getrandbits(bits) for _ in range(3)]
    for values in product((0, 5), repeat=3):
        total = sum(weight * value for weight, value in zip(weights, values, strict=True))
        for limit in (total - 1, total, total + 1):
            model = cp_model.CpModel()
            variables = [model.new_int_var(0, 9, "") for _ in weights]
            for variable, value in zip(variables, values, strict=True):
                model.add(variable == value)
            WeightedSum(tuple(zip(weights, variables, strict=True))).keep_at_most(model, limit)
            solver = cp_model.CpSolver()
            solver.parameters.num_workers = 1
            assert solver.solve(model) == (cp_model.OPTIMAL if total <= limit else cp_model.INFEASIBLE)


def test_no_tie_break_outweighs_one_step_of_the_first_sum():
    model = cp_model.CpModel()
    first, second = model.new_int_var(0, 3, ""), model.new_int_var(0, 5, "")
    merged = WeightedSum(((1, first),)).then(WeightedSum(((2, second),)))
    assert [weight for weight, _ in merged.terms] == [11, 2]
