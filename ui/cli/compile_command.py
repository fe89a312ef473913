"""emberplan compile"""

import json

from typer import Exit

from ...adapters.outputs.output_kinds import beginning_with
from ...adapters.outputs.result_files import write_text
from ...adapters.scenarios.documents import MAX_LIST_ITEMS
from ...adapters.scenarios.sources import MAX_MEGABYTES
from ...adapters.scenarios.yaml_text import yaml_text
from ...checking.loading import load
from ...checking.spelling_out import compile_scenario
from . import options
from .exit_codes import ExitCode
from .output import print_lines, print_message
from .output_files import OutputFiles

_HEADING = "# Written by emberplan compile.\n"
_COMPILED = beginning_with("compiled scenario", _HEADING.encode())


def compile(
    file: options.File,
    out: options.OutInstead = None,
    charge_pickup_turn: options.ChargePickupTurn = False,
    as_json: options.Json = False,
) -> None:
    """Print a scenario with all that was derived spelled out.

    The result is itself a scenario, with the same answer.

    \b
    Examples:
      emberplan compile spreading-fire
      emberplan compile deadlines --out plain.yaml
    """
    scenario = load(file, charge_pickup_turn=charge_pickup_turn)
    files = OutputFiles((out, _COMPILED), scenarios=[scenario])
    keys = compile_scenario(scenario)
    text = _HEADING + yaml_text(keys) if out or not as_json else ""
    files.write((out, lambda path: write_text(path, text)))
    if as_json or not out:
        print_lines([json.dumps(keys)] if as_json else text.splitlines())
    if len(text.encode()) > MAX_MEGABYTES * 2**20 or len(keys.get("roads", ())) > MAX_LIST_ITEMS:
        limits = f"{MAX_MEGABYTES} MB and {MAX_LIST_ITEMS:,} items in a list"
        print_message(f"warning: this is too large to be read back, as a scenario's limits are {limits}")
    raise Exit(files.exit_code(ExitCode.OK))
