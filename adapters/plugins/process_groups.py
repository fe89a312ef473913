"""Starts a program that cannot outlive us, nor can the programs that it starts."""

import os
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from subprocess import DEVNULL, PIPE, Popen

# Its input ends when we do, even if we are killed, and it then kills its whole group.
_GUARD = f"import os; os.read(0, 1); os.killpg(0, {signal.SIGKILL:d})"


@contextmanager
def guarded_process(arguments: Sequence[str]) -> Iterator[Popen[bytes]]:
    """With three unbuffered pipes. Ctrl-C does not reach it. Raises OSError if it cannot start."""
    guarding = [sys.executable, "-I", "-S", "-c", _GUARD]
    with (
        Popen(guarding, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, process_group=0) as guard,
        Popen(arguments, bufsize=0, stdin=PIPE, stdout=PIPE, stderr=PIPE, process_group=guard.pid) as process,
    ):
        try:
            yield process
        finally:
            with suppress(OSError):
                os.killpg(guard.pid, signal.SIGKILL)
            process.kill()  # it may have left the group
