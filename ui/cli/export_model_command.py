"""emberplan export-model"""

import json
from pathlib import Path
from typing import Annotated

from typer import Option

from ...checking.loading import load
from ...checking.settings import Settings
from ...experiments.exporting import export_scenario
from ..views.exports import export_lines
from . import options
from .output import print_lines


@options.with_settings("horizon", "time_limit")
def export_model(
    file: options.File,
    out: Annotated[
        Path, Option(metavar="FILE", help="Where to write: .pb is binary, .pbtxt or .txt is text.")
    ],
    *,
    settings: Settings,
    charge_pickup_turn: options.ChargePickupTurn = False,
    as_json: options.Json = False,
) -> None:
    """Write the CP-SAT model to a file that OR-Tools can load.

    With no horizon, CP-SAT first proves which is the least that holds an optimum.

    \b
    Examples:
      emberplan export-model assignment --out model.pbtxt
      emberplan export-model assignment --horizon 14 --out model.pb
    """
    exported = export_scenario(load(file, charge_pickup_turn=charge_pickup_turn), out, settings)
    print_lines([json.dumps(exported.to_dict())] if as_json else export_lines(exported))
