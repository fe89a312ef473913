"""emberplan compile"""

import json

from typer import Exit

from ...adapters.output_kinds import beginning_with
from ...adapters.result_files import write_text
from ...adapters.yaml_text import yaml_text
from ...checking.loading import load
from ...experiments.spelling_out import compile_scenario
from . import options
from .exit_codes import ExitCode
from .output import print_lines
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
    files.write((out, lambda path: write_text(path, _HEADING + yaml_text(keys))))
    if as_json or not out:
        print_lines([json.dumps(keys)] if as_json else (_HEADING + yaml_text(keys)).splitlines())
    raise Exit(files.exit_code(ExitCode.OK))
