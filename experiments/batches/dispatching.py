"""Hands a campaign's jobs to workers, with only a few of them in memory at a time."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ...core.errors import ScenarioError
from .campaign_log import solver_versions

if TYPE_CHECKING:
    from ...adapters.workers.processes import Workers

MAX_JOBS = 1024
_SECONDS_BETWEEN_POLLS = 0.5

RowT = TypeVar("RowT")


@dataclass(frozen=True, kw_only=True)
class Job(Generic[RowT]):
    call: Callable[[], Any]  # pickled for a worker; a ScenarioError that it returns ends the campaign
    finish: Callable[[Any], RowT]  # from what the call returned
    lost: Callable[[str], RowT]  # from the way in which its worker died


def require_one_kind_of_worker(jobs: int | None, scheduler: str | None) -> None:
    if jobs is not None and not (isinstance(jobs, int) and 1 <= jobs <= MAX_JOBS):
        raise ScenarioError(f"--jobs must be from 1 to the limit of {MAX_JOBS:,}, not {jobs!r}")
    if jobs is not None and scheduler is not None:
        raise ScenarioError("give --jobs or --scheduler, not both; a cluster's workers decide its size")


def workers_for(
    jobs: int | None, scheduler: str | None, tell: Callable[[str], None]
) -> "AbstractContextManager[Workers | None]":
    """None if the work is to stay in this process. `tell` hears when a cluster has no worker."""
    if scheduler is not None:
        from ...adapters.workers.cluster import cluster_workers

        return cluster_workers(scheduler, tell)
    if jobs:
        from ...adapters.workers.processes import local_workers

        return local_workers(jobs)
    return nullcontext()


def dispatch(work: Iterable[Job[RowT] | RowT], workers: "Workers") -> Iterator[RowT]:
    """Rows in the order that they end. One that is among the work is passed straight on."""
    in_flight: dict[Future[bytes], Job[RowT]] = {}
    for job in work:
        if isinstance(job, Job):
            call = partial(_on_worker, job.call, solver_versions())
            in_flight[workers.submit(pickle.dumps(call))] = job
        else:
            yield job
        yield from _collect(in_flight, 0)
        while len(in_flight) >= workers.capacity():
            yield from _collect(in_flight, _SECONDS_BETWEEN_POLLS)
    while in_flight and workers.capacity():  # asking raises if the workers are out of reach
        yield from _collect(in_flight, _SECONDS_BETWEEN_POLLS)


def _collect(in_flight: dict[Future[bytes], Job[RowT]], seconds: float) -> list[RowT]:
    return [_row(future, in_flight.pop(future)) for future in wait(in_flight, seconds, FIRST_COMPLETED).done]


def _row(future: Future[bytes], job: Job[RowT]) -> RowT:
    from ...adapters.workers.processes import WorkerLostError

    try:
        outcome = pickle.loads(future.result())
    except WorkerLostError as lost:
        return job.lost(f"the worker {lost}")
    if isinstance(outcome, ScenarioError):
        raise outcome
    return job.finish(outcome)


def _on_worker(call: Callable[[], object], versions: dict[str, str]) -> object:
    if solver_versions() == versions:
        return call()
    theirs, ours = (
        " and ".join(f"{package} {version}" for package, version in side.items())
        for side in (solver_versions(), versions)
    )
    return ScenarioError(f"a worker has {theirs}, but this machine has {ours}; install the same on both")
