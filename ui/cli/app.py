"""The list of commands, and the one place where errors become messages."""

import sys
from typing import Annotated

from typer import Exit, Option, Typer

from ...core.errors import ScenarioError, SolverError
from .audit_command import audit
from .check_command import check
from .compare_command import compare
from .compile_command import compile, schema
from .edit_command import edit
from .examples_command import examples
from .exit_codes import ExitCode
from .export_model_command import export_model
from .generate_command import generate
from .horizon_command import horizon
from .output import print_lines, print_message
from .repeats import CommandWithoutDroppedValues
from .simulate_command import simulate
from .solve_command import solve
from .verify_command import verify

app = Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (
    solve,
    check,
    horizon,
    compare,
    verify,
    audit,
    generate,
    simulate,
    edit,
    export_model,
    compile,
    schema,
    examples,
):
    app.command(cls=CommandWithoutDroppedValues)(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print_lines([f"emberplan {version('emberplan')}"])
        raise Exit


@app.callback()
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
        app(arguments, prog_name="emberplan")
    except ScenarioError as error:
        print_message(str(error))
        sys.exit(ExitCode.BAD_INPUT)
    except SolverError as error:
        print_message(f"a fault in the program, not in the scenario: {error}")
        sys.exit(ExitCode.FAULT)
