"""Runs pickled calls in child processes, each of which can die without harm to the others.

The standard library's pool fails every call in flight when one process dies, and cannot stop a call.
Nothing built on `multiprocessing`, as Pebble and loky are, can start a process inside a Dask worker.
"""

import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from ..cores import usable_cores

_THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")
# A scheduler signals every process of a job. The parent ends its workers, so that none counts as lost.
_CHILD_PROGRAM = f"""
import signal
signal.signal(signal.SIGINT, signal.SIG_IGN)
signal.signal(signal.SIGTERM, signal.SIG_IGN)
from {__name__} import serve; serve()
"""


class WorkerLostError(Exception):
    """The process that ran a call ended before it answered. The message says how."""


@dataclass(frozen=True, kw_only=True)
class Workers:
    """Somewhere to send a pickled call, whose pickled return value comes back."""

    submit: Callable[[bytes], Future[bytes]]
    capacity: Callable[[], int]  # how many calls should be in flight now
    cores_each: int


@contextmanager
def local_workers(count: int) -> Iterator[Workers]:
    cores_each = max(1, usable_cores() // count)
    pool, threads = ProcessPool(cores_each), ThreadPoolExecutor(count)
    try:
        yield Workers(
            submit=lambda call: threads.submit(pool.run, call),
            capacity=lambda: 2 * count,  # so that no worker waits for its next scenario to be read
            cores_each=cores_each,
        )
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        pool.stop()
        threads.shutdown()
        pool.release_idle()


class ProcessPool:
    """Gives each calling thread a process. Processes are kept, so that imports are paid for once."""

    def __init__(self, cores_each: int) -> None:
        self._cores_each = cores_each
        self._lock = threading.Lock()
        self._idle: list[_Child] = []
        self._owners: dict[_Child, str] = {}
        self._stopped: set[str] = set()

    def run(self, call: bytes, owner: str = "") -> bytes:
        with self._lock:
            if owner in self._stopped:
                raise WorkerLostError("was stopped")
            child = self._living_child()
            self._owners[child] = owner
        try:
            answer = child.ask(call)
        finally:
            with self._lock:
                del self._owners[child]
        self._idle.append(child)
        return answer

    def stop(self, owner: str = "") -> None:
        """End this owner's running calls, and refuse its later ones."""
        with self._lock:
            self._stopped.add(owner)
            for child in self._owners:
                if self._owners[child] == owner:
                    child.process.kill()

    def release_idle(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().close()

    def _living_child(self) -> "_Child":
        while self._idle:
            child = self._idle.pop()
            if child.process.poll() is None:
                return child
            child.close()
        return _Child(self._cores_each)


class _Child:
    def __init__(self, cores: int) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", _CHILD_PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | dict.fromkeys(_THREAD_LIMITS, str(cores)),
            start_new_session=True,  # Ctrl-C is for the parent to handle
        )

    def ask(self, call: bytes) -> bytes:
        assert self.process.stdin
        assert self.process.stdout
        try:
            pickle.dump(call, self.process.stdin)
            self.process.stdin.flush()
            answer: bytes = pickle.load(self.process.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(1)
            code = self.close()
            raise WorkerLostError(
                f"was killed by signal {-code}" if code < 0 else f"ended with exit code {code}"
            ) from None
        return answer

    def close(self) -> int:
        with suppress(OSError), self.process:
            self.process.kill()
        return self.process.wait()


def serve() -> None:
    """A child's life. It ends with its input, even in mid-call, so a killed parent leaves no orphan."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # whatever a call prints stays out of the answers
    calls: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                calls.put(pickle.load(requests))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    with suppress(BrokenPipeError):
        while True:
            pickle.dump(pickle.dumps(pickle.loads(calls.get())()), answers)
            answers.flush()
    os._exit(0)
