"""Everything that the commands print goes through here, so that users' text stays text."""

import os
import sys
from collections.abc import Iterable
from typing import TextIO

from ...core.errors import ScenarioError
from ..views.text import printable
from .exit_codes import ExitCode


def print_lines(lines: Iterable[str], stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    try:
        for line in lines:
            stream.write(printable(line).encode(encoding, "backslashreplace").decode(encoding) + "\n")
        stream.flush()
    except OSError as error:
        # Python flushes once more as it exits, which would fail again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(ExitCode.CLOSED_PIPE)
        raise ScenarioError(f"the output cannot be written: {error.strerror}") from None


def print_message(message: str) -> None:
    print_lines([f"emberplan: {message}"], sys.stderr)
