"""Cross-check thousands of seeded rescue maps. Exits 1 on a disagreement or a crash."""

import argparse
import multiprocessing
import random
import sys
import time
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

import report

import emberplan
from emberplan import Status, Verdict
from emberplan.adapters.yaml_text import yaml_text
from emberplan.domains.rescue.generator import FAMILIES, generate
from emberplan.domains.rescue.generator.declaring import with_rules
from emberplan.domains.rescue.writing import declared_keys

# The most (height, width, trucks, people) of each size. Small ones repeat: they are quick, and as tricky.
SIZES = [(3, 4, 3, 3), *[(4, 6, 3, 4)] * 3, *[(6, 7, 4, 5)] * 3, *[(8, 9, 4, 6)] * 2, (10, 12, 5, 7)]
SIZES_WITH_RULES = [(3, 4, 3, 3), *[(4, 6, 3, 4)] * 3, (6, 7, 4, 4)]
UNSOLVABLE_SHARE = 0.05
HORIZON_SHARE = 0.25
CHARGED_SHARE = 0.1
SHOWN_VERDICTS = (Verdict.AGREE, Verdict.DISAGREE, Verdict.INCONCLUSIVE, Verdict.ERROR)


@dataclass(frozen=True)
class Trial:
    family: str
    scenario: emberplan.Scenario
    check: emberplan.CheckResult


def draw(number: int, *, has_rules: bool = False) -> tuple[str, emberplan.Scenario, int | None]:
    """Map `number`: its family, itself, and how many turns short of its best plan a horizon should fall."""
    chance = random.Random(number).random

    def between(least: int, most: int) -> int:
        return least + int(chance() * (most - least + 1))

    sizes = SIZES_WITH_RULES if has_rules else SIZES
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
    if has_rules:
        scenario = with_mixed_rules(scenario, number, is_solvable=solvable)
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


def try_map(number: int, time_limit: float, methods: Iterable[str] = (), *, has_rules: bool = False) -> Trial:
    """A map that is due a horizon is checked without one first, which tells where a tight one lies."""
    family, scenario, shortfall = draw(number, has_rules=has_rules)
    check = emberplan.check(scenario, method=methods, time_limit=time_limit)
    if shortfall is not None and check.verdict is Verdict.AGREE and (length := check.results[0].length):
        scenario = replace(scenario, horizon=max(0, length - shortfall))
        check = emberplan.check(scenario, method=methods, time_limit=time_limit)
    return Trial(family, scenario, check)


def describe(trial: Trial) -> str:
    """The finding, as a scenario file that reproduces it."""
    scenario = trial.scenario
    lines = [f"# {trial.check.verdict}: {trial.check.reason}"]
    lines += [
        f"# {result.method}: {result.status}, lost {result.lost}, distress {result.cost}, "
        f"length {result.length}, {result.plan}"
        for result in trial.check.results
    ]
    horizon = {} if scenario.horizon is None else {"horizon": scenario.horizon}
    keys = {"kind": "rescue", "name": scenario.name, **horizon, **declared_keys(scenario.problem)}
    return "\n".join([*lines, yaml_text(keys)])


def tally(trials: Iterable[Trial]) -> int:
    """Print each map that did not agree as it arrives, then the counts. Returns the exit code."""
    verdicts = {name: Counter[Verdict]() for name in (*FAMILIES, "all")}
    agreed = Counter[Status]()
    for trial in trials:
        for name in (trial.family, "all"):
            verdicts[name][trial.check.verdict] += 1
        if trial.check.verdict is Verdict.AGREE:
            agreed[trial.check.results[0].status] += 1
        else:
            print(describe(trial), flush=True)
    rows = [[name, seen.total(), *(seen[v] for v in SHOWN_VERDICTS)] for name, seen in verdicts.items()]
    print(report.markdown_table(["family", "maps", *SHOWN_VERDICTS], rows))
    print("\nAgreed on: " + (", ".join(f"{n} {status}" for status, n in agreed.most_common()) or "nothing"))
    return int(verdicts["all"][Verdict.DISAGREE] + verdicts["all"][Verdict.ERROR] > 0 or not agreed)


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=2000, help="how many maps (default 2000)")
    parser.add_argument("--first", type=int, default=0, help="the first map's number, which is its seed")
    parser.add_argument("--jobs", type=int, default=2, help="processes (default 2)")
    parser.add_argument("--time-limit", type=float, default=60, help="seconds for each run (default 60)")
    parser.add_argument("--methods", nargs="+", default=["all"], help="as for check (default: all four)")
    parser.add_argument("--rules", action="store_true", help="smaller maps, with a mix of declared rules")
    options = parser.parse_args(arguments)
    if not (options.count > 0 and options.jobs > 0 and options.time_limit > 0):
        parser.error("--count, --jobs and --time-limit must be above 0")
    numbers = range(options.first, options.first + options.count)
    started = time.monotonic()
    with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("spawn")) as pool:
        exit_code = tally(
            pool.map(
                partial(
                    try_map, time_limit=options.time_limit, methods=options.methods, has_rules=options.rules
                ),
                numbers,
            )
        )
    print(f"{time.monotonic() - started:.0f} s on {options.jobs} process(es)")
    return exit_code


if __name__ == "__main__":
    sys.exit(main())
