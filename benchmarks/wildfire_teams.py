"""Teams against fires: what they contain and save, how routers compare, and speed. Exits 1 if too slow."""

import argparse
import os
import random
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from statistics import mean, median

import numpy as np
import yaml
from measure import run_process
from report import machine, markdown_table

import emberplan
from emberplan.core.budget import Budget
from emberplan.domains.wildfire.rules import ROUTERS, TACTICS, VEGETATION
from emberplan.domains.wildfire.simulation import warm_up
from emberplan.kinds import KINDS

# The midflame wind in metres a second, and the moisture of the finest dead fuel.
WEATHER = {"mild": (1, 0.11), "severe": (4, 0.05)}
TEAMS = (5, 10, 15)
MOST_SECONDS_SMALL, MOST_SECONDS_WORCESTER = 5, 30


def weather_keys(weather: str, bearing: int) -> dict:
    speed, moisture = WEATHER[weather]
    return {
        "wind": {"speed": speed, "from": bearing},
        "moisture": {"dead_1h": moisture, "dead_10h": moisture + 0.01, "dead_100h": moisture + 0.02},
    }


def world(seed: int, weather: str, workers: int, tactic: str) -> dict:
    """The seed gives the terrain, the fuel, the wind's bearing, and the ignition in the middle of the map."""
    chance = random.Random(seed).random
    return {
        "kind": "wildfire",
        "terrain": {"generate": "plains", "seed": seed, "size": 128},
        "cell_size": 5,
        "fuel": {"mix": list(VEGETATION), "seed": seed},
        "ignitions": [{"row": 44 + int(40 * chance()), "col": 44 + int(40 * chance())}],
        "team": {"start": {"row": 120, "col": 8}, "workers": workers, "tactic": tactic},
        **weather_keys(weather, int(360 * chance())),
    }


def saved(keys: dict, folder: str) -> str:
    path = Path(folder, "fire.yaml")
    path.write_text(yaml.safe_dump(keys), encoding="utf-8")
    return str(path)


def play(keys: dict):
    with tempfile.TemporaryDirectory() as folder:
        problem = emberplan.load(saved(keys, folder)).problem
    budget = Budget()
    return KINDS["wildfire"].simulate(problem, keys["terrain"]["seed"], budget), budget.elapsed


def outcome(keys: dict) -> tuple[bool, float, float, int, float]:
    record, seconds = play(keys)
    share_saved = 1 - np.isfinite(record.arrival).sum() / np.isfinite(record.unfought_arrival).sum()
    deaths = sum(agent.died is not None for agent in record.agents)
    return record.contained, record.minutes, float(share_saved), deaths, seconds


def arrivals(keys: dict) -> list[float | None]:
    return [agent.arrived for agent in play(keys)[0].agents[1:]]


def outcome_table(pool: ProcessPoolExecutor, seeds: range) -> tuple[str, dict]:
    """With the scenario of 15 workers that took longest."""
    rows, timed = [], []
    for weather, tactic, workers in product(WEATHER, TACTICS, TEAMS):
        worlds = [world(seed, weather, workers, tactic) for seed in seeds]
        held, minutes, shares, deaths, seconds = zip(*pool.map(outcome, worlds), strict=True)
        timed += zip(seconds, worlds, strict=True) if workers == max(TEAMS) else ()
        times = [minute for minute, is_held in zip(minutes, held, strict=True) if is_held]
        contained = [f"{sum(held)} of {len(seeds)}", f"{median(times):.0f}" if times else ""]
        areas = [f"{mean(shares):.0%}", f"{min(shares):.0%}"]
        rows.append([weather, f"`{tactic}`", workers, *contained, *areas, sum(deaths)])
    header = [
        "Weather",
        "Tactic",
        "Workers",
        "Contained",
        "Median minute",
        "Mean area saved",
        "Least",
        "Deaths",
    ]
    return markdown_table(header, rows), max(timed, key=lambda run: run[0])[1]


def arrival_table(pool: ProcessPoolExecutor, seeds: range) -> str:
    """One worker, with the same pace under each router. Means are over trips that all routers finished."""
    rows = []
    for family in ("plains", "mountains"):
        minutes = {}
        for router in ROUTERS:
            worlds = [world(seed, "mild", 1, "flanks") | {"fuel": "humus", "minutes": 60} for seed in seeds]
            for keys in worlds:
                keys["terrain"]["generate"], keys["team"]["router"] = family, router
            minutes[router] = [first for (first,) in pool.map(arrivals, worlds)]
        shared = [trip for trip in zip(*minutes.values(), strict=True) if None not in trip]
        means = [f"{mean(times):.1f}" for times in zip(*shared, strict=True)]
        rows.append([family, f"{len(shared)} of {len(seeds)}", *means])
    return markdown_table(["Ground", "Trips", *(f"`{router}`" for router in ROUTERS)], rows)


def worcester(folder: Path, weather: str) -> dict:
    return {
        "kind": "wildfire",
        "terrain": str(folder / "worcester_elevation.tif"),
        "fuel": str(folder / "worcester_fuel13.tif"),
        "ignitions": [{"row": 300, "col": 270}],
        "team": {"start": {"row": 330, "col": 230}, "workers": 15},
        **weather_keys(weather, 270),
    }


def whole_process(keys: dict) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = [
            str(Path(sys.executable).with_name("emberplan")),
            "simulate",
            saved(keys, folder),
            "--json",
        ]
        process = run_process(command, kill_after=120)
    return process.seconds if '"burned_hectares"' in process.output else float("inf")


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    seeds = range(1, parser.parse_args(arguments).seeds + 1)
    print(machine(["emberplan", "numba"]), end="\n\n")
    with ProcessPoolExecutor(2, initializer=warm_up) as pool:
        table, slowest = outcome_table(pool, seeds)
        print(table, end="\n\n", flush=True)
        print(arrival_table(pool, seeds), end="\n\n", flush=True)
    targets = [
        ("128 x 128, 15 workers, mild, seed 1", world(1, "mild", 15, "flanks"), MOST_SECONDS_SMALL),
        ("128 x 128, 15 workers, the slowest run above", slowest, MOST_SECONDS_SMALL),
    ]
    if reference := os.environ.get("EMBERPLAN_REFERENCE_DATA"):
        folder = Path(reference, "terrain").resolve()
        targets += [
            (f"Worcester, 15 workers, {weather}", worcester(folder, weather), MOST_SECONDS_WORCESTER)
            for weather in WEATHER
        ]
    else:
        print("Worcester is left out, since EMBERPLAN_REFERENCE_DATA is not set\n")
    runs = [(name, whole_process(keys), most) for name, keys, most in targets]
    rows = [[name, f"{seconds:.1f} s", f"{most} s"] for name, seconds, most in runs]
    print(markdown_table(["Run", "Whole process", "Target"], rows))
    return int(any(seconds >= most for _, seconds, most in runs))


if __name__ == "__main__":
    sys.exit(main())
