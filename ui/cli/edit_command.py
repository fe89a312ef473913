"""emberplan edit"""

import threading
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from .exit_codes import ExitCode
from .output import print_lines, print_message

if TYPE_CHECKING:
    from socketserver import BaseServer


def edit(
    file: Annotated[
        str | None,
        Argument(metavar="FILE", help="A scenario to open and save, a new one, or a bundled name."),
    ] = None,
    port: Annotated[int, Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    """Set up, solve and watch scenarios in a browser.

    The page is served on this machine alone, until Ctrl-C. It edits rescue, convoy and parking.

    \b
    Examples:
      emberplan edit
      emberplan edit start.txt --no-browser
    """
    from ..editor.serving import address_of, listening

    with listening(file, port) as server:
        print_lines([address_of(server)])
        print_message("the editor is at that address; Ctrl-C stops it")
        _serve(server, address_of(server), no_browser)
    raise Exit(ExitCode.INTERRUPTED)


def _serve(server: "BaseServer", address: str, no_browser: bool) -> None:
    """Returns on Ctrl-C."""
    import webbrowser

    if not no_browser:  # opening some browsers waits until they close
        threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
    server.serve_forever()
