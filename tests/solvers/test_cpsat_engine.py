import random
import threading
from itertools import combinations

import pytest
from ortools.sat.python.cp_model import CpModel

from emberplan.core.budget import Budget, TooLargeError
from emberplan.core.claims import ModelSize, Options
from emberplan.models.weighted_sum import WeightedSum
from emberplan.solvers.cpsat.engine import Engine, Minimum, require_room


def choose_three(weights):
    model = CpModel()
    chosen = [model.new_bool_var("") for _ in weights]
    model.add(sum(chosen) == 3)
    return model, WeightedSum(tuple(zip(weights, chosen, strict=True)))


def golomb_ruler(marks):
    """Easy to satisfy, and far too hard to prove."""
    model = CpModel()
    at = [model.new_int_var(0, marks**3, "") for _ in range(marks)]
    gaps = {pair: model.new_int_var(1, marks**3, "") for pair in combinations(range(marks), 2)}
    for (left, right), gap in gaps.items():
        model.add(gap == at[right] - at[left])
    model.add_all_different(gaps.values())
    return model, WeightedSum(((1, at[-1]),))


@pytest.mark.parametrize("bits", [10, 47, 54, 63, 200])
def test_the_minimum_is_exact_when_weights_differ_only_in_their_last_bits(bits):
    dice = random.Random(bits)
    weights = [(1 << bits) + dice.randrange(50) for _ in range(8)]
    result = Engine(Options(cores=1), Budget()).minimise(*choose_three(weights), lambda _: "read")
    least = sum(sorted(weights)[:3])
    assert result == Minimum(True, "read", least, least)


def test_no_solution_is_a_finished_run_and_the_largest_model_is_kept():
    engine = Engine(Options(cores=1), Budget())
    assert engine.satisfy(choose_three([1] * 5)[0], lambda _: "read").solution == "read"
    assert engine.satisfy(choose_three([1] * 2)[0], lambda _: "read") == Minimum(True)
    assert (engine.largest_model, engine.last_model) == (ModelSize(5, 1), ModelSize(2, 1))


def test_an_invalid_model_raises():
    model = CpModel()
    model.new_int_var(1, 0, "empty")
    with pytest.raises(RuntimeError, match="refused"):
        Engine(Options(cores=1), Budget()).satisfy(model, lambda _: None)


@pytest.mark.parametrize(
    ("cores", "tuning", "workers"), [(2, "", 2), (2, "num_workers: 1", 1), (1, "num_workers: 8", 1)]
)
def test_options_outrank_tuning(cores, tuning, workers):
    def settings(solver):
        return (
            solver.parameters.num_workers,
            solver.parameters.random_seed,
            solver.parameters.cp_model_presolve,
        )

    engine = Engine(Options(cores=cores, seed=7, presolve=False), Budget())
    result = engine.satisfy(choose_three([1] * 3)[0], settings, f"cp_model_presolve: true {tuning}")
    assert result.solution == (workers, 7, False)


def test_an_interrupt_stops_a_running_search():
    interrupt = threading.Event()
    engine = Engine(Options(cores=1), Budget(interrupt=interrupt), on_poll=interrupt.set)
    assert not engine.minimise(*golomb_ruler(20), lambda _: "read").finished


def test_an_exception_in_the_waiting_thread_stops_the_search():
    def press_ctrl_c():
        raise KeyboardInterrupt

    threads = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        Engine(Options(cores=1), Budget(), press_ctrl_c).minimise(*golomb_ruler(20), lambda _: None)
    assert threading.active_count() == threads


def test_a_search_cut_short_keeps_its_solution_and_a_true_bound():
    engine = Engine(Options(cores=1), Budget())
    result = engine.minimise(*golomb_ruler(9), lambda _: "read", "stop_after_first_solution: true")
    assert (result.finished, result.solution) == (False, "read")
    assert result.bound <= 44 <= result.value  # the shortest ruler with nine marks


def test_a_refusal_names_the_size_and_the_limit():
    require_room("its table", 10, "entries", 10)
    with pytest.raises(TooLargeError, match=r"would not fit: its table .* 1,000 entries .* 10$"):
        require_room("its table", 1000, "entries", 10)
