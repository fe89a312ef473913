"""Work that cannot be asked to stop, on a thread that nobody has to wait for."""

import ctypes
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

Returned = TypeVar("Returned")


class Background(threading.Thread, Generic[Returned]):
    def __init__(self, work: Callable[[], Returned]) -> None:
        super().__init__(daemon=True)
        self._work = work
        self.outcome: Future[Returned] = Future()

    def run(self) -> None:
        try:
            self.outcome.set_result(self._work())
        except BaseException as error:
            if not self.outcome.done():
                self.outcome.set_exception(error)

    def ends_within(self, seconds: float) -> bool:
        self.join(seconds)
        return not self.is_alive()

    def abandon(self) -> None:
        """Raise SystemExit in the thread, as soon as it next runs Python code."""
        if self.ident and not self.outcome.done():
            ctypes.pythonapi.PyThreadState_SetAsyncExc(
                ctypes.c_ulong(self.ident), ctypes.py_object(SystemExit)
            )
