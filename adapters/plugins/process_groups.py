"""Starts a program that ends when we are done with it, as do the programs that it starts."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from subprocess import DEVNULL, PIPE, Popen


@contextmanager
def guarded_process(arguments: Sequence[str]) -> Iterator[Popen[bytes]]:
    """With three unbuffered pipes. Ctrl-C does not reach it. Raises OSError if it cannot start."""
    start = partial(Popen[bytes], arguments, bufsize=0, stdin=PIPE, stdout=PIPE, stderr=PIPE)
    if sys.platform == "win32":
        with start(creationflags=subprocess.CREATE_NEW_PROCESS_GROUP) as process:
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
            start(process_group=guard.pid) as process,
        ):
            try:
                yield process
            finally:
                with suppress(OSError):
                    os.killpg(guard.pid, signal.SIGKILL)
                process.kill()  # it may have left the group
