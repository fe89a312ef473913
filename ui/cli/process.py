"""A command's life as a process. SIGTERM acts as Ctrl-C, and either sets the exit code to 128 + its number.

This runs before anything else, so it imports little.
"""

import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from types import FrameType

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
SECONDS_OF_ONE_PRESS = 0.5  # wrappers such as `timeout` deliver one signal twice

_received: list[tuple[int, float]] = []


def note_signal(number: int) -> None:
    _received.append((number, time.monotonic()))


def run_as_process(module: str, function: str) -> None:
    """Import the function, call it, and exit."""
    _handle_with(lambda number, frame: os._exit(128 + number))  # there is nothing to save yet
    command = getattr(import_module(module), function)
    sys.unraisablehook = _repeat_lost_interrupt
    code: str | int | None = 0
    try:
        try:
            _handle_with(_interrupt)
            command()
        finally:
            _handle_with(signal.SIG_IGN)
    except SystemExit as leaving:
        code = leaving.code
    except KeyboardInterrupt:
        note_signal(signal.SIGINT)
    except BaseException:
        if not _received:  # an interrupted import can fail with any error
            raise
    _leave(128 + _received[0][0] if _received else code)


def _handle_with(handler: Callable[[int, FrameType | None], None] | signal.Handlers) -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, handler)


def _interrupt(number: int, frame: FrameType | None) -> None:
    if not _received or time.monotonic() - _received[-1][1] > SECONDS_OF_ONE_PRESS:
        note_signal(number)
        raise KeyboardInterrupt


def _repeat_lost_interrupt(lost: "sys.UnraisableHookArgs") -> None:
    """Python prints and drops an exception that is raised in a finaliser, as happens during imports."""
    import threading

    if lost.exc_type is KeyboardInterrupt and _received:
        threading.Timer(0.01, signal.raise_signal, (_received.pop()[0],)).start()
    else:
        sys.__unraisablehook__(lost)


def _leave(code: str | int | None) -> None:
    """A compile or a user's function that is still running could delay or crash an orderly shutdown."""
    import threading

    if threading.active_count() == 1 or isinstance(code, str):
        sys.exit(code)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError, ValueError):
            stream.flush()
    os._exit(code or 0)
