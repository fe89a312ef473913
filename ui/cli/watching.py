"""While solvers run: Ctrl-C asks them to stop, and a terminal shows how far they are."""

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

from ...checking.settings import Watcher
from ...core.budget import Progress
from ..views.progress import progress_line
from ..views.text import printable
from .output import print_message
from .process import SECONDS_OF_ONE_PRESS, STOP_SIGNALS, note_signal

_SECONDS_BEFORE_SHOWING = 0.4  # a quick solve neither flickers nor pays for importing Rich
_SECONDS_BETWEEN_DRAWINGS = 0.1


@contextmanager
def watching(title: str) -> Iterator[Watcher]:
    status = StatusLine(title)
    watcher = Watcher(on_progress=status.update)
    with stop_on_ctrl_c(watcher.interrupt), status.shown():
        yield watcher


@contextmanager
def stop_on_ctrl_c(interrupt: threading.Event) -> Iterator[None]:
    """The first Ctrl-C or SIGTERM sets `interrupt`. A later one does not wait for the solver."""
    presses: list[float] = []

    def on_signal(number: int, frame: FrameType | None) -> None:
        note_signal(number)
        presses.append(time.monotonic())
        if len(presses) == 1:
            interrupt.set()
        elif presses[-1] - presses[0] > SECONDS_OF_ONE_PRESS:
            raise KeyboardInterrupt

    previous = {number: signal.signal(number, on_signal) for number in STOP_SIGNALS}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


class StatusLine:
    """Drawn by its own thread, so that the clock runs even while a solver has nothing to report."""

    def __init__(self, title: str) -> None:
        self.title = title
        self._latest = ""
        self._started = time.monotonic()
        self._finished = threading.Event()
        self._drawing = threading.Lock()
        self._erase: Callable[[], None] = lambda: None

    def update(self, solver: str, progress: Progress) -> None:
        self._latest = progress_line(solver, progress)

    @contextmanager
    def shown(self) -> Iterator[None]:
        """Only a terminal shows it."""
        if not sys.stderr.isatty():
            yield
            return
        thread = threading.Thread(target=self._draw_until_finished, daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._finished.set()
            thread.join()

    @contextmanager
    def cleared(self) -> Iterator[None]:
        """Makes way for lines that are printed to the same terminal."""
        with self._drawing:
            self._erase()
            yield

    def tell(self, message: str) -> None:
        with self.cleared():
            print_message(message)

    def _draw_until_finished(self) -> None:
        if self._finished.wait(_SECONDS_BEFORE_SHOWING):
            return
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        console = Console(stderr=True)
        with Live(console=console, auto_refresh=False, transient=True, redirect_stdout=False) as live:
            self._erase = lambda: live.update(Text(), refresh=True)
            while not self._finished.is_set():
                line = f"{time.monotonic() - self._started:3.0f} s  {self.title}  {self._latest}"
                with self._drawing:
                    live.update(Text(printable(line)), refresh=True)
                self._finished.wait(_SECONDS_BETWEEN_DRAWINGS)
