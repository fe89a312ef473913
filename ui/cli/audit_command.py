"""emberplan audit"""

import json
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from ...adapters.outputs.csv_files import table_of, write_csv
from ...adapters.scenarios.sources import scenario_paths
from ...checking.loading import load
from ...checking.settings import Settings
from ...core.errors import ScenarioError
from ...core.scenario import Scenario
from ...experiments.auditing import DEFAULT_TOLERANCE, audit_scenario, true_costs
from ..views.audit import audit_lines
from ..views.text import counted
from . import exit_codes, options
from .exit_codes import ExitCode
from .output import print_lines, print_message
from .output_files import OutputFiles
from .watching import watching

_COLUMNS = ("scenario", "state", "horizon", "true_cost", "true_cost_exact")


@options.with_settings("horizon", "time_limit", "seed")
def audit(
    paths: options.Paths,
    heuristic: Annotated[
        list[str] | None,
        Option(
            metavar="FILE.py:FUNCTION",
            help="From a state to the cost that remains. Or a program, as cmd:COMMAND. May be repeated.",
        ),
    ] = None,
    export: Annotated[
        Path | None, Option(metavar="FILE.csv", help="Write the states and their true costs instead.")
    ] = None,
    tolerance: Annotated[
        float, Option(metavar="X", help="An estimate may pass a cost c by X * (1 + c).")
    ] = DEFAULT_TOLERANCE,
    *,
    settings: Settings,
    charge_pickup_turn: options.ChargePickupTurn = False,
    as_json: options.Json = False,
) -> None:
    """Test a heuristic of your own against true remaining costs.

    It shows the smallest state where the heuristic overestimates, any inconsistency, and the nodes it saves.

    \b
    Examples:
      emberplan audit tie queue --export states.csv
      emberplan audit assignment --heuristic mine.py:estimate

    For a heuristic in another language, give its command: --heuristic "cmd:java Nearest.java".
    """
    if bool(heuristic) == bool(export):
        raise ScenarioError("give either --heuristic FILE.py:FUNCTION or --export FILE.csv")
    chosen = [replace(settings, heuristic=name) for name in dict.fromkeys(heuristic or ())]
    files = [file for path in paths for file in scenario_paths(path)]
    scenarios = [load(file, charge_pickup_turn=charge_pickup_turn) for file in files]
    if export:
        raise Exit(_export(scenarios, settings, export))

    codes = set()
    for number, (scenario, choice) in enumerate(product(scenarios, chosen)):
        with watching(scenario.name) as watcher:
            found = audit_scenario(scenario, choice, tolerance, watcher)
        print_lines([json.dumps(found.to_dict())] if as_json else [*[""] * bool(number), *audit_lines(found)])
        codes.add(
            ExitCode.FAULT if found.overestimates else ExitCode.OK if found.states else ExitCode.UNDECIDED
        )
        if watcher.interrupt.is_set():
            raise Exit(ExitCode.INTERRUPTED)
    raise Exit(exit_codes.gravest(codes))


def _export(scenarios: list[Scenario], settings: Settings, file: Path) -> ExitCode:
    files = OutputFiles((file, table_of(_COLUMNS)), scenarios=scenarios)
    rows, code = [], ExitCode.OK
    for scenario in scenarios:
        with watching(scenario.name) as watcher:
            states, is_sampled = true_costs(scenario, settings, watcher)
            found = [
                (scenario.name, "/".join(state), horizon, None if cost is None else float(cost), cost)
                for state, horizon, cost in states
            ]
        rows += found
        print_message(f"{scenario.name}: {counted(len(found), 'state')}{', a sample' * is_sampled}")
        if watcher.interrupt.is_set():
            code = ExitCode.INTERRUPTED
            break
    files.write((file, lambda path: write_csv(path, _COLUMNS, rows)))
    return files.exit_code(code)
