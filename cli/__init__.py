"""The command line: arguments, output and exit codes."""

import sys

from .exit_codes import ExitCode


def main() -> None:
    try:
        from .app import run  # in here, so that Ctrl-C during the import is as quiet as any other

        run()
    except KeyboardInterrupt:
        sys.exit(ExitCode.INTERRUPTED)
