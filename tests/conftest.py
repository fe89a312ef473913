"""Fixtures for running the commands, and for putting stand-ins in the solvers' places."""

import io
import json
from dataclasses import dataclass, replace

import pytest

from emberplan.kinds import KINDS
from emberplan.ui.cli.app import run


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
    """stand_in(native=solve, cpsat=solve) replaces either rescue solver, or both, for one test."""

    def install(**functions):
        kind = KINDS["rescue"]
        solvers = {
            side: replace(getattr(kind.planning, side), load=lambda solve=solve: solve)
            for side, solve in functions.items()
        }
        monkeypatch.setitem(KINDS, "rescue", replace(kind, planning=replace(kind.planning, **solvers)))

    return install
