"""emberplan compile, and emberplan schema"""

import json
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from ...adapters.output_kinds import beginning_with
from ...adapters.result_files import write_text
from ...adapters.yaml_text import yaml_text
from ...checking.loading import load
from ...experiments.spelling_out import compile_scenario, json_schema
from . import options
from .exit_codes import ExitCode
from .output import print_lines
from .output_files import OutputFiles

_HEADING = "# Written by emberplan compile.\n"
_COMPILED = beginning_with("compiled scenario", _HEADING.encode())
_SCHEMA = beginning_with("schema", rb'\{.{,100}"title": "emberplan scenario"')

Out = Annotated[Path | None, Option(metavar="FILE", help="Write it here instead of printing it.")]


def compile(
    file: options.File,
    out: Out = None,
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


def schema(out: Out = None, as_json: options.Json = False) -> None:
    """Print the JSON Schema of scenario files, for editors.

    \b
    Examples:
      emberplan schema --out scenario.schema.json
    """
    files, text = OutputFiles((out, _SCHEMA)), json.dumps(json_schema(), indent=None if as_json else 2)
    files.write((out, lambda path: write_text(path, text + "\n")))
    if as_json or not out:
        print_lines(text.splitlines())
    raise Exit(files.exit_code(ExitCode.OK))
