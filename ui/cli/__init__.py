"""The command line: arguments, output and exit codes."""

import atexit
import gc
import os
import sys

from .exit_codes import ExitCode


def main() -> None:
    # Idle BLAS threads and a last garbage collection would add a fifth to a small solve.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    atexit.register(gc.freeze)
    try:
        from .app import run

        run()
    except KeyboardInterrupt:
        sys.exit(ExitCode.INTERRUPTED)
