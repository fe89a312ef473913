"""The list of commands, and the one place where errors become messages."""

import sys
from importlib import import_module
from typing import Annotated

from typer import Exit, Option, Typer

from ...core.errors import ScenarioError, SolverError
from .exit_codes import ExitCode
from .output import print_lines, print_message
from .repeats import CommandWithoutDroppedValues

# Each is the function of its name in the module NAME_command.
COMMANDS = (
    "solve",
    "check",
    "check-certificate",
    "sweep",
    "horizon",
    "compare",
    "verify",
    "needs",
    "replan",
    "grade",
    "audit",
    "generate",
    "simulate",
    "edit",
    "export-model",
    "compile",
    "schema",
    "examples",
)


def app_for(arguments: list[str]) -> Typer:
    """Only the command that is asked for is imported, since imports are most of a small solve."""
    app = Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_before_any_command)
    for command in [name for name in arguments[:1] if name in COMMANDS] or COMMANDS:
        function = command.replace("-", "_")
        module = import_module(f".{function}_command", __package__)
        app.command(cls=CommandWithoutDroppedValues)(getattr(module, function))
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print_lines([f"emberplan {version('emberplan')}"])
        raise Exit


def _before_any_command(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version and exit.")
    ] = False,
) -> None:
    """A planner whose answers two independent solvers prove: A* and CP-SAT.

    \b
    Examples:
      emberplan solve assignment
      emberplan check assignment
    """


def run(arguments: list[str] | None = None) -> None:
    try:
        app_for(sys.argv[1:] if arguments is None else arguments)(arguments, prog_name="emberplan")
    except ScenarioError as error:
        print_message(str(error))
        sys.exit(ExitCode.BAD_INPUT)
    except SolverError as error:
        print_message(f"a fault in the program, not in the scenario: {error}")
        sys.exit(ExitCode.FAULT)
