"""Cross-checks numbered scenarios, and counts the verdicts. It knows no kind of problem."""

import argparse
import multiprocessing
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial

import report
from measure import above_zero

import emberplan
from emberplan import Status, Verdict
from emberplan.adapters.scenarios.yaml_text import yaml_text
from emberplan.experiments.generation.generating import writer_of

SHOWN_VERDICTS = (Verdict.AGREE, Verdict.CERTIFIED, Verdict.DISAGREE, Verdict.INCONCLUSIVE, Verdict.ERROR)


@dataclass(frozen=True)
class Trial:
    family: str
    scenario: emberplan.Scenario
    check: emberplan.CheckResult


def try_scenario(
    family: str,
    scenario: emberplan.Scenario,
    shortfall: int | None,
    time_limit: float,
    methods: Iterable[str],
) -> Trial:
    """Given a shortfall, it is checked again under a horizon so many turns short of its best plan."""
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
    text = yaml_text({"name": scenario.name, **horizon}) + writer_of(scenario.kind, "yaml")(scenario.problem)
    return "\n".join([*lines, text])


def tally(trials: Iterable[Trial], families: Sequence[str]) -> int:
    """Print each map that did not agree as it arrives, then the counts. Returns the exit code."""
    verdicts = {name: Counter[Verdict]() for name in (*families, "all")}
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


def parser_for(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--count", type=above_zero(int), default=2000, help="how many maps (default 2000)")
    parser.add_argument("--first", type=int, default=0, help="the first map's number, which is its seed")
    parser.add_argument("--jobs", type=above_zero(int), default=2, help="processes (default 2)")
    parser.add_argument(
        "--time-limit", type=above_zero(float), default=60, help="seconds for each run (default 60)"
    )
    parser.add_argument("--methods", nargs="+", default=["all"], help="as for check (default: all)")
    return parser


def run(try_map: Callable[..., Trial], families: Sequence[str], options: argparse.Namespace) -> int:
    """`try_map` takes a number, `time_limit` and `methods`. Returns the exit code."""
    numbers, started = range(options.first, options.first + options.count), time.monotonic()
    trial = partial(try_map, time_limit=options.time_limit, methods=options.methods)
    with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("spawn")) as pool:
        exit_code = tally((pool.map if options.jobs > 1 else map)(trial, numbers), families)
    print(f"{time.monotonic() - started:.0f} s on {options.jobs} process(es)")
    return exit_code
