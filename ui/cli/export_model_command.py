"""emberplan export-model"""

import json
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from ...checking.loading import load
from ...checking.settings import Settings
from ...experiments.open_models.exporting import model_outputs, prepare_export
from ..views.exports import export_lines
from . import options
from .exit_codes import ExitCode
from .output import print_lines
from .output_files import OutputFiles


@options.with_settings("horizon", "time_limit")
def export_model(
    file: options.File,
    out: Annotated[
        Path,
        Option(metavar="FILE", help="Where to write: .pb, .pbtxt or .txt (CP-SAT), .mps, .lp, .mzn, .pddl."),
    ],
    *,
    settings: Settings,
    inexact: Annotated[
        bool, Option("--inexact", help="Round weights that do not fit, though the optimum may then differ.")
    ] = False,
    charge_pickup_turn: options.ChargePickupTurn = False,
    as_json: options.Json = False,
) -> None:
    """Write the model to a file, for CP-SAT or another solver.

    With no horizon, CP-SAT first proves which is the least that holds an optimum.

    \b
    Examples:
      emberplan export-model assignment --out model.pbtxt
      emberplan export-model assignment --horizon 14 --out model.mps
    """
    scenario = load(file, charge_pickup_turn=charge_pickup_turn)
    files = OutputFiles(*model_outputs(scenario, out), scenarios=[scenario])
    exported, write = prepare_export(scenario, out, settings, inexact=inexact)
    files.write((out, lambda _: write()))
    if code := files.exit_code(ExitCode.OK):
        raise Exit(code)
    print_lines([json.dumps(exported.to_dict())] if as_json else export_lines(exported))
