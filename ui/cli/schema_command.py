"""emberplan schema"""

import json

from typer import Exit

from ...adapters.outputs.output_kinds import beginning_with
from ...adapters.outputs.result_files import write_text
from ...checking.spelling_out import json_schema
from . import options
from .exit_codes import ExitCode
from .output import print_lines
from .output_files import OutputFiles

_SCHEMA = beginning_with("schema", rb'\{.{,100}"title": "emberplan scenario"')


def schema(out: options.OutInstead = None, as_json: options.Json = False) -> None:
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
