"""The options that solve, check, certify, sweep and compare share."""

import inspect

import pytest

import emberplan
from emberplan.checking.keywords import SolveOptions
from emberplan.ui.cli.options import ALL_SETTINGS


@pytest.mark.parametrize("name", ["solve", "check", "certify", "sweep", "compare"])
def test_help_lists_the_options_and_any_other_keyword_is_an_error(name):
    function = getattr(emberplan, name)
    assert inspect.signature(function).parameters["time_limit"].default == 60
    assert "horizon_growth:" in function.__doc__
    for keyword in ("timelimit", "presolve"):  # the second is a field of Settings, but not the user's
        with pytest.raises(TypeError, match=f"{name}.*{keyword}"):
            function("tie", **{keyword: False})


def test_the_command_line_has_the_options_of_python():
    assert set(ALL_SETTINGS) == set(SolveOptions.__annotations__)
