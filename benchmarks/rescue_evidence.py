"""Cross-check thousands of seeded rescue maps. Exits 1 on a disagreement or a crash."""

import random
import sys
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import evidence

import emberplan
from emberplan.domains.dice import Dice
from emberplan.domains.rescue.generator import FAMILIES, generate
from emberplan.domains.rescue.generator.constraining import DRAWS
from emberplan.domains.rescue.generator.declaring import with_rules
from emberplan.experiments.generation.difficulty import best_score
from emberplan.kinds import KINDS

# The most (height, width, trucks, people) of each size. Small ones repeat: they are quick, and as tricky.
SIZES = [(3, 4, 3, 3), *[(4, 6, 3, 4)] * 3, *[(6, 7, 4, 5)] * 3, *[(8, 9, 4, 6)] * 2, (10, 12, 5, 7)]
SIZES_WITH_RULES = [(3, 4, 3, 3), *[(4, 6, 3, 4)] * 3, (6, 7, 4, 4)]
SIZES_WITH_CONSTRAINTS = [(3, 4, 3, 3), *[(4, 5, 3, 4)] * 2, (5, 6, 2, 4)]
UNSOLVABLE_SHARE = 0.05
HORIZON_SHARE = 0.25
CHARGED_SHARE = 0.1
DRAWS_FOR_A_PLAN = 6
ASKED_FOR_HORIZON = "asked for a horizon"  # counted apart, like a family


def draw(
    number: int, *, has_rules: bool = False, has_constraints: bool = False
) -> tuple[str, emberplan.Scenario, int | None]:
    """Map `number`: its family, itself, and how many turns short of its best plan a horizon should fall."""
    chance = random.Random(number).random

    def between(least: int, most: int) -> int:
        return least + int(chance() * (most - least + 1))

    sizes = SIZES_WITH_CONSTRAINTS if has_constraints else SIZES_WITH_RULES if has_rules else SIZES
    family = FAMILIES[number % len(FAMILIES)]
    height, width, trucks, people = (between(most // 2, most) for most in sizes[between(0, len(sizes) - 1)])
    solvable = chance() >= UNSOLVABLE_SHARE
    width = max(width, -(-(trucks + people + 2) // height))  # room for everybody, and for some fire
    extras = {}
    if family in ("gate", "depot") and chance() < 0.15:
        extras["gate_width"] = min(2, height)
    if family == "depot" and chance() < 0.3:
        extras["people_inside"] = 1
    if chance() < 0.25:
        extras["fire"] = 0.35 * chance()
    size = {"height": height, "width": width, "trucks": trucks, "people": people}
    problem = generate(family, seed=number, solvable=solvable, **size, **extras)
    problem = replace(problem, charge_pickup_turn=chance() < CHARGED_SHARE)
    scenario = emberplan.Scenario(name=f"{family}-{number}", kind="rescue", path="", problem=problem)
    if has_rules or (has_constraints and chance() < 0.7):
        scenario = with_mixed_rules(scenario, number, is_solvable=solvable)
    if has_constraints:
        scenario = with_some_constraints(scenario, number)
    return family, scenario, between(0, 3) if chance() < HORIZON_SHARE else None


def with_mixed_rules(scenario: emberplan.Scenario, number: int, *, is_solvable: bool) -> emberplan.Scenario:
    """One map in three has its rules tightened past what the generator keeps solvable."""
    problem = with_rules(scenario.problem, "mixed", number, solvable=is_solvable)
    if number % 3 == 0:
        problem = replace(
            problem,
            spreads_every=problem.spreads_every and max(1, problem.spreads_every * 2 // 3),
            declared_needs=tuple(
                needs._replace(deadline=needs.deadline and max(1, needs.deadline - 1))
                for needs in problem.declared_needs
            ),
        )
    return replace(scenario, problem=problem)


def with_some_constraints(scenario: emberplan.Scenario, number: int) -> emberplan.Scenario:
    """One to three, of any kinds. They need not bind, and a fifth of the maps may be left with no plan."""
    dice, problem = Dice(f"evidence {number}"), scenario.problem
    for _ in range(1 if dice.below(5) == 0 else DRAWS_FOR_A_PLAN):
        drawn = filter(None, (make(problem, dice) for make in dice.shuffled([*DRAWS.values()] * 2)))
        scenario = replace(scenario, problem=replace(problem, constraints=tuple(drawn)[: 1 + dice.below(3)]))
        if best_score(KINDS["rescue"].planning, scenario.problem):
            break
    return scenario


def try_map(number: int, time_limit: float, methods: Iterable[str] = (), **variety: bool) -> evidence.Trial:
    family, scenario, shortfall = draw(number, **variety)
    if scenario.problem.constraints and list(methods) == ["all"]:
        methods = ("a-star", "whole-model")
    trial = evidence.try_scenario(family, scenario, shortfall, time_limit, methods)
    asks_for_horizon = any("give a horizon" in (result.reason or "") for result in trial.check.results)
    if trial.check.verdict is emberplan.Verdict.INCONCLUSIVE and asks_for_horizon:
        bounded = replace(scenario, horizon=2 * (scenario.problem.height + scenario.problem.width))
        return evidence.try_scenario(ASKED_FOR_HORIZON, bounded, shortfall, time_limit, methods)
    return trial


def main(arguments: list[str] | None = None) -> int:
    parser = evidence.parser_for(__doc__)
    parser.add_argument("--rules", action="store_true", help="smaller maps, with a mix of declared rules")
    parser.add_argument(
        "--constraints",
        action="store_true",
        help="small maps with constraints and rules, by a-star and whole-model",
    )
    options = parser.parse_args(arguments)
    variety = {"has_rules": options.rules, "has_constraints": options.constraints}
    families = (*FAMILIES, ASKED_FOR_HORIZON) if options.constraints else FAMILIES
    return evidence.run(partial(try_map, **variety), families, options)


if __name__ == "__main__":
    sys.exit(main())
