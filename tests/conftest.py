"""Fixtures for running the commands, and for putting stand-ins in the solvers' places."""

import gc
import io
import json
from dataclasses import dataclass, replace
from functools import partial

import pytest

from emberplan.checking.compiling import solve_compiled
from emberplan.checking.methods import heuristics_of
from emberplan.kinds import KINDS
from emberplan.ui.cli.app import run

ORIGINAL_KINDS = dict(KINDS)

gc.set_threshold(100_000)  # or collections, which walk through thousands of tests, take many seconds


@pytest.fixture(autouse=True, scope="session")
def own_cache_folder(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EMBERPLAN_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@dataclass
class Finished:
    code: int
    out: str
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs a command in this process, from an empty folder."""
    monkeypatch.chdir(tmp_path)
    # `edit` opens no browser, and gets its Ctrl-C at once.
    monkeypatch.setattr("emberplan.ui.cli.edit_command._serve", lambda server, address, no_browser: None)

    def command(*arguments, stdin=""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        with pytest.raises(SystemExit) as stopped:
            run([str(argument) for argument in arguments])
        return Finished(stopped.value.code, *capsys.readouterr())

    return command


@pytest.fixture
def stand_in(monkeypatch):
    """stand_in(native=solve, cpsat=solve) replaces either solver of a kind, or both, for one test.

    A stand-in is the solver's only method. It is given the problem itself, and answers with a whole plan.
    """

    def install(kind="rescue", **functions):
        row = KINDS[kind]
        planning = ORIGINAL_KINDS[kind].planning
        methods = []
        for solver, (first, *others) in planning.solvers.items():
            side = "native" if solver == planning.native else solver
            real = partial(solve_compiled, planning, first.solve)
            now = real if row is ORIGINAL_KINDS[kind] else row.planning.solvers[solver][0].solve
            heuristics = tuple(heuristics_of([first, *others]))
            methods.append(replace(first, solve=functions.get(side, now), heuristics=heuristics))
        plain = replace(row.planning, methods=tuple(methods), compile=None, task_fault=None)
        monkeypatch.setitem(KINDS, kind, replace(row, planning=plain))

    return install
