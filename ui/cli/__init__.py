"""The command line: arguments, output and exit codes."""

import atexit
import gc
import io
import os
import sys

from .process import run_as_process


def main() -> None:
    # Idle BLAS threads, a search for plugins and collecting garbage would each slow a small solve.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if sys.platform == "win32" and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # in a file or a pipe, names would be cut to the code page
    run_as_process(f"{__name__}.app", "run")
