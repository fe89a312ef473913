"""emberplan check-certificate"""

import json
from typing import Annotated

from typer import Argument, Exit, Option

from ...checking.certificates import DEFAULT_CHECKING_TIME, examine
from ...checking.loading import load
from ...checking.settings import Settings
from ..views.certificates import check_facts
from ..views.text import facts
from . import options
from .exit_codes import ExitCode
from .output import print_lines
from .watching import watching


def check_certificate(
    certificate: Annotated[str, Argument(metavar="CERTIFICATE", help="A file from solve --certificate.")],
    scenario: Annotated[
        str | None, Argument(metavar="SCENARIO", help="The scenario that it must be about.")
    ] = None,
    time_limit: Annotated[
        float, Option(metavar="SECONDS", help="For the check; 0 means none.")
    ] = DEFAULT_CHECKING_TIME,
    charge_pickup_turn: options.ChargePickupTurn = False,
    as_json: options.Json = False,
) -> None:
    """Check a certificate, with no solver, and say what it proves.

    Exits with 0 if all that it claims is proved, 1 if not, and 2 if it cannot be read.

    \b
    Examples:
      emberplan solve assignment --certificate proof.json
      emberplan check-certificate proof.json assignment
    """
    settings = Settings(time_limit=time_limit)
    loaded = None if scenario is None else load(scenario, charge_pickup_turn=charge_pickup_turn)
    with watching(certificate) as watcher:
        checked = examine(certificate, loaded, settings, watcher)
    print_lines([json.dumps(checked.to_dict())] if as_json else facts(check_facts(checked)))
    if watcher.interrupt.is_set():
        raise Exit(ExitCode.INTERRUPTED)
    raise Exit(ExitCode.OK if checked.proved else ExitCode.FAULT)
