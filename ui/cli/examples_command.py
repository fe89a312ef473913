"""emberplan examples"""

from typing import Annotated

from typer import Argument

from ...adapters.scenarios import bundled
from ...core.errors import ScenarioError
from ..views.text import table
from .output import print_lines


def examples(
    name: Annotated[str | None, Argument(metavar="NAME", help="The scenario to print.")] = None,
) -> None:
    """List the bundled scenarios, or print one.

    Other commands take a bundled name in place of a file.

    \b
    Examples:
      emberplan examples
      emberplan examples start > start.txt
    """
    known = bundled.examples()
    if name is None:
        rows = [(listed, example.kind, example.summary) for listed, example in known.items()]
        print_lines(table([("name", "kind", "what it shows"), *rows]))
    elif name in known:
        print_lines(known[name].text_to_copy.splitlines())
    else:
        raise ScenarioError(f"no bundled scenario is named {name!r}; the names are: {', '.join(known)}")
