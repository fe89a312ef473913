"""Starts a program that ends when we are done with it, as do the programs that it starts."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from subprocess import DEVNULL, PIPE, Popen
from typing import Any


@contextmanager
def guarded_process(arguments: Sequence[str]) -> Iterator[Popen[bytes]]:
    """With three unbuffered pipes. Ctrl-C does not reach it. Raises OSError if it cannot start."""
    if sys.platform == "win32":
        with _start(arguments, creationflags=subprocess.CREATE_NEW_PROCESS_GROUP) as process:
            try:
                yield process
            finally:
                with suppress(OSError):
                    subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True)
                process.kill()
    else:
        # The guard's input ends when we do, even if we are killed, and it then kills its whole group.
        killing = f"import os; os.read(0, 1); os.killpg(0, {signal.SIGKILL:d})"
        guarding = [sys.executable, "-I", "-S", "-c", killing]
        with (
            Popen(guarding, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, process_group=0) as guard,
            _start(arguments, process_group=guard.pid) as process,
        ):
            try:
                yield process
            finally:
                with suppress(OSError):
                    os.killpg(guard.pid, signal.SIGKILL)
                process.kill()  # it may have left the group


def _start(arguments: Sequence[str], **grouping: Any) -> Popen[bytes]:
    return Popen(arguments, bufsize=0, stdin=PIPE, stdout=PIPE, stderr=PIPE, **grouping)
