"""Workers on a Dask cluster.

Each thread of a Dask worker hands its calls to a child process. So a crash does not take the Dask worker with
it, threads do not queue for one interpreter, and a call can be stopped.
"""

import logging
import math
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import Any

from ...core.errors import ScenarioError
from ..extras import missing_extra
from .processes import ProcessPool, WorkerLostError, Workers

_SECONDS_TO_CONNECT = 5
_SECONDS_TO_STOP = 0.5
_SECONDS_BETWEEN_COUNTS = 1.0

_POOL = ProcessPool(cores_each=1)  # used inside a Dask worker


@contextmanager
def cluster_workers(address: str, tell: Callable[[str], None]) -> Iterator[Workers]:
    """`tell` hears when the cluster has no worker."""
    cluster = _Cluster(address, tell)
    try:
        yield Workers(submit=cluster.submit, capacity=cluster.capacity, cores_each=1)
    finally:
        cluster.close()


class _Cluster:
    def __init__(self, address: str, tell: Callable[[str], None]) -> None:
        self._address = address
        self._tell = tell
        self._client = _connect(address)
        self._executor = self._client.get_executor(pure=False)
        self._owner = uuid.uuid4().hex
        self._threads: int | None = None
        self._counted = -math.inf

    def submit(self, call: bytes) -> Future[bytes]:
        answer: Future[bytes] = Future()
        with self._blamed_on_cluster():
            task = self._executor.submit(_run, call, self._owner)
        task.add_done_callback(lambda task: self._pass_on(task, answer))
        return answer

    def capacity(self) -> int:
        """Workers come and go, so they are counted now and then. That also notices a lost scheduler."""
        if time.monotonic() - self._counted > _SECONDS_BETWEEN_COUNTS:
            with self._blamed_on_cluster():
                threads = sum(self._client.nthreads(callback_timeout=_SECONDS_TO_CONNECT).values())
            if not threads and self._threads != 0:
                self._tell(f"the scheduler at {self._address} has no worker; waiting for one")
            self._threads, self._counted = threads, time.monotonic()
        return 2 * (self._threads or 1)

    def close(self) -> None:
        with suppress(Exception):  # a cluster that has gone has nothing to stop
            self._client.run(_stop, self._owner, on_error="ignore", callback_timeout=_SECONDS_TO_STOP)
        with suppress(Exception):
            self._client.close(timeout=_SECONDS_TO_STOP)

    def _pass_on(self, task: Future[bytes | WorkerLostError], answer: Future[bytes]) -> None:
        from distributed import KilledWorker

        try:
            outcome = task.result()
        except KilledWorker:
            outcome = WorkerLostError("died each time that Dask tried this scenario")
        except BaseException as error:  # a cancellation too: the campaign must not wait for ever
            answer.set_exception(self._failure(error))
            return
        if isinstance(outcome, bytes):
            answer.set_result(outcome)
        else:
            answer.set_exception(outcome)

    @contextmanager
    def _blamed_on_cluster(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            raise self._failure(error) from None

    def _failure(self, error: BaseException) -> ScenarioError:
        return ScenarioError(
            f"the cluster at {self._address} failed ({str(error)[:200] or 'the connection was lost'}); "
            "the scheduler must stay up, and every machine needs emberplan installed"
        )


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise missing_extra("--scheduler needs Dask", "cluster") from None
    for logger in ("distributed", "distributed.client"):
        logging.getLogger(logger).setLevel(logging.CRITICAL)  # their tracebacks become our messages
    try:
        client: Any = Client
        return client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except Exception as error:
        raise ScenarioError(
            f"no Dask scheduler answers at {address!r} ({error}); give an address such as tcp://HOST:8786"
        ) from None


def _run(call: bytes, owner: str) -> bytes | WorkerLostError:
    try:
        return _POOL.run(call, owner)
    except WorkerLostError as lost:
        return lost


def _stop(owner: str) -> None:
    _POOL.stop(owner)
